import type { Appearance } from './appearance.ts';
import { FAR_DOWN_PIXELS } from './geometry.ts';
import { showsText } from './legibility.ts';

/** This leaves room for a page or two without text. */
const MAX_GAP_PIXELS = 3000;

/**
 * Follows how far down a page's text reaches. A report may position every line, to any depth, but nobody scrolls
 * through a long void to find a lone text.
 */
export class PageEnd {
  #limit = FAR_DOWN_PIXELS;

  /** Only words that show lead a reader on. Empty boxes and hidden text do not. */
  follow(text: string, look: Appearance): void {
    const limit = look.top + MAX_GAP_PIXELS;
    if (limit > this.#limit && showsText(look) && /[\p{L}\p{N}]/u.test(text)) this.#limit = limit;
  }

  isFarAbove({ top }: Appearance): boolean {
    return top >= this.#limit;
  }
}

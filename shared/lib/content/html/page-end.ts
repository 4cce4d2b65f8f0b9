import { pixels } from '../css/lengths.ts';
import type { Appearance } from './appearance.ts';
import type { Element } from './element.ts';
import { FAR_DOWN_PIXELS, type Style } from './geometry.ts';
import { showsText } from './legibility.ts';

/** This leaves room for a page or two without text. */
const MAX_GAP_PIXELS = 3000;
/** A sheet of paper is between these on each side, from a postcard on a screen to a scan at 400 dpi. */
const PAPER_PIXELS = { least: 300, most: 5000 };
const PAPER_ELEMENTS = new Set(['div', 'section', 'article', 'table', 'img', 'svg', 'canvas']);

/**
 * Follows how far down a page's content reaches. A report may position every line, to any depth, but nobody scrolls
 * through a long void to find a lone text.
 */
export class PageEnd {
  #limit = FAR_DOWN_PIXELS;
  #stackedHeight = 0;

  /** Words that show lead a reader on. Hidden text does not. */
  follow(text: string, look: Appearance): void {
    const limit = look.top + MAX_GAP_PIXELS;
    if (limit > this.#limit && showsText(look) && /[\p{L}\p{N}]/u.test(text)) this.#limit = limit;
  }

  /** A converter writes each page as a box or a picture of the paper's size, which leads on even without words. */
  followPaper({ name, attributes }: Element, style: Style, look: Appearance): void {
    const side = (key: string): number => pixels(style.get(key) ?? (name === 'img' ? attributes.get(key) : undefined));
    const fits = (length: number): boolean => length >= PAPER_PIXELS.least && length <= PAPER_PIXELS.most;
    const height = side('height');
    // An element in a line of text ignores its width and height.
    const hasBox =
      style.get('position') === 'absolute' || (PAPER_ELEMENTS.has(name) && style.get('display') !== 'inline');
    if (!hasBox || look.gone || !look.visible || !fits(height) || !fits(side('width'))) return;
    if (style.get('position') !== 'absolute' && look.top === 0) this.#stackedHeight += height;
    this.#limit = Math.max(this.#limit, Math.max(look.top + height, this.#stackedHeight) + MAX_GAP_PIXELS);
  }

  isFarAbove({ top }: Appearance): boolean {
    return top >= this.#limit;
  }
}

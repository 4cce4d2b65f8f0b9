import { removeInvisible } from './invisible.ts';
import { unwrapSafeLinks } from './safe-links.ts';
import type { Steps } from './steps.ts';
import { cut } from './tokens.ts';

export interface Body {
  contentType?: string | null;
  content?: string | null;
}

export interface Readable {
  text: string;
  hiddenRemoved: boolean;
}

/** The start of a body's text. */
export interface TextStart extends Readable {
  /** The body goes on after this text. */
  hasMore: boolean;
  /** The words that the body opens with, if they are a link to a home page, as a firm's name above its mail is. */
  masthead?: string;
}

const PIECE_LENGTH = 32_000;

export const isHtml = (body: Body | null | undefined): boolean => body?.contentType?.toLowerCase() === 'html';

/** Text without invisible characters and Safe Link wrappers. It stops soon after `minLength` characters. */
export function* cleanText(source: string, minLength = Number.POSITIVE_INFINITY): Steps<TextStart> {
  const excerpt = { text: '', hiddenRemoved: false, hasMore: false };
  let position = 0;
  while (position < source.length && excerpt.text.length < minLength) {
    if (position > 0) yield;
    const wanted = Math.min(PIECE_LENGTH, minLength);
    const window = cut(source.slice(position, position + 2 * PIECE_LENGTH), wanted + PIECE_LENGTH - 1);
    // A piece ends after a space, so that no link or emoji is split.
    const space = window.length > wanted ? window.slice(wanted).search(/[ \n]/) : -1;
    const piece = space < 0 ? window : window.slice(0, wanted + space + 1);
    const { text, removed } = removeInvisible(unwrapSafeLinks(piece));
    excerpt.text += text;
    excerpt.hiddenRemoved ||= removed;
    position += piece.length;
  }
  excerpt.hasMore = position < source.length;
  return excerpt;
}

import type { Readable, TextStart } from './plain-text.ts';
import type { Steps } from './steps.ts';
import { outsideJoinBlock } from './thread/courtesies.ts';
import { ownWords } from './thread/own-words.ts';
import { cut } from './tokens.ts';

/** Converts a body until it has at least that many characters of visible text. */
export type TextStartReader = (minLength: number) => Steps<TextStart>;

const GRAPH_PREVIEW_LENGTH = 255;
// A greeting and a banner usually fit in this much, so one pass is enough.
const ROOM_FOR_GREETING = 150;
// The sender's words are looked for this far into a body, as when they stand below a long quote.
const MAX_SEARCHED_LENGTH = 50_000;
const MAX_MASTHEAD_LENGTH = 30;

/** Reads ever longer starts of the body until `pick` has its result. */
function* readUntil(
  read: TextStartReader,
  firstLength: number,
  pick: (text: string, masthead: string | undefined) => { text: string; isKnown: boolean },
): Steps<Readable> {
  for (let length = firstLength; ; length *= 4) {
    const { text, hiddenRemoved, hasMore, masthead } = yield* read(length);
    const picked = pick(cut(text, Math.max(firstLength, MAX_SEARCHED_LENGTH)), masthead);
    if (picked.isKnown || !hasMore || length >= MAX_SEARCHED_LENGTH) return { text: picked.text, hiddenRemoved };
    yield;
  }
}

// The pattern passes over single spaces, because replacing each with itself is slow.
const flat = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** The text without a first line that only names the firm. An address on that line is the sender's point. */
function belowMasthead(text: string, masthead: string | undefined): string {
  const isName = masthead && masthead.length <= MAX_MASTHEAD_LENGTH && !/\w\.\w/.test(masthead);
  return isName && text.startsWith(`${masthead}\n`) ? text.slice(masthead.length + 1) : text;
}

/** One line that starts with the sender's point. A forward without a comment gives the point of what it forwards. */
export function preview(read: TextStartReader, maxLength: number): Steps<Readable> {
  return readUntil(read, maxLength + ROOM_FOR_GREETING, (excerpt, masthead) => {
    const { lines, quotedLines, isComplete } = ownWords(belowMasthead(excerpt, masthead));
    const point = flat((lines.length > 0 ? lines : quotedLines).join(' '));
    const text = point || flat(outsideJoinBlock(excerpt.split(/\r?\n/)).join(' '));
    const isFull = point.length > maxLength;
    const isKnown = lines.length > 0 ? isFull || isComplete || /^>/m.test(excerpt) : isFull && isComplete;
    return { text: text.length > maxLength ? `${cut(text, maxLength - 1).trimEnd()}…` : text, isKnown };
  });
}

/** The first 255 characters as they stand, in the form of Graph's `bodyPreview`. */
export function plainPreview(read: TextStartReader): Steps<Readable> {
  return readUntil(read, GRAPH_PREVIEW_LENGTH, (excerpt) => {
    const text = excerpt.trim().replace(/\r?\n/g, '\r\n');
    return { text: cut(text, GRAPH_PREVIEW_LENGTH).trimEnd(), isKnown: text.length >= GRAPH_PREVIEW_LENGTH };
  });
}

/** What the sender wrote, line by line. It is empty for a forward without a comment. */
export function newPart(read: TextStartReader, maxLength: number): Steps<Readable> {
  return readUntil(read, Math.min(maxLength + ROOM_FOR_GREETING, 1000), (excerpt) => {
    const { lines, isComplete } = ownWords(excerpt);
    const text = lines.join('\n');
    const isFarIntoQuote = lines.length > 0 && excerpt.length > 2 * maxLength;
    return { text: cut(text, maxLength), isKnown: isComplete || text.length >= maxLength || isFarIntoQuote };
  });
}

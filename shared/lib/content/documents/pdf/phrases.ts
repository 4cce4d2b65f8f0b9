import type { Color } from '../../colors.ts';
import { type Box, type Extent, type Matrix, transformed } from './geometry.ts';
import type { Glyph } from './glyphs.ts';
import type { GridCell } from './grid.ts';
import { readSpacing } from './spacing.ts';
import { WORD_GAP } from './word-spaces.ts';

export const CURRENCY_SIGN = /^\p{Sc}$/u;

/** A glyph in the reading frame. */
export interface Letter extends Extent {
  text: string;
  baseline: number;
  size: number;
  followsSpace: boolean;
  followsWrittenSpace: boolean;
  /**
   * The gap before a word: one space of its font, a few of them, one of the even spaces of a sentence, one as wide as
   * the gaps between other words nearby, or any other.
   */
  gap?: 'space' | 'spaces' | 'sentence' | 'stretched' | 'other';
  /** True when no space accounts for the gap before it. That gap then parts two cells. */
  isPlaced: boolean;
  /** The text object that draws it. */
  object: number;
  /** Its place in the order of drawing. */
  order: number;
  font: string;
  color?: Color;
  isFixedPitch?: boolean;
  isStruck?: boolean;
  /** It opens an amount whose currency stands apart before it. */
  followsCurrency?: boolean;
}

/** Letters on one line with no wide gap between them. The baseline and the size are those of its largest letters. */
export interface Phrase extends Extent {
  letters: Letter[];
  /** The lines of a cell that wraps. */
  lines?: Phrase[];
  /** The width that those lines could fill, where borders show it. */
  room?: number;
  /** The lower border of a cell that spans several rows. */
  floor?: number;
  /** Its place in a grid. */
  place?: GridCell;
  /** The tags show that this line of a cell does not just go on from the one above. */
  opensParagraph?: boolean;
  baseline: number;
  size: number;
}

// Distances are in multiples of the font size.
const PHRASE_GAP = 0.5;
const SAME_LINE = 0.55;
// The height of a line through text, above the baseline. An underline lies on the baseline or below it.
const [MIN_STRIKE, MAX_STRIKE] = [0.12, 0.45];

export const BULLET = /^[•‣·■-◿☐-☒❏-❒\ufffd\u{1f780}-\u{1f7ff}]/u;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const RIGHT_TO_LEFT = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

export const isRightToLeft = ({ text }: { text: string }): boolean => text >= '\u0590' && RIGHT_TO_LEFT.test(text);

/** Whether a vertical rule stands between two stretches of a line. Rules are in the reading frame. */
export function isRuledApart(before: Phrase, after: Extent, rules: Box[]): boolean {
  const height = before.baseline - before.size / 3;
  return rules.some(
    ({ left, right, bottom, top }) =>
      right >= before.end - 1 && left <= after.start + 1 && bottom < height && top > height,
  );
}

function continues(phrase: Phrase, letter: Letter, uprights: Box[]): boolean {
  const last = phrase.letters.at(-1) as Letter;
  const size = Math.max(phrase.size, letter.size);
  if (Math.abs(letter.baseline - phrase.baseline) > size * SAME_LINE) return false;
  const gap = Math.max(letter.start - phrase.end, phrase.start - letter.end);
  const isSpace =
    letter.gap === 'sentence' || (letter.gap === 'space' && !letter.isPlaced && letter.size === last.size);
  if (gap > Math.min(phrase.size, letter.size * 1.5) * PHRASE_GAP && !isSpace) return false;
  // In an accounting format, the sign of the next cell follows as closely as a word.
  const followsFigure = letter.object !== last.object && gap > size * WORD_GAP && /[-\d)]/.test(last.text);
  if (followsFigure && CURRENCY_SIGN.test(letter.text)) return false;
  // Text that starts again further left is drawn over this phrase, and is no part of it.
  if (letter.start < last.start - size * 0.3) return isRightToLeft(letter) || isRightToLeft(last);
  // Text that is cut off at a border runs on beneath the start of the next cell.
  const isOverrun = letter.object !== last.object && letter.start < last.end - size * WORD_GAP;
  if (isOverrun) return !isRuledApart({ ...phrase, end: letter.start - size / 3 }, letter, uprights);
  return gap < size * WORD_GAP || !isRuledApart(phrase, letter, uprights);
}

export function phraseFrom(letter: Letter): Phrase {
  const { start, end, baseline, size } = letter;
  return { letters: [letter], start, end, baseline, size };
}

export function append(phrase: Phrase, letter: Letter): void {
  phrase.letters.push(letter);
  phrase.start = Math.min(phrase.start, letter.start);
  phrase.end = Math.max(phrase.end, letter.end);
  if (letter.size === phrase.size || !LETTER_OR_DIGIT.test(letter.text)) return;
  // A large bullet or bracket says nothing of the size of the text.
  const isFirst = phrase.letters.find(({ text }) => LETTER_OR_DIGIT.test(text)) === letter;
  if (isFirst || letter.size > phrase.size * 1.05) [phrase.size, phrase.baseline] = [letter.size, letter.baseline];
}

function isAtStrikeHeight({ baseline, size }: Letter, { bottom, top }: Box): boolean {
  const height = (baseline - (bottom + top) / 2) / size;
  return height >= MIN_STRIKE && height <= MAX_STRIKE;
}

/** A line through text starts and ends with the text. A longer one belongs to a table or a chart. */
function markStruck(phrases: Phrase[], rule: Box): void {
  const { left, right, top } = rule;
  const crossed = phrases.filter(
    ({ start, end, baseline, size }) => start < right && end > left && baseline > top && baseline - size < top,
  );
  const isWithin = ({ start, end, size }: Phrase): boolean => left >= start - size && right <= end + size;
  // An accounting format sets the currency sign apart from its amount, and one line strikes both whole.
  const isOverAll =
    crossed.length === 2 &&
    crossed.some((phrase) => CURRENCY_SIGN.test(plainText(phrase))) &&
    crossed.every(({ start, end }) => left < start + 1 && right > end - 1) &&
    crossed.some(({ start, size }) => left >= start - size) &&
    crossed.some(({ end, size }) => right <= end + size);
  for (const { letters, baseline, size } of isOverAll ? crossed : crossed.filter(isWithin)) {
    for (const letter of letters) {
      const middle = (letter.start + letter.end) / 2;
      // The bar of a fraction, or an underline, may pass through a raised or lowered letter.
      const isOnLine = letter.size === size || Math.abs(letter.baseline - baseline) < letter.size / 20;
      if (middle > left && middle < right && isOnLine && isAtStrikeHeight(letter, rule)) letter.isStruck = true;
    }
  }
}

/** Joins glyphs that were drawn one after the other and stand side by side. */
export function phrasesOf(glyphs: Glyph[], frame: Matrix, uprights: Box[], levels: Box[]): Phrase[] {
  const letters = glyphs.map((glyph, order): Letter => {
    const { left: start, right: end } = transformed(glyph, frame);
    const { text, size, font, color, followsSpace, followsWrittenSpace, object } = glyph;
    const baseline = glyph.x * frame[1] + glyph.y * frame[3];
    return {
      text,
      start,
      end,
      baseline,
      size,
      font,
      color,
      followsSpace,
      followsWrittenSpace,
      object,
      order,
      isPlaced: false,
    };
  });
  readSpacing(letters);
  const phrases: Phrase[] = [];
  for (const letter of letters) {
    const phrase = phrases.at(-1);
    if (phrase && continues(phrase, letter, uprights)) append(phrase, letter);
    else phrases.push(phraseFrom(letter));
  }
  for (const rule of levels) markStruck(phrases, rule);
  return phrases;
}

export const firstDrawn = ({ letters }: Phrase): number => letters[0]?.order ?? 0;

export const plainText = ({ letters }: Phrase): string => letters.reduce((all, { text }) => all + text, '');

/** An amount, a date or a code, with at most a short word such as its unit. */
export function isFigure(phrase: Phrase): boolean {
  const text = plainText(phrase);
  return /\d/.test(text) && !/\p{L}{4}/u.test(text);
}

export const isAmount = (phrase: Phrase): boolean => /^\P{L}*\d[.,](?:\d\d|[-–])\P{L}?$/u.test(plainText(phrase));

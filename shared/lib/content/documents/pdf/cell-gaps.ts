/** What a gap between two phrases of a row says about whether they are two cells. */
import { CURRENCY_SIGN, isFigure, isRightToLeft, type Phrase, plainText } from './phrases.ts';
import type { Row } from './rows.ts';
import { WORD_GAP } from './word-spaces.ts';

// Distances are in multiples of the font size.
const MIN_CELL_GAP = 0.2;
export const TIGHT_GAP = 0.4;
// Two typed spaces are a little wider than this.
export const COLUMN_GAP = 1.19;
const ALIGNED = 0.08;
const MIN_LABEL_LETTERS = 8;
const LIST_LABEL = /^(?:[^\p{L}\p{N}]|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)])$/iu;

export const isFlush = (edge: number, other: number, size: number): boolean => Math.abs(edge - other) < size * ALIGNED;

/** Whether a row has a gap at the same place, with text that starts or ends in line with this one's. */
export function repeatsGap(row: Row, before: Phrase, after: Phrase): boolean {
  const middle = (before.end + after.start) / 2;
  const next = row.phrases.findIndex(({ end }) => end > middle);
  const [left, right] = [row.phrases[next - 1], row.phrases[next]];
  if (!left || !right || right.start < middle) return false;
  const offsets = [left.end - before.end, right.start - after.start, right.end - after.end];
  return offsets.some((offset) => Math.abs(offset) < before.size * ALIGNED);
}

/** A label may fill its column. Its value is still drawn apart, and starts in line with those of other rows. */
export function opensColumn(label: Phrase, value: Phrase, rows: Row[]): boolean {
  const [last, first] = [label.letters.at(-1), value.letters[0]];
  if (
    !first?.isPlaced ||
    first.object === last?.object ||
    !/[\p{Lu}\p{N}]/u.test(first.text) ||
    label.letters.length < MIN_LABEL_LETTERS
  )
    return false;
  const hasColumn = ({ phrases: [own, next], size }: Row): boolean =>
    own !== undefined &&
    next !== undefined &&
    isFlush(own.start, label.start, size) &&
    isFlush(next.start, value.start, size);
  return rows.filter(hasColumn).length > 1;
}

/** The thousands of a number may be set off by a thin gap. */
export const mayBeOneNumber = (before: Phrase, after: Phrase): boolean =>
  /^\D*\d{1,3}$/.test(plainText(before)) && /^\d{3}(?!\d)/.test(plainText(after));

/** Whether a phrase was put in a place of its own, with no space that leads up to it from the phrase before. */
export function isPlacedApart(before: Phrase, after: Phrase): boolean {
  if (!after.letters[0]?.isPlaced || [before, after].some(({ letters }) => letters.some(isRightToLeft))) return false;
  const [left, right] = [plainText(before), plainText(after)];
  const isSpacedOut = right.length === 1 && /^\p{L}$/u.test(left);
  const isSentence = /^\p{Ll}{2,}$/u.test(left) && /^\p{Ll}/u.test(right);
  const hasSign = /^[^\p{L}\p{N}#]$/u.test(left) || CURRENCY_SIGN.test(right);
  if (isSpacedOut || isSentence || hasSign || Math.abs(after.size - before.size) > after.size / 10) return false;
  // A sheet sets a figure flush right and the text beside it flush left, so the two all but touch.
  const hasFigure = !left.endsWith(',') && (isFigure(before) || isFigure(after));
  const narrowest = mayBeOneNumber(before, after) ? TIGHT_GAP : hasFigure ? WORD_GAP : MIN_CELL_GAP;
  return after.start - before.end > after.size * narrowest;
}

export const isListItem = ({ phrases }: Row, label: Phrase): boolean =>
  label.start === phrases[0]?.start && phrases.length <= 2 && LIST_LABEL.test(plainText(label));

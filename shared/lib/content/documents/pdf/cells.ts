import { COLUMN_GAP, isListItem, isPlacedApart, opensColumn, repeatsGap, TIGHT_GAP } from './cell-gaps.ts';
import { isCurrencyCode } from './currency-columns.ts';
import { covers } from './cut-rows.ts';
import type { Box } from './geometry.ts';
import { partedAtNarrowGaps } from './narrow-gaps.ts';
import { isAmount, isFigure, isRuledApart, type Letter, type Phrase, plainText } from './phrases.ts';
import { isProse } from './prose-lines.ts';
import { bordersAcross, isNearFigures, phrasesIn, type Row, regrouped, rowsAround } from './rows.ts';
import { WORD_GAP } from './word-spaces.ts';

// Distances are in multiples of the font size.
const MAX_CURRENCY_GAP = 5;
const NEARBY = 4.4;
const ROWS_COMPARED = 12;
const MAX_SHORT_WORD = 3;
const CLAUSE_NUMBER = /^\d{1,2}(?:\.\d{1,2})+\.?$/;
const BARE_SIGN = /^[-–−(]?\p{Sc}$/u;
const SIGNED_AMOUNT = /^-?\p{Sc}[-–(\d][\d.,)]*$/u;

/**
 * An accounting format sets the currency sign flush left, away from its amount. A short amount is far from its sign,
 * so the longest amount of the column decides.
 */
function isSignOfAmount(sign: Phrase, amount: Phrase, rows: Row[]): boolean {
  if (!BARE_SIGN.test(plainText(sign)) || !/^[-–(\d]/.test(plainText(amount))) return false;
  const [first] = amount.letters;
  if (first?.followsWrittenSpace && first.object === sign.letters[0]?.object) return true;
  const isInColumn = ({ start, end }: Phrase): boolean => start > sign.start && Math.abs(end - amount.end) < sign.size;
  const starts = rows.flatMap(({ phrases }) => phrases.filter(isInColumn)).map(({ start }) => start);
  const start = Math.min(amount.start, ...starts);
  if (start - sign.end < sign.size * MAX_CURRENCY_GAP) return true;
  // In a wide column, no other row has a figure between the two.
  const isBetween = (cell: Phrase): boolean => cell.end > sign.end + 1 && cell.end < start && isFigure(cell);
  return starts.length > 2 && start - sign.end < sign.size * MAX_CURRENCY_GAP * 2 && !phrasesIn(rows).some(isBetween);
}

/** A currency's code or a tax letter is told from a column of its own by the box that it shares with its amount. */
function isCodeOfAmount(code: Phrase, amount: Phrase, row: Row, uprights: Box[]): boolean {
  if (!isAmount(amount) || !/^-?\p{L}{1,3}[.$]?$/u.test(plainText(code))) return false;
  const [first] = amount.letters;
  if (first?.followsWrittenSpace && !first.isFixedPitch && first.object === code.letters[0]?.object) return true;
  // A short label, such as Tax, may share a box with its amount too.
  if (code.letters.length > 1 && !isCurrencyCode(plainText(code).replace('-', ''))) return false;
  const borders = bordersAcross(row, uprights);
  return (
    borders.length > 3 && [code.start, amount.end].every((edge) => borders.some((x) => Math.abs(x - edge) < code.size))
  );
}

/** The number of a clause is no cell. In a table of contents, a page number follows on this line or one nearby. */
function opensClause(row: Row, number: Phrase, neighbours: Row[]): boolean {
  const [first, text] = row.phrases as [Phrase, Phrase];
  const isText = [row, ...neighbours].every(({ phrases }) => phrases.length <= 2 && !phrases.slice(1).some(isFigure));
  return first === number && isText && CLAUSE_NUMBER.test(plainText(number)) && isProse(text);
}

/** Two like rows may have two spaces in the same place, which the text of other rows runs across. */
function isTypedGap(before: Phrase, after: Phrase, neighbours: Row[]): boolean {
  const [last, first] = [before.letters.at(-1), after.letters[0]] as [Letter, Letter];
  const isTyped = first.followsWrittenSpace && first.object === last.object && !first.isFixedPitch;
  return (
    isTyped &&
    !isFigure(after) &&
    after.letters.length > MAX_SHORT_WORD &&
    neighbours.some((row) => covers(row, (before.end + after.start) / 2))
  );
}

function joinedAtSpaces(row: Row, index: number, rows: Row[], uprights: Box[]): Row {
  if (row.phrases.length === 1) return row;
  const neighbours = rowsAround(rows, index, 2).filter(
    (other) => Math.abs(other.baseline - row.baseline) < row.size * NEARBY,
  );
  return regrouped(row, (before, after, cell) => {
    const gap = (after.start - before.end) / Math.min(before.size, after.size);
    if (gap < -1 || (gap > WORD_GAP && isRuledApart(before, after, uprights))) return true;
    const [left, right] = [plainText(before), plainText(after)];
    // The labels of a chart may touch. Two decimal numbers that were drawn apart are never one number.
    if (/\d[.,]\d+$/.test(left) && /^\d+[.,]\d/.test(right) && gap < WORD_GAP) return true;
    // In an accounting format, a currency sign is nearer to the amount before it than to its own.
    if (SIGNED_AMOUNT.test(plainText(cell)) && BARE_SIGN.test(right)) return true;
    if (gap < TIGHT_GAP || (gap < 0.7 && before.letters.at(-1)?.isFixedPitch && after.letters[0]?.isFixedPitch))
      return false;
    if (gap < 3 && (isListItem(row, before) || opensClause(row, before, neighbours))) return false;
    const nearby = rows.slice(Math.max(0, index - ROWS_COMPARED), index + ROWS_COMPARED);
    // A sign that has joined the figure before it, as in `890,00 €`, is not that of the next one too.
    const isFree = !isFigure(cell);
    if ((isFree && isSignOfAmount(before, after, nearby)) || isCodeOfAmount(before, after, row, uprights)) {
      (after.letters[0] as Letter).followsCurrency = true;
      return false;
    }
    const isRunningText = isProse(before) && isProse(after);
    if (isPlacedApart(before, after) && isNearFigures(rows, index) && !isRunningText) return true;
    if (opensColumn(before, after, rowsAround(rows, index, 4))) return true;
    if (gap < COLUMN_GAP && isTypedGap(before, after, neighbours)) return false;
    const repeatsNeeded = /\d$/.test(left) && /^\d/.test(right) ? 1 : 2;
    return gap >= COLUMN_GAP || neighbours.filter((other) => repeatsGap(other, before, after)).length >= repeatsNeeded;
  });
}

/** Regroups the phrases of each row, so that each is one cell of a table or one line of text. */
export function inCells(rows: Row[], uprights: Box[]): Row[] {
  return partedAtNarrowGaps(rows.map((row, index) => joinedAtSpaces(row, index, rows, uprights)));
}

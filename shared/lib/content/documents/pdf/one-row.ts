/** Whether cells of several lines make one row of a table, or a row for each of their lines. */
import { isBrokenAmount } from './broken-amounts.ts';
import { isAmount, isFigure, type Phrase, plainText } from './phrases.ts';
import { isProse, startsMidSentence } from './prose-lines.ts';

/** The lines of one cell, from the top down. */
export type Cell = Phrase[];

/** In multiples of the font size. */
export const SAME_HEIGHT = 0.4;
const MIN_HEADINGS = 4;
const MAX_HEADING_LINES = 3;

export const topOf = (cell: Cell): number => (cell[0] as Phrase).baseline;
export const bottomOf = (cell: Cell): number => (cell.at(-1) as Phrase).baseline;
export const middleOf = (cell: Cell): number => (topOf(cell) + bottomOf(cell)) / 2;
export const sizeOf = (cell: Cell): number => (cell[0] as Phrase).size;

const isStruck = ({ letters }: Phrase): boolean => letters.some((letter) => letter.isStruck);

const endsWithHyphen = (line: Phrase | undefined): boolean => line?.letters.at(-1)?.text === '-' && !isAmount(line);

/** The lines that say something of their own. One that is struck out or goes on after a hyphen does not. */
const entriesOf = (cell: Cell): Phrase[] =>
  cell.filter((line, at) => !isStruck(line) && (isAmount(line) || !endsWithHyphen(cell[at - 1])));

const holdsAmounts = (cell: Cell): boolean =>
  entriesOf(cell).length > 1 && cell.some(isAmount) && !isBrokenAmount(cell);

/** A line of a sentence may hold a number, and is still no value. */
const isValue = ({ letters }: Phrase): boolean =>
  letters.filter(({ text }) => /\d/.test(text)).length * 3 > letters.length ||
  letters.slice(1).filter(({ followsSpace }) => followsSpace).length < 2;

/** A table that is drawn column by column looks like one tall row. Its columns hold labels, or values of one form. */
export function isList(cell: Cell): boolean {
  if (isBrokenAmount(cell)) return false;
  const entries = entriesOf(cell);
  const forms = entries
    .filter(isValue)
    .map(plainText)
    .filter((text) => /\d/.test(text))
    .map((text) => text.replace(/\p{L}+/gu, 'a').replace(/[^a]+/g, '0'));
  const hasLabels = cell.slice(0, -1).some((line) => /[:：]$/.test(plainText(line)));
  return holdsAmounts(cell) || entries.filter(isFigure).length > 2 || new Set(forms).size < forms.length || hasLabels;
}

const hasSeveralAmounts = (cell: Cell): boolean => entriesOf(cell).filter(isAmount).length > 1;

const hasAmount = (cell: Cell): boolean => cell.some(isAmount) || isBrokenAmount(cell);

const isLevel = (first: number, second: number, cell: Cell): boolean =>
  Math.abs(first - second) < sizeOf(cell) * SAME_HEIGHT;

/** Cells that share their middle, with odd and even counts of lines, have no lines in common to pair up. */
const areCentered = (cells: Cell[]): boolean =>
  new Set(cells.map(({ length }) => length % 2)).size > 1 &&
  cells.every((cell) => isLevel(middleOf(cell), middleOf(cells[0] as Cell), cell));

/** Between two rules, cells make one row unless their lines pair up as several entries. */
export function isOneEntry(cells: Cell[]): boolean {
  if (areCentered(cells) && !cells.some(hasSeveralAmounts)) return true;
  const stacked = cells.filter((cell) => entriesOf(cell).length > 1 && !isBrokenAmount(cell));
  const lists = stacked.filter(isList);
  if (lists.some((list) => hasSeveralAmounts(list) || list.length !== lists[0]?.length)) return false;
  const pairsWithList = (cell: Cell): boolean =>
    !lists.includes(cell) &&
    cell.some((line) => lists[0]?.some(({ baseline }) => isLevel(baseline, line.baseline, cell)));
  const single = cells.filter((cell) => !stacked.includes(cell));
  // With one amount in each column of amounts, there is one entry whatever else the row holds.
  if (!single.some(hasAmount) && stacked.some(pairsWithList)) return false;
  if (single.length === 0) return lists.length === 0 && new Set(cells.map((cell) => Math.round(topOf(cell)))).size > 1;
  const all = cells.flat().sort((first, second) => first.baseline - second.baseline);
  // A name may be centered between the lines of the cells beside it.
  const isBetweenLines = (cell: Cell): boolean =>
    all.filter(({ baseline }) => isLevel(baseline, topOf(cell), cell)).length === 1 &&
    isLevel(topOf(cell), middleOf(all), cell);
  return [topOf, middleOf, bottomOf].some((heightOf) =>
    single.every((cell) => isLevel(heightOf(cell), heightOf(all), cell) || isBetweenLines(cell)),
  );
}

const isOneSentence = (cell: Cell): boolean =>
  !startsMidSentence(cell[0] as Phrase) && isProse(cell[0] as Phrase) && cell.slice(1).every(startsMidSentence);

/** A line that is centered between two lines of the cell beside it cannot belong to just one of them. */
const standsBetweenLines = (cells: Cell[]): boolean =>
  cells.filter(({ length }) => length === 1).length > 1 &&
  cells.every((cell) => cell.length <= 2 && isLevel(middleOf(cell), middleOf(cells[0] as Cell), cell));

export function isOneRow(cells: Cell[], isBetweenRules: boolean): boolean {
  if (cells.length < 2) return false;
  if (standsBetweenLines(cells) && !cells.some(hasSeveralAmounts)) return true;
  if (cells.some(isList)) return isBetweenRules && cells.some(hasAmount) && isOneEntry(cells);
  const single = cells.filter((cell) => cell.length === 1).flat();
  const wrapped = cells.filter((cell) => cell.length > 1);
  // A remark may stand beside the label of one total, and an amount beside that of the next.
  const isBeside = (cell: Cell, height: number, isKind: (line: Phrase) => boolean): boolean =>
    single.some((line) => isLevel(line.baseline, height, cell) && isKind(line));
  const labelsTotals = (cell: Cell): boolean =>
    !cell.some(isProse) && isBeside(cell, topOf(cell), isProse) && isBeside(cell, bottomOf(cell), isAmount);
  if (wrapped.some(labelsTotals)) return false;
  if (single.some(isFigure) || cells.some(isBrokenAmount)) return true;
  if (single.length > 0 && wrapped.length > 0 && wrapped.every(isOneSentence)) return true;
  // A heading may open with a figure, as in "1-30 days". A label over its value ends with one.
  const isHeading = (cell: Cell): boolean =>
    cell.length <= MAX_HEADING_LINES &&
    cell.every((line) => !isFigure(line) || (line.size === cell.at(-1)?.size && line !== cell.at(-1)));
  return single.length > 0 && cells.length >= MIN_HEADINGS && cells.every(isHeading);
}

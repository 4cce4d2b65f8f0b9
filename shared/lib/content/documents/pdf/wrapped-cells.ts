/** Programs draw a table cell by cell, so the order of drawing shows which lines belong to one row. */
import { isBrokenAmount } from './broken-amounts.ts';
import { type Box, extentsOverlap } from './geometry.ts';
import { groupedBy, runsOf } from './grouping.ts';
import { firstDrawn, isAmount, isFigure, type Phrase, plainText } from './phrases.ts';
import { isProse, startsMidSentence } from './prose-lines.ts';
import type { Row } from './rows.ts';

/** The lines of one cell, from the top down. */
type Cell = Phrase[];

// Distances are in multiples of the font size.
export const MAX_LINE_PITCH = 1.75;
export const WIDER_PITCH = 1.1;
const SAME_HEIGHT = 0.4;
const MAX_PADDING = 1.6;
const MAX_SHEET_LINES = 12;
const MIN_HEADINGS = 4;
const MAX_HEADING_LINES = 3;

const topOf = (cell: Cell): number => (cell[0] as Phrase).baseline;
const bottomOf = (cell: Cell): number => (cell.at(-1) as Phrase).baseline;
const middleOf = (cell: Cell): number => (topOf(cell) + bottomOf(cell)) / 2;
const sizeOf = (cell: Cell): number => (cell[0] as Phrase).size;

/** An underline ends with its text, but the border between two rows runs on. */
export const isRuledOff = (above: Phrase, below: Phrase, levels: Box[]): boolean =>
  levels.some(
    ({ left, right, top }) =>
      top > above.baseline && top < below.baseline && left < above.start - 1 && right > above.end + 1,
  );

export function isNextLine(above: Phrase, below: Phrase): boolean {
  const pitch = (below.baseline - above.baseline) / Math.min(below.size, above.size);
  return pitch > SAME_HEIGHT && pitch < MAX_LINE_PITCH && extentsOverlap(above, below);
}

const cellsOf = (drawn: Phrase[], levels: Box[]): Cell[] =>
  runsOf(drawn, (above, line) => isNextLine(above, line) && !isRuledOff(above, line, levels));

/** Groups the cells that follow each other to the right, at one height. */
function rowRuns(cells: Cell[]): Cell[][] {
  const runs: Cell[][] = [];
  for (const cell of cells) {
    const [run = [], slack] = [runs.at(-1), (sizeOf(cell) * MAX_LINE_PITCH) / 2];
    const isLevel = run.some((other) => topOf(cell) < bottomOf(other) + slack && bottomOf(cell) > topOf(other) - slack);
    if (isLevel && run.at(-1)?.every(({ end }) => cell.every(({ start }) => start >= end - 1))) run.push(cell);
    else runs.push([cell]);
  }
  return runs;
}

/** A spreadsheet draws the cells that wrap after all others. They start or end on the line of their row. */
function lateRuns(cells: Cell[], places: Map<Phrase, number>): Cell[][] {
  const wrapsLate = (run: Cell[]): boolean => {
    const firstWrapped = run.findIndex(({ length }) => length > 1);
    const [single, wrapped] = [run.slice(0, firstWrapped), run.slice(firstWrapped)];
    if (firstWrapped < 2 || !wrapped.every(({ length }) => length > 1 && length <= MAX_SHEET_LINES)) return false;
    const startOf = (cell: Cell | undefined): number => Number(cell?.[0]?.start);
    return (
      startOf(wrapped[0]) < startOf(single.at(-1)) && run.flat().every(({ size }) => size === sizeOf(run[0] as Cell))
    );
  };
  return [0, -1]
    .flatMap((line) => [...groupedBy(cells, (cell) => places.get(cell.at(line) as Phrase)).values()])
    .filter(wrapsLate)
    .map((run) => run.sort(([first], [second]) => Number(first?.start) - Number(second?.start)));
}

/**
 * A line above the first cell may be a subheading, or belong to the row before. It is kept where the other cells are
 * centered beside both lines, or where its sentence runs on and it stands off from the row before.
 */
function withoutLinesAbove([first = [], ...others]: Cell[], above: Row | undefined): Cell[] {
  const slack = sizeOf(first) * SAME_HEIGHT;
  if (others.every((cell) => Math.abs(middleOf(cell) - middleOf(first)) < slack)) return [first, ...others];
  const pitch = (bottomOf(first) - topOf(first)) / (first.length - 1);
  const standsOff = !above || topOf(first) - above.baseline > pitch * WIDER_PITCH;
  const runsOn = isProse(first[0] as Phrase) && first.slice(1).some(startsMidSentence);
  if (standsOff && runsOn && !startsMidSentence(first[0] as Phrase)) return [first, ...others];
  const top = Math.min(...others.map(topOf));
  return [first.filter(({ baseline }) => baseline > top - slack), ...others].filter((cell) => cell.length > 0);
}

const isStruck = ({ letters }: Phrase): boolean => letters.some((letter) => letter.isStruck);

/** The lines that say something of their own. One that is struck out or goes on after a hyphen does not. */
const entriesOf = (cell: Cell): Phrase[] =>
  cell.filter((line, at) => !isStruck(line) && (isAmount(line) || cell[at - 1]?.letters.at(-1)?.text !== '-'));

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

/** Between two rules, a row with one amount in each of its columns of amounts is one entry, whatever else it holds. */
function isOneEntry(cells: Cell[]): boolean {
  const amounts = cells.filter((cell) => cell.some(isAmount) || isBrokenAmount(cell));
  const isLevel = (heightOf: (cell: Cell) => number): boolean =>
    cells.every((cell) => Math.abs(heightOf(cell) - heightOf(cells[0] as Cell)) < sizeOf(cell) * SAME_HEIGHT);
  return amounts.length > 0 && !amounts.some(holdsAmounts) && [topOf, middleOf, bottomOf].some(isLevel);
}

export function isOneRow(cells: Cell[], isBetweenRules: boolean): boolean {
  if (cells.length < 2) return false;
  if (cells.some(isList)) return isBetweenRules && isOneEntry(cells);
  const single = cells.filter((cell) => cell.length === 1).flat();
  if (single.some(isFigure) || cells.some(isBrokenAmount)) return true;
  // A heading may open with a figure, as in "1-30 days". A label over its value ends with one.
  const isHeading = (cell: Cell): boolean =>
    cell.length <= MAX_HEADING_LINES &&
    cell.every((line) => !isFigure(line) || (line.size === cell.at(-1)?.size && line !== cell.at(-1)));
  return single.length > 0 && cells.length >= MIN_HEADINGS && cells.every(isHeading);
}

function isBetweenRules(lines: Row[], levels: Box[]): boolean {
  const [first, last] = [lines[0], lines.at(-1)] as [Row, Row];
  const { start, size } = first.phrases[0] as Phrase;
  const hasRule = (from: number, to: number): boolean =>
    levels.some(({ left, right, top }) => top > from && top < to && left < start + 1 && right > start);
  const padding = size * MAX_PADDING;
  return hasRule(first.baseline - size - padding, first.baseline) && hasRule(last.baseline, last.baseline + padding);
}

export function wrappedCell(lines: Cell): Phrase {
  const [start, end] = [Math.min(...lines.map((line) => line.start)), Math.max(...lines.map((line) => line.end))];
  return { ...(lines[0] as Phrase), start, end, lines, letters: lines.flatMap(({ letters }) => letters) };
}

/** Puts each row of a table on one line, although its cells wrap or stand at different heights. */
export function withWholeCells(rows: Row[], levels: Box[]): Row[] {
  const places = new Map(rows.flatMap(({ phrases }, place) => phrases.map((phrase) => [phrase, place] as const)));
  const drawn = [...places.keys()].sort((first, second) => firstDrawn(first) - firstDrawn(second));
  const merged: (Row | undefined)[] = [...rows];
  const all = cellsOf(drawn, levels);
  const inOrder = rowRuns(all).map((run) =>
    withoutLinesAbove(run, rows[Number(places.get(run[0]?.[0] as Phrase)) - 1]),
  );
  for (const cells of [...inOrder, ...lateRuns(all, places)]) {
    const used = cells.flat().map((phrase) => places.get(phrase) ?? 0);
    const [from, to] = [Math.min(...used), Math.max(...used) + 1];
    const lines = rows.slice(from, to);
    if (lines.length < 2 || lines.flatMap(({ phrases }) => phrases).length > used.length) continue;
    if (!isOneRow(cells, isBetweenRules(lines, levels))) continue;
    merged.fill(undefined, from, to);
    merged[from] = { ...(lines[0] as Row), lastBaseline: lines.at(-1)?.baseline, phrases: cells.map(wrappedCell) };
  }
  return merged.filter((row) => row !== undefined);
}

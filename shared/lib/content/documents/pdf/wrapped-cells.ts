/** Programs draw a table cell by cell, so the order of drawing shows which lines belong to one row. */
import { type Box, extentOf, extentsOverlap } from './geometry.ts';
import { groupedBy, runsOf } from './grouping.ts';
import { bottomOf, type Cell, isOneRow, middleOf, SAME_HEIGHT, sizeOf, topOf } from './one-row.ts';
import { firstDrawn, type Phrase } from './phrases.ts';
import { isProse, startsMidSentence } from './prose-lines.ts';
import { phrasesIn, type Row } from './rows.ts';

// Distances are in multiples of the font size.
export const MAX_LINE_PITCH = 1.75;
export const WIDER_PITCH = 1.1;
const MAX_PADDING = 1.6;
const MAX_SHEET_LINES = 12;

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
      (single.length > 2 || startOf(wrapped[0]) < startOf(single.at(-1))) &&
      run.flat().every(({ size }) => size === sizeOf(run[0] as Cell))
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

function isBetweenRules(lines: Row[], levels: Box[]): boolean {
  const [first, last] = [lines[0], lines.at(-1)] as [Row, Row];
  const { start, size } = first.phrases[0] as Phrase;
  const hasRule = (from: number, to: number): boolean =>
    levels.some(({ left, right, top }) => top > from && top < to && left < start + 1 && right > start);
  const padding = size * MAX_PADDING;
  return hasRule(first.baseline - size - padding, first.baseline) && hasRule(last.baseline, last.baseline + padding);
}

export function wrappedCell(lines: Cell): Phrase {
  return { ...(lines[0] as Phrase), ...extentOf(lines), lines, letters: lines.flatMap(({ letters }) => letters) };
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
    if (lines.length < 2 || phrasesIn(lines).length > used.length) continue;
    if (!isOneRow(cells, isBetweenRules(lines, levels))) continue;
    merged.fill(undefined, from, to);
    merged[from] = { ...(lines[0] as Row), lastBaseline: lines.at(-1)?.baseline, phrases: cells.map(wrappedCell) };
  }
  return merged.filter((row) => row !== undefined);
}

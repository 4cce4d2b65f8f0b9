/** In a fully ruled table, the borders show which row a cell belongs to, at whatever height its text stands. */

import { withWholeBoxLines } from './box-lines.ts';
import type { Box } from './geometry.ts';
import { groupedBy } from './grouping.ts';
import { type Cell, isList, isOneEntry, middleOf, sizeOf, topOf } from './one-row.ts';
import { isAmount, isFigure, type Phrase } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import type { Row } from './rows.ts';
import { isClosed, type RuledCell, ruledCells } from './ruled-boxes.ts';
import { wholeLevels } from './rules.ts';
import { spanningLabels } from './spanning-labels.ts';
import { isNextLine, wrappedCell } from './wrapped-cells.ts';

const SAME_LINE_POINTS = 1;
// The two margins of a cell, in multiples of the font size.
export const PADDING = 1.5;

export const isParagraph = (lines: Cell): boolean =>
  lines.every((line, at) => at === 0 || isNextLine(lines[at - 1] as Phrase, line));

export const runsOn = (lines: Cell): boolean =>
  lines.slice(1).filter(startsMidSentence).length > (lines.length - 1) / 3;

/** A column may have no rules between its rows. Each of its lines is then level with a row of the other columns. */
const labelsRows = ({ lines, rows }: RuledCell, tall: Set<Phrase>): boolean =>
  lines.length > 1 &&
  (startsMidSentence(lines[0] as Phrase) || !lines.some(startsMidSentence)) &&
  lines.every((line, at) =>
    rows[at]?.phrases.some((other) => !tall.has(other) && Math.abs(other.baseline - line.baseline) < SAME_LINE_POINTS),
  );

function isCenteredBelow({ lines, ceiling, floor }: RuledCell, firstFloor: number): boolean {
  const offset = middleOf(lines) - sizeOf(lines) / 3 - (ceiling.top + floor) / 2;
  return topOf(lines) > firstFloor && Math.abs(offset) < sizeOf(lines) / 2;
}

/** Boxes of running text make one row, however their lines stand, unless one of them lists figures. */
function isRowOfText(cells: RuledCell[]): boolean {
  const hasValues = ({ lines }: RuledCell): boolean => lines.some(isAmount) || lines.filter(isFigure).length > 1;
  const hasColumns = ({ rows }: RuledCell): boolean => new Set(rows).size < rows.length - 1;
  return (
    cells.length > 1 && cells.some(({ lines }) => runsOn(lines)) && !cells.some(hasValues) && !cells.some(hasColumns)
  );
}

/** Of the cells under one rule, those whose text stands below the first line of their row, and that line. */
function sunkenCells(cells: RuledCell[], hasLooseText: boolean): { sunken: RuledCell[]; row?: Row } {
  const floor = Math.min(...cells.map((cell) => cell.floor));
  const own = cells.filter((cell) => cell.floor === floor);
  const tall = cells.filter((cell) => cell.floor > floor && isParagraph(cell.lines));
  const tallLines = new Set(tall.flatMap(({ lines }) => lines));
  const isOneValue = ({ lines }: RuledCell): boolean => !isList(lines) || lines.filter(isFigure).length === 1;
  const spanning = tall.filter(
    (cell) => isOneValue(cell) && (isCenteredBelow(cell, floor) || !labelsRows(cell, tallLines)),
  );
  const [row, ...below] = [...new Set(own.flatMap(({ rows }) => rows))].sort(
    (one, other) => one.baseline - other.baseline,
  );
  // Text whose box was not found would stay behind on its line.
  const wraps = below.length > 0 && !hasLooseText;
  if (wraps && isRowOfText(own)) return { sunken: [...own, ...spanning], row };
  if (!own.every(({ lines }) => isParagraph(lines))) return { sunken: [] };
  const isSplit = wraps && own.length > 1 && isOneEntry(own.map(({ lines }) => lines));
  if (isSplit) return { sunken: [...own, ...spanning], row };
  // Where one box holds several entries, only its height shows which of them a cell beside it belongs to.
  return own.some(({ lines }) => isList(lines)) ? { sunken: [] } : { sunken: spanning, row };
}

/** Puts a cell that spans several rows on the first of them, and joins a row whose cells wrap. */
export function withRuledCells(lines: Row[], uprights: Box[], levels: Box[]): Row[] {
  const moved = new Set<Phrase>();
  const arrivals = new Map<Row, Phrase[]>();
  const rules = wholeLevels(levels);
  const rows = withWholeBoxLines(lines, uprights, rules);
  const all = ruledCells(rows, uprights, rules);
  const boxed = new Set(all.flatMap(({ lines }) => lines));
  for (const [{ left: from, right: to }, cells] of groupedBy(all, ({ ceiling }) => ceiling)) {
    const isLoose = (line: Phrase): boolean => line.start > from && line.end < to && !boxed.has(line);
    const { sunken, row } = sunkenCells(
      cells,
      cells.some((cell) => cell.rows.some(({ phrases }) => phrases.some(isLoose))),
    );
    const rowFloor = Math.min(...cells.map(({ floor }) => floor));
    if (!row || sunken.length === 0 || !cells.every((cell) => isClosed(cell, uprights))) continue;
    const whole = sunken.map(({ lines, floor, sides: [left, right] }): Phrase => {
      const room = right - left - row.size * PADDING;
      return { ...wrappedCell(lines), baseline: row.baseline, room, floor: floor > rowFloor ? floor : undefined };
    });
    for (const line of sunken.flatMap(({ lines }) => lines)) moved.add(line);
    arrivals.set(row, [...(arrivals.get(row) ?? []), ...whole]);
  }
  for (const { label, row, floor } of spanningLabels(rows, rules, uprights).filter(({ label }) => !moved.has(label))) {
    moved.add(label);
    arrivals.set(row, [...(arrivals.get(row) ?? []), { ...label, baseline: row.baseline, floor }]);
  }
  if (moved.size === 0) return rows;
  const kept: Row[] = [];
  for (const row of rows) {
    const phrases = [...row.phrases.filter((phrase) => !moved.has(phrase)), ...(arrivals.get(row) ?? [])];
    const above = kept.at(-1);
    if (phrases.length > 0) kept.push({ ...row, phrases: phrases.sort((one, other) => one.start - other.start) });
    // An emptied line leaves no gap in its table.
    else if (above) above.lastBaseline = row.baseline;
  }
  return kept;
}

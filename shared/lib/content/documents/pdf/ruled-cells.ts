/** In a fully ruled table, the borders show which row a cell belongs to, at whatever height its text stands. */
import type { Box } from './geometry.ts';
import { groupedBy } from './grouping.ts';
import { isList, isOneEntry, middleOf, sizeOf, topOf } from './one-row.ts';
import { isAmount, isFigure, type Phrase } from './phrases.ts';
import { isProse, startsMidSentence } from './prose-lines.ts';
import { bordersAcross, type Row, regrouped } from './rows.ts';
import { JOINT_POINTS, wholeLevels } from './rules.ts';
import { spanningLabels } from './spanning-labels.ts';
import { isNextLine, wrappedCell } from './wrapped-cells.ts';

/** The text within four borders. `ceiling` is the rule above it, which the other cells of its row share. */
interface RuledCell {
  ceiling: Box;
  floor: number;
  sides: [left: number, right: number];
  lines: Phrase[];
  rows: Row[];
}

const SAME_LINE_POINTS = 1;
const MAX_BOX_LINES = 40;
// The two margins of a cell, in multiples of the font size.
const PADDING = 1.5;

function ruledCells(rows: Row[], uprights: Box[], rules: Box[]): RuledCell[] {
  const cells = new Map<string, RuledCell>();
  for (const row of rows) {
    const borders = bordersAcross(row, uprights);
    for (const line of borders.length > 2 ? row.phrases : []) {
      const left = borders.findLast((x) => x <= line.start + 1);
      // A figure may run a little over its border.
      const right = borders.find((x) => x >= line.end - line.size && x > line.start + 1);
      if (left === undefined || right === undefined) continue;
      const closes = (rule: Box): boolean => rule.left < left + JOINT_POINTS && rule.right > right - JOINT_POINTS;
      const height = line.baseline - line.size / 3;
      const ceiling = rules.findLast((rule) => rule.top <= height && closes(rule));
      const floor = rules.find((rule) => rule.top > height && closes(rule))?.top;
      if (!ceiling || floor === undefined) continue;
      const key = `${Math.round(left)} ${floor}`;
      const cell = cells.get(key) ?? { ceiling, floor, sides: [left, right], lines: [], rows: [] };
      cell.lines.push(line);
      cell.rows.push(row);
      cells.set(key, cell);
    }
  }
  return [...cells.values()];
}

/** The bars of a chart stand between its grid lines too, but do not reach from one to the next. */
const isClosed = ({ ceiling, floor, sides }: RuledCell, uprights: Box[]): boolean =>
  [ceiling.top + JOINT_POINTS, floor - JOINT_POINTS].every((y) =>
    sides.every((x) =>
      uprights.some(({ left, bottom, top }) => Math.abs(left - x) < JOINT_POINTS && bottom < y && top > y),
    ),
  );

const isParagraph = ({ lines }: RuledCell): boolean =>
  lines.every((line, at) => at === 0 || isNextLine(lines[at - 1] as Phrase, line));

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
  const runsOn = ({ lines }: RuledCell): boolean =>
    lines.slice(1).filter(startsMidSentence).length > (lines.length - 1) / 3;
  const hasValues = ({ lines }: RuledCell): boolean => lines.some(isAmount) || lines.filter(isFigure).length > 1;
  const hasColumns = ({ rows }: RuledCell): boolean => new Set(rows).size < rows.length - 1;
  return cells.length > 1 && cells.some(runsOn) && !cells.some(hasValues) && !cells.some(hasColumns);
}

/** Of the cells under one rule, those whose text stands below the first line of their row, and that line. */
function sunkenCells(cells: RuledCell[], hasLooseText: boolean): { sunken: RuledCell[]; row?: Row } {
  const floor = Math.min(...cells.map((cell) => cell.floor));
  const own = cells.filter((cell) => cell.floor === floor);
  const tall = cells.filter((cell) => cell.floor > floor && isParagraph(cell));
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
  if (!own.every(isParagraph)) return { sunken: [] };
  const isSplit = wraps && own.length > 1 && isOneEntry(own.map(({ lines }) => lines));
  if (isSplit) return { sunken: [...own, ...spanning], row };
  // Where one box holds several entries, only its height shows which of them a cell beside it belongs to.
  return own.some(({ lines }) => isList(lines)) ? { sunken: [] } : { sunken: spanning, row };
}

/** A gap that most lines of the same box run across is a wide space, as in justified text, and parts no cells. */
function withWholeBoxLines(rows: Row[], uprights: Box[], rules: Box[]): Row[] {
  const boxOf = new Map(ruledCells(rows, uprights, rules).flatMap((cell) => cell.lines.map((line) => [line, cell])));
  function isSpace(before: Phrase, after: Phrase): boolean {
    const box = boxOf.get(before);
    if (!box || box !== boxOf.get(after) || box.lines.length > MAX_BOX_LINES) return false;
    const bridges = box.lines.filter((line) => line.start < before.end && line.end > after.start && isProse(line));
    return bridges.length >= Math.max(2, new Set(box.rows).size / 2) && isClosed(box, uprights);
  }
  return boxOf.size === 0 ? rows : rows.map((row) => regrouped(row, (before, after) => !isSpace(before, after)));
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
  for (const { label, row, floor } of spanningLabels(rows, rules).filter(({ label }) => !moved.has(label))) {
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

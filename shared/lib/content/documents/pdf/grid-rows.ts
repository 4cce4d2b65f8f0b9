/** The rows of a grid. They count only if they follow each other downwards, and their cells stand side by side. */
import type { FilledCell } from './grid-cells.ts';
import { groupedBy, runsOf } from './grouping.ts';
import { bottomOf, type Cell, isList, isOneEntry, sizeOf, topOf } from './one-row.ts';
import { isAmount, isFigure, type Phrase } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import { phraseRows, phrasesIn, type Row } from './rows.ts';
import { isParagraph, PADDING, runsOn } from './ruled-cells.ts';
import { wrappedCell } from './wrapped-cells.ts';

const MAX_HEADING_LINES = 4;
// In multiples of the font size.
const MAX_OVERLAP = 0.5;

/** The cells that keep to their own row. */
const stacksIn = (cells: FilledCell[]): Cell[] =>
  cells.filter(({ place }) => place.rowSpan === 1).map(({ lines }) => lines);

const mayBeList = (lines: Cell): boolean =>
  lines.length > 1 && lines.some((line) => isFigure(line) || line.opensParagraph);

/** Whether no cell of a tagged row lists values that pair up with the lines of another. */
function isOneTaggedItem(cells: Cell[]): boolean {
  if (cells.length < 2 || !cells.some(mayBeList) || !cells.flat().some(isFigure) || isOneEntry(cells)) return true;
  // A date or a code may stand at the top of its row, and the amounts at the bottom.
  const compared = cells.filter((lines) => lines.length > 1 || lines.some(isAmount));
  return compared.length < 2 || isOneEntry(compared);
}

/** Many tables have no rules between their items, so that one box holds a whole column. */
function isOneRuledItem(cells: FilledCell[], index: number): boolean {
  const isHeading = ({ lines }: FilledCell): boolean =>
    lines.length <= MAX_HEADING_LINES && !lines.some(isAmount) && lines.filter(isFigure).length < 2;
  const holdsHeadings = index === 0 && cells.length > 2 && cells.every(isHeading);
  const isOneText = ({ lines }: FilledCell): boolean =>
    !isList(lines) && runsOn(lines) && !startsMidSentence(lines[0] as Phrase);
  const tall = cells.filter(({ place, lines }) => place.rowSpan > 1 && lines.length > 1);
  const stacks = stacksIn(cells);
  // A tall cell beside a figure may list the labels of its rows.
  if (!tall.every(isOneText) && !(holdsHeadings && !stacks.flat().some(isFigure))) return false;
  if (holdsHeadings || stacks.every(({ length }) => length === 1)) return true;
  const isText = (stacks.length === 1 || stacks.some(runsOn)) && !stacks.some(isList);
  return isText || (stacks.every(isParagraph) && isOneEntry(stacks));
}

/** Where a row stacks several items, each gets a line of its own. */
function linesOf(cells: FilledCell[], isOneItem: boolean): Row[] {
  const stacks = stacksIn(cells);
  const baseline = Math.min(...(stacks.length > 0 ? stacks : cells.map(({ lines }) => lines)).map(topOf));
  const rows = phraseRows(
    cells.flatMap(({ place, lines }): Phrase[] => {
      if (!isOneItem && place.rowSpan === 1) return lines.map((line) => ({ ...line, place }));
      const room = place.width && place.width - sizeOf(lines) * PADDING;
      return [{ ...(lines.length > 1 ? wrappedCell(lines) : (lines[0] as Phrase)), baseline, place, room }];
    }),
  );
  const last = rows.at(-1) as Row;
  const lastBaseline = Math.max(...stacks.map(bottomOf));
  if (lastBaseline > last.baseline + last.size / 2) last.lastBaseline = lastBaseline;
  return rows;
}

function standSideBySide(cells: FilledCell[]): boolean {
  const isBefore = (first: FilledCell, second: FilledCell): boolean =>
    first.end < second.start + sizeOf(first.lines) * MAX_OVERLAP;
  return [cells, cells.toReversed()].some((order) => runsOf(order, isBefore).length === 1);
}

const isAbove = (first: Row, second: Row): boolean =>
  (first.lastBaseline ?? first.baseline) < second.baseline - second.size / 2;

function markFloors(rows: Row[]): void {
  for (const cell of phrasesIn(rows)) {
    const { row = 0, rowSpan = 1 } = cell.place ?? {};
    const isCovered = ({ phrases }: Row): boolean => Number(phrases[0]?.place?.row) < row + rowSpan;
    if (rowSpan > 1) cell.floor = Number(rows.findLast(isCovered)?.baseline) + 1;
  }
}

export function gridRows(cells: FilledCell[]): Row[] | undefined {
  const inOrder = cells.toSorted(({ place: a }, { place: b }) => a.row - b.row || a.column - b.column);
  const byRow = [...groupedBy(inOrder, ({ place }) => place.row).values()];
  if (byRow.length < 2 || byRow.every(({ length }) => length < 2) || !byRow.every(standSideBySide)) return undefined;
  const isRuled = cells[0]?.place.grid.isRuled;
  if (isRuled && !byRow.every(isOneRuledItem)) return undefined;
  const rows = byRow.flatMap((own) => linesOf(own, isRuled || isOneTaggedItem(stacksIn(own))));
  if (runsOf(rows, isAbove).length > 1) return undefined;
  markFloors(rows);
  return rows;
}

/** The rows of a grid. They count only if they follow each other downwards, and their cells stand side by side. */
import { TIGHT_GAP } from './cell-gaps.ts';
import { type Box, type Extent, extentOf } from './geometry.ts';
import type { GridCell } from './grid.ts';
import type { FilledCell } from './grid-cells.ts';
import { groupedBy, runsOf } from './grouping.ts';
import { bottomOf, type Cell, isList, isOneEntry, sizeOf, topOf } from './one-row.ts';
import { isAmount, isFigure, type Phrase } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import { phraseRows, phrasesIn, type Row } from './rows.ts';
import { isParagraph, PADDING, runsOn } from './ruled-cells.ts';
import { wrappedCell } from './wrapped-cells.ts';

const MAX_HEADING_LINES = 4;
const MAX_FORM_LINES = 6;
// In multiples of the font size.
const MAX_OVERLAP = 0.5;
const BLANK_LINE = 1.9;

/** The cells that keep to their own row. */
const stacksIn = (cells: FilledCell[]): Cell[] =>
  cells.filter(({ place }) => place.rowSpan === 1).map(({ lines }) => lines);

const mayBeList = (lines: Cell): boolean =>
  lines.length > 1 && lines.some((line) => isFigure(line) || line.opensParagraph);

const isListOfParagraphs = (lines: Cell): boolean =>
  lines.length > 2 && lines.slice(1).every(({ opensParagraph }) => opensParagraph);

/** Whether a rule runs from one side of some cells to the other, between two heights. */
const hasRule = (levels: Box[], { start, end }: Extent, from: number, to: number): boolean =>
  levels.some(({ left, right, top }) => top > from && top < to && left < start + 1 && right > end - 1);

function isRuledThrough(cells: Cell[], levels: Box[]): boolean {
  const [top, bottom] = [Math.min(...cells.map(topOf)), Math.max(...cells.map(bottomOf))];
  return cells.length > 1 && bottom > top && hasRule(levels, extentOf(cells.flat()), top, bottom);
}

/** Whether no cell of a tagged row lists values that pair up with the lines of another. */
function isOneTaggedItem(cells: Cell[]): boolean {
  if (cells.length < 2 || !cells.some(mayBeList)) return true;
  const lists = cells.filter(isListOfParagraphs);
  const isAtFoot = (lines: Cell): boolean => lines.length === 1 && topOf(lines) > bottomOf(lists[0] as Cell) - 1;
  // Blank lines may bring a value level with the last item of a list.
  if (lists.length > 1 || (lists[0] === cells[0] && cells.filter(isAtFoot).length === cells.length - 1)) return false;
  if (!cells.flat().some(isFigure) || isOneEntry(cells)) return true;
  // A date or a code may stand at the top of its row, and the amounts at the bottom.
  const compared = cells.filter((lines) => lines.length > 1 || lines.some(isAmount));
  return compared.length < 2 || isOneEntry(compared);
}

/** Many tables have no rules between their items, so that one box holds a whole column. */
function isOneRuledItem(cells: FilledCell[], index: number): boolean {
  const isHeading = ({ lines }: FilledCell): boolean =>
    lines.length <= MAX_HEADING_LINES && !lines.some(isAmount) && lines.filter(isFigure).length < 2;
  const isColumn = ({ lines }: FilledCell): boolean => lines.length > 2 && !runsOn(lines);
  const holdsHeadings = index === 0 && cells.length > 2 && cells.every(isHeading) && cells.filter(isColumn).length < 2;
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

/** The boxes of a form, such as two addresses, are read line by line. Longer ones may hold a table of their own. */
const isFormRow = (cells: FilledCell[]): boolean =>
  cells.length === 2 &&
  cells.every(({ place, lines }) => place.rowSpan === 1 && lines.length <= MAX_FORM_LINES && !lines.some(isAmount));

/** Blank lines may part the items of one row. They count where they run through all its cells. */
function itemsOf(cells: FilledCell[]): FilledCell[][] {
  const stacks = stacksIn(cells);
  if (stacks.filter(({ length }) => length > 1).length < 2) return [cells];
  const bands = runsOf(
    phraseRows(stacks.flat()),
    (above, line) => line.baseline - above.baseline < Math.max(line.size, above.size) * BLANK_LINE,
  );
  if (bands.filter(([first]) => Number(first?.phrases.length) > 1).length < 2) return [cells];
  return bands.map((band, index) => {
    const own = new Set(phrasesIn(band));
    const isOwn = (line: Phrase, { rowSpan }: GridCell): boolean => (rowSpan > 1 ? index === 0 : own.has(line));
    return cells
      .map((cell) => ({ ...cell, lines: cell.lines.filter((line) => isOwn(line, cell.place)) }))
      .filter(({ lines }) => lines.length > 0);
  });
}

/** Where a row stacks several items, each gets a line of its own. */
function linesOf(cells: FilledCell[], isOneItem: boolean): Row[] {
  const stacks = stacksIn(cells);
  const baseline = Math.min(...(stacks.length > 0 ? stacks : cells.map(({ lines }) => lines)).map(topOf));
  const rows = phraseRows(
    cells.flatMap(({ place, lines }): Phrase[] => {
      if (!isOneItem && place.rowSpan === 1) return lines.map((line) => ({ ...line, place }));
      const room = place.width && place.width - sizeOf(lines) * PADDING;
      return [
        {
          ...(lines.length > 1 || place.rowSpan > 1 ? wrappedCell(lines) : (lines[0] as Phrase)),
          baseline,
          place,
          room,
        },
      ];
    }),
  );
  const last = rows.at(-1) as Row;
  const lastBaseline = Math.max(...stacks.map(bottomOf));
  if (lastBaseline > last.baseline + last.size / 2) last.lastBaseline = lastBaseline;
  return rows;
}

/** Two cells never cut what a person reads as one number. */
function cutsNumber(before: Phrase, after: Phrase): boolean {
  const isTight = after.start - before.end < after.size * TIGHT_GAP && Math.abs(after.baseline - before.baseline) < 1;
  return isTight && /^[-–−(.,\d][.,\d]$/u.test(`${before.letters.at(-1)?.text}${after.letters[0]?.text}`);
}

function standSideBySide(cells: FilledCell[]): boolean {
  const isBefore = (first: FilledCell, second: FilledCell): boolean =>
    first.end < second.start + sizeOf(first.lines) * MAX_OVERLAP &&
    (first.place.grid.isRuled || !cutsNumber(first.lines[0] as Phrase, second.lines[0] as Phrase));
  return [cells, cells.toReversed()].some((order) => runsOf(order, isBefore).length === 1);
}

const isAbove = (first: Row, second: Row): boolean =>
  (first.lastBaseline ?? first.baseline) < second.baseline - second.size / 2;

/** Notes how far down each cell reaches that spans rows. False if a tag claims rows that its text does not share. */
function markFloors(rows: Row[], levels: Box[]): boolean {
  return rows.every(({ phrases, baseline }, first) =>
    phrases.every((cell) => {
      const { row = 0, rowSpan = 1, grid } = cell.place ?? {};
      if (rowSpan === 1) return true;
      const last = rows.findLastIndex((other) => Number(other.phrases[0]?.place?.row) < row + rowSpan);
      cell.floor = Number(rows[last]?.baseline) + 1;
      const lines = cell.lines as Cell;
      const isOutside =
        topOf(lines) < Number(rows[first - 1]?.baseline) + 1 || bottomOf(lines) > Number(rows[last + 1]?.baseline) - 1;
      const [from, to] = [Math.min(baseline, topOf(lines)), Math.max(cell.floor - 1, bottomOf(lines))];
      return grid?.isRuled || !(isOutside || hasRule(levels, cell, from, to));
    }),
  );
}

export function gridRows(cells: FilledCell[], levels: Box[]): Row[] | undefined {
  const inOrder = cells.toSorted(({ place: a }, { place: b }) => a.row - b.row || a.column - b.column);
  const byRow = [...groupedBy(inOrder, ({ place }) => place.row).values()];
  if (byRow.length < 2 || byRow.every(({ length }) => length < 2) || !byRow.every(standSideBySide)) return undefined;
  const isRuled = cells[0]?.place.grid.isRuled;
  const items = byRow.flatMap(itemsOf);
  const areOne = items.map((own, index) =>
    isRuled ? isOneRuledItem(own, index) : isOneTaggedItem(stacksIn(own)) && !isRuledThrough(stacksIn(own), levels),
  );
  if (isRuled && !items.every((own, index) => areOne[index] || isFormRow(own))) return undefined;
  const rows = items.flatMap((own, index) => linesOf(own, areOne[index] === true));
  return runsOf(rows, isAbove).length === 1 && markFloors(rows, levels) ? rows : undefined;
}

/** The rows of a grid. They count only if they follow each other downwards, and their cells stand side by side. */
import { TIGHT_GAP } from './cell-gaps.ts';
import type { Box } from './geometry.ts';
import type { FilledCell } from './grid-cells.ts';
import { type Band, bandsOf, stacksIn } from './grid-items.ts';
import { groupedBy, runsOf } from './grouping.ts';
import { bottomOf, type Cell, sizeOf, topOf } from './one-row.ts';
import type { Phrase } from './phrases.ts';
import { phraseRows, type Row } from './rows.ts';
import { PADDING } from './ruled-cells.ts';
import { hasRule } from './rules.ts';
import { wrappedCell } from './wrapped-cells.ts';

// In multiples of the font size.
const MAX_OVERLAP = 0.5;

/** Where a row stacks several items, each gets a line of its own. */
function linesOf({ cells, isOneItem }: Band): Row[] {
  const stacks = stacksIn(cells);
  const baseline = Math.min(...(stacks.length > 0 ? stacks : cells.map(({ lines }) => lines)).map(topOf));
  const rows = phraseRows(
    cells.flatMap(({ place, lines }): Phrase[] => {
      if (!isOneItem && place.rowSpan === 1) return lines.map((line) => ({ ...line, place }));
      const room = place.width && place.width - sizeOf(lines) * PADDING;
      const whole = lines.length > 1 || place.rowSpan > 1 ? wrappedCell(lines) : (lines[0] as Phrase);
      return [{ ...whole, baseline, place, room }];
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
      const { row = 0, column = 0, rowSpan = 1, grid } = cell.place ?? {};
      if (rowSpan === 1) return true;
      const last = rows.findLastIndex((other) => Number(other.phrases[0]?.place?.row) < row + rowSpan);
      cell.floor = Number(rows[last]?.baseline) + 1;
      const lines = cell.lines as Cell;
      const isOutside =
        topOf(lines) < Number(rows[first - 1]?.baseline) + 1 || bottomOf(lines) > Number(rows[last + 1]?.baseline) - 1;
      const [from, to] = [Math.min(baseline, topOf(lines)), Math.max(cell.floor - 1, bottomOf(lines))];
      // A label or a heading may span rows unseen. A value must have rules beside it that stop short.
      const isValue = column > 0 && row > 0;
      const isShown = !isValue || phrases.some((other) => hasRule(levels, other, from, to));
      return grid?.isRuled || (isShown && !isOutside && !hasRule(levels, cell, from, to));
    }),
  );
}

export function gridRows(cells: FilledCell[], levels: Box[]): Row[] | undefined {
  const inOrder = cells.toSorted(({ place: a }, { place: b }) => a.row - b.row || a.column - b.column);
  const byRow = [...groupedBy(inOrder, ({ place }) => place.row).values()];
  if (byRow.length < 2 || byRow.every(({ length }) => length < 2) || !byRow.every(standSideBySide)) return undefined;
  const rows = bandsOf(byRow, levels)?.flatMap(linesOf);
  return rows && runsOf(rows, isAbove).length === 1 && markFloors(rows, levels) ? rows : undefined;
}

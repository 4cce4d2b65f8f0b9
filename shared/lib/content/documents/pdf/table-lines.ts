import { MERGED_ABOVE, MERGED_LEFT, rowWriter } from '../merged-cells.ts';
import type { Box } from './geometry.ts';
import { phraseText } from './phrase-text.ts';
import { isFigure, type Phrase } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import { IN_RED, redNumbers } from './red-numbers.ts';
import { bordersAcross, type Row, readsRightToLeft } from './rows.ts';
import { distinctBorders, JOINT_POINTS } from './rules.ts';
import type { Column } from './table-columns.ts';

const isAmong = (borders: number[], x: number): boolean => borders.some((other) => Math.abs(other - x) < JOINT_POINTS);

/**
 * The borders of a table that has one box for each column, within a frame. Only there does a missing border show a
 * merged cell, since a form or a diagram has boxes of all sizes.
 */
function gridBorders(table: Row[], columns: Column[], uprights: Box[]): number[] | undefined {
  const byRow = table.map((row) => bordersAcross(row, uprights));
  const borders = distinctBorders(byRow.flat().sort((first, second) => first - second));
  const frame = [Number(borders[0]), Number(borders.at(-1))];
  if (borders.length !== columns.length + 1 || !byRow.every((own) => frame.every((x) => isAmong(own, x))))
    return undefined;
  // Some tables draw a border only between their headings.
  const needed = Math.min(table.length / 2, Math.max(2, table.length / 3));
  if (!borders.every((x) => byRow.filter((own) => isAmong(own, x)).length > needed)) return undefined;
  const startsInBox = ({ start }: Column, at: number): boolean =>
    start > Number(borders[at]) - JOINT_POINTS && start < Number(borders[at + 1]);
  return columns.every(startsInBox) ? borders : undefined;
}

/** A value that is centered in a box over several columns holds for them all, and is written in the first. */
function moveToFirstColumn(row: Row, columns: Column[], grid: number[], borders: number[]): void {
  for (const [at, { cells }] of columns.entries()) {
    const [cell] = cells.get(row) ?? [];
    if (!cell || isAmong(borders, Number(grid[at]))) continue;
    const [left, right] = [Number(borders.findLast((x) => x < cell.start)), Number(borders.find((x) => x > cell.end))];
    const first = columns[grid.findIndex((x) => isAmong([left], x))];
    const isCentered = Math.abs(cell.start + cell.end - left - right) < JOINT_POINTS;
    if (
      !first ||
      !isCentered ||
      row.phrases.some((other) => other !== cell && other.start > left && other.start < right)
    )
      continue;
    first.cells.set(row, [cell]);
    cells.delete(row);
  }
}

/** One line for each row of a table. */
export function tableLines(table: Row[], columns: Column[], uprights: Box[]): string[] {
  const isRightToLeft = readsRightToLeft(table);
  const inOrder = <Item>(items: Item[]): Item[] => (isRightToLeft ? items.toReversed() : items);
  const width = (columns.at(-1)?.end ?? 0) - (columns[0]?.start ?? 0);
  const grid = isRightToLeft ? undefined : gridBorders(table, columns, uprights);
  if (grid) for (const row of table) moveToFirstColumn(row, columns, grid, bordersAcross(row, uprights));
  const red = redNumbers(columns);
  const cellText = (cell: Phrase, { start, end }: Column): string =>
    phraseText(cell.lines?.slice(1).some(startsMidSentence) ? cell : { room: end - start, ...cell }) +
    (red.has(cell) ? IN_RED : '');
  const floors: (number | undefined)[] = [];

  function cellTexts(row: Row): string[] {
    const borders = grid ? bordersAcross(row, uprights) : [];
    const isBoxed = (at: number): boolean => isAmong(borders, Number(grid?.[at]));
    const showsSpans = grid && columns.every(({ cells }, at) => !cells.has(row) || isBoxed(at));
    return columns.map(({ cells }, at) => {
      const own = cells.get(row);
      if (own) {
        const [first] = own as [Phrase];
        floors[at] = grid || at === 0 || isFigure(first.lines?.[0] ?? first) ? first.floor : undefined;
        // Two cells that share a column are separated by a semicolon, because a bar would shift the columns after them.
        return inOrder(own)
          .map((cell) => cellText(cell, columns[at] as Column))
          .join(' ; ');
      }
      if (showsSpans && !isBoxed(at)) return MERGED_LEFT;
      return row.baseline < (floors[at] ?? row.baseline) ? MERGED_ABOVE : '';
    });
  }

  const rowText = rowWriter();
  return table.map((row) => {
    const { phrases } = row;
    // A long line on its own is running text, such as that beside a note in the margin.
    const isRunningText = phrases.length === 1 && phrases.every(({ start, end }) => end - start > width * 0.7);
    return rowText(isRunningText ? phrases.map(phraseText) : inOrder(cellTexts(row)));
  });
}

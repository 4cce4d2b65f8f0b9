/** Without borders, a word that stands just midway between two headings holds for both. A figure may not. */
import { centerOf } from './geometry.ts';
import { isFigure, type Phrase } from './phrases.ts';
import type { Row } from './rows.ts';
import { type Column, cellsIn } from './table-columns.ts';

const SAME_PLACE_POINTS = 2;

/** Whether each of a column's other cells is centered under its heading, so that one which is not stands out. */
function isCentered(column: Column, heading: Phrase, strays: Set<Phrase>): boolean {
  const cells = cellsIn(column).filter((cell) => !strays.has(cell));
  return cells.length > 1 && cells.every((cell) => Math.abs(centerOf(cell) - centerOf(heading)) < SAME_PLACE_POINTS);
}

/** Moves each such value to the first of its two columns, and gives the values that were moved. */
export function centeredSpans(columns: Column[], headings: Row): Phrase[] {
  const headed = columns.filter(({ cells }) => cells.has(headings));
  const candidates = headed.slice(1).flatMap((second, at) => {
    const first = headed[at] as Column;
    const titles = [first, second].map(({ cells }) => cells.get(headings)?.[0]) as [Phrase, Phrase];
    const middle = (centerOf(titles[0]) + centerOf(titles[1])) / 2;
    const between = columns.slice(columns.indexOf(first), columns.indexOf(second) + 1);
    const isAlone = (row: Row): boolean => between.flatMap(({ cells }) => cells.get(row) ?? []).length === 1;
    return between
      .flatMap((column) => [...column.cells].map(([row, [cell]]) => ({ column, row, cell: cell as Phrase })))
      .filter(({ row, cell }) => Math.abs(centerOf(cell) - middle) < SAME_PLACE_POINTS && isAlone(row))
      .filter(({ row, cell }) => row.baseline > headings.baseline && cell !== row.phrases[0] && !isFigure(cell))
      .map((place) => ({ ...place, first, second, titles }));
  });
  const strays = new Set(candidates.map(({ cell }) => cell));
  const moved = candidates.filter(
    ({ first, second, titles }) => isCentered(first, titles[0], strays) && isCentered(second, titles[1], strays),
  );
  for (const { column, row, cell, first } of moved) {
    column.cells.delete(row);
    first.cells.set(row, [cell]);
  }
  return moved.map(({ cell }) => cell);
}

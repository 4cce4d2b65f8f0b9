/** A cell whose box takes in several columns holds for them all. */
import { type Box, centerOf, type Extent } from './geometry.ts';
import { isFigure, type Phrase } from './phrases.ts';
import { bordersAcross, boxAround, type Row } from './rows.ts';
import { JOINT_POINTS } from './rules.ts';
import type { Column } from './table-columns.ts';

const widthOf = ({ start, end }: Extent): number => end - start;

const holds = (outer: Extent, inner: Extent): boolean =>
  outer.start < inner.start + JOINT_POINTS && outer.end > inner.end - JOINT_POINTS;

/** The borders on the two sides of each cell that has them to itself. */
export function boxesOf(table: Row[], uprights: Box[]): Map<Phrase, Extent> {
  const boxes = new Map<Phrase, Extent>();
  for (const row of table) {
    const borders = bordersAcross(row, uprights);
    for (const [at, cell] of borders.length > 2 ? row.phrases.entries() : []) {
      const box = boxAround(cell, borders);
      if (!box) continue;
      const isShared = Number(row.phrases[at - 1]?.start) > box.start || Number(row.phrases[at + 1]?.end) < box.end;
      if (!isShared) boxes.set(cell, box);
    }
  }
  return boxes;
}

/** The narrowest box of each column, if they stand side by side. A form or a diagram has boxes of all sizes. */
export function gridOf(columns: Column[], boxes: Map<Phrase, Extent>): Extent[] | undefined {
  const grid = columns.flatMap(({ cells }) =>
    [...cells.values()]
      .flatMap((own) => own.flatMap((cell) => boxes.get(cell) ?? []))
      .sort((first, second) => widthOf(first) - widthOf(second))
      .slice(0, 1),
  );
  const follows = ({ start }: Extent, at: number): boolean =>
    Math.abs(start - (grid[at - 1]?.end ?? start)) < JOINT_POINTS * 2;
  return grid.length === columns.length && grid.every(follows) ? grid : undefined;
}

/** Moves each cell that spans columns to the first of them, and gives the number of the others. */
export function boxedSpans(columns: Column[], grid: Extent[], boxes: Map<Phrase, Extent>): Map<Phrase, number> {
  const spans = new Map<Phrase, number>();
  for (const [at, { cells }] of columns.entries()) {
    for (const [row, [cell]] of [...cells]) {
      const box = cell && boxes.get(cell);
      if (!box) continue;
      const [first, last] = [grid.findIndex((own) => holds(box, own)), grid.findLastIndex((own) => holds(box, own))];
      const isFree = columns.slice(first, last + 1).every((other) => other.cells === cells || !other.cells.has(row));
      // A figure that is alone in a wide box still belongs to the column in which it stands.
      const fillsBox = Math.abs(centerOf(cell) - centerOf(box)) < JOINT_POINTS || (at === first && !isFigure(cell));
      if (first === last || !isFree || !fillsBox) continue;
      cells.delete(row);
      columns[first]?.cells.set(row, [cell]);
      spans.set(cell, last - first);
    }
  }
  return spans;
}

import type { Box } from './geometry.ts';
import type { Phrase } from './phrases.ts';
import { bordersAcross, type Row } from './rows.ts';
import { JOINT_POINTS } from './rules.ts';

/** The text within four borders. `ceiling` is the rule above it, which the other cells of its row share. */
export interface RuledCell {
  ceiling: Box;
  floor: number;
  sides: [left: number, right: number];
  lines: Phrase[];
  rows: Row[];
}

/** Sorts text into the boxes that hold it. `rules` run from the top down. */
export function ruledCells(rows: Row[], uprights: Box[], rules: Box[]): RuledCell[] {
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
export const isClosed = ({ ceiling, floor, sides }: RuledCell, uprights: Box[]): boolean =>
  [ceiling.top + JOINT_POINTS, floor - JOINT_POINTS].every((y) =>
    sides.every((x) =>
      uprights.some(({ left, bottom, top }) => Math.abs(left - x) < JOINT_POINTS && bottom < y && top > y),
    ),
  );

import { type CellRange, RangeSweep } from './cell-ranges.ts';
import { MAX_MERGED_COLUMNS, MERGED_ABOVE, MERGED_LEFT } from './merged-cells.ts';

export type SheetRows = Map<number, [column: number, text: string][]>;

const MAX_MARKS = 200_000;

/**
 * Replaces the cells that merged ranges cover with marks, in one pass down the sheet. A covered cell may still hold a
 * value, which nobody sees. Returns whether any did.
 */
export function mergeRanges(rows: SheetRows, ranges: CellRange[]): boolean {
  const sweep = new RangeSweep(ranges);
  let filled: CellRange[] = [];
  let marks = 0;
  let hasRemoved = false;
  for (const [row, cells] of [...rows].sort(([first], [second]) => first - second)) {
    const starting = new Map(sweep.moveTo(row).map((range) => [range[1], range]));
    const seen = cells.filter(([column]) => starting.has(column) || !sweep.covers(column));
    hasRemoved ||= seen.length < cells.length;
    rows.set(row, seen);
    if (marks > MAX_MARKS) continue;
    filled = filled.filter(([, , lastRow]) => lastRow >= row);
    for (const [column] of seen) if (starting.has(column)) filled.push(starting.get(column) as CellRange);
    for (const [firstRow, firstColumn, , lastColumn] of filled) {
      const lastMarked = Math.min(lastColumn, firstColumn + MAX_MERGED_COLUMNS);
      for (let column = firstColumn; column <= lastMarked && marks++ < MAX_MARKS; column++) {
        if (row > firstRow || column > firstColumn)
          seen.push([column, column > firstColumn ? MERGED_LEFT : MERGED_ABOVE]);
      }
    }
  }
  return hasRemoved;
}

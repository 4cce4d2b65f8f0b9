import { MAX_MERGED_COLUMNS, MERGED_ABOVE, MERGED_LEFT } from './merged-cells.ts';

export type CellRange = [firstRow: number, firstColumn: number, lastRow: number, lastColumn: number];
export type SheetRows = Map<number, [column: number, text: string][]>;

const MAX_MARKS = 200_000;
const LAST_COLUMN = 16_384;

/**
 * Replaces the cells that merged ranges cover with marks, in one pass down the sheet. A covered cell may still hold a
 * value, which nobody sees. Returns whether any did.
 */
export function mergeRanges(rows: SheetRows, ranges: CellRange[]): boolean {
  const waiting = ranges.toSorted(([first], [second]) => second - first);
  /** For each column, the last row that the latest range over it reaches. */
  const coveredUntil = new Int32Array(LAST_COLUMN + 1).fill(-1);
  let filled: CellRange[] = [];
  let marks = 0;
  let hasRemoved = false;
  for (const [row, cells] of [...rows].sort(([first], [second]) => first - second)) {
    const starting = new Map<number, CellRange>();
    for (let range = waiting.at(-1); range && range[0] <= row; range = waiting.at(-1)) {
      const [firstRow, firstColumn, lastRow, lastColumn] = range;
      waiting.pop();
      if (lastRow >= row) coveredUntil.fill(lastRow, firstColumn, lastColumn + 1);
      if (firstRow === row) starting.set(firstColumn, range);
    }
    const seen = cells.filter(([column]) => starting.has(column) || !(Number(coveredUntil[column]) >= row));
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

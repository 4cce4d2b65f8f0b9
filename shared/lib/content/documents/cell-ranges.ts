export type CellRange = [firstRow: number, firstColumn: number, lastRow: number, lastColumn: number];

export const LAST_COLUMN = 16_384;

/** Tells which cells lie in any of a sheet's ranges. It goes down the sheet once, so many ranges cost little. */
export class RangeSweep {
  readonly #waiting: CellRange[];
  /** For each column, the last row that a range over it reaches. */
  readonly #coveredUntil = new Int32Array(LAST_COLUMN + 1).fill(-1);
  #row = 0;

  constructor(ranges: CellRange[]) {
    const valid = ranges.filter(([top, left, bottom, right]) => top <= bottom && left <= right);
    this.#waiting = valid.sort(([first], [second]) => second - first);
  }

  /** Moves down to a row, and returns the ranges that start in it. */
  moveTo(row: number): CellRange[] {
    const starting: CellRange[] = [];
    this.#row = row;
    for (let range = this.#waiting.at(-1); range && range[0] <= row; range = this.#waiting.at(-1)) {
      const [firstRow, firstColumn, lastRow, lastColumn] = range;
      this.#waiting.pop();
      for (let column = firstColumn; column <= Math.min(lastColumn, LAST_COLUMN); column++)
        this.#coveredUntil[column] = Math.max(lastRow, this.#coveredUntil[column] ?? -1);
      if (firstRow === row) starting.push(range);
    }
    return starting;
  }

  covers(column: number): boolean {
    return Number(this.#coveredUntil[column]) >= this.#row;
  }
}

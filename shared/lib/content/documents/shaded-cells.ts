import { blendsIn, type Color, WHITE } from '../colors.ts';
import type { DocumentWriter } from './output.ts';

export const SHADING_NOT_GIVEN =
  'Some cells hold no text but are shaded, as in a schedule or a leave plan. The colors are not given, so such cells read as empty.';

/**
 * Finds the cells of one table that may say something by their color alone: empty cells under a heading, in a color
 * that no text in their row has. That leaves out bands, borders and the rest of a title's row.
 */
export class ShadedCells {
  readonly #columnsWithText = new Set<number>();
  readonly #shadedColumns = new Set<number>();
  #row = -1;
  readonly #fillsWithText = new Set<Color | undefined>();
  #blanks: [column: number, fill: Color][] = [];

  /** Call it for the cells row by row. */
  add(row: number, column: number, hasText: boolean, fill: Color | undefined): void {
    if (row !== this.#row) this.#endRow();
    this.#row = row;
    if (hasText) {
      this.#columnsWithText.add(column);
      this.#fillsWithText.add(fill);
    } else if (fill && !blendsIn(fill, WHITE)) this.#blanks.push([column, fill]);
  }

  note(output: DocumentWriter): void {
    this.#endRow();
    if ([...this.#shadedColumns].some((column) => this.#columnsWithText.has(column)))
      output.notes.add(SHADING_NOT_GIVEN);
  }

  #endRow(): void {
    if (this.#blanks.length > 0 && this.#fillsWithText.size > 0) {
      const usual = new Set(Array.from(this.#fillsWithText, String));
      for (const [column, fill] of this.#blanks) if (!usual.has(String(fill))) this.#shadedColumns.add(column);
    }
    this.#fillsWithText.clear();
    this.#blanks = [];
  }
}

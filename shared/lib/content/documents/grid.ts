import type { Color } from '../colors.ts';
import { linkSuffix } from '../link-text.ts';
import type { CellRange } from './cell-ranges.ts';
import { MAX_TEXT_LENGTH } from './document.ts';
import { isMergeMark, rowWriter } from './merged-cells.ts';
import { mergeRanges, type SheetRows } from './merged-ranges.ts';
import { type DocumentWriter, TEXT_CUT } from './output.ts';
import { ShadedCells } from './shaded-cells.ts';

export const NO_RESULTS = 'The file stores no result for some formulas, so they are given as written.';

export function leaveOutHidden(output: DocumentWriter): void {
  output.hiddenRemoved = true;
  output.omissions.add('Hidden or filtered sheets, rows or columns are left out.');
}

/** Collects the cells of one sheet, and writes them without the rows and columns that are wholly empty. */
export class Grid {
  readonly #output: DocumentWriter;
  readonly #rows: SheetRows = new Map();
  readonly #merged: CellRange[] = [];
  readonly #shaded = new ShadedCells();
  #length = 0;

  constructor(output: DocumentWriter) {
    this.#output = output;
  }

  get isFull(): boolean {
    return this.#length > MAX_TEXT_LENGTH;
  }

  set(row: number, column: number, text: string, isHidden: boolean, fill?: Color): void {
    if (!isHidden) this.#shaded.add(row, column, text !== '', fill);
    if (!text || this.isFull) return;
    if (isHidden) {
      leaveOutHidden(this.#output);
      return;
    }
    const cells = this.#rows.get(row) ?? [];
    this.#length += text.length + (cells.length > 0 ? ' | '.length : 1);
    cells.push([column, text]);
    this.#rows.set(row, cells);
  }

  merge(...range: CellRange): void {
    this.#merged.push(range);
  }

  hide(row: number, column: number): void {
    const cell = this.#rows.get(row)?.find(([place]) => place === column);
    if (cell) cell[1] = this.#output.withhold(cell[1]).trim();
  }

  link(row: number, column: number, target: string | undefined): void {
    const cell = this.#rows.get(row)?.find(([place]) => place === column);
    if (cell) cell[1] += linkSuffix(cell[1], target);
  }

  write(): void {
    if (this.#merged.length > 0 && mergeRanges(this.#rows, this.#merged)) this.#output.hiddenRemoved = true;
    this.#shaded.note(this.#output);
    const used = new Set<number>();
    for (const cells of this.#rows.values())
      for (const [column, text] of cells) if (text && !isMergeMark(text)) used.add(column);
    const places = new Map([...used].sort((first, second) => first - second).map((column, place) => [column, place]));
    // Many sheets leave their first column empty.
    const rowText = rowWriter(2);
    for (const cells of this.#rows.values()) {
      if (this.#output.isFull) break;
      const texts: string[] = [];
      for (const [column, text] of cells) if (text && used.has(column)) texts[places.get(column) ?? 0] = text;
      this.#output.add(rowText(texts));
    }
    if (this.isFull) this.#output.omissions.add(TEXT_CUT);
  }
}

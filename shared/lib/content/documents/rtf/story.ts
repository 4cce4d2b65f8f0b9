import { Baseline } from '../baseline.ts';
import { MAX_MERGED_COLUMNS, MERGED_ABOVE, MERGED_LEFT, rowWriter } from '../merged-cells.ts';
import { trimCell } from '../table-rows.ts';

// Rows of one table may disagree on an edge by this many twentieths of a point.
const EDGE_TOLERANCE = 60;
const INNER_CELL_END = ' | ';

/** One flow of text, such as the body, a header or a footnote, as it is being collected. */
export class Story {
  baseline = new Baseline();
  readonly #lines: string[] = [];
  #cells: string[] = [];
  /** The right edges of the cells of this row, and of the fullest row of the table so far. */
  #edges: number[] = [];
  #tableEdges: number[] = [];
  /** The marks of this row's covered cells, by their place. */
  #marks: string[] = [];
  readonly #rowText = rowWriter();
  #current = '';
  /** The mark after a cell of a nested table is written only once something follows it in its row. */
  #pendingMark = '';

  write(text: string): void {
    if (!text) return;
    this.#current += this.#pendingMark + text;
    this.#pendingMark = '';
  }

  /** Follows a control word that lays out a table. Returns false for any other. */
  layOut(word: string, value = 0): boolean {
    if (word === 'trowd') [this.#edges, this.#marks] = [[], []];
    else if (word === 'clvmrg') this.#marks[this.#edges.length] = MERGED_ABOVE;
    else if (word === 'clmrg') this.#marks[this.#edges.length] = MERGED_LEFT;
    else if (word === 'cellx') this.#edges.push(value);
    else if (word === 'cell') this.#cells.push(this.#take());
    else if (word === 'row') this.#endRow();
    else if (word === 'nestcell') this.#endInnerCell();
    else if (word === 'nestrow') this.#endInnerRow();
    else return false;
    return true;
  }

  endParagraph(isInTable: boolean): void {
    this.baseline = new Baseline();
    if (isInTable) this.write('\n');
    else {
      this.#endRow();
      this.#tableEdges = [];
      this.#lines.push(this.#take().trim());
    }
  }

  finish(): string {
    this.endParagraph(false);
    return this.#lines.filter(Boolean).join('\n');
  }

  /** A merged cell is one wide cell, so the columns that it spans are filled in to keep the later ones in place. */
  #endRow(): void {
    if (this.#edges.length >= this.#tableEdges.length) this.#tableEdges = [...this.#edges];
    const placed: string[] = [];
    for (const [index, text] of this.#cells.entries()) {
      const left = this.#edges[index - 1] ?? Number.NEGATIVE_INFINITY;
      const column = this.#tableEdges.findIndex((edge) => edge > left + EDGE_TOLERANCE);
      placed[Math.max(column, placed.length)] = text || (this.#marks[index] ?? '');
      const right = Number(this.#edges[index]) + EDGE_TOLERANCE;
      while (placed.length < MAX_MERGED_COLUMNS && Number(this.#tableEdges[placed.length]) < right)
        placed.push(MERGED_LEFT);
    }
    this.#lines.push(this.#rowText(placed));
    this.#cells = [];
  }

  #endInnerCell(): void {
    this.#current += this.#pendingMark;
    this.#pendingMark = INNER_CELL_END;
  }

  #endInnerRow(): void {
    this.#pendingMark = '';
    this.write('\n');
  }

  #take(): string {
    const text = trimCell(this.#current);
    [this.#current, this.#pendingMark] = ['', ''];
    this.baseline = new Baseline();
    return text;
  }
}

import type { Color } from '../../colors.ts';
import { Baseline } from '../baseline.ts';
import { MAX_MERGED_COLUMNS, MERGED_ABOVE, MERGED_LEFT, rowWriter } from '../merged-cells.ts';
import type { DocumentWriter } from '../output.ts';
import { ShadedCells } from '../shaded-cells.ts';
import { trimCell } from '../table-rows.ts';

// Rows of one table may disagree on an edge by this many twentieths of a point.
const EDGE_TOLERANCE = 60;
const INNER_CELL_END = ' | ';

interface Row {
  cells: string[];
  /** The right edges of the cells. */
  edges: number[];
  /** The marks of covered cells, by their place. */
  marks: string[];
}

/** A merged cell is one wide cell, so the columns that it spans are filled in to keep the later ones in place. */
function placedCells({ cells, edges, marks }: Row, columnEdges: number[]): string[] {
  const placed: string[] = [];
  for (const [index, text] of cells.entries()) {
    const left = edges[index - 1] ?? Number.NEGATIVE_INFINITY;
    const column = columnEdges.findIndex((edge) => edge > left + EDGE_TOLERANCE);
    placed[Math.max(column, placed.length)] = text || (marks[index] ?? '');
    const right = Number(edges[index]) + EDGE_TOLERANCE;
    while (placed.length < MAX_MERGED_COLUMNS && Number(columnEdges[placed.length]) < right) placed.push(MERGED_LEFT);
  }
  return placed;
}

/** A table lists no columns, so those of its fullest row stand for them. */
function linesOf(rows: Row[]): string[] {
  let columnEdges: number[] = [];
  for (const { edges } of rows) if (edges.length > columnEdges.length) columnEdges = edges;
  const rowText = rowWriter();
  return rows.map((row) => {
    if (row.edges.length === columnEdges.length) columnEdges = row.edges;
    return rowText(placedCells(row, columnEdges));
  });
}

/** One flow of text, such as the body, a header or a footnote, as it is being collected. */
export class Story {
  baseline = new Baseline();
  readonly #lines: string[] = [];
  #row: Row = { cells: [], edges: [], marks: [] };
  readonly #table: Row[] = [];
  #current = '';
  /** The mark after a cell of a nested table is written only once something follows it in its row. */
  #pendingMark = '';
  /** The color of the cell that ends next. */
  cellFill: Color | undefined;
  #shading = new ShadedCells();
  readonly #output: DocumentWriter;

  constructor(output: DocumentWriter) {
    this.#output = output;
  }

  write(text: string): void {
    if (!text) return;
    this.#current += this.#pendingMark + text;
    this.#pendingMark = '';
  }

  /** Follows a control word that lays out a table. Returns false for any other. */
  layOut(word: string, value = 0): boolean {
    const { cells, edges, marks } = this.#row;
    if (word === 'trowd') this.#row = { cells, edges: [], marks: [] };
    else if (word === 'clvmrg') marks[edges.length] = MERGED_ABOVE;
    else if (word === 'clmrg') marks[edges.length] = MERGED_LEFT;
    else if (word === 'cellx') edges.push(value);
    else if (word === 'cell') this.#endCell();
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
      if (this.#table.length > 0) this.#endTable();
      this.#lines.push(this.#take().trim());
    }
  }

  finish(): string {
    this.endParagraph(false);
    return this.#lines.filter(Boolean).join('\n');
  }

  #endCell(): void {
    const text = this.#take();
    this.#shading.add(this.#table.length, this.#row.cells.length, text !== '', this.cellFill);
    this.#row.cells.push(text);
  }

  #endTable(): void {
    for (const line of linesOf(this.#table.splice(0))) this.#lines.push(line);
    this.#shading.note(this.#output);
    this.#shading = new ShadedCells();
  }

  /** A row without a definition of its own keeps that of the row before it. */
  #endRow(): void {
    const { cells, edges, marks } = this.#row;
    if (cells.length > 0) this.#table.push({ cells: cells.splice(0), edges: [...edges], marks: [...marks] });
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

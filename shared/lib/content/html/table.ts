import type { Element } from './element.ts';
import { type Cell, foldIfData, hasText, type Line, type TablePart } from './table-folding.ts';

const MAX_COLUMNS = 1000;
// A long table is folded in parts, so that other calls can run in between.
const ROWS_PER_FOLD = 1000;

/**
 * How many more places the merged cells of a document may cover. Without a limit, short input could give huge output.
 */
export interface SpanBudget {
  places: number;
}

/** Gives each cell of a table its column, as a browser does, while the cells' text is being written. */
export class HtmlTable {
  /** A table that holds a table of data only arranges the page. */
  holdsGrid = false;
  readonly #written: Line[];
  readonly #budget: SpanBudget;
  readonly #part: TablePart;
  /** The cells that reach into this row from above, and have not been passed yet. The leftmost is the last. */
  #fromAbove: Cell[] = [];
  #group: Element | null = null;
  #nextColumn = 0;

  constructor(written: Line[], budget: SpanBudget, isLayout: boolean) {
    this.#written = written;
    this.#budget = budget;
    this.#part = { start: written.length, rows: [], isWhole: true, hasSpans: false, isLayout };
  }

  /** `group` is the row's `<thead>`, `<tbody>` or `<tfoot>`. No cell reaches out of its group. */
  startRow(group: Element | null, prefix: string): void {
    if (this.holdsGrid) return;
    const part = this.#part;
    if (part.hasSpans) {
      this.#passCovered(Number.POSITIVE_INFINITY);
      const above = group === this.#group ? part.rows.at(-1) : undefined;
      this.#fromAbove = above?.filter(({ rows }) => rows > 1).reverse() ?? [];
    }
    if (part.rows.length === ROWS_PER_FOLD) {
      part.isWhole = false;
      foldIfData(part, this.#written, prefix);
      part.rows = [];
      part.start = this.#written.length;
    }
    part.rows.push([]);
    this.#group = group;
    this.#nextColumn = 0;
  }

  /** Returns the function that ends the cell. */
  startCell(columns: number, rows: number): (() => void) | undefined {
    // A row too long to fold without a stall makes its table count as layout.
    this.holdsGrid ||= this.#nextColumn > MAX_COLUMNS;
    if (this.holdsGrid) return undefined;
    const [part, written] = [this.#part, this.#written];
    if (part.rows.length === 0) part.rows.push([]);
    this.#passCovered(0);
    const start = written.length;
    const cell: Cell = {
      column: this.#nextColumn,
      columns,
      rows,
      start,
      end: start,
      isFilled: false,
      isCovered: false,
    };
    this.#place(cell);
    return () => {
      cell.end = written.length;
      cell.isFilled = hasText(cell, written);
      // This is how a signature or a newsletter sets lines beside a picture.
      part.isLayout ||= rows > 1 && cell.isFilled && Boolean(written[start]?.text.startsWith('[image'));
    };
  }

  /** Returns whether the table was one of data, or held one. */
  end(prefix: string): boolean {
    this.#passCovered(Number.POSITIVE_INFINITY);
    return this.holdsGrid || foldIfData(this.#part, this.#written, prefix);
  }

  /** Moves past the cells from above that stand at the next free place, or start no further right than `column`. */
  #passCovered(column: number): void {
    for (let cell = this.#fromAbove.at(-1); cell; cell = this.#fromAbove.at(-1)) {
      if (cell.column > Math.max(column, this.#nextColumn)) return;
      this.#fromAbove.pop();
      this.#place({ ...cell, rows: cell.rows - 1, isCovered: true });
    }
  }

  #place(cell: Cell): void {
    this.#part.rows.at(-1)?.push(cell);
    this.#nextColumn = Math.max(this.#nextColumn, cell.column + cell.columns);
    if (cell.columns === 1 && cell.rows === 1 && !cell.isCovered) return;
    this.#part.hasSpans = true;
    this.#budget.places -= cell.columns;
    this.holdsGrid ||= this.#budget.places < 0;
  }
}

/** The columns and rows that a cell spans. A `rowspan` of zero reaches to the end of its group of rows. */
export function spansOf({ attributes }: Element): [columns: number, rows: number] {
  if (attributes.size === 0) return [1, 1];
  const columns = Number.parseInt(attributes.get('colspan') ?? '', 10);
  const rows = Number.parseInt(attributes.get('rowspan') ?? '', 10);
  return [
    columns > 1 ? Math.min(columns, MAX_COLUMNS) : 1,
    rows > 0 ? rows : rows === 0 ? Number.POSITIVE_INFINITY : 1,
  ];
}

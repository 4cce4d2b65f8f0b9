/** A grid is a table whose cells need no guessing, because the file tags them or draws borders all around them. */
import type { Extent } from './geometry.ts';
import type { Phrase } from './phrases.ts';
import type { Row } from './rows.ts';
import type { Table } from './whole-table.ts';

export interface Grid {
  /** The number of columns in its fullest rows, and those rows. */
  width: number;
  fullRows: Set<number>;
  /** Older versions of Word do not say how far a cell spans. */
  declaresSpans: boolean;
  /** It is known from its borders, and not from tags. */
  isRuled: boolean;
}

export interface GridCell {
  grid: Grid;
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  /** The distance between its borders. */
  width?: number;
}

/** Where some text stands in a grid. A browser tags each run of text as a paragraph, and starts one at a line break. */
export interface GridPlace {
  cell: GridCell;
  paragraph?: number;
}

/** The part of a grid that is on one page. */
export interface GridTable extends Extent {
  /** Its text, as the page's lines hold it. */
  phrases: Set<Phrase>;
  rows: Row[];
  /** Its rows in their columns, where the page agrees with those. */
  exact?: Table;
}

export const gridOfRow = ({ phrases }: Row): Grid | undefined => phrases[0]?.place?.grid;

export const spanOf = ({ place }: Phrase): number => place?.columnSpan ?? 1;

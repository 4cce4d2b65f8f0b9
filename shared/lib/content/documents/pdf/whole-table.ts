import { boxedSpans, boxesOf, gridOf } from './boxed-spans.ts';
import { type EarlierTables, withEmptyColumns } from './continued-tables.ts';
import type { Box, Extent } from './geometry.ts';
import type { Phrase } from './phrases.ts';
import { type Row, readsRightToLeft } from './rows.ts';
import { type Column, tableColumns } from './table-columns.ts';

export interface Table {
  rows: Row[];
  columns: Column[];
  boxes: Map<Phrase, Extent>;
  /** How many further columns a merged cell takes in. */
  spans: Map<Phrase, number>;
}

/** Sorts the cells of some rows into columns. `sides` are the borders and the edges of shading between cells. */
export function wholeTable(rows: Row[], sides: Box[], earlier: EarlierTables): Table {
  const columns = withEmptyColumns(rows, tableColumns(rows, sides), earlier);
  const boxes = boxesOf(rows, sides);
  const grid = readsRightToLeft(rows) ? undefined : gridOf(columns, boxes);
  return { rows, columns, boxes, spans: grid ? boxedSpans(columns, grid, boxes) : new Map() };
}

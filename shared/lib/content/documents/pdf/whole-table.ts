import { boxedSpans, boxesOf, gridOf } from './boxed-spans.ts';
import { centeredSpans } from './centered-spans.ts';
import { type EarlierTables, withEmptyColumns } from './continued-tables.ts';
import { joinCurrencyColumns } from './currency-columns.ts';
import type { Box, Extent } from './geometry.ts';
import type { Phrase } from './phrases.ts';
import { type Row, readsRightToLeft } from './rows.ts';
import { type Column, inUse, tableColumns } from './table-columns.ts';
import { isHeadingRow } from './tables.ts';

export interface Table {
  rows: Row[];
  columns: Column[];
  boxes: Map<Phrase, Extent>;
  /** How many further columns a merged cell takes in. */
  spans: Map<Phrase, number>;
  /** Its columns are those of a grid, and no guess. */
  isExact?: boolean;
}

/** Sorts the cells of some rows into columns. `sides` are the borders and the edges of shading between cells. */
export function wholeTable(rows: Row[], sides: Box[], earlier: EarlierTables): Table {
  const own = tableColumns(rows, sides);
  joinCurrencyColumns(own);
  const isLeftToRight = !readsRightToLeft(rows);
  const headings = isLeftToRight && rows.find(isHeadingRow);
  const centered = headings ? centeredSpans(own, headings) : [];
  const columns = withEmptyColumns(rows, inUse(own), earlier);
  const boxes = boxesOf(rows, sides);
  const grid = isLeftToRight && gridOf(columns, boxes);
  const spans = new Map([
    ...centered.map((cell) => [cell, 1] as const),
    ...(grid ? boxedSpans(columns, grid, boxes) : []),
  ]);
  return { rows, columns, boxes, spans };
}

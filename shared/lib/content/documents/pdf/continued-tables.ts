/** A table may go on without its headings, on the next page or under a subheading, and leave a column empty there. */
import { extentsOverlap, isAligned } from './geometry.ts';
import { isFigure } from './phrases.ts';
import type { Row } from './rows.ts';
import { type Column, cellsIn } from './table-columns.ts';
import { isHeadingRow } from './tables.ts';

/** The columns of a document's latest tables, newest first. */
export type EarlierTables = Column[][];

// The header and the footer of a page, which may be tables too, come between the two parts.
const TABLES_KEPT = 6;
const SAME_EDGE_POINTS = 1;

/** Whether a column has the box of an earlier one, or most of its cells line up with a cell of that one. */
function linesUp(column: Column, earlier: Column): boolean {
  if (!extentsOverlap(column, earlier)) return false;
  if (Math.max(Math.abs(column.start - earlier.start), Math.abs(column.end - earlier.end)) < SAME_EDGE_POINTS)
    return true;
  const [cells, others] = [cellsIn(column), cellsIn(earlier)];
  const aligned = cells.filter((cell) => others.some((other) => isAligned(cell, other, SAME_EDGE_POINTS)));
  return aligned.length > cells.length / 2;
}

/** The columns of a table, with an empty one wherever the earlier table that it continues had one more. */
export function withEmptyColumns(table: Row[], columns: Column[], earlier: EarlierTables): Column[] {
  const hasFigures = columns.some((column) => cellsIn(column).every(isFigure));
  const mayContinue = hasFigures && !isHeadingRow(table[0] as Row) && (columns.length > 2 || table.length > 1);
  for (const model of mayContinue ? earlier : []) {
    const places = columns.map((column) => model.findIndex((other) => linesUp(column, other)));
    const startsAlike = places[0] === 0 || columns.length > 2;
    if (model.length > columns.length && startsAlike && places.every((place, at) => place > (places[at - 1] ?? -1))) {
      earlier.unshift(...earlier.splice(earlier.indexOf(model), 1));
      return model.map((other, place) => columns[places.indexOf(place)] ?? { ...other, cells: new Map() });
    }
  }
  if (columns.length > 2 && table.some(isHeadingRow) && table.length > 1) earlier.unshift(columns);
  earlier.splice(TABLES_KEPT);
  return columns;
}

/**
 * The columns of a grid. A row with a cell for every column shows where they are. A browser gives an empty cell
 * no tag, so the cells of a shorter row count only where just one choice of columns fits their places.
 */
import { type Box, type Extent, extentOf, joined, offsetOf } from './geometry.ts';
import { type Grid, type GridCell, gridOfRow, spanOf } from './grid.ts';
import { agreesWithPage } from './grid-checks.ts';
import { settleSpans } from './grid-spans.ts';
import { groupedBy } from './grouping.ts';
import type { Phrase } from './phrases.ts';
import { phrasesIn, type Row } from './rows.ts';
import { type Column, inUse } from './table-columns.ts';
import type { Table } from './whole-table.ts';

const placeOf = ({ place }: Phrase): GridCell => place as GridCell;

const isFull = ({ phrases: [first] }: Row): boolean => first?.place?.grid.fullRows.has(first.place.row) === true;

/** The columns that the full rows show, from left to right. One without text has no width. */
function columnsOf(rows: Row[], { width }: Grid): Column[] {
  const single = phrasesIn(rows.filter(isFull)).filter((cell) => spanOf(cell) === 1);
  const cells = groupedBy(single, (cell) => placeOf(cell).column);
  return Array.from({ length: width }, (_, at) => ({ ...extentOf(cells.get(at) ?? []), cells: new Map() }));
}

/** Whether a cell may start in a column, because it reaches into none before it and none after its span. */
function fits(cell: Phrase, first: number, columns: Extent[]): boolean {
  const after = first + spanOf(cell);
  const isClear = ({ start, end }: Extent, at: number): boolean =>
    at < first ? end < cell.start + 1 : at < after || start > cell.end - 1;
  return first >= 0 && after <= columns.length && columns.every(isClear);
}

/** Of the columns in which a merged cell could start, the one that sets it clearly best in line with its span. */
function likelyStarts(cell: Phrase, starts: number[], columns: Extent[]): number[] {
  const offsetAt = (first: number): number => offsetOf(cell, extentOf(columns.slice(first, first + spanOf(cell))));
  const [best, next] = starts.toSorted((first, second) => offsetAt(first) - offsetAt(second));
  const isClear = spanOf(cell) > 1 && best !== undefined && next !== undefined && offsetAt(best) * 2 < offsetAt(next);
  return isClear ? [best] : starts;
}

/** The first column of each cell, if packing them to the left and to the right gives the same. */
function placesOf(cells: Phrase[], columns: Extent[], isFree: (column: number) => boolean): number[] | undefined {
  const starts = cells.map((cell) =>
    likelyStarts(
      cell,
      [...columns.keys()].filter((at) => isFree(at) && fits(cell, at, columns)),
      columns,
    ),
  );
  let [from, to] = [0, columns.length];
  const leftmost = cells.map((cell, index) => {
    const first = Number(starts[index]?.find((at) => at >= from));
    from = first + spanOf(cell);
    return first;
  });
  const isOnlyPlace = ([index, cell]: [number, Phrase]): boolean => {
    to = Number(starts[index]?.findLast((at) => at + spanOf(cell) <= to));
    return to === leftmost[index];
  };
  return [...cells.entries()].reverse().every(isOnlyPlace) ? leftmost : undefined;
}

/** Puts the cells of as many rows as it can into their columns, which grow with them. Gives the rows that it placed. */
function placeRows(rows: Row[], columns: Column[], knownPlaces: (row: Row) => number[] | undefined): Row[] {
  const floors: (number | undefined)[] = [];
  return rows.filter((row) => {
    const places = knownPlaces(row) ?? placesOf(row.phrases, columns, (at) => !(row.baseline < Number(floors[at])));
    if (!places?.every((first, at) => fits(row.phrases[at] as Phrase, first, columns))) return false;
    for (const [at, first] of places.entries()) {
      const [cell, column] = [row.phrases[at], columns[first]] as [Phrase, Column];
      column.cells.set(row, [cell]);
      if (spanOf(cell) === 1) Object.assign(column, joined(column, cell));
      for (let more = 0; more < spanOf(cell); more++) floors[first + more] = cell.floor;
    }
    return true;
  });
}

/** The columns are those of the first grid among the rows. The others are its neighbours, such as totals. */
export function exactTable(rows: Row[], uprights: Box[]): Table | undefined {
  const main = rows.map(gridOfRow).find(Boolean);
  const own = rows.filter((row) => gridOfRow(row) === main);
  if (!main || !(main.declaresSpans || own.every(isFull))) return undefined;
  const columns = columnsOf(own, main);
  const starts = columns.map(({ start }) => start).filter(Number.isFinite);
  const isMirrored = Number(starts[0]) > Number(starts.at(-1));
  if (isMirrored) columns.reverse();
  const firstColumnOf = (cell: Phrase): number =>
    isMirrored ? columns.length - placeOf(cell).column - spanOf(cell) : placeOf(cell).column;
  const knownPlaces = (row: Row): number[] | undefined =>
    gridOfRow(row) === main && isFull(row) ? row.phrases.map(firstColumnOf) : undefined;
  // The first pass shows how wide the columns are, which a heading over them needs.
  placeRows(own, columns, knownPlaces);
  for (const { cells } of columns) cells.clear();
  if (placeRows(rows, columns, knownPlaces).length < rows.length) return undefined;
  if (!agreesWithPage(own, columns, main, uprights)) return undefined;
  const spans = settleSpans(columns, uprights);
  return { rows, columns: inUse(columns), boxes: new Map(), spans, isExact: true };
}

import { type Box, type Extent, extentOf, extentsOverlap, isAligned, joined } from './geometry.ts';
import type { Phrase } from './phrases.ts';
import { isAmount, isFigure } from './phrases.ts';
import { bordersAcross, boxAround, type Row } from './rows.ts';
import { isHeadingRow } from './tables.ts';

export interface Column extends Extent {
  cells: Map<Row, Phrase[]>;
}

// Edges that are closer than this count as the same.
const EDGE_POINTS = 4;
// The last letter of a cell may overhang its width a little.
const SAME_GAP_POINTS = 0.5;
const ROWS_COMPARED = 30;

/** In a ruled table a cell is as wide as its box, however its text is aligned. */
function extentsOf(row: Row, table: Row[], uprights: Box[]): Extent[] {
  const borders = bordersAcross(row, uprights);
  return row.phrases.map((cell) => {
    const sides = boxAround(cell, borders);
    if (!sides) return cell;
    const box = { start: sides.start + 2, end: sides.end - 2 };
    const isShared = ({ phrases }: Row): boolean => phrases.filter((other) => extentsOverlap(other, box)).length > 1;
    // One border may enclose several columns, and a figure that is alone in it still belongs to only one of them.
    const hasColumn = (other: Row): boolean => isShared(other) && other.phrases.some((own) => isAligned(own, cell, 1));
    const spansColumns = isShared(row) || (isFigure(cell) && table.slice(0, ROWS_COMPARED).some(hasColumn));
    return spansColumns ? cell : box;
  });
}

export const cellsIn = ({ cells }: Column): Phrase[] => [...cells.values()].flat();

export const inUse = (columns: Column[]): Column[] => columns.filter(({ cells }) => cells.size > 0);

const touching = (columns: Column[], extent: Extent): Column[] =>
  columns.filter((column) => extentsOverlap(column, extent));

/** A wide cell may reach both a heading and the narrower cells of its column, which that heading does not reach. */
function strayHeading(touched: Column[], users: Map<Column, Row[]>): [heading: Column, body: Column] | undefined {
  if (touched.length !== 2) return undefined;
  const heading = touched.find((column) => users.get(column)?.every(isHeadingRow));
  const body = touched.find((column) => !users.get(column)?.some(isHeadingRow));
  return heading && body && [heading, body];
}

function columnsOf(rows: Map<Row, Extent[]>): Column[] {
  const columns: Column[] = [];
  const users = new Map<Column, Row[]>();
  // The fullest rows show the columns best, so they are taken first.
  for (const [row, extents] of [...rows].sort((first, second) => second[1].length - first[1].length)) {
    let taken: Column | undefined;
    for (const [index, extent] of extents.length > 1 ? extents.entries() : []) {
      // Two cells in one column show that a wide cell of another row spanned two.
      if (taken && extentsOverlap(taken, extent)) taken.end = Math.min(extent.start, extents[index - 1]?.end ?? 0);
      // The label of a total may reach across two columns, but its amount does not.
      const isOfOneColumn = extents.length > 2 || isFigure(row.phrases[index] as Phrase);
      const stray = isOfOneColumn && strayHeading(touching(columns, extent), users);
      if (stray) {
        const [heading, body] = stray;
        Object.assign(body, joined(body, heading));
        users.get(body)?.push(...(users.get(heading) ?? []));
        columns.splice(columns.indexOf(heading), 1);
      }
      const touched = touching(columns, extent);
      taken = touched.length > 1 ? nearest(touched, extent) : touched[0];
      if (!taken) {
        taken = { start: extent.start, end: extent.end, cells: new Map() };
        columns.push(taken);
      } else if (touched.length === 1) Object.assign(taken, joined(taken, extent));
      if (!users.has(taken)) users.set(taken, []);
      users.get(taken)?.push(row);
    }
  }
  return columns.sort((first, second) => first.start - second.start);
}

/** Of the columns that a cell spans, the one whose left or right edge it shares. */
function nearest(columns: Column[], extent: Extent): Column | undefined {
  const offset = ({ start, end }: Extent): number =>
    Math.floor(Math.min(Math.abs(start - extent.start), Math.abs(end - extent.end)) / EDGE_POINTS);
  return columns.toSorted((first, second) => offset(first) - offset(second))[0];
}

const spread = (edges: number[]): number => Math.max(...edges) - Math.min(...edges);

/** 1 for cells whose right edges are more even than their left ones, -1 for the reverse, and 0 if they show neither. */
function leaning(cells: Phrase[]): number {
  const raggedness = spread(cells.map(({ start }) => start)) - spread(cells.map(({ end }) => end));
  return Math.abs(raggedness) > 1 ? Math.sign(raggedness) : 0;
}

/** Words are set flush left, and figures as the table's other figures are, unless their own edges show otherwise. */
function isFlushRight(column: Column, figuresLeanLeft: boolean): boolean {
  const all = cellsIn(column);
  // A label under the table may stand in a column of figures.
  const cells = isFigure(all[0] as Phrase) ? all.filter(isFigure) : all;
  return leaning(cells) === 0 ? cells.every(isFigure) && !figuresLeanLeft : leaning(cells) > 0;
}

/** Moves the cells of `column` to `body`, in the rows where it has none. */
function absorb(body: Column, column: Column): void {
  for (const [row, cells] of column.cells) {
    if (body.cells.has(row)) continue;
    body.cells.set(row, cells);
    column.cells.delete(row);
  }
  if (column.cells.size === 0) Object.assign(body, joined(body, column));
}

/**
 * On which side of `body` its heading stands, where columns of one width show how the headings are set: 1 for the
 * right, -1 for the left, and 0 if they do not show it.
 */
function sideByPitch(headings: Extent[], body: Extent): number {
  const placeOf = ({ start, end }: Extent, share = 0.5): number => start + (end - start) * share;
  const [left, centered, right] = [0, 0.5, 1].map((share) => {
    const places = headings.map((heading) => placeOf(heading, share));
    return headings.length > 2 && spread(places.slice(1).map((place, at) => place - (places[at] as number))) < 1;
  });
  if (left || right || !centered) return Number(right) - Number(left);
  const offsets = headings.map((heading) => placeOf(heading) - placeOf(body));
  return Math.sign(offsets.sort((first, second) => Math.abs(first) - Math.abs(second))[0] ?? 0);
}

/** Figures that miss their headings all miss them on one side. Often only one side has a free heading for each. */
function pairBySide(columns: Column[], heading: Row): void {
  const strays = [...columns.entries()].filter(([, body]) => !body.cells.has(heading) && cellsIn(body).every(isFigure));
  if (!strays[0]) return;
  const isFree = (column?: Column): boolean => column?.cells.size === 1 && column.cells.has(heading);
  const sides = [-1, 1].filter((side) => strays.every(([at]) => isFree(columns[at + side])));
  const side = sides.length > 1 ? sideByPitch(heading.phrases.slice(1), strays[0][1]) : sides[0];
  if (side) for (const [at, body] of strays) absorb(body, columns[at + side] as Column);
}

/** A heading that is set in another way than its cells may not reach them, and then seems a column of its own. */
function joinStrayHeadings(columns: Column[], heading: Row): void {
  const taken = new Set<Column>();
  const amounts = columns.map((column) => cellsIn(column).filter(isAmount));
  const figuresLeanLeft = amounts.reduce((sum, cells) => sum + leaning(cells), 0) < 0;
  function headingsFor(at: number): Column[] {
    const body = columns[at] as Column;
    if (body.cells.size === 0 || body.cells.has(heading)) return [];
    const [top] = [...body.cells.keys()];
    const hasOwnHeading = top && top.phrases.length > 1 && !top.phrases.some(isFigure) && cellsIn(body).some(isFigure);
    // Figures in column after column without a heading stand under one that spans them.
    const isInGroup = [1, 2].every((step) => at > step && columns[at - step]?.cells.has(heading) === false);
    if (hasOwnHeading || isInGroup) return [];
    // The label of a total may stand beneath the heading of the column that holds its amount.
    const isTotal = (row: Row): boolean =>
      body.cells.has(row) && row.phrases.length === 2 && (top?.phrases.length ?? 0) > 2;
    const [left, right, beyond] = [columns[at - 1], columns[at + 1], columns[at + 2]];
    // A heading to the right of its cells is centered over them, and so not nearer to the column beyond.
    const isRight = isFlushRight(body, figuresLeanLeft);
    const isTooFar =
      right &&
      beyond &&
      right.start - body.start > (beyond.start - right.end) * 1.2 &&
      !isRight &&
      amounts[at]?.length === 0;
    return (isTooFar ? [left] : isRight ? [left, right] : [right, left])
      .filter((column) => column !== undefined)
      .filter((column) => column.cells.get(heading)?.some(isAmount) === false && !taken.has(column))
      .filter(({ cells }) =>
        [...cells].every(
          ([row, own]) => row === heading || isTotal(row) || !(body.cells.has(row) || own.some(isFigure)),
        ),
      );
  }
  // The columns with the most cells choose first, since a stray label under the table makes a column too.
  const byCount = [...columns.entries()].sort(([, first], [, second]) => second.cells.size - first.cells.size);
  for (const [at, body] of byCount) {
    const [column] = headingsFor(at);
    if (!column) continue;
    taken.add(body);
    absorb(body, column);
  }
}

/**
 * A row with a cell for every heading shows how wide their columns are, however the two are aligned. A cell that
 * reaches past a neighbouring heading shows that the row does not pair up.
 */
function widenedHeadings(headings: Extent[], rows: Extent[][]): Extent[] {
  if (rows.some((cells) => cells.length > headings.length)) return headings;
  return rows
    .filter((cells) => cells.length === headings.length)
    .reduce((columns, cells) => {
      const wider = columns.map((column, at) => joined(column, cells[at] as Extent));
      return wider.every(({ start }, at) => start >= (wider[at - 1]?.end ?? start)) ? wider : columns;
    }, headings);
}

/** The label of a total may stand between two columns. It then goes into the one before its amount. */
function joinStrayLabels(columns: Column[], heading: Row): void {
  for (const [at, { cells }] of columns.entries()) {
    const [before, after] = [columns[at - 1], columns[at + 1]];
    if (!before?.cells.has(heading) || cells.size >= before.cells.size) continue;
    const isLabel = ([row, own]: [Row, Phrase[]]): boolean =>
      own[0] === row.phrases[0] && !own.some(isFigure) && Boolean(after?.cells.get(row)?.some(isFigure));
    if (![...cells].every(isLabel)) continue;
    for (const [row, own] of cells) before.cells.set(row, own);
    cells.clear();
  }
}

/** Cells that were typed with the same run of spaces between them do not line up, so only their order pairs them. */
function isEvenlySpaced(table: Row[]): boolean {
  const count = table[0]?.phrases.length ?? 0;
  if (count < 3 || table.some(({ phrases }) => phrases.length !== count)) return false;
  const gaps = table.flatMap(({ phrases }) =>
    phrases.slice(1).map(({ start }, at) => start - (phrases[at] as Phrase).end),
  );
  return gaps.every((gap) => Math.abs(gap - (gaps[0] as number)) < SAME_GAP_POINTS);
}

function columnsByOrder(table: Row[]): Column[] {
  return (table[0] as Row).phrases.map((_, at) => {
    const cellOf = ({ phrases }: Row): Phrase => phrases[at] as Phrase;
    const { start, end } = extentOf(table.map(cellOf));
    return { start, end, cells: new Map(table.map((row) => [row, [cellOf(row)]])) };
  });
}

/** Assigns each row's cells to columns, so that an amount under Debit cannot move under Credit. */
export function tableColumns(table: Row[], uprights: Box[]): Column[] {
  const [first] = table as [Row];
  if (table.length === 1 || isEvenlySpaced(table)) return columnsByOrder(table);
  const rows = new Map(table.map((row) => [row, extentsOf(row, table, uprights)]));
  const [heading] = table.filter(isHeadingRow).sort((one, other) => other.phrases.length - one.phrases.length);
  // The boxes of ruled headings are as wide as their columns already.
  if (heading?.phrases.some((cell) => rows.get(heading)?.includes(cell))) {
    const [headings = [], ...below] = [...rows.values()].slice(table.indexOf(heading));
    rows.set(heading, widenedHeadings(headings, below));
  }
  const columns = columnsOf(rows);
  for (const [row, extents] of rows) {
    for (const [index, extent] of extents.entries()) {
      const touched = touching(columns, extent);
      const free = touched.filter(({ cells }) => !cells.has(row));
      const column =
        nearest(free, extent) ?? touched.at(-1) ?? columns.findLast(({ start }) => start < extent.start) ?? columns[0];
      column?.cells.set(row, [...(column.cells.get(row) ?? []), row.phrases[index] as Phrase]);
    }
  }
  if (heading) pairBySide(inUse(columns), heading);
  joinStrayHeadings(inUse(columns), heading ?? first);
  if (heading) joinStrayLabels(inUse(columns), heading);
  return inUse(columns);
}

/**
 * A table is read by rules of thumb, so the result is checked against the page. It is trusted where each cell lines up
 * with one column and has it to itself, and each row has a line to itself.
 */
import { centerOf, type Extent, extentOf, extentsOverlap, isAligned } from './geometry.ts';
import { gridOfRow } from './grid.ts';
import { isFigure, type Phrase, plainText } from './phrases.ts';
import { phrasesIn, type Row } from './rows.ts';
import { ALIGNED, type Head, hasDoubtfulHeadings, headOf, headsColumns } from './table-heads.ts';
import type { Table } from './whole-table.ts';

// Distances are in multiples of the font size.
const IN_LINE = 0.25;
const MIN_PITCH = 0.85;
const MIN_CELL_GAP = 0.25;

const isMoney = (cell: Phrase): boolean => isFigure(cell) && /\p{Sc}|\d[.,]\d\d(?![\d.,])/u.test(plainText(cell));

const EDGES: ((cell: Extent) => number)[] = [({ start }) => start, ({ end }) => end, centerOf];

/** The most cells of a column that start, end or are centered at one place. */
function inLine(cells: Phrase[]): Phrase[] {
  const candidates = EDGES.map((edgeOf) => {
    const middle = cells.map(edgeOf).sort((first, second) => first - second)[cells.length >> 1] as number;
    return cells.filter((cell) => Math.abs(edgeOf(cell) - middle) < cell.size * IN_LINE);
  });
  return candidates.sort((first, second) => second.length - first.length)[0] as Phrase[];
}

/** A value that is out of line with its column may be centered over two, or belong to the next. */
function hasStrayValue({ boxes }: Table, { columns }: Head): boolean {
  const cores = columns.map(({ heading, values }) => [heading ?? [], values.length > 1 ? inLine(values) : []].flat());
  const extents = cores.map(extentOf);
  return columns.some(({ heading, values }, at) => {
    const [core, own] = [new Set(cores[at]), extents[at] as Extent];
    const neighbours = [extents[at - 1] ?? [], extents[at + 1] ?? []].flat();
    const holdsWords = !values.some(isFigure);

    function isStray(cell: Phrase): boolean {
      if (boxes.has(cell) || core.has(cell) || (heading && isAligned(cell, heading, cell.size * ALIGNED))) return false;
      if (neighbours.some((other) => extentsOverlap(cell, other))) return true;
      if (values.length === 1) return false;
      // Figures may line up at their decimal points, and words may be indented.
      if (isFigure(cell)) return !extentsOverlap(cell, own);
      return !holdsWords || cell.start < own.start || cell.end > own.end;
    }
    return at > 0 && core.size > 0 && values.some(isStray);
  });
}

/** Two pieces that were each put in a place of their own are two cells, however close they stand. */
const isTwoCells = (cell: Phrase): boolean =>
  !cell.lines &&
  cell.letters.some((letter, at) => {
    const last = cell.letters[at - 1];
    if (!last || !letter.isPlaced || letter.object === last.object || letter.font !== last.font) return false;
    return (
      letter.start - last.end > letter.size * MIN_CELL_GAP &&
      /^[a-z\d][A-Z\d]$/.test(last.text + letter.text) &&
      !letter.followsCurrency
    );
  });

/**
 * Cells that are centered beside each other stand between the lines. So do those of two blocks side by side, which does
 * no harm while each amount stays with its label.
 */
function hasShiftedRows({ rows, columns }: Table, head: Head | undefined): boolean {
  const body = rows.slice(head ? rows.indexOf(head.row) + 1 : 0);
  const pairs = body.slice(1).map((row, at) => [body[at], row] as [Row, Row]);
  const shifted = pairs.filter(
    ([above, row]) => !above.lastBaseline && row.baseline - above.baseline < Math.min(row.size, above.size) * MIN_PITCH,
  );
  if (head || (columns.length > 2 && shifted.length > 2)) return shifted.length > 0;
  return shifted.flat().some(({ phrases }) => isMoney(phrases[0] as Phrase));
}

/** A label that stands in the middle or at the end of its rows leaves the first of them without one. */
function startsWithoutLabel({ rows, columns: [labels], boxes }: Table, head: Head): boolean {
  const first = rows[rows.indexOf(head.row) + 1];
  // An opening balance has only its name and its amount.
  if (first?.phrases.length === 2 && !first.phrases.every(isFigure) && head.columns.length > 3) return false;
  return Boolean(
    first?.phrases.some((cell) => isFigure(cell) && !boxes.has(cell)) &&
      !labels?.cells.has(first) &&
      head.columns[0]?.values.length,
  );
}

/** Whether a value may have been put under the wrong heading or in the wrong row. `above` is the line before. */
export function isDoubtful(table: Table, above: Row | undefined): boolean {
  const { rows, columns, boxes } = table;
  if (rows.length < 2 || columns.length < 2) return false;
  const head = headOf(table);
  // A heading over some columns may stand outside the borders.
  if (table.isExact) return Boolean(above && gridOfRow(rows[0] as Row)?.isRuled && headsColumns(above, table, head));
  return (
    columns.some(({ cells }) => [...cells.values()].some(({ length }) => length > 1)) ||
    (rows.length > 2 && phrasesIn(rows).some((cell) => !boxes.has(cell) && isTwoCells(cell))) ||
    hasShiftedRows(table, head) ||
    hasDoubtfulHeadings(table, head, above) ||
    (head !== undefined && (hasStrayValue(table, head) || startsWithoutLabel(table, head)))
  );
}

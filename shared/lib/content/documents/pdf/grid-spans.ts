/** Where the merged cells of a grid are written. */
import { type Box, centerOf, extentOf, offsetOf } from './geometry.ts';
import { spanOf } from './grid.ts';
import { isFigure, type Phrase, plainText } from './phrases.ts';
import { bordersAcross, type Row } from './rows.ts';
import { type Column, inUse } from './table-columns.ts';
import { ALIGNED } from './table-heads.ts';

interface MergedCell {
  cell: Phrase;
  row: Row;
  /** All columns that it takes in. */
  columns: Column[];
}

const mergedCells = (columns: Column[]): MergedCell[] =>
  columns.flatMap(({ cells }, at) =>
    [...cells].flatMap(([row, [cell]]) =>
      cell && spanOf(cell) > 1 ? { cell, row, columns: columns.slice(at, at + spanOf(cell)) } : [],
    ),
  );

/** A column counts only where some cell has it to itself. */
const withWidth = (columns: Column[]): Column[] => columns.filter(({ start }) => Number.isFinite(start));

/** A tag may claim a span that the borders deny. */
export function hasDividedSpan(columns: Column[], uprights: Box[]): boolean {
  return mergedCells(columns).some(({ row, columns: covered }) => {
    const [first, ...others] = withWidth(covered);
    return bordersAcross(row, uprights).some((x) => x > Number(first?.end) - 1 && x < Number(others.at(-1)?.start) + 1);
  });
}

/** Text that lines up with one column of its span, as a total does, belongs under that heading alone. */
function onlyColumnOf({ cell, row, columns }: MergedCell, uprights: Box[]): Column | undefined {
  const covered = withWidth(columns);
  const [first, ...later] = covered;
  const isCentered = Math.abs(centerOf(cell) - centerOf(extentOf(covered))) < cell.size;
  const isWords = /\p{L}{2}/u.test(plainText(cell)) && !isFigure(cell);
  // A heading holds for all its columns, and so do the words in a box.
  if (isCentered || (isWords && (cell.place?.grid.isRuled || cell.place?.row === 0))) return undefined;
  const reach = cell.size * ALIGNED;
  const isUnder = (column: Column): boolean => offsetOf(cell, column) < reach;
  const endsSpan = (column: Column): boolean => column === later.at(-1) && Math.abs(cell.end - column.end) < reach;
  // Without borders, nothing shows that a value which keeps to its first column holds for the others.
  const keepsToFirst =
    cell.place?.row !== 0 && cell.end < Number(later[0]?.start) && bordersAcross(row, uprights).length < 2;
  return later.findLast(isWords ? endsSpan : isUnder) ?? (first && keepsToFirst && isUnder(first) ? first : undefined);
}

/** Moves each merged cell to the column in which it is written, and gives the number of further ones that it covers. */
export function settleSpans(columns: Column[], uprights: Box[]): Map<Phrase, number> {
  const moved = mergedCells(columns).map((merged) => {
    const { cell, row, columns: covered } = merged;
    const only = onlyColumnOf(merged, uprights);
    const home = only ?? withWidth(covered)[0] ?? (covered[0] as Column);
    covered[0]?.cells.delete(row);
    home.cells.set(row, [cell]);
    return { cell, rest: only ? [] : covered.slice(covered.indexOf(home) + 1) };
  });
  const spans = moved.map(({ cell, rest }) => [cell, inUse(rest).length] as const);
  return new Map(spans.filter(([, more]) => more > 0));
}

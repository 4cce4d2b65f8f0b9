/** Text that stands beside a grid is no part of it, and is read before or after it. */
import { type BlockPair, cutsTable, wholeColumns } from './block-pairs.ts';
import type { TableClues } from './block-tables.ts';
import { sharesBaselines, wordShare } from './drawn-blocks.ts';
import { extentOf, extentsOverlap } from './geometry.ts';
import type { GridTable } from './grid.ts';
import { runsOf } from './grouping.ts';
import { phrasesIn, type Row } from './rows.ts';
import { BLANK_BAND, isDrawnBySide, sidesOf } from './two-columns.ts';

/** The lines of a table, with the headings and totals that stand outside it. */
function linesOf(rows: Row[], table: GridTable): Row[] {
  const isOwn = (row: Row): boolean => row.phrases.some((phrase) => table.phrases.has(phrase));
  const goesOn = (above?: Row, below?: Row): boolean =>
    Number(below?.baseline) - Number(above?.baseline) < Number(below?.size) * BLANK_BAND &&
    [above, below].every((row) => Number(row?.phrases.filter((phrase) => extentsOverlap(phrase, table)).length) > 1);
  let [first, last] = [rows.findIndex(isOwn), rows.findLastIndex(isOwn)];
  while (goesOn(rows[first - 1], rows[first])) first--;
  while (goesOn(rows[last], rows[last + 1])) last++;
  return first < 0 ? [] : rows.slice(first, last + 1);
}

/** The labels of a table's rows may stand outside its borders. */
function mayHaveLabels([left, right]: BlockPair['sides']): boolean {
  const isWide = right.some(({ phrases }) => phrases.length > 2);
  return wordShare(right) < 0.5 || (isWide && left.length > 1 && sharesBaselines(left, right));
}

function pairAt(rows: Row[], table: GridTable): BlockPair | undefined {
  const lines = linesOf(rows, table);
  const others = phrasesIn(lines).filter((phrase) => !extentsOverlap(phrase, table));
  const before = others.filter(({ end }) => end <= table.start);
  const gutter = (before.length > 0 ? extentOf(before).end + table.start : table.end + extentOf(others).start) / 2;
  const isClear = ({ phrases }: Row): boolean => phrases.every(({ start, end }) => start >= gutter || end <= gutter);
  if (others.length === 0 || !lines.every(isClear)) return undefined;
  const run = runsOf(rows, (above, row) => isClear(above) && isClear(row)).find((own) => own.includes(lines[0] as Row));
  const found = wholeColumns(lines, run as Row[], gutter);
  const sides = sidesOf(found, gutter);
  return isDrawnBySide(found, gutter) && !mayHaveLabels(sides) ? { rows: found, sides } : undefined;
}

export function besideTable(rows: Row[], clues: TableClues): BlockPair | undefined {
  for (const table of clues.grids) {
    const pair = pairAt(rows, table);
    if (pair && !cutsTable(pair, clues)) return pair;
  }
  return undefined;
}

/** Finds the grids of a page. Tags can be wrong and nobody sees them, so they count only where the page agrees. */
import { piecesOf } from './cut-rows.ts';
import { type Box, extentOf, extentsOverlap } from './geometry.ts';
import type { GridPlace, GridTable } from './grid.ts';
import { filledCell, type PlaceOf } from './grid-cells.ts';
import { exactTable } from './grid-columns.ts';
import { gridRows } from './grid-rows.ts';
import { groupedBy } from './grouping.ts';
import { boxedLetters } from './lattice.ts';
import type { Letter, Phrase } from './phrases.ts';
import { phrasesIn, type Row } from './rows.ts';
import { wholeLevels } from './rules.ts';

function tableOf(phrases: Phrase[], page: Row[], levels: Box[], placeOf: PlaceOf): GridTable | undefined {
  const [own, extent] = [new Set(phrases), extentOf(phrases)];
  const isOwn = (row: Row): boolean => row.phrases.some((phrase) => own.has(phrase));
  const lines = page.slice(page.findIndex(isOwn), page.findLastIndex(isOwn) + 1);
  if (phrasesIn(lines).some((phrase) => !own.has(phrase) && extentsOverlap(phrase, extent))) return undefined;
  const pieces = piecesOf(phrases, (letter, previous) => placeOf(letter)?.cell !== placeOf(previous)?.cell);
  const byCell = groupedBy(pieces, ({ letters }) => placeOf(letters[0] as Letter)?.cell);
  const cells = [...byCell].map(([cell, text]) => cell && filledCell(cell, text, placeOf));
  const grid = cells[0]?.place.grid;
  const rows =
    cells.every((cell) => cell !== undefined) &&
    cells.every(({ place }) => place.grid === grid) &&
    gridRows(cells, levels);
  return rows ? { ...extent, phrases: own, rows } : undefined;
}

function tablesBy(page: Row[], levels: Box[], placeOf: PlaceOf): GridTable[] {
  const byGrid = groupedBy(phrasesIn(page), ({ letters }) => placeOf(letters[0] as Letter)?.cell.grid);
  return [...byGrid].flatMap(([grid, phrases]) => (grid && tableOf(phrases, page, levels, placeOf)) ?? []);
}

/** Tags that give the columns come first, then borders, and last the tags that give only rows and cells. */
export function gridTables(page: Row[], tags: Map<number, GridPlace>, uprights: Box[], levels: Box[]): GridTable[] {
  const rules = wholeLevels(levels);
  const withColumns = (table: GridTable): GridTable => ({ ...table, exact: exactTable(table.rows, uprights) });
  const isExact = ({ exact }: GridTable): boolean => exact !== undefined;
  const tagged = tags.size > 0 ? tablesBy(page, rules, ({ object }) => tags.get(object)).map(withColumns) : [];
  const settled = new Set(tagged.filter(isExact).flatMap(({ phrases }) => [...phrases]));
  const lines = phrasesIn(page).filter((line) => !settled.has(line));
  const boxes = boxedLetters(lines, uprights, rules);
  const ruled =
    boxes.size > 0
      ? tablesBy(page, rules, ({ order }) => boxes.get(order))
          .map(withColumns)
          .filter(isExact)
      : [];
  const boxed = new Set(ruled.flatMap(({ phrases }) => [...phrases]));
  return [...ruled, ...tagged.filter(({ phrases }) => ![...phrases].some((line) => boxed.has(line)))];
}

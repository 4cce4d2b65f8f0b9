/** Sorts the lines of a block into tables and single lines. */
import { inCells } from './cells.ts';
import { type EarlierTables, withEmptyColumns } from './continued-tables.ts';
import { type Box, isAligned } from './geometry.ts';
import { type GridTable, gridOfRow } from './grid.ts';
import { exactTable } from './grid-columns.ts';
import { withGroupHeadings } from './group-headings.ts';
import { runsOf } from './grouping.ts';
import { isFigure, type Phrase } from './phrases.ts';
import { phrasesIn, type Row } from './rows.ts';
import { withRuledCells } from './ruled-cells.ts';
import { JOINT_POINTS } from './rules.ts';
import { withRunOnLines } from './run-on-lines.ts';
import { isHeadingRow, tablesOf } from './tables.ts';
import { type Table, wholeTable } from './whole-table.ts';
import { withWholeCells } from './wrapped-cells.ts';

/** What a page shows of its tables besides their text, in the reading frame. */
export interface TableClues {
  uprights: Box[];
  levels: Box[];
  seams: Box[];
  grids: GridTable[];
}

function guessedRows(lines: Row[], { uprights, levels }: TableClues): Row[] {
  return withRunOnLines(withWholeCells(withRuledCells(lines, uprights, levels), levels), levels);
}

/** The rows of a block. A grid brings its own, if the block has all of it and nothing beside it. */
function rowsOf(block: Row[], clues: TableClues): Row[] {
  const tableOf = ({ phrases }: Row): GridTable | undefined =>
    clues.grids.find((table) => phrases.every((phrase) => table.phrases.has(phrase)));
  // Headings may stand outside a grid, and its lines still show where to part them.
  const cells = inCells(block, clues.uprights);
  const parts = runsOf(block, (above, row) => tableOf(above) === tableOf(row)).map((lines) => {
    const table = tableOf(lines[0] as Row);
    const isWhole = table?.phrases.size === phrasesIn(lines).length;
    return { lines: cells.splice(0, lines.length), rows: isWhole ? table.rows : undefined };
  });
  return runsOf(parts, (before, part) => !before.rows && !part.rows).flatMap(
    (run) =>
      run[0]?.rows ??
      guessedRows(
        run.flatMap(({ lines }) => lines),
        clues,
      ),
  );
}

/** Rows that are read together. They have a table already where a grid shows their columns. */
interface Group {
  rows: Row[];
  exact?: Table;
}

function groupsOf(rows: Row[], { uprights, levels, grids }: TableClues): Group[] {
  const spread = withGroupHeadings(rows, uprights, levels);
  const parts = runsOf(rows, (above, row) => gridOfRow(above) === gridOfRow(row)).map((own): Group => {
    const exact = grids.find((table) => table.rows[0] === own[0])?.exact;
    const lines = spread.splice(0, own.length);
    return { rows: exact ? own : lines, exact };
  });
  return runsOf(parts, (before, part) => !before.exact && !part.exact).flatMap((run) => {
    const lines = run.flatMap((part) => part.rows);
    return run[0]?.exact ? run : tablesOf(lines, uprights).map((own) => ({ rows: own }));
  });
}

/** The headings of a grid, or its totals, may stand outside it. */
function joinedGroup(above: Group, below: Group, uprights: Box[]): Group | undefined {
  if (!above.exact && !below.exact) return undefined;
  const rows = [...above.rows, ...below.rows];
  if (above.rows.at(-1)?.groups) return { rows };
  if (!above.rows.some(isHeadingRow) || below.rows.some(isHeadingRow)) return undefined;
  const first = below.rows.find(({ phrases }) => phrases.length > 1);
  if (!tablesOf(rows, uprights).some((own) => first && own.includes(first) && own[0] !== first)) return undefined;
  // A grid under a table with figures of its own goes on with it only in the same columns.
  const figures = phrasesIn(above.rows).filter(isFigure);
  const goesOn = (cell: Phrase): boolean => figures.some((other) => isAligned(cell, other, JOINT_POINTS));
  if (below.exact && figures.length > 0 && !phrasesIn(below.rows).filter(isFigure).every(goesOn)) return undefined;
  const exact = above.exact && exactTable(rows, uprights);
  // A label and one amount say all without the headings of another table.
  const needsHeadings = (!above.exact && figures.length === 0) || below.rows.some(({ phrases }) => phrases.length > 2);
  return exact || needsHeadings ? { rows, exact } : undefined;
}

export const isLoneLine = ([row, more]: Row[]): boolean => !more && row?.phrases.length === 1;

/** A line outside any table is a table without columns. */
export function tablesIn(block: Row[], clues: TableClues, earlier: EarlierTables): Table[] {
  const { uprights, seams } = clues;
  const groups: Group[] = [];
  for (const group of groupsOf(rowsOf(block, clues), clues)) {
    const joined = groups.length > 0 && joinedGroup(groups.at(-1) as Group, group, uprights);
    if (joined) groups.pop();
    groups.push(joined || group);
  }
  const sides = [...uprights, ...seams];
  return groups.map(({ rows, exact }): Table => {
    if (isLoneLine(rows)) return { rows, columns: [], boxes: new Map(), spans: new Map() };
    return exact
      ? { ...exact, columns: withEmptyColumns(rows, exact.columns, earlier) }
      : wholeTable(rows, sides, earlier);
  });
}

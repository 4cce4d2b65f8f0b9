/** Sorts the lines of a block into tables and single lines. */
import { inCells } from './cells.ts';
import { type EarlierTables, withEmptyColumns } from './continued-tables.ts';
import type { Box } from './geometry.ts';
import { withGroupHeadings } from './group-headings.ts';
import { runsOf } from './grouping.ts';
import { phrasesIn, type Row } from './rows.ts';
import { withRuledCells } from './ruled-cells.ts';
import { withRunOnLines } from './run-on-lines.ts';
import { isHeadingRow, tablesOf } from './tables.ts';
import { taggedTable, tagOfRow } from './tagged-columns.ts';
import type { TaggedTable } from './tagged-rows.ts';
import { type Table, wholeTable } from './whole-table.ts';
import { withWholeCells } from './wrapped-cells.ts';

/** What a page shows of its tables besides their text, in the reading frame. */
export interface TableClues {
  uprights: Box[];
  levels: Box[];
  seams: Box[];
  tagged: TaggedTable[];
}

function untaggedRows(lines: Row[], { uprights, levels }: TableClues): Row[] {
  const cells = withRuledCells(inCells(lines, uprights), uprights, levels);
  return withRunOnLines(withWholeCells(cells, levels), levels);
}

/** The rows of a block. A tagged table brings its own, if the block has all of it and nothing beside it. */
function rowsOf(block: Row[], clues: TableClues): Row[] {
  const tableOf = ({ phrases }: Row): TaggedTable | undefined =>
    clues.tagged.find((table) => phrases.every((phrase) => table.phrases.has(phrase)));
  const parts = runsOf(block, (above, row) => tableOf(above) === tableOf(row)).map((lines) => {
    const table = tableOf(lines[0] as Row);
    return { lines, rows: table?.phrases.size === phrasesIn(lines).length ? table.rows : undefined };
  });
  return runsOf(parts, (before, part) => !before.rows && !part.rows).flatMap(
    (run) =>
      run[0]?.rows ??
      untaggedRows(
        run.flatMap(({ lines }) => lines),
        clues,
      ),
  );
}

/** Rows that are read together. They have a table already where tags show their columns. */
interface Group {
  rows: Row[];
  tagged?: Table;
}

function groupsOf(rows: Row[], { uprights, levels }: TableClues): Group[] {
  const parts = runsOf(rows, (above, row) => tagOfRow(above) === tagOfRow(row)).map(
    (own): Group => ({ rows: own, tagged: taggedTable(own, uprights) }),
  );
  return runsOf(parts, (before, part) => !before.tagged && !part.tagged).flatMap((run) => {
    if (run[0]?.tagged) return run;
    const lines = run.flatMap((part) => part.rows);
    return tablesOf(withGroupHeadings(lines, uprights, levels), uprights).map((own) => ({ rows: own }));
  });
}

/** The headings of a tagged table, or its totals, may be outside its tags. */
function joinedGroup(above: Group, below: Group, uprights: Box[]): Group | undefined {
  if (!(above.tagged || below.tagged) || !above.rows.some(isHeadingRow) || below.rows.some(isHeadingRow))
    return undefined;
  const rows = [...above.rows, ...below.rows];
  const first = below.rows.find(({ phrases }) => phrases.length > 1);
  if (!tablesOf(rows, uprights).some((own) => first && own.includes(first) && own[0] !== first)) return undefined;
  const tagged = taggedTable(rows, uprights);
  // A label and one amount say all without headings.
  return tagged || below.rows.some(({ phrases }) => phrases.length > 2) ? { rows, tagged } : undefined;
}

/** A line outside any table is a table of one cell. */
export function tablesIn(block: Row[], clues: TableClues, earlier: EarlierTables): Table[] {
  const { uprights, seams } = clues;
  const groups: Group[] = [];
  for (const group of groupsOf(rowsOf(block, clues), clues)) {
    const joined = groups.length > 0 && joinedGroup(groups.at(-1) as Group, group, uprights);
    if (joined) groups.pop();
    groups.push(joined || group);
  }
  return groups.map(({ rows, tagged }) =>
    tagged
      ? { ...tagged, columns: withEmptyColumns(rows, tagged.columns, earlier) }
      : wholeTable(rows, [...uprights, ...seams], earlier),
  );
}

/** Text that stands beside a tagged table is no part of it, and is read before or after it. */
import { type BlockPair, cutsTable, wholeColumns } from './block-pairs.ts';
import type { TableClues } from './block-tables.ts';
import { wordShare } from './drawn-blocks.ts';
import { extentOf } from './geometry.ts';
import { runsOf } from './grouping.ts';
import { phrasesIn, type Row } from './rows.ts';
import type { TaggedTable } from './tagged-rows.ts';
import { isDrawnBySide, sidesOf } from './two-columns.ts';

function pairAt(rows: Row[], table: TaggedTable): BlockPair | undefined {
  const isOwn = (row: Row): boolean => row.phrases.some((phrase) => table.phrases.has(phrase));
  const lines = rows.slice(rows.findIndex(isOwn), rows.findLastIndex(isOwn) + 1);
  const others = phrasesIn(lines).filter((phrase) => !table.phrases.has(phrase));
  if (others.length === 0) return undefined;
  const before = extentOf(others.filter(({ end }) => end <= table.start));
  const gutter = before.end > before.start ? (before.end + table.start) / 2 : (table.end + extentOf(others).start) / 2;
  const isClear = ({ phrases }: Row): boolean => phrases.every(({ start, end }) => start >= gutter || end <= gutter);
  const run = runsOf(rows, (above, row) => isClear(above) && isClear(row)).find((own) => own.includes(lines[0] as Row));
  const found = wholeColumns(lines, run ?? lines, gutter);
  const sides = sidesOf(found, gutter);
  // Figures that have no label of their own belong to the lines beside them.
  return isDrawnBySide(found, gutter) && wordShare(sides[1]) >= 0.5 ? { rows: found, sides } : undefined;
}

export function besideTable(rows: Row[], clues: TableClues): BlockPair | undefined {
  for (const table of clues.tagged) {
    const pair = pairAt(rows, table);
    if (pair && !cutsTable(pair, clues)) return pair;
  }
  return undefined;
}

/**
 * The rows of a tagged table. Tags can be wrong, and nobody sees them, so they count only where the page agrees: rows
 * follow each other downwards, cells stand side by side, and no other text is among them.
 */
import { type Extent, extentOf, extentsOverlap } from './geometry.ts';
import { groupedBy, runsOf } from './grouping.ts';
import { bottomOf, type Cell, isOneEntry, sizeOf, topOf } from './one-row.ts';
import {
  append,
  CURRENCY_SIGN,
  isAmount,
  isFigure,
  type Letter,
  type Phrase,
  phraseFrom,
  plainText,
} from './phrases.ts';
import { phraseRows, phrasesIn, type Row, regrouped } from './rows.ts';
import type { CellTag, CellTags } from './table-tags.ts';
import { wrappedCell } from './wrapped-cells.ts';

export interface TaggedTable extends Extent {
  /** Its text as the page's lines hold it. */
  phrases: Set<Phrase>;
  rows: Row[];
}

interface TaggedCell extends Extent {
  tag: CellTag;
  lines: Cell;
}

// In multiples of the font size.
const MAX_SPACE = 2;
const MAX_OVERLAP = 0.5;
// A currency or the number of a list item may stand well before its text.
const MAX_PREFIX_LETTERS = 3;

function pieceOf([first, ...others]: Letter[]): Phrase {
  const piece = phraseFrom(first as Letter);
  for (const letter of others) append(piece, letter);
  return piece;
}

/** A cell may hold a table of its own that is set with tabs. */
const hasColumns = ({ phrases, size }: Row): boolean =>
  phrases.some((after, at) => {
    const before = phrases[at - 1];
    return before && after.start - before.end > size * MAX_SPACE && before.letters.length > MAX_PREFIX_LETTERS;
  });

function cellOf(tag: CellTag, pieces: Phrase[], tags: CellTags): TaggedCell | undefined {
  const rows = phraseRows(pieces);
  if (rows.some(hasColumns)) return undefined;
  const lines = phrasesIn(rows.map((row) => regrouped(row, () => false)));
  // Financial reports give the sign of an amount a cell of its own, which no reader sees.
  if (lines.every((line) => CURRENCY_SIGN.test(plainText(line)))) return undefined;
  const paragraphOf = (letter?: Letter): number | undefined => tags.get(Number(letter?.object))?.paragraph;
  for (const [at, line] of lines.entries())
    line.opensParagraph = paragraphOf(line.letters[0]) !== paragraphOf(lines[at - 1]?.letters.at(-1));
  return { tag, lines, ...extentOf(lines) };
}

const mayBeList = (lines: Cell): boolean =>
  lines.length > 1 && lines.some((line, at) => isFigure(line) || (at > 0 && line.opensParagraph));

/** Whether no cell lists values that pair up with the lines of another. */
function isOneItem(cells: Cell[]): boolean {
  const lists = cells.filter(mayBeList);
  if (lists.length === 0 || !cells.flat().some(isFigure) || isOneEntry(cells)) return true;
  // A date or a code may stand at the top of its row, and the amounts at the bottom.
  const compared = cells.filter((lines) => lines.length > 1 || lines.some(isAmount));
  return compared.length < 2 || isOneEntry(compared);
}

/** A row may stack several items, whose lines then pair up by their height. */
function linesOf(cells: TaggedCell[]): Row[] {
  const stacks = cells.filter(({ tag }) => tag.rowSpan === 1).map(({ lines }) => lines);
  const isOneRow = stacks.length < 2 || isOneItem(stacks);
  const baseline = Math.min(...(stacks.length > 0 ? stacks : cells.map(({ lines }) => lines)).map(topOf));
  const rows = phraseRows(
    cells.flatMap(({ tag, lines }) =>
      isOneRow || tag.rowSpan > 1
        ? { ...(lines.length > 1 ? wrappedCell(lines) : (lines[0] as Phrase)), baseline, tag }
        : lines.map((line) => ({ ...line, tag })),
    ),
  );
  const last = rows.at(-1) as Row;
  const lastBaseline = Math.max(...stacks.map(bottomOf));
  if (lastBaseline > last.baseline + last.size / 2) last.lastBaseline = lastBaseline;
  return rows;
}

function standSideBySide(cells: TaggedCell[]): boolean {
  const isBefore = (first: TaggedCell, second: TaggedCell): boolean =>
    first.end < second.start + sizeOf(first.lines) * MAX_OVERLAP;
  return [cells, cells.toReversed()].some((order) => runsOf(order, isBefore).length === 1);
}

function rowsOf(cells: TaggedCell[]): Row[] | undefined {
  const byRow = [...groupedBy(cells, ({ tag }) => tag.row).values()];
  if (byRow.length < 2 || byRow.every(({ length }) => length < 2) || !byRow.every(standSideBySide)) return undefined;
  const rows = byRow.flatMap(linesOf);
  const isAbove = (first: Row, second: Row): boolean =>
    (first.lastBaseline ?? first.baseline) < second.baseline - second.size / 2;
  for (const cell of phrasesIn(rows)) {
    const { row, rowSpan } = cell.tag as CellTag;
    if (rowSpan > 1)
      cell.floor = Number(rows.findLast(({ phrases }) => Number(phrases[0]?.tag?.row) < row + rowSpan)?.baseline) + 1;
  }
  return runsOf(rows, isAbove).length === 1 ? rows : undefined;
}

function tableOf(phrases: Phrase[], page: Row[], tags: CellTags): TaggedTable | undefined {
  const tagOf = (letter?: Letter): CellTag | undefined => tags.get(Number(letter?.object))?.cell;
  const table = tagOf(phrases[0]?.letters[0])?.table;
  const pieces = phrases.flatMap(({ letters }) => runsOf(letters, (a, b) => tagOf(a) === tagOf(b)).map(pieceOf));
  const byCell = groupedBy(pieces, ({ letters }) => tagOf(letters[0]));
  const cells = [...byCell].map(([tag, own]) => (tag && tag.table === table ? cellOf(tag, own, tags) : undefined));
  if (!cells.every((cell) => cell !== undefined)) return undefined;
  const rows = rowsOf(cells.sort((a, b) => a.tag.row - b.tag.row || a.tag.column - b.tag.column));
  const [own, extent] = [new Set(phrases), extentOf(phrases)];
  const isOwn = (row: Row): boolean => row.phrases.some((phrase) => own.has(phrase));
  const lines = page.slice(page.findIndex(isOwn), page.findLastIndex(isOwn) + 1);
  const hasIntruder = phrasesIn(lines).some((phrase) => !own.has(phrase) && extentsOverlap(phrase, extent));
  return rows && !hasIntruder ? { ...extent, phrases: own, rows } : undefined;
}

export function taggedTables(page: Row[], tags: CellTags): TaggedTable[] {
  const byTable = groupedBy(
    tags.size > 0 ? phrasesIn(page) : [],
    ({ letters }) => tags.get(Number(letters[0]?.object))?.cell.table,
  );
  return [...byTable].flatMap(([table, phrases]) => (table && tableOf(phrases, page, tags)) ?? []);
}

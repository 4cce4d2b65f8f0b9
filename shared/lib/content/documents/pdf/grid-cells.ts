/** The lines of one cell of a grid. */
import { COLUMN_GAP, TIGHT_GAP } from './cell-gaps.ts';
import { wordsOf } from './cut-rows.ts';
import { type Extent, extentOf } from './geometry.ts';
import type { GridCell, GridPlace } from './grid.ts';
import type { Cell } from './one-row.ts';
import { CURRENCY_SIGN, isFigure, type Letter, type Phrase, plainText } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import { phraseRows, phrasesIn, type Row, regrouped } from './rows.ts';

export type PlaceOf = (letter: Letter) => GridPlace | undefined;

export interface FilledCell extends Extent {
  place: GridCell;
  lines: Cell;
}

// In multiples of the font size.
const MAX_TAGGED_SPACE = 2;
// A currency or the label of a list item may stand well before its text.
const MAX_PREFIX_LETTERS = 3;

/** A border may be left out between two cells, so a box, and above all a wide one, allows less space than a tag. */
function maxSpaceIn({ grid, columnSpan }: GridCell): number {
  if (!grid.isRuled) return MAX_TAGGED_SPACE;
  return columnSpan > 1 ? TIGHT_GAP : COLUMN_GAP;
}

function hasColumns({ phrases, size }: Row, maxSpace: number): boolean {
  return phrases.slice(1).some((after, at) => {
    const before = phrases[at] as Phrase;
    const gap = (after.start - before.end) / size;
    if (!isFigure(before)) return gap > maxSpace && before.letters.length > MAX_PREFIX_LETTERS;
    return gap > (isFigure(after) ? TIGHT_GAP : maxSpace);
  });
}

/** The lines of a justified paragraph, whose spaces may be of any width. */
function justifiedLines(rows: Row[]): Row[] {
  const pieces = phrasesIn(rows);
  if (rows.length < 3 || pieces.filter(startsMidSentence).length <= pieces.length / 2) return [];
  const { start, end } = extentOf(pieces);
  const fillsCell = (line: Extent): boolean => line.end - line.start > end - start - 1;
  return rows.slice(0, -1).filter(({ phrases }) => !phrases.some(isFigure) && fillsCell(extentOf(phrases)));
}

/** Gives undefined for a cell that a person would not take for one. */
export function filledCell(place: GridCell, pieces: Phrase[], placeOf: PlaceOf): FilledCell | undefined {
  const rows = phraseRows(pieces);
  const divided = rows.filter((row) => hasColumns(row, maxSpaceIn(place)));
  const justified = new Set(divided.length > 0 ? justifiedLines(rows) : []);
  if (!divided.every((row) => justified.has(row))) return undefined;
  const lines = phrasesIn(rows.map((row) => regrouped(wordsOf(row), () => false)));
  // Financial reports give the sign of an amount a cell of its own.
  if (lines.every((line) => CURRENCY_SIGN.test(plainText(line)))) return undefined;
  const paragraphOf = (letter: Letter | undefined): number | undefined => letter && placeOf(letter)?.paragraph;
  for (const [at, line] of lines.entries())
    line.opensParagraph = at > 0 && paragraphOf(line.letters[0]) !== paragraphOf(lines[at - 1]?.letters.at(-1));
  return { place, lines, ...extentOf(lines) };
}

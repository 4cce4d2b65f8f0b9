/** The rows of a page, cut at each gap that might part two cells, so that they can be compared. */
import { TIGHT_GAP } from './cell-gaps.ts';
import { append, CURRENCY_SIGN, isFigure, type Letter, type Phrase, phraseFrom } from './phrases.ts';
import type { Row } from './rows.ts';
import { alignedCount } from './tables.ts';
import { WORD_GAP } from './word-spaces.ts';

const ROWS_COMPARED = 12;
const MAX_WRAPPED_LINES = 5;

type StartsPiece = (letter: Letter, previous: Letter) => boolean;

export function piecesOf(phrases: Phrase[], startsPiece: StartsPiece): Phrase[] {
  const pieces: Phrase[] = [];
  for (const { letters } of phrases) {
    for (const [at, letter] of letters.entries()) {
      const [piece, previous] = [pieces.at(-1), letters[at - 1]];
      if (!piece || !previous || startsPiece(letter, previous)) pieces.push(phraseFrom(letter));
      else append(piece, letter);
    }
  }
  return pieces;
}

const cutBefore = (row: Row, startsPiece: StartsPiece): Row => ({
  ...row,
  phrases: piecesOf(row.phrases, startsPiece),
});

export const isSpace = ({ gap, isPlaced }: Letter): boolean => !isPlaced && (gap === 'space' || gap === 'sentence');

/** A currency sign or a footnote mark that follows a figure is part of it. */
function startsWord(letter: Letter, previous: Letter): boolean {
  const gap = (letter.start - previous.end) / previous.size;
  const isSuffix = CURRENCY_SIGN.test(letter.text)
    ? isSpace(letter)
    : letter.size < previous.size * 0.9 && gap < TIGHT_GAP;
  return gap > WORD_GAP && !(isSuffix && /\d/.test(previous.text));
}

export function isDrawnApart(letter: Letter, previous: Letter): boolean {
  const isInText = letter.gap === 'sentence' || (letter.gap === 'space' && letter.followsWrittenSpace);
  return startsWord(letter, previous) && (letter.isPlaced || (letter.object !== previous.object && !isInText));
}

export const covers = ({ phrases }: Row, x: number): boolean => phrases.some(({ start, end }) => start < x && end > x);

/** A row of the page, as its cells so far, as the pieces that were drawn apart, and as words. */
export interface CutRow {
  cells: Row;
  pieces: Row;
  words: Row;
  /** Whether one of the cells is a figure. Each row around this one asks that. */
  hasFigure: boolean;
}

export const wordsOf = (row: Row): Row => cutBefore(row, startsWord);

export const cutRow = (cells: Row): CutRow => ({
  cells,
  pieces: cells.phrases.length > 2 ? cutBefore(cells, isDrawnApart) : cells,
  words: wordsOf(cells),
  hasFigure: cells.phrases.some(isFigure),
});

/** The row of figures that a row of words heads, if it reaches across it. A wrapped line may come between them. */
export function headedRow(rows: CutRow[], index: number): Row | undefined {
  const { cells: row, hasFigure } = rows[index] as CutRow;
  if (row.phrases.length < 2 || hasFigure) return undefined;
  const next = rows.slice(index + 1, index + 1 + MAX_WRAPPED_LINES).find(({ cells }) => cells.phrases.length > 1);
  const below = next?.hasFigure ? next.cells : undefined;
  const reaches = Number(row.phrases.at(-1)?.end) > Number(below?.phrases.at(-2)?.end);
  return below && below.phrases.length > 2 && reaches ? below : undefined;
}

/** The rows that share columns with this one. Headings may be set in another way, so the row below stands for them. */
export function peersOf(rows: CutRow[], index: number): CutRow[] {
  let [first, last] = [index, index];
  while (first > Math.max(0, index - ROWS_COMPARED) && !headedRow(rows, first)) first--;
  while (last < Math.min(rows.length - 1, index + ROWS_COMPARED) && !headedRow(rows, last + 1)) last++;
  const models = [rows[index]?.cells, headedRow(rows, index)];
  return rows
    .slice(first, last + 1)
    .filter((other) => other !== rows[index] && other.cells.phrases.length > 2)
    .filter(({ cells }) => models.some((model) => model && alignedCount(model, cells) >= 2));
}

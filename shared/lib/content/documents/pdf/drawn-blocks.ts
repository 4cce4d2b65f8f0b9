/**
 * Programs finish one block of a page before they draw the block beside it, so the order of drawing can part the two.
 */
import { type BlockPair, cutsTable } from './block-pairs.ts';
import type { TableClues } from './block-tables.ts';
import { firstDrawn, type Phrase, plainText } from './phrases.ts';
import { phraseRows, phrasesIn, type Row } from './rows.ts';
import { BLANK_BAND, flowingLines } from './two-columns.ts';
import { isNextLine } from './wrapped-cells.ts';

// A long word may reach this many font sizes into the next column.
const MAX_OVERLAP = 2;
const MIN_LINES = 3;
const MAX_TURNS_TRIED = 24;

const leading = (rows: Row[]): Phrase[] => rows.map(({ phrases }) => phrases[0] as Phrase);

export const wordShare = (side: Row[]): number =>
  leading(side).filter((phrase) => /\p{L}{3}|\p{sc=Han}{2}/u.test(plainText(phrase))).length / side.length;

const isOneColumn = (side: Row[]): boolean =>
  side.filter(({ phrases }) => phrases.length > 1).length <= side.length / 5;

/** Whether several rows have cells that were drawn one after the other. The lines of one row's cells are not. */
function isTable(side: Row[]): boolean {
  const drawn = phrasesIn(side).sort((first, second) => firstDrawn(first) - firstDrawn(second));
  const next = new Map(drawn.map((phrase, at) => [phrase, drawn[at + 1]]));
  const isInOrder = ({ phrases }: Row): boolean =>
    phrases.length > 1 && phrases.slice(1).every((phrase, at) => next.get(phrases[at] as Phrase) === phrase);
  return side.filter(isInOrder).length >= Math.max(2, side.length / 4);
}

/** Lines on the same baselines may be the labels of a form and its values, which are often drawn apart. */
export function sharesBaselines(left: Row[], right: Row[]): boolean {
  const isLevel = ({ baseline, size }: Row): boolean =>
    left.some((row) => Math.abs(row.baseline - baseline) < size / 5);
  return right.filter(isLevel).length > Math.min(left.length, right.length) * 0.6;
}

/** An address may be centered beside other blocks, so that none of their lines is level with one of its own. */
function isOffsetAddress(side: Row[], others: Row[]): boolean {
  // A title may stand above it.
  const text = side.filter(({ size }) => size === side.at(-1)?.size);
  if (text.length <= MIN_LINES || others.length < MIN_LINES - 1 || text.some(({ phrases }) => phrases.length > 1))
    return false;
  const lines = leading(text);
  const isParagraph = lines
    .slice(1)
    .every((line, at) => isNextLine(lines[at] as Phrase, line) && Math.abs(line.start - Number(lines[0]?.start)) < 1);
  const isOffset = ({ baseline, size }: Row): boolean =>
    text.every((row) => Math.abs(row.baseline - baseline) > size * 0.4);
  return (
    isParagraph &&
    text.length !== others.length &&
    others.filter(isOffset).length >= others.length * 0.6 &&
    !lines.some((line) => plainText(line).endsWith(':'))
  );
}

/** Labels start and end with their values. Two addresses need not. */
function areStaggered(left: Row[], right: Row[]): boolean {
  const isBlock = (side: Row[]): boolean =>
    side.length >= MIN_LINES &&
    isOneColumn(side) &&
    wordShare(side) >= 0.5 &&
    !leading(side).some((line) => plainText(line).endsWith(':'));
  const [top, bottom] = [0, -1].map(
    (at) => (Number(left.at(at)?.baseline) - Number(right.at(at)?.baseline)) / Number(left.at(at)?.size),
  );
  return isBlock(left) && isBlock(right) && Number(top) > 0.5 && Number(bottom) > 1.5;
}

function areUnrelated(left: Row[], right: Row[]): boolean {
  // Figures that have no label of their own belong to the lines beside them, unless they keep lines of their own.
  if (wordShare(right) < 0.5)
    return wordShare(left) >= 0.5 && isTable(left) && isTable(right) && !sharesBaselines(left, right);
  if (isOffsetAddress(left, right)) return true;
  const tables = [left, right].filter(isTable);
  const texts = [left, right].filter((side) => !tables.includes(side));
  if (!texts.every((side) => isOneColumn(side) && side.length >= MIN_LINES && wordShare(side) >= 0.5)) return false;
  const flowing = texts.filter((side) => flowingLines(leading(side)) >= MIN_LINES - 1);
  const isNoteBesideTable =
    flowing[0] === left && tables[0] === right && right.every(({ phrases }) => phrases.length > 1);
  if (tables.length === 2 || flowing.length === 2 || isNoteBesideTable) return true;
  if (sharesBaselines(left, right)) return false;
  // A short text beside a table may be a label that spans its rows.
  return flowing.length > 0 || (tables.length > 0 && texts.every(({ length }) => length > MIN_LINES));
}

/** The blocks on the two sides of a turn, where the drawing goes back up from row `last` to row `first`. */
function pairAt(rows: Row[], first: number, last: number, turn: Phrase, before: Phrase): BlockPair | undefined {
  const isLeft = (phrase: Phrase): boolean => firstDrawn(phrase) < firstDrawn(turn) === before.start < turn.start;
  const phrases = phrasesIn(rows.slice(first, last + 1));
  const leftEnd = Math.max(...phrases.filter(isLeft).map(({ end }) => end));
  const rightStart = Math.min(...phrases.filter((phrase) => !isLeft(phrase)).map(({ start }) => start));
  if (leftEnd - rightStart > turn.size * MAX_OVERLAP) return undefined;
  const keepsToSide = (phrase: Phrase): boolean =>
    isLeft(phrase) ? phrase.end <= Math.max(leftEnd, rightStart) : phrase.start >= Math.min(leftEnd, rightStart);
  const goesOn = (row: Row | undefined, { baseline }: Row): boolean =>
    row !== undefined && Math.abs(row.baseline - baseline) < row.size * BLANK_BAND && row.phrases.every(keepsToSide);
  let [from, to] = [first, last];
  while (goesOn(rows[from - 1], rows[from] as Row)) from--;
  while (goesOn(rows[to + 1], rows[to] as Row)) to++;
  const taken = rows.slice(from, to + 1);
  const left = phraseRows(phrasesIn(taken).filter(isLeft));
  const right = phraseRows(phrasesIn(taken).filter((phrase) => !isLeft(phrase)));
  const startsHere = !(Number(taken[0]?.baseline) - Number(rows[from - 1]?.baseline) < turn.size * BLANK_BAND);
  return areUnrelated(left, right) || (startsHere && areStaggered(left, right))
    ? { rows: taken, sides: [left, right] }
    : undefined;
}

export function drawnBlocks(rows: Row[], clues: TableClues): BlockPair | undefined {
  const drawn = rows
    .flatMap(({ phrases }, row) => phrases.map((phrase) => ({ phrase, row })))
    .sort((first, second) => firstDrawn(first.phrase) - firstDrawn(second.phrase));
  const turns = drawn
    .map((after, at) => ({ after, before: drawn[at - 1] ?? after }))
    .filter(({ after, before }) => after.row < before.row)
    .sort((one, other) => other.before.row - other.after.row - (one.before.row - one.after.row));
  for (const { after, before } of turns.slice(0, MAX_TURNS_TRIED)) {
    const pair = pairAt(rows, after.row, before.row, after.phrase, before.phrase);
    if (pair && !cutsTable(pair, clues)) return pair;
  }
  return undefined;
}

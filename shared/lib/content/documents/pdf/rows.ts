import type { Box, Extent } from './geometry.ts';
import { append, BULLET, isFigure, isRightToLeft, type Phrase, plainText } from './phrases.ts';
import { JOINT_POINTS } from './rules.ts';
import { WORD_GAP } from './word-spaces.ts';

/** The phrases at one height, from left to right. */
export interface Row {
  phrases: Phrase[];
  baseline: number;
  /** The baseline of the last line, in a row whose cells wrap. */
  lastBaseline?: number;
  /** It opens a table with headings that hold digits, such as years. */
  namesPeriods?: boolean;
  /** It holds headings over other headings. They are guessed where only their places suggest which. */
  groups?: 'shown' | 'guessed';
  /** It stands in the right one of two boxes that are read one after the other. */
  isInSecondBox?: boolean;
  size: number;
}

// Baselines that differ by less than this share of the font size make one row.
const SAME_ROW = 0.45;

const MIN_FIGURE_GAP = 1.2;
const TABLE_REACH = 6;

const sharedWidth = (first: Extent, second: Extent): number =>
  Math.min(first.end, second.end) - Math.max(first.start, second.start);

export const phrasesIn = (rows: Row[]): Phrase[] => rows.flatMap(({ phrases }) => phrases);

export const isBullet = ({ letters }: Phrase): boolean =>
  letters.length <= 2 && letters.every(({ text }) => BULLET.test(text));

/** Sorts phrases into rows, from the top down. */
export function phraseRows(phrases: Phrase[]): Row[] {
  const rows: Row[] = [];
  for (const phrase of phrases.toSorted((first, second) => first.baseline - second.baseline)) {
    const row = rows.at(-1);
    const { baseline, size } = phrase;
    // A bullet is often small and raised, and belongs to the line that follows it.
    const isBulletsOnly = row !== undefined && row.size < size && row.phrases.every(isBullet);
    if (isBulletsOnly && baseline - row.baseline < size * SAME_ROW) row.baseline = baseline;
    if (!row || baseline - row.baseline > Math.min(size, row.size) * SAME_ROW) {
      rows.push({ phrases: [phrase], baseline, size });
      continue;
    }
    // Bold is sometimes faked by drawing the same text twice.
    const isRepeat = (other: Phrase): boolean =>
      sharedWidth(other, phrase) > (phrase.end - phrase.start) * 0.7 && plainText(other) === plainText(phrase);
    if (!row.phrases.some(isRepeat)) row.phrases.push(phrase);
    row.size = Math.max(row.size, size);
  }
  for (const row of rows) row.phrases.sort((first, second) => first.start - second.start);
  return rows;
}

/** Where upright rules cross a row, from left to right. */
export function bordersAcross({ baseline, size }: Row, uprights: Box[]): number[] {
  const height = baseline - size / 3;
  const crossing = uprights.filter(({ bottom, top }) => bottom < height && top > height);
  return crossing.map(({ left }) => left).sort((first, second) => first - second);
}

/** The borders on the two sides of a cell, unless one is missing or they are only the frame of its table. */
export function boxAround(cell: Extent, borders: number[]): Extent | undefined {
  const start = borders.findLast((x) => x <= cell.start + 1) ?? Number.NaN;
  const end = borders.find((x) => x >= cell.end - 2 && x > start);
  if (end === undefined) return undefined;
  const isFrame = start - Number(borders[0]) < JOINT_POINTS && Number(borders.at(-1)) - end < JOINT_POINTS;
  return isFrame ? undefined : { start, end };
}

function hasFigureColumn({ phrases, size }: Row): boolean {
  const isSetOff = (phrase: Phrase, at: number): boolean =>
    phrase.start - (phrases[at - 1]?.end ?? phrase.start) > size * MIN_FIGURE_GAP && isFigure(phrase);
  return phrases.some(isSetOff) || (phrases.length > 1 && phrases.filter(isFigure).length > phrases.length / 2);
}

/** Whether a row lies in or near a table of figures. Only there may a narrow gap part two cells on its own evidence. */
export const isNearFigures = (rows: Row[], index: number): boolean =>
  rows.slice(Math.max(0, index - TABLE_REACH), index + TABLE_REACH + 1).some(hasFigureColumn);

export const rowsAround = <Item>(rows: Item[], index: number, reach: number): Item[] =>
  rows.slice(Math.max(0, index - reach), index + reach + 1).filter((row) => row !== rows[index]);

/** Rebuilds a row with a cell break only where `isBreak` says so. It is also given the cell that `before` ends. */
export function regrouped(row: Row, isBreak: (before: Phrase, after: Phrase, cell: Phrase) => boolean): Row {
  const cells: Phrase[] = [];
  for (const [place, phrase] of row.phrases.entries()) {
    const [cell, before] = [cells.at(-1), row.phrases[place - 1]];
    if (!cell || !before || isBreak(before, phrase, cell)) {
      cells.push({ ...phrase, letters: [...phrase.letters] });
      continue;
    }
    const followsSpace = Math.abs(phrase.start - cell.end) > phrase.size * WORD_GAP;
    for (const [at, letter] of phrase.letters.entries()) append(cell, at === 0 ? { ...letter, followsSpace } : letter);
  }
  return { ...row, phrases: cells };
}

export function readsRightToLeft(rows: Row[]): boolean {
  const letters = rows.flatMap(({ phrases }) => phrases.flatMap((phrase) => phrase.letters));
  const rightToLeft = letters.filter(isRightToLeft).length;
  return rightToLeft > 0 && rightToLeft > letters.filter(({ text }) => /[a-z]/i.test(text)).length;
}

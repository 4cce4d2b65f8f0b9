import type { Box } from './geometry.ts';
import { isRuledApart, type Letter, type Phrase, plainText } from './phrases.ts';
import { isBullet, isNearFigures, type Row, regrouped } from './rows.ts';
import { startsSmall } from './stretched-spaces.ts';

// Distances are in multiples of the font size.
export const MIN_PROSE_WIDTH = 8;
const SAME_EDGE = 0.5;
const MAX_INDENT = 3;
const MAX_UNEVEN_GAP = 1.2;
const MAX_EVEN_GAP = 12;
const ROWS_COMPARED = 10;
const MAX_LOOSE_WORDS = 4;

/** A line of running text is long, has several words, and is mostly letters. */
export function isProse({ letters, start, end, size }: Phrase): boolean {
  if (end - start < size * MIN_PROSE_WIDTH) return false;
  const spaces = letters.slice(1).filter(({ followsSpace, text }) => followsSpace || text > '\u0590').length;
  const isWordy = spaces >= (end - start > size * MIN_PROSE_WIDTH * 2 ? 1 : 2);
  return isWordy && letters.filter(({ text }) => text > '@').length > letters.length * 0.6;
}

/**
 * Whether the words form a justified line, in which every space is stretched equally. TeX stretches the space after a
 * sentence a little more.
 */
function isStretched(words: Phrase[], uprights: Box[]): boolean {
  const pairs = words.slice(1).map((after, index) => [words[index], after] as [Phrase, Phrase]);
  if (words.filter((word) => /\p{L}/u.test(plainText(word))).length <= words.length / 2) return false;
  if (pairs.some(([before, after]) => isRuledApart(before, after, uprights))) return false;
  const gaps = pairs.map(([before, after]) => (after.start - before.end) / after.size);
  const [narrowest, widest] = [Math.min(...gaps), Math.max(...gaps)];
  if (widest < MAX_UNEVEN_GAP) return widest < narrowest * 1.5 && !words.some(isProse);
  const hasPlainSpace = words.some(({ letters }) => letters.slice(1).some(({ followsSpace }) => followsSpace));
  return !hasPlainSpace && widest < MAX_EVEN_GAP && widest - narrowest < 0.2;
}

export const startsMidSentence = ({ letters }: Phrase): boolean => startsSmall(letters[0] as Letter);

const readsAsSentence = (words: Phrase[]): boolean =>
  words.filter((word, at) => (at === 0 ? /\p{Ll}[.,]$/u.test(plainText(word)) : startsMidSentence(word))).length >=
  words.length / 3;

/** The phrases of a row that fill the width of a nearby line of prose, from its left edge to its right. */
function filling(row: Row, { start, end, size, baseline }: Phrase): Phrase[] {
  const { phrases } = row;
  const last = phrases.findIndex((phrase) => Math.abs(phrase.end - end) < size * SAME_EDGE);
  const first = phrases.findIndex((phrase) => phrase.start > start - size * SAME_EDGE);
  const isFlush = first >= 0 && (phrases[first]?.start ?? 0) < start + size * MAX_INDENT;
  const words = isFlush ? phrases.slice(first, last + 1) : [];
  if (words.length !== 2) return words;
  // One gap cannot be compared with another, so two words must match the line exactly, and be near it or in a sentence.
  const offset = Math.abs((words[0]?.start ?? 0) - start) + Math.abs((words[1]?.end ?? 0) - end);
  const isRelated = Math.abs(row.baseline - baseline) < size * 3 || readsAsSentence(words);
  const gap = Number(words[1]?.start) - Number(words[0]?.end);
  const isInTable = gap > size * MAX_INDENT && phrases.filter((phrase) => !isProse(phrase)).length > MAX_LOOSE_WORDS;
  return offset < size * 0.15 && isRelated && !isInTable ? words : [];
}

/**
 * Merges each justified line, and each bullet with its text, into one phrase, so that their gaps are not taken for
 * column breaks.
 */
export function withWholeLines(rows: Row[], uprights: Box[]): Row[] {
  const prose = rows.map(({ phrases }) => phrases.filter(isProse));
  return rows.map((row, index) => {
    if (row.phrases.length === 1) return row;
    const joined = new Set<Phrase>();
    for (const line of prose.slice(Math.max(0, index - ROWS_COMPARED), index + ROWS_COMPARED).flat()) {
      const words = filling(row, line);
      if (words.length < 2 || !isStretched(words, uprights)) continue;
      const initials = words.map(({ letters }) => letters[0] as Letter);
      const mayBeCells = initials.slice(1).every(({ isPlaced }) => isPlaced) && isNearFigures(rows, index);
      if (mayBeCells && !readsAsSentence(words)) continue;
      for (const word of words.slice(1)) joined.add(word);
      for (const letter of initials.slice(1)) [letter.gap, letter.isPlaced] = ['sentence', false];
    }
    const followsBullet = (before: Phrase, after: Phrase): boolean =>
      isBullet(before) &&
      after.start - before.end < after.size * MAX_INDENT &&
      /^\p{L}/u.test(plainText(after)) &&
      !isRuledApart(before, after, uprights);
    return regrouped(row, (before, after) => !joined.has(after) && !followsBullet(before, after));
  });
}

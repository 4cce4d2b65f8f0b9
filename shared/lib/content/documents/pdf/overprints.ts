/**
 * Some programs draw a line several times, once for each strip of the page that it touches. PDFium drops some of the
 * repeats and keeps others, which leaves the letters of `54.5` in the order `545.`.
 */
import { runsOf } from './grouping.ts';
import { append, isRightToLeft, type Letter, type Phrase, phraseFrom } from './phrases.ts';
import type { Row } from './rows.ts';
import { WORD_GAP } from './word-spaces.ts';

// Distances are in multiples of the font size.
const SAME_PLACE = 0.05;

const isSamePlace = (first: number, second: number, { size }: Letter): boolean =>
  Math.abs(first - second) < size * SAME_PLACE;

/** The letters of phrases that lie on each other, from left to right. Undefined if two different ones share a place. */
function inPlace(phrases: Phrase[]): Phrase | undefined {
  const [first, ...rest] = phrases.flatMap(({ letters }) => letters).sort((one, other) => one.start - other.start);
  if (!first) return undefined;
  const before = new Map(phrases.flatMap(({ letters }) => letters.map((letter, at) => [letter, letters[at - 1]])));
  const whole = phraseFrom(first);
  for (const letter of rest) {
    const last = whole.letters.at(-1) as Letter;
    if (isRightToLeft(letter) || !isSamePlace(letter.baseline, first.baseline, first)) return undefined;
    if (letter.text === last.text && isSamePlace(letter.start, last.start, last)) continue;
    if (letter.start < (last.start + last.end) / 2) return undefined;
    const keepsPlace = isSamePlace(Number(before.get(letter)?.start), last.start, last);
    const followsSpace = keepsPlace ? letter.followsSpace : letter.start - last.end > letter.size * WORD_GAP;
    append(whole, { ...letter, followsSpace, isPlaced: false, object: first.object });
  }
  return whole;
}

const isInOrder = ({ letters }: Phrase): boolean =>
  letters.every(({ start }, at) => at === 0 || start > (letters[at - 1] as Letter).start);

export function withoutOverprints(row: Row): Row {
  let reach = Number.NEGATIVE_INFINITY;
  const stacks = runsOf(row.phrases, (before, { start, size }) => {
    reach = Math.max(reach, before.end);
    return start < reach - size * WORD_GAP;
  });
  const isPlain = (stack: Phrase[]): boolean => stack.length === 1 && stack.every(isInOrder);
  return { ...row, phrases: stacks.flatMap((stack) => (isPlain(stack) ? stack : (inPlace(stack) ?? stack))) };
}

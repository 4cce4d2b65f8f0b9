/** An axis has figures that count down in even steps. */
import type { Drawing } from './drawing.ts';
import type { Box } from './geometry.ts';
import type { Neighbour, NeighboursOf } from './glyph-lines.ts';
import { groupedBy, runsOf } from './grouping.ts';

const MIN_TICKS = 4;
const MAX_TICKS = 60;
const MAX_TICK_POINTS = 3;
// In multiples of the font size.
const MAX_LABEL_GAP = 1.5;
const LEADING_NUMBER = /^\p{Sc}?(\d[\d,]*(?:\.\d+)?)\s?[%kKM]?(?: \|(.*))?$/gmu;

function countsDown(numbers: number[]): boolean {
  const step = Number(numbers[0]) - Number(numbers[1]);
  return (
    numbers.length === MIN_TICKS &&
    step > 0 &&
    numbers.every((number, at) => Math.abs(Number(numbers[0]) - at * step - number) < step / 100)
  );
}

/** A table's first column may count down to zero too, but its rows all have words. */
export function hasAxisFromZero(text: string): boolean {
  const lines = [...text.matchAll(LEADING_NUMBER)];
  const numbers = lines.map(([, digits = '']) => Number(digits.replaceAll(',', '')));
  return numbers.some((number, at) => {
    const from = at + 1 - MIN_TICKS;
    if (number !== 0 || from < 0) return false;
    return (
      countsDown(numbers.slice(from, at + 1)) &&
      !lines.slice(from, at + 1).every(([, , rest = '']) => /\p{L}{2}/u.test(rest))
    );
  });
}

/** The number that stands just before or after a tick. */
function labelOf(line: Neighbour[], side: Neighbour['side']): number {
  const own = line.filter((neighbour) => neighbour.side === side);
  const [word = []] = runsOf(own, (before, { gap, glyph }) => gap - before.gap < glyph.size);
  if (!word[0] || word[0].gap > word[0].glyph.size * MAX_LABEL_GAP) return Number.NaN;
  const text = (side === 'before' ? word.reverse() : word).map(({ glyph }) => glyph.text).join('');
  return Number.parseFloat(text.replace('−', '-').replace(/[,\p{Sc}]/gu, ''));
}

/** A tick or a grid line points at the middle of its figure. The rules of a table run between theirs. */
export function hasTickedAxis({ rules, strokes }: Drawing, neighboursOf: NeighboursOf): boolean {
  const isLevel = ({ left, right, bottom, top }: Box): boolean => top - bottom < MAX_TICK_POINTS && right - left > 1;
  const alike = groupedBy(
    [...rules, ...strokes].filter(isLevel),
    ({ left, right }) => `${Math.round(left)} ${Math.round(right)}`,
  );
  return [...alike.values()].some((ticks) => {
    if (ticks.length < MIN_TICKS || ticks.length > MAX_TICKS) return false;
    const heights = [...new Set(ticks.map(({ top, bottom }) => Math.round((top + bottom) / 2)))].sort(
      (first, second) => second - first,
    );
    const lines = heights.map((y) => neighboursOf({ ...(ticks[0] as Box), bottom: y - 2, top: y + 2 }));
    return (['before', 'after'] as const).some((side) => {
      const numbers = lines.map((line) => labelOf(line, side)).filter((number) => !Number.isNaN(number));
      return numbers.some((_, at) => countsDown(numbers.slice(at, at + MIN_TICKS)));
    });
  });
}

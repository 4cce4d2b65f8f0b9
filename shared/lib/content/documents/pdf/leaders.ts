/** A row of dots or dashes may lead the eye to a figure. Its last sign would read as a decimal point or a minus. */
import type { Glyph } from './glyphs.ts';
import { groupedBy, runsOf } from './grouping.ts';

const LEADER = /^[-._·…–—]$/;
const OPENS_FIGURE = /^[-–−(+.\d\p{Sc}]$/u;
const MIN_SIGNS = 5;
// Distances are in multiples of the font size.
const MAX_GAP = 0.9;
// Tax forms space their dots widely.
const MAX_DOT_GAP = 1.3;
const MAX_REACH = 6;
const UNEVEN = 0.1;

const gapBetween = (before: Glyph, after: Glyph): number => (after.left - before.right) / after.size;

/** Whether the last sign of a leader is set apart from the others, and so opens the figure that it touches. */
function opensFigure(signs: Glyph[], digit: Glyph, points: Set<number>): boolean {
  const [third, second, last] = signs.slice(-3) as [Glyph, Glyph, Glyph];
  if (!/\d/.test(digit.text) || gapBetween(last, digit) > UNEVEN) return false;
  const isDrawnWithFigure = last.object === digit.object && last.object !== second.object;
  const isUnderPoint = last.text === '.' && points.has(Math.round(last.x));
  return isDrawnWithFigure || isUnderPoint || Math.abs(gapBetween(second, last) - gapBetween(third, second)) > UNEVEN;
}

export function withoutLeaders(glyphs: Glyph[]): Glyph[] {
  const isPoint = (glyph: Glyph, at: number): boolean =>
    /^\d\.\d$/.test(`${glyphs[at - 1]?.text}${glyph.text}${glyphs[at + 1]?.text}`);
  const signs = glyphs.filter((glyph, at) => glyph.angle === 0 && LEADER.test(glyph.text) && !isPoint(glyph, at));
  const goesOn = (before: Glyph, sign: Glyph): boolean =>
    before.text === sign.text &&
    Math.abs(before.y - sign.y) < 0.5 &&
    Math.abs(gapBetween(before, sign)) < (sign.text === '.' ? MAX_DOT_GAP : MAX_GAP);
  const leaders = runsOf(signs, goesOn).filter(({ length }) => length >= MIN_SIGNS);
  if (leaders.length === 0) return glyphs;
  const inLeaders = new Set(leaders.flat());
  const lines = groupedBy(
    glyphs.filter((glyph) => !inLeaders.has(glyph)),
    ({ y }) => Math.round(y),
  );
  const points = new Set(glyphs.filter(isPoint).map(({ x }) => Math.round(x)));
  const dropped = new Set(
    leaders.flatMap((leader) => {
      const [first, last] = [leader[0], leader.at(-1)] as [Glyph, Glyph];
      const line = [-1, 0, 1].flatMap((step) => lines.get(Math.round(last.y) + step) ?? []);
      const [next] = line.filter(({ x }) => x > first.x).sort((one, other) => one.x - other.x);
      // Signs that have text among them, or no label before them, are no leader.
      if (!next || next.x < last.x || !line.some(({ x }) => x < first.x)) return [];
      if (gapBetween(last, next) > MAX_REACH || !OPENS_FIGURE.test(next.text)) return [];
      return opensFigure(leader, next, points) ? leader.slice(0, -1) : leader;
    }),
  );
  return glyphs.filter((glyph) => !dropped.has(glyph));
}

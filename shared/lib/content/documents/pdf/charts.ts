/** The labels and figures of a drawn chart are text too, but their places say nothing without its shapes. */
import { hasAxisFromZero, hasTickedAxis } from './chart-axes.ts';
import type { Drawing, Patch } from './drawing.ts';
import type { Box } from './geometry.ts';
import { type NeighboursOf, neighboursAmong } from './glyph-lines.ts';
import type { Glyph } from './glyphs.ts';
import { groupedBy } from './grouping.ts';
import { isPale, sideOf } from './small-shapes.ts';

const MIN_BARS = 3;
const MIN_BAR_POINTS = 6;
const MAX_SERIES_TRIED = 10;
const MAX_BARS_TRIED = 30;
// In multiples of the font size.
const FIGURE_REACH = 2;
const MAX_KEY_SIDE = 2.5;
const MAX_KEY_GAP = 1.5;
const MAX_KEYS = 16;

function hasFigureAtTop({ left, right, top }: Patch, digits: Glyph[]): boolean {
  return digits.some(({ x, y, size }) => x > left && x < right && Math.abs(y - top) < size * FIGURE_REACH);
}

/** Bars stand on one line and are equally wide, but differ in height, and each has its figure at its top. */
function hasBars(patches: Patch[], glyphs: Glyph[]): boolean {
  const shapes = patches.filter(({ isPicture, left, right }) => !isPicture && right - left > MIN_BAR_POINTS);
  const alike = groupedBy(shapes, ({ left, right, bottom }) => `${Math.round(bottom)} ${Math.round(right - left)}`);
  const differ = (bars: Patch[]): boolean =>
    (['top', 'left'] as const).every((edge) => new Set(bars.map((bar) => Math.round(bar[edge]))).size >= MIN_BARS);
  const candidates = [...alike.values()].filter(differ).slice(0, MAX_SERIES_TRIED);
  if (candidates.length === 0) return false;
  const digits = glyphs.filter(({ text, angle }) => angle === 0 && /\d/.test(text));
  return candidates.some((bars) => differ(bars.slice(0, MAX_BARS_TRIED).filter((bar) => hasFigureAtTop(bar, digits))));
}

const sizeKey = ({ left, right, bottom, top }: Box): string =>
  `${Math.round(right - left)} ${Math.round(top - bottom)}`;

/** A heat map says everything with the colors of its cells. */
function hasColorScale(patches: Patch[]): boolean {
  const cells = patches.filter(
    ({ left, right, bottom, top }) => Math.min(right - left, top - bottom) > MIN_BAR_POINTS / 2,
  );
  const alike = groupedBy(cells, sizeKey);
  const spreads = (shapes: Patch[], edge: 'left' | 'top'): boolean =>
    new Set(shapes.map((shape) => Math.round(shape[edge]))).size > 1;
  return [...alike.values()].some(
    (shapes) =>
      new Set(shapes.map(({ color }) => String(color))).size > MAX_KEYS &&
      spreads(shapes, 'left') &&
      spreads(shapes, 'top'),
  );
}

/** The keys of a legend are alike but for their colors, which come again in larger shapes. */
function hasLegend({ patches, strokes }: Drawing, glyphs: Glyph[], neighboursOf: NeighboursOf): boolean {
  const largest = Number(glyphs[glyphs.length >> 1]?.size) * MAX_KEY_SIDE;
  const colored = [...patches, ...strokes].filter(
    ({ color }) => !isPale(color) && new Set(color?.slice(0, 3)).size > 1,
  );
  const used = new Set(
    colored.filter((shape) => sideOf(shape) > largest).map(({ color }) => String(color?.slice(0, 3))),
  );
  const keys = colored.filter((shape) => sideOf(shape) <= largest && used.has(String(shape.color?.slice(0, 3))));
  function hasLabel(key: Box): boolean {
    const middle = (key.top + key.bottom) / 2;
    const [nearest] = neighboursOf({ ...key, bottom: middle - largest / 6, top: middle + largest / 6 });
    return nearest?.side === 'after' && nearest.gap < nearest.glyph.size * MAX_KEY_GAP;
  }
  const alike = groupedBy(keys, sizeKey);
  return [...alike.values()]
    .filter(({ length }) => length > 1 && length <= MAX_KEYS)
    .some((shapes) => new Set(shapes.filter(hasLabel).map(({ color }) => String(color))).size > 1);
}

export function hasChart(text: string, glyphs: Glyph[], drawing: Drawing): boolean {
  const neighboursOf = neighboursAmong(glyphs);
  return (
    hasBars(drawing.patches, glyphs) ||
    hasAxisFromZero(text) ||
    hasTickedAxis(drawing, neighboursOf) ||
    hasColorScale(drawing.patches) ||
    hasLegend(drawing, glyphs, neighboursOf)
  );
}

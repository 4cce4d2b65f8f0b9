/** A large word such as DRAFT may lie level across a page. It is no part of the lines that it crosses. */
import { painted, WHITE } from '../../colors.ts';
import { around, type Box, holdsCenterOf } from './geometry.ts';
import type { Glyph } from './glyphs.ts';
import { runsOf } from './grouping.ts';

// In multiples of the page's usual font size.
const MIN_SIZE = 2.2;
const MIN_COVERED = 3;
const MIN_PALE = 150;
// A poster has more large lines than any watermark.
const MAX_LINES = 60;

const isPale = ({ color }: Glyph): boolean =>
  color !== undefined && (color[3] < 0.7 || Math.min(...painted(color, WHITE).slice(0, 3)) > MIN_PALE);

/** The box of a font is much higher than its capitals, and reaches the lines above and below a headline. */
function inkOf(line: Glyph[]): Box {
  const { y, size } = line[0] as Glyph;
  return { ...line.reduce<Box>(around, line[0] as Glyph), bottom: y, top: y + size * 0.7 };
}

/** The glyphs of the large lines that lie over other text, or stand pale among its lines. */
export function watermarksIn(glyphs: Glyph[]): Set<Glyph> {
  const sizes = Float32Array.from(glyphs, ({ size }) => size).sort();
  const smallest = Number(sizes[sizes.length >> 1]) * MIN_SIZE;
  const large = glyphs.filter(({ size, angle }) => size > smallest && angle === 0);
  const lines = runsOf(large, (before, { y, size }) => before.y === y && before.size === size);
  if (lines.length === 0 || lines.length > MAX_LINES) return new Set();
  const small = glyphs.filter(({ size }) => size <= smallest);
  function isWatermark(line: Glyph[]): boolean {
    if (line.filter(({ text }) => /\p{L}/u.test(text)).length < 2) return false;
    const ink = inkOf(line);
    const beside = small.filter(({ y }) => y > ink.bottom && y < ink.top);
    if (beside.filter((glyph) => holdsCenterOf(ink, glyph)).length >= MIN_COVERED) return true;
    return line.every(isPale) && beside.some(({ x }) => x < ink.left) && beside.some(({ x }) => x > ink.right);
  }
  return new Set(lines.filter(isWatermark).flat());
}

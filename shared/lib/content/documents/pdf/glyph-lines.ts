/** Finds the text that stands on the line of a shape. */
import { type Box, holdsCenterOf, readingFrame, transformed } from './geometry.ts';
import type { Glyph } from './glyphs.ts';
import { groupedBy } from './grouping.ts';

/** A glyph on the line of a shape. `gap` is the room between the two, and negative where they overlap. */
export interface Neighbour {
  glyph: Glyph;
  gap: number;
  side: 'before' | 'within' | 'after';
}

export type NeighboursOf = (shape: Box) => Neighbour[];

const BAND_POINTS = 22;

/** Gives a function that lists the neighbours of a shape, the nearest first. */
export function neighboursAmong(glyphs: Glyph[]): NeighboursOf {
  const turn = readingFrame(glyphs[glyphs.length >> 1]?.angle ?? 0);
  const bandOf = ({ top, bottom }: Box): number => Math.round((top + bottom) / 2 / BAND_POINTS);
  let bands: Map<number, (Box & { glyph: Glyph })[]> | undefined;
  return (shape) => {
    bands ??= groupedBy(
      glyphs.map((glyph) => ({ ...transformed(glyph, turn), glyph })),
      bandOf,
    );
    const box = transformed(shape, turn);
    return [-1, 0, 1]
      .flatMap((step) => bands?.get(bandOf(box) + step) ?? [])
      .filter((other) => holdsCenterOf({ ...box, left: other.left, right: other.right }, other))
      .map((other): Neighbour => {
        const side = holdsCenterOf(box, other) ? 'within' : other.left < box.left ? 'before' : 'after';
        return { glyph: other.glyph, gap: Math.max(other.left - box.right, box.left - other.right), side };
      })
      .sort((first, second) => first.gap - second.gap);
  };
}

/** A character that stands for a shape. */
export interface Sign {
  shape: Box;
  text: string;
  neighbour: Glyph;
}

/** Each sign stands on the baseline of its neighbour, and counts as drawn just before or after it. */
export function withSigns(glyphs: Glyph[], signs: Sign[], replaced = new Set<Glyph>()): Glyph[] {
  if (signs.length === 0) return glyphs;
  const byNeighbour = groupedBy(signs, ({ neighbour }) => neighbour);
  return glyphs.flatMap((glyph) => {
    const kept = replaced.has(glyph) ? [] : [glyph];
    const added = byNeighbour.get(glyph)?.map(({ shape: { left, right, bottom, top }, text }): Glyph => {
      const origin = glyph.angle % 180 === 0 ? { x: left } : { y: bottom };
      return { ...glyph, ...origin, left, right, bottom, top, text, object: 0, isUnmapped: false };
    });
    if (!added) return kept;
    const startOf = (box: Glyph): number => transformed(box, readingFrame(glyph.angle)).left;
    return [...kept, ...added]
      .sort((first, second) => startOf(first) - startOf(second))
      .map((each, at) =>
        each === glyph && at === 0 ? each : { ...each, followsSpace: true, followsWrittenSpace: true },
      );
  });
}

/** A rectangle in the page's own coordinates, where y grows upwards. */
export interface Box {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

export type Point = readonly [x: number, y: number];

export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** The matrix that applies `inner` and then `outer`. */
export function multiplied([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l];
}

/** The smallest box around a transformed box. */
export function transformed({ left, bottom, right, top }: Box, [a, b, c, d, e, f]: Matrix): Box {
  return {
    left: Math.min(a * left, a * right) + Math.min(c * bottom, c * top) + e,
    right: Math.max(a * left, a * right) + Math.max(c * bottom, c * top) + e,
    bottom: Math.min(b * left, b * right) + Math.min(d * bottom, d * top) + f,
    top: Math.max(b * left, b * right) + Math.max(d * bottom, d * top) + f,
  };
}

/** Turns the page so that text at this angle runs to the right, with y growing downwards as lines follow each other. */
export function readingFrame(degrees: number): Matrix {
  const radians = (degrees * Math.PI) / 180;
  return [Math.cos(radians), Math.sin(radians), Math.sin(radians), -Math.cos(radians), 0, 0];
}

export function around(first: Box, second: Box): Box {
  return {
    left: Math.min(first.left, second.left),
    bottom: Math.min(first.bottom, second.bottom),
    right: Math.max(first.right, second.right),
    top: Math.max(first.top, second.top),
  };
}

export const grown = ({ left, bottom, right, top }: Box, margin: number): Box => ({
  left: left - margin,
  bottom: bottom - margin,
  right: right + margin,
  top: top + margin,
});

export const boxesOverlap = (first: Box, second: Box): boolean =>
  first.left <= second.right && first.right >= second.left && first.bottom <= second.top && first.top >= second.bottom;

export const areaOf = ({ left, bottom, right, top }: Box): number => (right - left) * (top - bottom);

export function holdsCenterOf(outer: Box, { left, bottom, right, top }: Box): boolean {
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  return x >= outer.left && x <= outer.right && y >= outer.bottom && y <= outer.top;
}

/** A stretch along a line of text. */
export interface Extent {
  start: number;
  end: number;
}

export const centerOf = ({ start, end }: Extent): number => (start + end) / 2;

export const extentsOverlap = (first: Extent, second: Extent): boolean =>
  first.start < second.end && first.end > second.start;

export const joined = (first: Extent, second: Extent): Extent => ({
  start: Math.min(first.start, second.start),
  end: Math.max(first.end, second.end),
});

/** The stretch around all of them. That of none overlaps nothing. */
export const extentOf = (extents: Extent[]): Extent =>
  extents.reduce(joined, { start: Number.POSITIVE_INFINITY, end: Number.NEGATIVE_INFINITY });

/** How far two stretches are from starting, ending or being centered at the same place. */
export function offsetOf(first: Extent, second: Extent): number {
  const [starts, ends] = [first.start - second.start, first.end - second.end];
  return Math.min(Math.abs(starts), Math.abs(ends), Math.abs(starts + ends) / 2);
}

export const isAligned = (first: Extent, second: Extent, tolerance: number): boolean =>
  offsetOf(first, second) < tolerance;

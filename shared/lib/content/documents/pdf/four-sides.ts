/** Some programs draw a box as four lines, one after the other. */
import type { Drawing } from './drawing.ts';
import { areaOf, around, type Box, boxesOverlap, grown, type Point } from './geometry.ts';
import { isSquarish, MAX_SHAPE_POINTS, type SmallShape, sideOf } from './small-shapes.ts';

type Shapes = Drawing['shapes'];

const SIDES = 4;
// These are shares of the side of the box.
const MAX_THICKNESS = 0.15;
const MIN_LENGTH = 0.85;

function frameOf(pieces: Shapes): SmallShape | undefined {
  const reach = pieces.map(({ bounds }) => bounds).reduce(around);
  if (sideOf(reach) > MAX_SHAPE_POINTS || !isSquarish(reach)) return undefined;
  const lines = pieces.map(({ read }) => read());
  const { left, right, bottom, top } = lines.reduce<Box>(around, lines[0] as Box);
  const side = Math.min(right - left, top - bottom);
  const isLine = (line: SmallShape): boolean =>
    sideOf(line) > side * MIN_LENGTH && areaOf(line) < sideOf(line) * side * MAX_THICKNESS;
  const middles: Point[] = [
    [left, (bottom + top) / 2],
    [right, (bottom + top) / 2],
    [(left + right) / 2, bottom],
    [(left + right) / 2, top],
  ];
  const isDrawn = ([x, y]: Point): boolean =>
    lines.some((line) => boxesOverlap(grown(line, side * MAX_THICKNESS), { left: x, right: x, bottom: y, top: y }));
  if (!lines.every(isLine) || !middles.every(isDrawn)) return undefined;
  const { order, fill, stroke } = lines[0] as SmallShape;
  const corners: Point[] = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  return { left, right, bottom, top, order, parts: [corners], stroke: stroke ?? fill };
}

/** The shapes of a page, with one frame in place of each four lines that make a square. */
export function withWholeFrames(shapes: Shapes): Shapes {
  const whole: Shapes = [];
  for (const shape of shapes) {
    whole.push(shape);
    const frame = whole.length >= SIDES && frameOf(whole.slice(-SIDES));
    if (frame) whole.splice(-SIDES, SIDES, { bounds: frame, read: () => frame });
  }
  return whole;
}

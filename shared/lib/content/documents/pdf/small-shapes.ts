/** The shapes that are small enough to be a tick box, or the mark in one. */
import { blendsIn, type Color, WHITE } from '../../colors.ts';
import { areaOf, around, type Box, type Point } from './geometry.ts';

/** `frame` is a square or a circle, `ring` one with a hole, and `slash` one or two slanting lines. */
type Figure = 'frame' | 'ring' | 'tick' | 'slash' | 'other';

export interface SmallShape extends Box {
  /** Its place in the order of drawing. */
  order: number;
  /** The points of each part of its path. A picture has none. */
  parts: Point[][];
  fill?: Color;
  stroke?: Color;
}

export const MAX_SHAPE_POINTS = 40;
// A circle fills 0.79 of the square around it, and the control points of its curves enclose 0.9.
const MIN_FRAME_AREA = 0.72;
const MAX_ROUND_AREA = 0.92;
const MAX_FRAME_RATIO = 1.3;
const MIN_HOLE_AREA = 0.45;
const MAX_TICK_AREA = 0.45;

const widthOf = ({ left, right }: Box): number => right - left;
export const sideOf = (box: Box): number => Math.max(widthOf(box), box.top - box.bottom);
export const isPale = (color: Color | undefined): boolean => !color || blendsIn(color, WHITE);

export const boxOf = (points: Point[]): Box =>
  points.map(([x, y]) => ({ left: x, right: x, bottom: y, top: y })).reduce(around);

/** The share of its box that an outline encloses. */
function fullness(points: Point[]): number {
  const doubled = points.reduce((sum, [x, y], at) => {
    const [lastX, lastY] = points.at(at - 1) as Point;
    return sum + lastX * y - x * lastY;
  }, 0);
  return Math.abs(doubled) / 2 / areaOf(boxOf(points));
}

export const isSquarish = (box: Box): boolean => sideOf(box) ** 2 < areaOf(box) * MAX_FRAME_RATIO;

const isFrame = (points: Point[]): boolean => isSquarish(boxOf(points)) && fullness(points) > MIN_FRAME_AREA;

export const isRound = ({ parts: [outline = []] }: SmallShape): boolean => fullness(outline) < MAX_ROUND_AREA;

/** A tick is a thin V whose right arm is the longer. That tells it from an arrowhead. */
function isTick(points: Point[], isFilled: boolean): boolean {
  const box = boxOf(points);
  const lowest = points.reduce((one, other) => (other[1] < one[1] ? other : one));
  const highest = points.reduce((one, other) => (other[1] > one[1] ? other : one));
  const across = ([x]: Point): number => (x - box.left) / widthOf(box);
  const isThin = !isFilled || fullness(points) < MAX_TICK_AREA;
  return isThin && across(lowest) > 0.15 && across(lowest) < 0.48 && across(highest) > 0.75;
}

/** A filled triangle takes up half of its box at most. */
export function isArrowhead({ parts: [outline = [], other], fill }: SmallShape): boolean {
  const corners = new Set(outline.map(String)).size;
  return (
    fill !== undefined &&
    !other &&
    (corners === 3 || corners === 4) &&
    fullness(outline) > 0.25 &&
    fullness(outline) < 0.51
  );
}

const isSlash = (points: Point[]): boolean =>
  points.length === 2 && areaOf(boxOf(points)) > sideOf(boxOf(points)) ** 2 / 3;

export function figureOf({ parts, fill }: SmallShape): Figure {
  const [outline, hole] = parts;
  if (!outline || parts.length > 2) return 'other';
  if (parts.every(isSlash)) return 'slash';
  if (!hole) return isFrame(outline) ? 'frame' : isTick(outline, fill !== undefined) ? 'tick' : 'other';
  const areas = parts.map((part) => areaOf(boxOf(part)));
  return parts.every(isFrame) && Math.min(...areas) > Math.max(...areas) * MIN_HOLE_AREA ? 'ring' : 'other';
}

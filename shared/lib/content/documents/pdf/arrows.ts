/** The boxes of a flowchart are read from the top down, which says nothing of the arrows between them. */
import type { Drawing } from './drawing.ts';
import { type Box, boxesOverlap, grown } from './geometry.ts';
import { isArrowhead, sideOf } from './small-shapes.ts';

const MIN_ARROWS = 2;
const MAX_HEAD_POINTS = 14;
// A page with more of them is a chart or a map.
const MAX_SHAPES_TRIED = 300;

export function hasArrows({ shapes, strokes }: Drawing): boolean {
  const small = strokes.length < MIN_ARROWS ? [] : shapes.filter(({ bounds }) => sideOf(bounds) < MAX_HEAD_POINTS);
  const heads = small
    .slice(0, MAX_SHAPES_TRIED)
    .map(({ read }) => read())
    .filter(isArrowhead);
  const hasShaft = (head: Box): boolean =>
    strokes.some((stroke) => {
      const tip = grown(head, 1);
      // A triangle inside a frame is an icon.
      const isFrame =
        stroke.left < tip.left && stroke.right > tip.right && stroke.bottom < tip.bottom && stroke.top > tip.top;
      return !isFrame && sideOf(stroke) > sideOf(head) * 1.5 && boxesOverlap(stroke, tip);
    });
  return heads.filter(hasShaft).length >= MIN_ARROWS;
}

/** Where something lies on a slide, in any one unit. */
export type Box = [left: number, top: number, right: number, bottom: number];

export interface Placed {
  text: string;
  box: Box;
}

export const [ACROSS, DOWN] = [0, 1] as const;
export type Axis = typeof ACROSS | typeof DOWN;

/** Boxes are larger than their text and often overlap a little, so this share of each end is ignored. */
const MARGIN = 0.2;
/** Where that parts nothing, little more than their middles count. */
const WIDE_MARGIN = 0.45;

const extent = ({ box }: Placed, axis: Axis): number => (box[axis + 2] ?? 0) - box[axis];
export const area = (shape: Placed): number => extent(shape, ACROSS) * extent(shape, DOWN);

/** Each shape is compared with every backdrop, so past this many the whole slide counts as covered. */
const MAX_BACKDROPS = 1000;

/** Whether a box may lie on one of the backdrops. A box whose edges are not known may lie anywhere. */
export function mayLieOn([left, top, right, bottom]: Box, backdrops: Box[]): boolean {
  const isApart = (other: Box): boolean =>
    left >= other[2] || top >= other[3] || right <= other[0] || bottom <= other[1];
  return backdrops.length > MAX_BACKDROPS || !backdrops.every(isApart);
}

/** Parts shapes at the gaps along an axis: into columns from the left, or into bands from the top. */
export function split(shapes: Placed[], axis: Axis, isLoose = false): Placed[][] {
  const sizes = shapes.map((shape) => extent(shape, axis)).sort((first, second) => first - second);
  const usual = sizes[(sizes.length - 1) >> 1] ?? 0;
  const spans = shapes.map((shape) => {
    const size = extent(shape, axis);
    const margin = isLoose ? size * WIDE_MARGIN : Math.min(size, usual) * MARGIN;
    return { shape, start: shape.box[axis] + margin, end: shape.box[axis] + size - margin };
  });
  const parts: Placed[][] = [];
  let reach = Number.NEGATIVE_INFINITY;
  for (const { shape, start, end } of spans.sort((first, second) => first.start - second.start)) {
    if (start > reach) parts.push([]);
    parts.at(-1)?.push(shape);
    reach = Math.max(reach, end);
  }
  return parts;
}

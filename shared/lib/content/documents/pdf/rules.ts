/** Many programs draw a border cell by cell. Its pieces are joined to show how far it runs. */
import { around, type Box, boxesOverlap, type Extent, grown, holdsCenterOf, transformed } from './geometry.ts';
import { groupedBy, runsOf } from './grouping.ts';

/** Borders that are closer than this meet. */
export const JOINT_POINTS = 3;

// A map or a plot has more.
const MAX_UPRIGHTS = 400;

/** Leaves one of the places at which a border is drawn twice. `places` run from left to right. */
export const distinctBorders = (places: number[]): number[] =>
  places.filter((x, at) => x - (places[at - 1] ?? Number.NEGATIVE_INFINITY) >= JOINT_POINTS);

const mirrored = (box: Box): Box => transformed(box, [0, 1, 1, 0, 0, 0]);

/** From the top down. */
export function wholeLevels(levels: Box[], sameLine = JOINT_POINTS): Box[] {
  const heights: Box[][] = [];
  for (const rule of levels.toSorted((first, second) => first.top - second.top)) {
    const pieces = heights.at(-1);
    if (pieces && rule.top - (pieces[0] as Box).top < sameLine) pieces.push(rule);
    else heights.push([rule]);
  }
  return heights.flatMap((pieces) => {
    const rules: Box[] = [];
    for (const piece of pieces.sort((first, second) => first.left - second.left)) {
      const last = rules.at(-1);
      if (last && piece.left - last.right < JOINT_POINTS) rules[rules.length - 1] = around(last, piece);
      else rules.push(piece);
    }
    return rules;
  });
}

/** Text may start just beside an upright rule, so only the pieces that are well in line are joined. */
export const wholeUprights = (uprights: Box[]): Box[] => wholeLevels(uprights.map(mirrored), 1).map(mirrored);

/** A row that is shaded cell by cell shows where its columns meet, although nobody sees a border there. */
export function seamsOf(fills: Box[]): Box[] {
  const rows = groupedBy(fills, ({ bottom, top }) => `${Math.round(bottom)} ${Math.round(top)}`);
  return [...rows.values()]
    .flatMap((row) =>
      runsOf(
        row.sort((first, second) => first.left - second.left),
        (before, { left }) => Math.abs(left - before.right) < 1,
      ),
    )
    .filter(({ length }) => length > 2)
    .flatMap((cells) =>
      cells.flatMap((cell) => [
        { ...cell, right: cell.left },
        ...(cell === cells.at(-1) ? [{ ...cell, left: cell.right }] : []),
      ]),
    );
}

/** A grid may have no frame at its sides. Its outer cells then end where its level rules do. */
export function openSides(uprights: Box[], levels: Box[]): Box[] {
  const rules = uprights.length > MAX_UPRIGHTS ? [] : wholeLevels(levels);
  return uprights.flatMap((upright) => {
    const crossed = rules.filter((rule) => boxesOverlap(rule, grown(upright, JOINT_POINTS)));
    const [first, last] = [crossed[0], crossed.at(-1)];
    if (!first || !last || first === last) return [];
    return (['left', 'right'] as const)
      .filter((side) => Math.abs(first[side] - last[side]) < JOINT_POINTS)
      .map((side): Box => ({ left: first[side], right: first[side], bottom: first.top, top: last.top }))
      .filter((border) => !uprights.some((other) => holdsCenterOf(grown(other, JOINT_POINTS), border)));
  });
}

/** Whether a rule runs from one side of some cells to the other, between two heights. */
export const hasRule = (levels: Box[], { start, end }: Extent, from: number, to: number): boolean =>
  levels.some(({ left, right, top }) => top > from && top < to && left < start + 1 && right > end - 1);

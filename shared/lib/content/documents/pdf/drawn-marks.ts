/** A table may say what it means with shapes: ticks and crosses, colored dots, icons, or shaded cells. */
import type { Color } from '../../colors.ts';
import type { Drawing, Patch } from './drawing.ts';
import { type Box, boxesOverlap, holdsCenterOf } from './geometry.ts';
import { type Neighbour, type NeighboursOf, neighboursAmong, type Sign, withSigns } from './glyph-lines.ts';
import type { Glyph } from './glyphs.ts';
import { groupedBy } from './grouping.ts';
import { figureOf, isPale, type SmallShape, sideOf } from './small-shapes.ts';

/** The shapes that make one picture, and the nearest text on its line. */
interface Mark {
  layers: [SmallShape, ...SmallShape[]];
  nearest: Neighbour;
  isInCell: boolean;
}

const MIN_POINTS = 4;
// A page with more of them is a chart or a map.
const MAX_MARKS = 600;
const MIN_MARKS = 3;
const MAX_SHADE = 225;
// Sizes and distances are in multiples of the font size.
const MAX_SIDE = 2.4;
const MAX_LABEL_GAP = 1.2;
const MAX_CELL_HEIGHT = 3;

const middleOf = ({ top, bottom }: Box): number => Math.round((top + bottom) / 2);
const countOf = <Item>(items: Item[], keyOf: (item: Item) => unknown): number => new Set(items.map(keyOf)).size;

function marksOn({ shapes }: Drawing, neighboursOf: NeighboursOf): Mark[] {
  const isCompact = ({ left, right, bottom, top }: Box): boolean => Math.min(right - left, top - bottom) > MIN_POINTS;
  const compact = shapes.filter(({ bounds }) => isCompact(bounds));
  const visible = (compact.length > MAX_MARKS ? [] : compact)
    .map(({ read }) => read())
    .filter((shape) => isCompact(shape) && (shape.parts.length === 0 || !isPale(shape.fill) || !isPale(shape.stroke)))
    .sort((first, second) => sideOf(second) - sideOf(first));
  const pictures = groupedBy(visible, (shape) => visible.find((other) => holdsCenterOf(other, shape)));
  return ([...pictures.values()] as Mark['layers'][]).flatMap((layers) => {
    const line = neighboursOf(layers[0]);
    const [nearest] = line;
    if (!nearest || nearest.side === 'within' || sideOf(layers[0]) > nearest.glyph.size * MAX_SIDE) return [];
    // A bullet or an icon stands just before its text.
    const leadsText = line.some(({ side, gap, glyph }) => side === 'after' && gap < glyph.size * MAX_LABEL_GAP);
    return { layers, nearest, isInCell: !leadsText && line.some(({ side }) => side === 'before') };
  });
}

function signOf({ layers }: Mark): string | undefined {
  const figures = layers.map(figureOf);
  if (figures.join() === 'tick') return '✓';
  return figures.every((figure) => figure === 'slash') && layers.flatMap(({ parts }) => parts).length === 2
    ? '✗'
    : undefined;
}

const isShade = (color?: Color): boolean => color !== undefined && Math.min(color[0], color[1], color[2]) < MAX_SHADE;

/** Cells without text are shaded differently from row to row, as in a schedule. */
function hasShadedCells({ patches }: Drawing, glyphs: Glyph[], neighboursOf: NeighboursOf): boolean {
  const size = glyphs[glyphs.length >> 1]?.size ?? 0;
  const isCellHigh = ({ left, right, bottom, top }: Box): boolean =>
    Math.min(right - left, top - bottom) > size / 2 &&
    Math.min(right - left, top - bottom) < size * MAX_CELL_HEIGHT &&
    Math.max(right - left, top - bottom) > size * 1.3;
  const cells = patches.filter((patch) => isShade(patch.color) && isCellHigh(patch));
  const stripes = [
    ...groupedBy(cells.length > MAX_MARKS ? [] : cells, (cell) => `${middleOf(cell)} ${cell.color}`).values(),
  ];
  const isBare = (cell: Patch): boolean => {
    const sides = neighboursOf(cell).map(({ side }) => side);
    return sides.includes('before') && !sides.includes('within');
  };
  const bare = stripes.filter((stripe) => stripe.every(isBare));
  return (
    countOf(bare, ([cell]) => middleOf(cell as Patch)) >= MIN_MARKS &&
    countOf(bare, (stripe) => stripe.map(({ left, right }) => [Math.round(left), Math.round(right)]).join()) > 1
  );
}

/** Writes drawn ticks and crosses as signs, and says whether the page has other marks that the text lacks. */
export function withDrawnMarks(glyphs: Glyph[], drawing: Drawing): { glyphs: Glyph[]; hasUnwrittenMarks: boolean } {
  const neighboursOf = neighboursAmong(glyphs);
  const marks = marksOn(drawing, neighboursOf);
  const signs = marks.flatMap((mark): Sign | [] => {
    const text = signOf(mark);
    return text ? { shape: mark.layers[0], text, neighbour: mark.nearest.glyph } : [];
  });
  // The points of a chart may be crosses, but are never ticks.
  const written = signs.length > 1 && signs.some(({ text }) => text === '✓') ? signs : [];
  const unwritten = marks.filter(
    ({ isInCell, layers }) => isInCell && !written.some(({ shape }) => shape === layers[0]),
  );
  const columns = groupedBy(unwritten, ({ layers: [shape] }) =>
    [(shape.left + shape.right) / 4, sideOf(shape) / 2].map(Math.round).join(),
  );
  const hasColumn =
    [...columns.values()].some((column) =>
      column.some(({ layers }) => !boxesOverlap(layers[0], (column[0] as Mark).layers[0])),
    ) && unwritten.length >= MIN_MARKS;
  return {
    glyphs: withSigns(glyphs, written),
    hasUnwrittenMarks: hasColumn || hasShadedCells(drawing, glyphs, neighboursOf),
  };
}

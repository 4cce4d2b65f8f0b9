/** A printed or flattened form draws its tick boxes and radio buttons as shapes. */
import { blendsIn, type Color, painted, WHITE } from '../../colors.ts';
import type { Drawing } from './drawing.ts';
import { type Box, boxesOverlap, grown, holdsCenterOf } from './geometry.ts';
import { neighboursAmong, withSigns } from './glyph-lines.ts';
import type { Glyph } from './glyphs.ts';
import { figureOf, isPale, isRound, isSquarish, type SmallShape, sideOf } from './small-shapes.ts';

/** A `solid` shape is a bullet, the key of a chart or a box that was filled in. */
type State = 'ticked' | 'empty' | 'solid' | 'unclear';

interface TickBox {
  frame: SmallShape;
  isCircle: boolean;
  state: State;
  /** The nearest glyph on its line, and whether that is near enough to be its label. */
  neighbour: Glyph;
  hasLabel: boolean;
  /** The typed marks in it. */
  typed: Glyph[];
}

export interface TickedPage {
  glyphs: Glyph[];
  /** The page's rules without the sides of its boxes, which would part each sign from its label. */
  rules: Box[];
  /** Whether the state of a box could not be told. */
  isUnclear: boolean;
}

const MIN_POINTS = 5.5;
const MAX_POINTS = 22;
// A page with more of them is a chart or a map.
const MAX_FRAMES = 500;
// Sizes and distances are in multiples of the font size.
const MIN_SIDE = 0.58;
const MAX_SIDE = 2.2;
const MAX_LABEL_GAP = 2.5;
// These are in multiples of the side of the box.
const MIN_LAYER = 0.8;
const MAX_MARK = 1.8;
const TYPED_TICK = /^[xX×✓-✘●•■]$/;

/** Whether a rule runs into the shape, as it does into a cell of a table or a point of a chart. */
function isAttached(frame: Box, rules: Box[]): boolean {
  const [near, far] = [grown(frame, 0.5), grown(frame, sideOf(frame) / 4)];
  const runsOn = ({ left, right, bottom, top }: Box): boolean =>
    left < far.left || right > far.right || bottom < far.bottom || top > far.top;
  return rules.some((rule) => boxesOverlap(rule, near) && runsOn(rule));
}

/**
 * Judges by the shapes on a frame, in the order of drawing. A box may be drawn in layers, such as a face and a border.
 */
function stateOf(frame: SmallShape, shapes: SmallShape[], typed: Glyph[]): State | undefined {
  let [face, hasBorder]: [Color, boolean] = [WHITE, false];
  let marks: SmallShape[] = [];
  for (const shape of shapes) {
    const { fill, stroke, parts } = shape;
    const figure = figureOf(shape);
    if ((figure === 'frame' || figure === 'ring') && sideOf(shape) > sideOf(frame) * MIN_LAYER) {
      const isFace = figure === 'frame' && fill !== undefined;
      // A pale face that is drawn on a larger dark one leaves a border.
      hasBorder ||= !isPale(figure === 'ring' ? (stroke ?? fill) : stroke) || (isFace && !isPale(face));
      if (isFace) face = painted(fill, face);
      if (isFace && fill[3] === 1) marks = [];
    } else if (parts.length === 0 || [fill, stroke].some((color) => color && !blendsIn(color, face))) marks.push(shape);
  }
  const isHollow = hasBorder && Math.min(face[0], face[1], face[2]) > 200;
  if (marks.length + typed.length === 0) return isHollow ? 'empty' : isPale(face) ? undefined : 'solid';
  // A cross in a circle or on a colored face is an icon, and means no.
  const takesCross = isHollow && !isRound(frame);
  const isChoice = (mark: SmallShape): boolean => {
    const figure = figureOf(mark);
    const isDot = figure === 'frame' && mark.fill !== undefined && marks.length === 1;
    return figure === 'tick' || isDot || (figure === 'slash' && takesCross);
  };
  const isTyped = ({ text }: Glyph): boolean => TYPED_TICK.test(text) && (takesCross || /[✓✔●•]/.test(text));
  if (marks.every(isChoice) && typed.every(isTyped)) return isHollow || !isPale(face) ? 'ticked' : undefined;
  // A letter or a number in a frame is a badge or an entry, and a field's own sign needs no second one.
  return isHollow && !typed.some(({ text }) => /[\p{L}\p{N}☐☒]/u.test(text)) ? 'unclear' : undefined;
}

function tickBoxes(frames: SmallShape[], glyphs: Glyph[], { shapes, patches }: Drawing, notes: Box[]): TickBox[] {
  const neighboursOf = neighboursAmong(glyphs);
  const layers = new Set<SmallShape>();
  return frames.flatMap((frame): TickBox[] => {
    if (layers.has(frame)) return [];
    const side = sideOf(frame);
    const inside = grown(frame, -side / 5);
    const touching = shapes
      .filter(({ bounds }) => boxesOverlap(bounds, inside))
      .map(({ read }) => read())
      .filter((shape) => boxesOverlap(shape, inside));
    const own = touching.filter((shape) => holdsCenterOf(frame, shape) && sideOf(shape) < side * MAX_MARK);
    for (const shape of own) layers.add(shape);
    const line = neighboursOf(frame);
    const nearest = line.find((other) => other.side !== 'within');
    const size = nearest?.glyph.size ?? 0;
    if (!nearest || side < size * MIN_SIDE || side > size * MAX_SIDE) return [];
    const typed = line.filter((other) => other.side === 'within').map(({ glyph }) => glyph);
    const drawn = stateOf(frame, own, typed);
    // A mark that was made by hand may be a comment or part of a picture, or much larger than its box.
    const isScribbled =
      notes.some((note) => boxesOverlap(note, frame)) ||
      patches.some((patch) => patch.isPicture && patch.order > frame.order && holdsCenterOf(patch, frame)) ||
      touching.some((shape) => !own.includes(shape) && figureOf(shape) !== 'frame' && !shape.fill);
    const state = drawn === 'empty' && isScribbled ? 'unclear' : drawn;
    const hasLabel = nearest.gap < size * MAX_LABEL_GAP;
    return state ? [{ frame, isCircle: isRound(frame), state, neighbour: nearest.glyph, hasLabel, typed }] : [];
  });
}

/** Adds a sign for each drawn tick box. `notes` are the places of the page's comments. */
export function withTickBoxes(glyphs: Glyph[], drawing: Drawing, notes: Box[]): TickedPage {
  const squares = drawing.shapes.filter(({ bounds }) => sideOf(bounds) >= MIN_POINTS && isSquarish(bounds));
  const frames = (squares.length > MAX_FRAMES ? [] : squares)
    .map(({ read }) => read())
    .filter((shape) => sideOf(shape) >= MIN_POINTS && sideOf(shape) <= MAX_POINTS)
    .filter((shape) => ['frame', 'ring'].includes(figureOf(shape)))
    .sort((first, second) => sideOf(second) - sideOf(first));
  if (frames.length === 0) return { glyphs, rules: drawing.rules, isUnclear: false };
  const found = tickBoxes(frames, glyphs, drawing, notes);
  const free = new Set(found.filter(({ frame }) => !isAttached(frame, drawing.rules)));
  // The first box of a line may touch the form's border. One like it stands free on the same line.
  const hasFreeTwin = ({ frame }: TickBox): boolean =>
    [...free].some(
      (other) => Math.abs(other.frame.top - frame.top) + Math.abs(sideOf(other.frame) - sideOf(frame)) < 1,
    );
  const boxes = found.filter((box) => free.has(box) || hasFreeTwin(box));
  let isUnclear = false;
  const written = boxes.filter(({ frame, isCircle, state, hasLabel }) => {
    const alike = boxes.filter(
      (other) => Math.abs(sideOf(other.frame) - sideOf(frame)) < 1 && other.isCircle === isCircle,
    );
    const has = (wanted: State): boolean => alike.some((other) => other.state === wanted);
    if (!hasLabel && !(has('ticked') && has('empty'))) return false;
    // Solid and empty boxes together are either a form that was filled in, or the legend of a chart.
    if (state === 'solid') isUnclear ||= has('empty') && !has('ticked');
    // An icon in a ring has no empty ring beside it.
    if (state === 'unclear') isUnclear ||= has('empty') || !isCircle;
    // Circles of which none is chosen may be bullets.
    if (state === 'empty') return has('ticked') || !(isCircle || has('solid'));
    return state === 'ticked';
  });
  const outlines = written.map(({ frame }) => grown(frame, 1));
  const rules = drawing.rules.filter((rule) => !outlines.some((outline) => holdsCenterOf(outline, rule)));
  const signs = written.map(({ frame, state, neighbour }) => ({
    shape: frame,
    text: state === 'ticked' ? '☑' : '☐',
    neighbour,
  }));
  return { glyphs: withSigns(glyphs, signs, new Set(written.flatMap(({ typed }) => typed))), rules, isUnclear };
}

import { pixels, SCREEN } from '../css/lengths.ts';
import { functionsOf, partsOf } from '../css/values.ts';
import { clipsAll, FLAT_PIXELS } from './clipping.ts';
import { BLOCKS, names, type Tag } from './element.ts';

/** The winning value of each property that bears on the text. */
export type Style = ReadonlyMap<string, string>;

const OFF_SCREEN_PIXELS = 500;
export const FAR_DOWN_PIXELS = 5000;
export const MIN_SCALE = 0.1;
const PHONE_TO_DESKTOP = 2;
const TABLE_PARTS = names('table tbody tfoot thead tr td th');
const CLIPS = /hidden|clip|auto|scroll/;

interface Hiding {
  /** The least that the element must be: a transform needs a box, and clipping needs a block. */
  needs: 'inline' | 'box' | 'block';
  applies(value: string, style: Style, isFlexItem: boolean): boolean;
}

const isFarOff = (length: number): boolean => length <= -OFF_SCREEN_PIXELS || length >= FAR_DOWN_PIXELS;
/** A page grows downwards as a matter of course, but nobody scrolls sideways past a whole empty screen. */
const isFarAside = (length: number): boolean => length <= -OFF_SCREEN_PIXELS || length >= 4 * OFF_SCREEN_PIXELS;
const followsOffsets = (style: Style): boolean => /absolute|fixed|relative/.test(style.get('position') ?? '');
const clips = (style: Style): boolean => CLIPS.test(style.get('overflow-x') ?? '');

/** A flex item that `grows` is as wide as the room allows, whatever its `width` says. */
function isFlat(style: Style, side: string, grows = false): boolean {
  const length = (property: string): number => pixels(style.get(property));
  const isSmall = (!grows && length(side) <= FLAT_PIXELS) || length(`max-${side}`) <= FLAT_PIXELS;
  return isSmall && !(length(`min-${side}`) > FLAT_PIXELS);
}

/** Word hangs a first line out by as much as it indents the paragraph, which can be half a page. */
function isIndentedAway(value: string, style: Style): boolean {
  const indent = pixels(value);
  const margin = clips(style) ? 0 : pixels(style.get('margin-left')) || 0;
  return isFarAside(indent) && (indent < -SCREEN.width || isFarAside(indent + margin));
}

function isIndentedPastEdge(style: Style): boolean {
  const indent = pixels(style.get('text-indent'));
  return indent > 0 && indent >= pixels(style.get('width') ?? '100%');
}

/** A percentage refers to the box itself, which is taken to be small. */
const isFarShift = (part: string): boolean => Math.abs(pixels(part, undefined, 100)) >= 2 * OFF_SCREEN_PIXELS;

function isMovedAway([name, parts]: [string, string[]]): boolean {
  if (name.startsWith('translate')) return parts.some(isFarShift);
  return name === 'matrix' && parts.slice(4).some(isFarShift);
}

// An offset and a margin often cancel out, as in `left:50%; margin-left:-50vw`.
const SIDEWAYS: Hiding = {
  needs: 'inline',
  applies(_value, style) {
    const margin = pixels(style.get('margin-left')) || 0;
    const offset = (followsOffsets(style) && pixels(style.get('left'))) || 0;
    return isFarAside(margin + offset) || Math.min(margin, offset) < -SCREEN.width;
  },
};
const OFFSET: Hiding = { needs: 'inline', applies: (value, style) => followsOffsets(style) && isFarOff(pixels(value)) };
// A fixed box does not scroll into view. How far down any other may lie depends on the text above it.
const TOP: Hiding = {
  needs: 'inline',
  applies: (value, style) =>
    OFFSET.applies(value, style, false) && (pixels(value) < 0 || style.get('position') === 'fixed'),
};
const OVERFLOW: Hiding = {
  needs: 'block',
  applies: (value, style, isFlexItem) =>
    CLIPS.test(value) &&
    (isFlat(style, 'height') ||
      isFlat(style, 'width', isFlexItem && pixels(style.get('flex-grow')) > 0) ||
      isIndentedPastEdge(style)),
};

/** How each property can take a box out of sight. */
const HIDINGS = new Map<string, Hiding>(
  Object.entries({
    left: SIDEWAYS,
    'margin-left': SIDEWAYS,
    top: TOP,
    right: OFFSET,
    bottom: OFFSET,
    'padding-left': { needs: 'inline', applies: (value) => isFarAside(Math.max(0, pixels(value))) },
    clip: {
      needs: 'inline',
      applies: (value, style) => /absolute|fixed/.test(style.get('position') ?? '') && clipsAll(value),
    },
    'clip-path': { needs: 'inline', applies: clipsAll },
    transform: { needs: 'box', applies: (value) => functionsOf(value).some(isMovedAway) },
    translate: { needs: 'box', applies: (value) => partsOf(value).some(isFarShift) },
    'text-indent': { needs: 'box', applies: isIndentedAway },
    'margin-top': { needs: 'box', applies: (value) => isFarOff(pixels(value)) },
    'content-visibility': { needs: 'block', applies: (value) => value === 'hidden' },
    'overflow-x': OVERFLOW,
    'overflow-y': OVERFLOW,
  } satisfies Record<string, Hiding>),
);

function usualDisplay(name: string): string {
  if (TABLE_PARTS.has(name)) return name === 'table' ? 'table' : 'table-cell';
  return BLOCKS.has(name) ? 'block' : 'inline';
}

/** An inline element takes no size or transform, and a table grows to fit what it holds. */
function boxKind(name: string, style: Style, isFlexItem: boolean): 'none' | 'inline' | 'table' | 'block' {
  const display = style.get('display') ?? usualDisplay(name);
  if (display === 'contents') return 'none';
  const isOutOfFlow = /absolute|fixed|left|right/.test(`${style.get('position')}${style.get('float')}`);
  if (display.endsWith('table')) return 'table';
  if (isOutOfFlow || isFlexItem || name === 'img' || name === 'button') return 'block';
  if (/^table-(?!caption)/.test(display)) return 'table';
  return display === 'inline' ? 'inline' : 'block';
}

/** Whether the element is clipped away, shrunk to nothing or moved off the screen. */
export function isOutOfSight(name: string, style: Style, isFlexItem: boolean): boolean {
  for (const [property, value] of style) {
    const hiding = HIDINGS.get(property);
    if (!hiding?.applies(value, style, isFlexItem)) continue;
    const kind = boxKind(name, style, isFlexItem);
    if (kind === 'none') return false;
    if (hiding.needs === 'inline' || kind === 'block' || (hiding.needs === 'box' && kind === 'table')) return true;
  }
  return false;
}

/** How far the element's own position moves it down. */
export function topOffset(style: Style): number {
  return (followsOffsets(style) && style.get('display') !== 'contents' && pixels(style.get('top'))) || 0;
}

/** How much one function of a transform narrows the box, in the direction that it narrows most. */
function narrowing([name, parts]: [string, string[]]): number {
  const [a = 1, b = a, c = 0, d = 1] = parts.map((part) => pixels(part.replace(/deg$/, ''), 1, 1));
  if (name.startsWith('scale')) return Math.min(Math.abs(a), Math.abs(b));
  if (name === 'matrix') return Math.sqrt(Math.abs(a * d - b * c));
  return /^(?:rotate[xy]|skew[xy]?)$/.test(name) ? Math.abs(Math.cos((a * Math.PI) / 180)) : 1;
}

/**
 * The factor by which the element's own zoom and transforms shrink its text. An enlargement is not counted, because a
 * browser may reject it, or it may stretch the text in one direction only.
 */
export function scaleOf({ name, attributes }: Tag, style: Style, isFlexItem: boolean): number {
  const zoom = Math.min(1, pixels(style.get('zoom'), 1, 1) || 1);
  if (!style.has('transform') && !style.has('scale')) return zoom;
  if (/none|inline/.test(boxKind(name, style, isFlexItem))) return zoom;
  const factors = functionsOf(`${style.get('transform') ?? ''} scale(${style.get('scale') ?? 1})`).map(narrowing);
  const scale = factors.reduce((product, factor) => (factor < 1 ? product * factor : product), zoom);
  // Outlook shrinks a wide table to fit a phone, marks it with `min-scale`, and leaves both in a reply or a forward.
  return attributes.has('min-scale') ? Math.min(1, scale * PHONE_TO_DESKTOP) : scale;
}

const isSized = (style: Style): boolean =>
  ['height', 'min-height', 'padding-top', 'padding-bottom'].some((key) => pixels(style.get(key)) > FLAT_PIXELS);

/** Whether the element takes up height even when its lines have none. */
export function hasOwnHeight(name: string, style: Style): boolean {
  const isSpaced = BLOCKS.has(name) && name !== 'div' && pixels(style.get('margin-top')) !== 0;
  return isSpaced || isSized(style);
}

/** Whether the element is a block that clips its lines, and has no height but theirs. */
export function clipsToLines(name: string, style: Style, isFlexItem: boolean): boolean {
  if (!clips(style) || boxKind(name, style, isFlexItem) !== 'block' || isFlexItem) return false;
  return !isSized(style);
}

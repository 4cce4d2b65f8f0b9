import { pixels } from '../css/lengths.ts';
import { BLOCKS, type Element, names } from './element.ts';

/** The winning value of each property that bears on the text. */
export type Style = ReadonlyMap<string, string>;

const OFF_SCREEN_PIXELS = 500;
const FLAT_PIXELS = 2;
const SPECK_PIXELS = 3;
const MIN_SCALE = 0.1;
const TABLE_PARTS = names('table tbody tfoot thead tr td th');
const SPACER_NAME = /(?:^|[/:_-])(?:spacer|blank|clear|transparent|pixel|shim|1x1)(?:\.(?:gif|png)|$)/i;

interface Hiding {
  /** The least that the element must be: a transform needs a box, and clipping needs a block. */
  needs: 'inline' | 'box' | 'block';
  applies(value: string, style: Style): boolean;
}

function isFarOff(value: string): boolean {
  const length = pixels(value);
  return length <= -OFF_SCREEN_PIXELS || length >= 10 * OFF_SCREEN_PIXELS;
}

function isFlat(style: Style, side: string): boolean {
  const length = (property: string): number => pixels(style.get(property));
  return (
    (length(side) <= FLAT_PIXELS || length(`max-${side}`) <= FLAT_PIXELS) && !(length(`min-${side}`) > FLAT_PIXELS)
  );
}

const scaleOf = (value: string): number => pixels(value.split(' ')[0], 1, 1);
const matching = (needs: Hiding['needs'], pattern: RegExp): Hiding => ({
  needs,
  applies: (value) => pattern.test(value),
});
const OFFSET: Hiding = {
  needs: 'inline',
  applies: (value, style) => /absolute|fixed|relative/.test(style.get('position') ?? '') && isFarOff(value),
};
const OVERFLOW: Hiding = {
  needs: 'block',
  applies: (value, style) =>
    /hidden|clip|auto|scroll/.test(value) && (isFlat(style, 'height') || isFlat(style, 'width')),
};

/** How each property can take a box out of sight. */
const HIDINGS = new Map<string, Hiding>(
  Object.entries({
    left: OFFSET,
    top: OFFSET,
    right: OFFSET,
    bottom: OFFSET,
    'margin-left': { needs: 'inline', applies: isFarOff },
    clip: {
      needs: 'inline',
      applies: (value, style) =>
        /absolute|fixed/.test(style.get('position') ?? '') && /^rect\((?:[\s,]*[01](?:px)?\b){4}/.test(value),
    },
    'clip-path': matching(
      'inline',
      /^(?:inset\((?:[5-9]\d|100)%|circle\(0(?:px|%)?[ )]|polygon\((?:[\s,]*0(?:px|%)?)+\))/,
    ),
    filter: matching('inline', /opacity\((?:0|0?\.0\d*|\d%)\)/),
    zoom: { needs: 'inline', applies: (value) => scaleOf(value) > 0 && scaleOf(value) < MIN_SCALE },
    transform: matching(
      'box',
      /scale[xy]?\((?:[^,()]*,\s*)?0(?:\.0\d*)?[,)]|translate[xy]?\((?:[^,()]*,\s*)?-?\d{4}|^rotate[xy]\(-?(?:90|270)deg\)$/,
    ),
    translate: matching('box', /(?:^| )-?\d{4}/),
    scale: { needs: 'box', applies: (value) => Math.abs(scaleOf(value)) < MIN_SCALE },
    'text-indent': { needs: 'box', applies: isFarOff },
    'margin-top': { needs: 'box', applies: isFarOff },
    'content-visibility': matching('block', /^hidden$/),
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
    if (!hiding?.applies(value, style)) continue;
    const kind = boxKind(name, style, isFlexItem);
    if (kind === 'none') return false;
    if (hiding.needs === 'inline' || kind === 'block' || (hiding.needs === 'box' && kind === 'table')) return true;
  }
  return false;
}

/** Whether a picture is a tracking pixel or a spacer. */
export function isSpacer({ attributes }: Element, style: Style): boolean {
  const isThin = (side: string): boolean => pixels(style.get(side) ?? attributes.get(side)) <= SPECK_PIXELS;
  const source = attributes.get('src')?.slice(0, 500) ?? '';
  const alt = attributes.get('alt')?.trim() ?? '';
  return isThin('width') || isThin('height') || (alt ? /^spacer(?:\.\w+)?$/i.test(alt) : SPACER_NAME.test(source));
}

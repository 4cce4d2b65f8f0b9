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

/** What a style does to a box, by the kind of box that it needs. */
interface Effects {
  hidesAny: boolean;
  hidesBox: boolean;
  hidesBlock: boolean;
}

/** Many elements share one style. */
const knownEffects = new WeakMap<Style, Effects>();

function effectsOf(style: Style): Effects {
  const length = (property: string): number => pixels(style.get(property));
  const is = (property: string, pattern: RegExp): boolean => pattern.test(style.get(property) ?? '');
  const isFlat = (side: string): boolean =>
    (length(side) <= FLAT_PIXELS || length(`max-${side}`) <= FLAT_PIXELS) && !(length(`min-${side}`) > FLAT_PIXELS);
  const isFarOff = (property: string): boolean =>
    Math.abs(length(property)) >= OFF_SCREEN_PIXELS * (length(property) < 0 ? 1 : 10);
  const scale = (property: string): number => pixels(style.get(property)?.split(' ')[0], 1, 1);
  const clips = is('overflow-x', /hidden|clip|auto|scroll/) || is('overflow-y', /hidden|clip|auto|scroll/);
  return {
    hidesAny:
      (is('position', /absolute|fixed|relative/) && ['left', 'top', 'right', 'bottom'].some(isFarOff)) ||
      isFarOff('margin-left') ||
      (is('position', /absolute|fixed/) && is('clip', /^rect\((?:[\s,]*[01](?:px)?\b){4}/)) ||
      is('clip-path', /^(?:inset\((?:[5-9]\d|100)%|circle\(0(?:px|%)?[ )]|polygon\((?:[\s,]*0(?:px|%)?)+\))/) ||
      is('filter', /opacity\((?:0|0?\.0\d*|\d%)\)/) ||
      (scale('zoom') > 0 && scale('zoom') < MIN_SCALE),
    hidesBox:
      is('transform', /scale[xy]?\((?:[^,()]*,\s*)?0(?:\.0\d*)?[,)]|translate[xy]?\((?:[^,()]*,\s*)?-?\d{4}/) ||
      is('transform', /^rotate[xy]\(-?(?:90|270)deg\)$/) ||
      is('translate', /(?:^| )-?\d{4}/) ||
      Math.abs(scale('scale')) < MIN_SCALE ||
      isFarOff('text-indent') ||
      isFarOff('margin-top'),
    hidesBlock: style.get('content-visibility') === 'hidden' || (clips && (isFlat('height') || isFlat('width'))),
  };
}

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
  const effects = knownEffects.get(style) ?? effectsOf(style);
  knownEffects.set(style, effects);
  if (!effects.hidesAny && !effects.hidesBox && !effects.hidesBlock) return false;
  const kind = boxKind(name, style, isFlexItem);
  if (kind === 'none') return false;
  return effects.hidesAny || (effects.hidesBox && kind !== 'inline') || (effects.hidesBlock && kind === 'block');
}

/** Whether a picture is a tracking pixel or a spacer. */
export function isSpacer({ attributes }: Element, style: Style): boolean {
  const isThin = (side: string): boolean => pixels(style.get(side) ?? attributes.get(side)) <= SPECK_PIXELS;
  const source = attributes.get('src')?.slice(0, 500) ?? '';
  const alt = attributes.get('alt')?.trim() ?? '';
  return isThin('width') || isThin('height') || (alt ? /^spacer(?:\.\w+)?$/i.test(alt) : SPACER_NAME.test(source));
}

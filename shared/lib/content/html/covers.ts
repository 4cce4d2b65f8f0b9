import { parseColor } from '../colors.ts';
import { pixels } from '../css/lengths.ts';
import type { Steps } from '../steps.ts';
import { type Element, names } from './element.ts';
import type { Style } from './geometry.ts';

/** An opaque box that lies over the whole of its parent. Where a smaller box lies, only a layout could tell. */
export interface Cover {
  element: Element;
  zIndex: number;
  /** Among boxes with the same `z-index`, the later one lies on top. */
  isPassed: boolean;
}

/** Any other property could move a box, shrink it or let what is below show through. */
const COVER_PROPERTIES = names(
  'position left top right bottom width height z-index background-color background-image color font-size overflow-x overflow-y',
);
/** These have no margins of their own. */
const COVER_TAGS = names('div section span');
/** With one of these, text can end up outside the box of its parent. */
const ESCAPES = [
  ...names('float left top right bottom transform translate scale text-indent white-space height max-height width'),
];

const isPositioned = (style: Style): boolean =>
  /^(?:relative|absolute|fixed|sticky)$/.test(style.get('position') ?? '');
const zIndexOf = (style: Style): number => Number.parseInt(style.get('z-index') ?? '', 10) || 0;

function spans(style: Style, start: string, end: string, size: string): boolean {
  const length = style.get(size) ?? 'auto';
  if (pixels(style.get(start)) !== 0) return false;
  return length === 'auto' ? pixels(style.get(end)) <= 0 : length.endsWith('%') && Number.parseFloat(length) >= 100;
}

function isCover({ name, attributes }: Element, style: Style): boolean {
  return (
    style.get('position') === 'absolute' &&
    COVER_TAGS.has(name) &&
    !attributes.has('hidden') &&
    [...style].every(
      ([key, value]) =>
        COVER_PROPERTIES.has(key) ||
        (key === 'display' && value === 'block') ||
        (key.startsWith('margin') && pixels(value) === 0),
    ) &&
    parseColor(style.get('background-color'))?.[3] === 1 &&
    zIndexOf(style) >= 0 &&
    spans(style, 'left', 'right', 'width') &&
    spans(style, 'top', 'bottom', 'height')
  );
}

/** Whether a child could cover all of the element's text. It cannot where the text may flow out of the box. */
export function canBeCovered({ name }: Element, style: Style): boolean {
  if (!isPositioned(style)) return false;
  const display = style.get('display') ?? (/^(?:div|p|section)$/.test(name) ? 'block' : '');
  if (!display.endsWith('block')) return false;
  const clips = ['overflow-x', 'overflow-y'].every((key) => /hidden|clip/.test(style.get(key) ?? ''));
  return clips || !['height', 'max-height', 'white-space', 'text-indent'].some((key) => style.has(key));
}

/** The topmost cover among the children, which must all have been parsed. */
export function* coverIn({ children }: Element, styleOf: (child: Element) => Style): Steps<Cover | undefined> {
  let cover: Cover | undefined;
  for (const element of children) {
    if (typeof element === 'string') continue;
    yield;
    const style = styleOf(element);
    const zIndex = zIndexOf(style);
    if (isCover(element, style) && zIndex >= (cover?.zIndex ?? 0)) cover = { element, zIndex, isPassed: false };
  }
  return cover;
}

/** Whether the cover still hides an element inside the covered box. Call it for the elements in their order. */
export function staysBelow(cover: Cover, element: Element, style: Style): boolean {
  if (element === cover.element) cover.isPassed = true;
  if (element === cover.element || ESCAPES.some((key) => style.has(key))) return false;
  const isLayer = isPositioned(style) || ['opacity', 'filter', 'clip-path', 'z-index'].some((key) => style.has(key));
  const zIndex = zIndexOf(style);
  return (
    !isLayer ||
    zIndex < cover.zIndex ||
    (zIndex === cover.zIndex && !cover.isPassed && style.get('position') !== 'absolute')
  );
}

import { BLACK, blendsIn, type Color, painted, parseColor, WHITE } from '../colors.ts';
import { type Declaration, longhands, partsOf } from '../css/declarations.ts';
import { pixels, ROOT_FONT_PIXELS } from '../css/lengths.ts';
import type { Cover } from './covers.ts';
import { type Element, names } from './element.ts';
import { isOutOfSight, type Style } from './geometry.ts';

export type { Style };

/** What an element hands down to its children. */
export interface Appearance {
  /** Nothing inside can be seen, whatever its own style says. */
  gone: boolean;
  visible: boolean;
  opacity: number;
  fontSize: number;
  /** What `1rem` stands for. */
  rootFontSize: number;
  /** A color is undefined when it cannot be worked out, as over a picture. */
  color: Color | undefined;
  /** `-webkit-text-fill-color`, which paints the letters in place of `color`. */
  fill: Color | undefined;
  background: Color | undefined;
  /** The opaque box that lies over the text. */
  cover: Cover | undefined;
  /** The custom properties in force, with their references resolved. */
  variables: ReadonlyMap<string, string>;
}

export const PAGE: Appearance = {
  gone: false,
  visible: true,
  opacity: 1,
  fontSize: ROOT_FONT_PIXELS,
  rootFontSize: ROOT_FONT_PIXELS,
  color: BLACK,
  fill: undefined,
  background: WHITE,
  cover: undefined,
  variables: new Map(),
};

const LINK_BLUE: Color = [0, 0, 238, 1];
const NEVER_SHOWN = names(
  'template noscript noembed noframes iframe datalist rp desc metadata defs video audio canvas progress meter',
);
const TAKES_BGCOLOR = names('body table tbody thead tfoot tr td th');
const MIN_FONT_PIXELS = 4;
const MIN_OPACITY = 0.1;
const MAX_VARIABLES = 200;
const MAX_VARIABLE_DEPTH = 8;
const MAX_VALUE_LENGTH = 300;
const REFERENCE = /var\(\s*(--[^\s,()]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)/g;
const GRADIENT_SHAPE = /^(?:[-.\d]|(?:to|at|from|top|left|right|bottom|center|circle|ellipse)$)/;
const INHERITS = /^(?:inherit|unset|revert|revert-layer|currentcolor)$/;

/** The value with its `var()` references filled in. One that leads nowhere is left as it is. */
function substituted(value: string, lookUp: (name: string) => string | undefined): string {
  let result = value;
  for (let depth = 0; depth < MAX_VARIABLE_DEPTH && result.includes('var('); depth++) {
    result = result.replace(REFERENCE, (match, name, fallback) => lookUp(name) ?? fallback?.trim() ?? match);
    result = result.slice(0, MAX_VALUE_LENGTH);
  }
  return result;
}

/** Adds the style's custom properties to the look, and gives the style with their values filled in. */
function withVariables(style: Style, look: Appearance): Style {
  const declared = [...style].filter(([property]) => property.startsWith('--'));
  if (declared.length > 0) {
    const outer = look.variables;
    const own = declared.map(
      ([name, value]) => [name, substituted(value, (key) => style.get(key) ?? outer.get(key))] as const,
    );
    look.variables = new Map([...outer, ...own].slice(-MAX_VARIABLES));
  }
  const resolved = new Map(style);
  for (const [property, written] of style) {
    if (property.startsWith('--') || !written.includes('var(')) continue;
    const value = substituted(written, (name) => look.variables.get(name));
    // The reference may have stood in the shorthand that this property is named after.
    const readings = [property, property.replace(/-.*/, '')].flatMap((name) => longhands(name, value, false));
    const reading = readings.find((declaration) => declaration.property === property);
    if (reading && !value.includes('var(')) resolved.set(property, reading.value);
    else resolved.delete(property);
  }
  return resolved;
}

function usesVariables(style: Style): boolean {
  for (const [property, value] of style) if (property.startsWith('--') || value.includes('var(')) return true;
  return false;
}

function applyAttributes(
  look: Appearance,
  { name, attributes }: Pick<Element, 'name' | 'attributes'>,
  style: Style,
): void {
  if (name === 'a' && attributes.has('href')) look.color = LINK_BLUE;
  if (name === 'font' && attributes.has('size')) look.fontSize = ROOT_FONT_PIXELS;
  if (name === 'font' || name === 'body')
    look.color = parseColor(attributes.get(name === 'font' ? 'color' : 'text')) ?? look.color;
  if (!TAKES_BGCOLOR.has(name)) return;
  if (!style.has('background-color')) look.background = parseColor(attributes.get('bgcolor')) ?? look.background;
  if (attributes.get('background')?.trim()) look.background = undefined;
}

/** The one color that a gradient looks like over the background, if its colors cannot be told apart. */
function flatColor(image: string, behind: Color | undefined): Color | undefined {
  const stops = /^[a-z-]+-gradient\((.*)\)$/.exec(image)?.[1];
  if (!stops || !behind) return undefined;
  const words = partsOf(stops.replace(/,(?![^(]*\))/g, ' ')).filter((word) => !GRADIENT_SHAPE.test(word));
  const colors = words.map(parseColor).map((color) => color && painted(color, behind));
  const [first] = colors;
  return first && colors.every((color) => color && blendsIn(color, first)) ? first : undefined;
}

function applyBackground(look: Appearance, style: Style): void {
  const written = style.get('background-color');
  const paint = written === 'currentcolor' ? look.color : parseColor(written);
  const image = style.get('background-image');
  if (!paint && !image) return;
  let result = look.background;
  if (paint) result = paint[3] === 1 ? paint : result && painted(paint, result);
  if (image?.includes('(')) result = style.has('background-size') ? undefined : flatColor(image, result);
  if (style.get('background-clip') !== 'text') look.background = result;
  else if ((look.fill ?? look.color)?.[3] === 0) {
    // The background is painted in the shape of the letters, and shows through them.
    look.color = result;
    look.fill = undefined;
  }
}

function applyStyle(look: Appearance, style: Style, parent: Appearance): void {
  const visibility = style.get('visibility');
  if (visibility && !INHERITS.test(visibility)) look.visible = visibility === 'visible' || visibility === 'initial';
  const color = style.get('color');
  if (color) look.color = INHERITS.test(color) ? parent.color : color === 'initial' ? BLACK : parseColor(color);
  const fill = style.get('-webkit-text-fill-color');
  if (fill && fill !== 'inherit') look.fill = parseColor(fill);
  const fontSize = style.get('font-size') ?? '';
  const size = /^(?:(?:x+-)?(?:small|large)|medium|initial)$/.test(fontSize)
    ? ROOT_FONT_PIXELS
    : pixels(fontSize, parent.fontSize, parent.fontSize);
  const scale = fontSize.endsWith('rem') ? parent.rootFontSize / ROOT_FONT_PIXELS : 1;
  if (!Number.isNaN(size)) look.fontSize = Math.max(0, size * scale);
  // The remaining properties paint the element's box, and `display: contents` gives it none.
  if (style.get('display') === 'contents') return;
  const opacity = pixels(style.get('opacity'), 1, 1);
  if (!Number.isNaN(opacity)) look.opacity *= Math.min(1, opacity);
  applyBackground(look, style);
}

/** The element's appearance, and its style with the variables filled in. */
export function appearanceOf(
  element: Pick<Element, 'name' | 'attributes'>,
  declared: Style,
  parent: Appearance,
  isFlexItem = false,
): { look: Appearance; style: Style } {
  const { name, attributes } = element;
  const isPlain = attributes.size === 0 && declared.size === 0 && !NEVER_SHOWN.has(name) && name !== 'dialog';
  if (parent.gone || isPlain) return { look: parent, style: declared };
  const look = { ...parent };
  const style = usesVariables(declared) ? withVariables(declared, look) : declared;
  applyAttributes(look, element, style);
  applyStyle(look, style, parent);
  if (name === 'html') look.rootFontSize = look.fontSize;
  const isHiddenByDefault =
    attributes.has('hidden') || attributes.has('popover') || (name === 'dialog' && !attributes.has('open'));
  const display = style.get('display') ?? (isHiddenByDefault && !declared.has('display') ? 'none' : '');
  look.gone =
    NEVER_SHOWN.has(name) ||
    /^(?:none|table-column)/.test(display) ||
    (isHiddenByDefault && display.startsWith('revert')) ||
    look.opacity < MIN_OPACITY ||
    // `mso-hide` on a link is ignored: a button is often hidden from classic Outlook alone, which draws its own copy
    // from a comment.
    (style.get('mso-hide') === 'all' && name !== 'a') ||
    isOutOfSight(name, style, isFlexItem);
  return { look, style };
}

export function showsText({ gone, visible, fontSize, color, fill, background, cover }: Appearance): boolean {
  if (gone || cover || !visible || fontSize < MIN_FONT_PIXELS) return false;
  const ink = fill ?? color;
  return !ink || (background ? !blendsIn(ink, background) : ink[3] >= MIN_OPACITY);
}

/** Whether this declaration alone hides a block's text on a white page. */
export function hidesByItself({ property, value }: Declaration): boolean {
  return !showsText(appearanceOf({ name: 'div', attributes: new Map() }, new Map([[property, value]]), PAGE).look);
}

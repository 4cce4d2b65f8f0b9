import { attributeColor, BLACK, blendsIn, type Color, cssColor, painted, WHITE } from '../colors.ts';
import { lineHeight, pixels, ROOT_FONT_PIXELS } from '../css/lengths.ts';
import { FLAT_PIXELS } from './clipping.ts';
import type { Cover } from './covers.ts';
import { DEFINITIONS, type Drawing, drawingIn } from './drawings.ts';
import { blendsAway, type Filtering, gradientOf, isMasked, UNFILTERED, withFilter } from './effects.ts';
import { names, type Tag } from './element.ts';
import { clipsToLines, hasOwnHeight, isOutOfSight, MIN_SCALE, type Style, scaleOf, topOffset } from './geometry.ts';
import { usesVariables, type Variables, withVariables } from './variables.ts';

export type { Style };

/** What an element hands down to its children. */
export interface Appearance {
  /** Nothing inside can be seen, whatever its own style says. */
  gone: boolean;
  visible: boolean;
  opacity: number;
  fontSize: number;
  /** How much the zooms and transforms around the text shrink it. */
  scale: number;
  /** How far the positions of the boxes around the text move it down. */
  top: number;
  letterSpacing: number;
  /** The lines have no height, and the box around them clips to that. */
  isSquashed: boolean;
  filtering: Filtering;
  drawing: Drawing | undefined;
  /** What `1rem` stands for. */
  rootFontSize: number;
  /** A color is undefined when it cannot be worked out, as over a picture. */
  color: Color | undefined;
  /** `-webkit-text-fill-color`, which paints the letters in place of `color`. */
  fill: Color | undefined;
  background: Color | undefined;
  /** The filters around the element that painted the last opaque background. */
  backgroundFiltering: Filtering;
  /** The opaque box that lies over the text. */
  cover: Cover | undefined;
  variables: Variables;
}

export const PAGE: Appearance = {
  gone: false,
  visible: true,
  opacity: 1,
  fontSize: ROOT_FONT_PIXELS,
  scale: 1,
  top: 0,
  letterSpacing: 0,
  isSquashed: false,
  filtering: UNFILTERED,
  drawing: undefined,
  rootFontSize: ROOT_FONT_PIXELS,
  color: BLACK,
  fill: undefined,
  background: WHITE,
  backgroundFiltering: UNFILTERED,
  cover: undefined,
  variables: new Map(),
};

const LINK_BLUE: Color = [0, 0, 238, 1];
const NEVER_SHOWN = names(
  'template noscript noembed noframes iframe datalist rp video audio canvas progress meter annotation annotation-xml mphantom',
);
const TAKES_BGCOLOR = names('body table tbody thead tfoot tr td th');
/** These differ from their parent even without an attribute or a style. */
const NEVER_PLAIN = new Set([...NEVER_SHOWN, 'dialog', 'svg']);
export const MIN_OPACITY = 0.1;
const INHERITS = /^(?:inherit|unset|revert|revert-layer|currentcolor)$/;

function paintBackground(look: Appearance, color: Color | undefined): void {
  look.background = color;
  look.backgroundFiltering = look.filtering;
}

function applyAttributes(look: Appearance, { name, attributes }: Tag, style: Style): void {
  if (name === 'input') {
    look.color = BLACK;
    paintBackground(look, WHITE);
  }
  if (name === 'a' && attributes.has('href')) look.color = LINK_BLUE;
  if (name === 'font' && attributes.has('size')) look.fontSize = ROOT_FONT_PIXELS;
  if (name === 'font' || name === 'body')
    look.color = attributeColor(attributes.get(name === 'font' ? 'color' : 'text')) ?? look.color;
  if (!TAKES_BGCOLOR.has(name)) return;
  const paint = !style.has('background-color') && attributeColor(attributes.get('bgcolor'));
  if (paint) paintBackground(look, paint);
  if (attributes.get('background')?.trim()) look.background = undefined;
}

/** The one color that a gradient looks like over the background, if its colors cannot be told apart. */
function flatColor(image: string, current: Color | undefined, behind: Color | undefined): Color | undefined {
  if (!behind) return undefined;
  const colors = gradientOf(image, current).flatMap((part) =>
    typeof part === 'string' ? [] : [painted(part, behind)],
  );
  const [first] = colors;
  return first && colors.every((stop) => blendsIn(stop, first)) ? first : undefined;
}

function applyBackground(look: Appearance, style: Style): void {
  const paint = cssColor(style.get('background-color'), look.color);
  const image = style.get('background-image');
  if (!paint && !image) return;
  let result = look.background;
  if (paint) result = paint[3] === 1 ? paint : result && painted(paint, result);
  if (image?.includes('(')) result = style.has('background-size') ? undefined : flatColor(image, look.color, result);
  if (style.get('background-clip') !== 'text') {
    if (paint?.[3] === 1) paintBackground(look, result);
    else look.background = result;
  } else if ((look.fill ?? look.color)?.[3] === 0) {
    // The background is painted in the shape of the letters, and shows through them.
    look.color = result;
    look.fill = undefined;
  }
}

function applyStyle(look: Appearance, style: Style, parent: Appearance): void {
  const visibility = style.get('visibility');
  if (visibility && !INHERITS.test(visibility)) look.visible = visibility === 'visible' || visibility === 'initial';
  const color = style.get('color');
  if (color)
    look.color = INHERITS.test(color) ? parent.color : color === 'initial' ? BLACK : cssColor(color, parent.color);
  const fill = style.get('-webkit-text-fill-color');
  if (fill === 'currentcolor' || fill === 'initial') look.fill = undefined;
  else if (fill) look.fill = cssColor(fill, look.color) ?? look.fill;
  const fontSize = style.get('font-size') ?? '';
  const size = /^(?:(?:x+-)?(?:small|large)|medium|initial)$/.test(fontSize)
    ? ROOT_FONT_PIXELS
    : pixels(fontSize, parent.fontSize, parent.fontSize);
  const scale = fontSize.endsWith('rem') ? parent.rootFontSize / ROOT_FONT_PIXELS : 1;
  if (!Number.isNaN(size)) look.fontSize = Math.max(0, size * scale);
  const spacing = style.get('letter-spacing');
  if (spacing && !INHERITS.test(spacing)) look.letterSpacing = pixels(spacing, look.fontSize, look.fontSize) || 0;
  // The remaining properties paint the element's box, and `display: contents` gives it none.
  if (style.get('display') === 'contents') return;
  const opacity = pixels(style.get('opacity'), 1, 1);
  if (!Number.isNaN(opacity)) look.opacity *= Math.min(1, opacity);
  applyBackground(look, style);
}

function isSquashed(name: string, style: Style, look: Appearance, isFlexItem: boolean): boolean {
  const staysSquashed = look.isSquashed && !hasOwnHeight(name, style);
  if (!staysSquashed && !clipsToLines(name, style, isFlexItem)) return false;
  const height = style.get('line-height');
  if (!height || INHERITS.test(height)) return staysSquashed;
  // A height without a unit grows with the font of each child, and layouts often set the parent's font to nothing.
  return lineHeight(height, /\d$/.test(height) ? ROOT_FONT_PIXELS : look.fontSize) <= FLAT_PIXELS;
}

/** The element's appearance, and its style with the variables filled in. */
export function appearanceOf(
  element: Tag,
  declared: Style,
  parent: Appearance,
  isFlexItem = false,
): { look: Appearance; style: Style } {
  const { name, attributes } = element;
  const isPlain = attributes.size === 0 && declared.size === 0 && !NEVER_PLAIN.has(name);
  if (parent.gone || (isPlain && !parent.drawing && !parent.isSquashed)) return { look: parent, style: declared };
  const look = { ...parent };
  const style = usesVariables(declared) ? withVariables(declared, look) : declared;
  const filter = style.get('filter');
  if (filter) look.filtering = withFilter(parent.filtering, filter, parent.fontSize);
  applyAttributes(look, element, style);
  applyStyle(look, style, parent);
  look.scale *= scaleOf(element, style, isFlexItem);
  look.top += topOffset(style);
  look.drawing = drawingIn(element, style, parent.drawing, look.color);
  look.isSquashed = isSquashed(name, style, look, isFlexItem);
  if (name === 'html') look.rootFontSize = look.fontSize;
  const isHiddenByDefault =
    attributes.has('hidden') || attributes.has('popover') || (name === 'dialog' && !attributes.has('open'));
  const display = style.get('display') ?? (isHiddenByDefault && !declared.has('display') ? 'none' : '');
  look.gone =
    NEVER_SHOWN.has(name) ||
    (look.drawing !== undefined && DEFINITIONS.has(name)) ||
    /^(?:none|table-column)/.test(display) ||
    (isHiddenByDefault && display.startsWith('revert')) ||
    look.opacity * look.filtering.opacity < MIN_OPACITY ||
    look.scale < MIN_SCALE ||
    isMasked(style) ||
    blendsAway(style, parent.background) ||
    style.get('mso-hide') === 'all' ||
    isOutOfSight(name, style, isFlexItem);
  return { look, style };
}

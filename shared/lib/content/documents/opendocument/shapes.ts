import { type Color, parseColor } from '../../colors.ts';
import { type Box, mayLieOn } from '../reading-order/boxes.ts';
import type { Shape } from '../reading-order/reading-order.ts';
import { child, isTrue, type Xml } from '../xml.ts';
import type { Properties, Styles } from './styles.ts';
import { elementText, isSwitchedOff, type TextContext, tidy } from './text.ts';

/** What the shapes of a slide are drawn on. A size that is not known is NaN, and hides nothing. */
export interface Canvas {
  width: number;
  height: number;
  background: Color | undefined;
  /** Where pictures and filled shapes cover the background. */
  backdrops: Box[];
  hiddenLayers: Set<string | undefined>;
}

const POINTS_PER: Record<string, number> = { cm: 72 / 2.54, mm: 72 / 25.4, in: 72, pc: 12, px: 0.75 };
const TURNED = /rotate ?\(([^()]*)\) ?translate ?\(([^() ,]*)[ ,]([^()]*)\)/;

export const points = (length = ''): number => Number.parseFloat(length) * (POINTS_PER[length.slice(-2)] ?? 1);

/** A turned shape is moved to its place after it is turned about its top left corner. */
function boxOf({ attributes }: Xml): Box {
  const [, angle = '0', x = attributes.x, y = attributes.y] = TURNED.exec(attributes.transform ?? '') ?? [];
  const [width, height] = [points(attributes.width), points(attributes.height)];
  const [cosine, sine] = [Math.cos(Number(angle)), Math.sin(Number(angle))];
  const edge = (origin: string | undefined, sides: number[], pick: typeof Math.min): number =>
    sides.reduce((sum, side) => sum + pick(0, side), points(origin));
  const across = [width * cosine, height * sine];
  const down = [-width * sine, height * cosine];
  return [edge(x, across, Math.min), edge(y, down, Math.min), edge(x, across, Math.max), edge(y, down, Math.max)];
}

/** The color of a plain fill. That of any other is not known. */
export function fillColor({ fill, 'fill-color': color, opacity = '100%' }: Properties): Color | undefined {
  return fill === 'solid' && opacity === '100%' ? parseColor(color) : undefined;
}

const graphicProperties = ({ attributes }: Xml, styles: Styles): Properties =>
  styles.properties(attributes['style-name'], 'graphic-properties');

/** A frame has no fill unless it asks for one, and any other shape has one unless it declines. Lines have no width. */
function isOpaque(shape: Xml, styles: Styles): boolean {
  const { fill = shape.name === 'frame' ? 'none' : 'solid' } = graphicProperties(shape, styles);
  const hasPicture = shape.children.some(({ name }) => /^(?:image|table|object|object-ole|plugin)$/.test(name));
  return hasPicture || (fill !== 'none' && shape.attributes.width !== undefined);
}

export function backdropsIn(elements: Xml[], styles: Styles): Box[] {
  return elements.flatMap((element): Box[] => {
    if (element.name === 'g' || element.name === 'a') return backdropsIn(element.children, styles);
    return isOpaque(element, styles) ? [boxOf(element)] : [];
  });
}

function placed(element: Xml, canvas: Canvas, scope: TextContext): Shape {
  if (element.name === 'annotation') return { text: tidy(elementText(element, { ...scope, background: undefined })) };
  const shape = element.name === 'a' ? (element.children[0] ?? element) : element;
  const box = boxOf(shape);
  const beneath = mayLieOn(box, canvas.backdrops) ? undefined : canvas.background;
  const behind = isOpaque(shape, scope.styles) ? fillColor(graphicProperties(shape, scope.styles)) : beneath;
  // In Fontwork, the fill is the color of the letters.
  const boxFill = isTrue(child(shape, 'enhanced-geometry')?.attributes['text-path']) ? undefined : behind;
  const text = tidy(elementText(element, { ...scope, background: undefined, boxFill }));
  const [left, top, right, bottom] = box;
  const isBeside = left >= canvas.width || top >= canvas.height || right < 0 || bottom < 0;
  if (isBeside || canvas.hiddenLayers.has(shape.attributes.layer)) return { text: scope.output.withhold(text).trim() };
  return { text, box, isTitle: element.attributes.class === 'title' };
}

/** The shapes of a slide with their places. The members of a group are placed on the slide itself. */
export function shapesOf(elements: Xml[], canvas: Canvas, scope: TextContext): Shape[] {
  return elements.flatMap((element): Shape | Shape[] =>
    element.name === 'g' && !isSwitchedOff(element)
      ? shapesOf(element.children, canvas, scope)
      : placed(element, canvas, scope),
  );
}

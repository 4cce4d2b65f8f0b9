import { noteArrows } from '../arrows.ts';
import { REASONS } from '../document.ts';
import { MERGED_ABOVE, MERGED_LEFT, rowWriter } from '../merged-cells.ts';
import { type DocumentWriter, joinBounded } from '../output.ts';
import type { Box } from '../reading-order/boxes.ts';
import { inReadingOrder, type Shape } from '../reading-order/reading-order.ts';
import { ShadedCells } from '../shaded-cells.ts';
import { withoutBlankLines } from '../table-rows.ts';
import { child, childrenNamed, descendants, isTrue, type Xml } from '../xml.ts';
import type { Archive } from './archive.ts';
import { readGraphics } from './graphics.ts';
import { boxOf, edgesIn, frameOf, outOfGroup } from './shape-places.ts';
import { type Canvas, fillColor, paragraphsText, type ShapeContext } from './shape-text.ts';

export const SHAPES = ['sp', 'grpSp', 'graphicFrame', 'pic'];
const PAGE_FURNITURE = ['sldNum', 'sldImg'];

const isTitle = (placeholder: Xml | undefined): boolean =>
  /^(?:title|ctrTitle)$/.test(placeholder?.attributes.type ?? '');

function isFilled(shape: Xml): boolean {
  const fill = child(shape, 'spPr')?.children.find(({ name }) => name.endsWith('Fill'));
  return fill ? fill.name !== 'noFill' : Number(child(shape, 'style', 'fillRef')?.attributes.idx) > 0;
}

/** The edges of a shape. They are NaN for one that is turned, or that takes its place from the layout. */
export function edgesOf(shape: Xml): Box {
  const frame = frameOf(shape);
  return edgesIn(Number(frame?.attributes.rot) ? undefined : frame);
}

/** Whether a shape paints over the background. */
export function isOpaque(shape: Xml): boolean {
  if (shape.name === 'grpSp') return descendants(shape, ...SHAPES).some(isOpaque);
  return shape.name !== 'sp' || isFilled(shape);
}

function isOffCanvas(shape: Xml, { size }: Canvas): boolean {
  const [left, top, right, bottom] = edgesOf(shape);
  return size !== undefined && (left >= size.width || top >= size.height || right < 0 || bottom < 0);
}

function cellText(cell: Xml, drawing: ShapeContext): string {
  const text = paragraphsText(cell, drawing);
  const mark = (isTrue(cell.attributes.hMerge) && MERGED_LEFT) || (isTrue(cell.attributes.vMerge) && MERGED_ABOVE);
  return mark ? drawing.output.withhold(text).trim() || mark : text;
}

function tableRows(frame: Xml, drawing: ShapeContext): string[] {
  const shading = new ShadedCells();
  const rows = descendants(frame, 'tr').map((row, number) =>
    childrenNamed(row, 'tc').map((cell, column) => {
      // Without a fill of its own, a cell has that of the table's style.
      const background = fillColor(child(cell, 'tcPr', 'solidFill'), drawing);
      const text = cellText(cell, { ...drawing, background });
      shading.add(number, column, text !== '', background);
      return text;
    }),
  );
  shading.note(drawing.output);
  return rows.map(rowWriter());
}

function contentText(shape: Xml, drawing: ShapeContext): string {
  if (shape.name === 'pic') return drawing.isMaster ? '' : '[image]';
  if (shape.name === 'graphicFrame') {
    if (descendants(shape, 'oleObj').length > 0) {
      drawing.output.omissions.add(REASONS.embedded);
      return '[embedded object]';
    }
    const rows = tableRows(shape, drawing);
    return joinBounded([...rows, ...descendants(shape, 'chart', 'relIds').map(drawing.graphic)], '\n');
  }
  const [placeholder] = descendants(shape, 'ph');
  const role = placeholder?.attributes.type ?? '';
  // On a master, a placeholder holds only a prompt such as "Click to add text".
  if (PAGE_FURNITURE.includes(role) || (placeholder && drawing.isMaster)) return '';
  const background = isFilled(shape) ? fillColor(child(shape, 'spPr', 'solidFill'), drawing) : drawing.background;
  const listStyles = placeholder && drawing.listStyles?.(placeholder);
  const text = withoutBlankLines(paragraphsText(shape, { ...drawing, background }, listStyles));
  return text && isTitle(placeholder) ? `# ${text}` : text;
}

/** A shape, or the members of a group, with their places. */
function placed(shape: Xml, drawing: ShapeContext): Shape[] {
  const frame = frameOf(shape);
  if (shape.name === 'grpSp') {
    // A group places its members on a scale of its own.
    const members = shapesIn(shape, { ...drawing, size: undefined, hasBackdrop: undefined });
    return members.map((member) => ({ ...member, box: member.box && outOfGroup(member.box, frame) }));
  }
  const [placeholder] = descendants(shape, 'ph');
  const box = boxOf(frame ?? (placeholder && drawing.inheritedFrame?.(placeholder)));
  return [{ text: contentText(shape, drawing), box, isTitle: isTitle(placeholder) }];
}

function shapesIn(parent: Xml | undefined, drawing: ShapeContext): Shape[] {
  return descendants(parent, ...SHAPES).flatMap((shape) => {
    const shapes = placed(shape, drawing.hasBackdrop?.(shape) ? { ...drawing, background: undefined } : drawing);
    const isHidden = isTrue(child(shape.children[0], 'cNvPr')?.attributes.hidden) || isOffCanvas(shape, drawing);
    return isHidden ? shapes.map(({ text }) => ({ text: drawing.output.withhold(text).trim() })) : shapes;
  });
}

/** The text of the shapes, tables and charts on a slide, a notes page or a sheet. */
export async function drawingText(
  archive: Archive,
  part: string,
  output: DocumentWriter,
  canvas: Canvas = {},
  root?: Xml,
): Promise<string> {
  const relationships = await archive.relationships(part);
  const graphic = await readGraphics(archive, relationships, output);
  const drawing = root ?? (await archive.read(part));
  if (!canvas.isMaster) noteArrows(drawing, output);
  const shapes = shapesIn(drawing, { ...canvas, relationships, graphic, output });
  // A sheet anchors its shapes to cells, and the places that they state need not be true.
  return inReadingOrder(canvas.size ? shapes : shapes.map(({ text }) => ({ text })));
}

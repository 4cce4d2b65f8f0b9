import type { Color } from '../../colors.ts';
import { withWholeFrames } from './four-sides.ts';
import { around, type Box, IDENTITY, type Matrix, multiplied, type Point, transformed } from './geometry.ts';
import type { Pdfium } from './pdfium.ts';
import { boxOf, MAX_SHAPE_POINTS, type SmallShape, sideOf } from './small-shapes.ts';

/** A picture or a filled shape, which text may lie on or under. */
export interface Patch extends Box {
  object: number;
  /** Its place in the order of drawing. */
  order: number;
  isPicture: boolean;
  /** Undefined for a picture or a gradient. */
  color?: Color;
}

/** What a page draws, apart from the characters themselves. */
export interface Drawing {
  patches: Patch[];
  /** Thin straight lines: the borders of tables, and lines through text. */
  rules: Box[];
  /** Paths that are drawn with a pen. One that is wide, such as the ring of a chart, may have text on it. */
  strokes: (Box & { color?: Color; isWide: boolean })[];
  /** Small paths and pictures. Few of them matter, so each is read only on demand. */
  shapes: { bounds: Box; read(): SmallShape }[];
  /** The forms that may be seen through a mask. */
  masked: Box[];
  /**
   * For each text object, its place among all objects and among the texts, and the matrix of the form that holds it.
   */
  texts: Map<number, { order: number; place: number; matrix: Matrix; isOnLayer: boolean }>;
}

const [TEXT, PATH, IMAGE, SHADING, FORM] = [1, 2, 3, 4, 5];
const [LINE_TO, MOVE_TO] = [0, 2];
const MAX_RULE_POINTS = 3;
const RECTANGLE_POINTS = 5;
// A map or a plot has far more of these than any table, and comparing each with the text would take too long.
const MAX_SHAPES = 4000;
const MAX_SEGMENTS = 1000;
// A browser draws a circle in about a hundred segments.
const MAX_SMALL_SEGMENTS = 250;

export function colorOf({ fast, scratch, integers }: Pdfium, object: number, of: 'Fill' | 'Stroke'): Color | undefined {
  if (!fast[`FPDFPageObj_Get${of}Color`](object, scratch, scratch + 4, scratch + 8, scratch + 12)) return undefined;
  const [red = 0, green = 0, blue = 0, alpha = 255] = integers();
  return [red, green, blue, alpha / 255];
}

export function matrixIn({ floats }: Pdfium): Matrix {
  const values = floats();
  return [values[0], values[1], values[2], values[3], values[4], values[5]] as Matrix;
}

export function pointOf({ fast, scratch, floats }: Pdfium, segment: number): Box {
  fast.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
  const [x = 0, y = 0] = floats();
  return { left: x, right: x, bottom: y, top: y };
}

const isThin = (box: Box): boolean => Math.min(box.right - box.left, box.top - box.bottom) < MAX_RULE_POINTS;
const isLong = (box: Box): boolean => Math.max(box.right - box.left, box.top - box.bottom) > MAX_RULE_POINTS;

export function readDrawing(pdfium: Pdfium, page: number): Drawing {
  const { fast, scratch, floats, integers } = pdfium;
  const drawing: Drawing = { patches: [], rules: [], strokes: [], shapes: [], masked: [], texts: new Map() };
  let order = 0;

  function boundsOf(object: number, matrix: Matrix): Box {
    fast.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
    const [left = 0, bottom = 0, right = 0, top = 0] = floats();
    return transformed({ left, bottom, right, top }, matrix);
  }

  function matrixOf(object: number, outer: Matrix): Matrix {
    fast.FPDFPageObj_GetMatrix(object, scratch);
    return multiplied(matrixIn(pdfium), outer);
  }

  function addRule(box: Box): void {
    if (isThin(box) && isLong(box) && drawing.rules.length < MAX_SHAPES) drawing.rules.push(box);
  }

  function addStrokes(path: number, box: Box, outer: Matrix): void {
    const matrix = matrixOf(path, outer);
    if (drawing.strokes.length < MAX_SHAPES) {
      fast.FPDFPageObj_GetStrokeWidth(path, scratch);
      const isWide = Number(floats()[0]) * Math.hypot(matrix[0], matrix[1]) > MAX_RULE_POINTS;
      drawing.strokes.push({ ...box, isWide, color: colorOf(pdfium, path, 'Stroke') });
    }
    const count = fast.FPDFPath_CountSegments(path);
    if (count > MAX_SEGMENTS || drawing.rules.length >= MAX_SHAPES) return;
    let previous: Box | undefined;
    for (let index = 0; index < count; index++) {
      const segment = fast.FPDFPath_GetPathSegment(path, index);
      const point = transformed(pointOf(pdfium, segment), matrix);
      if (previous && fast.FPDFPathSegment_GetType(segment) === LINE_TO) addRule(around(previous, point));
      previous = point;
    }
  }

  function partsOf(path: number, outer: Matrix, maxSegments: number): Point[][] {
    const count = fast.FPDFPath_CountSegments(path);
    const matrix = matrixOf(path, outer);
    const parts: Point[][] = [];
    for (let index = 0; index < count && count <= maxSegments; index++) {
      const segment = fast.FPDFPath_GetPathSegment(path, index);
      const { left, top } = transformed(pointOf(pdfium, segment), matrix);
      if (fast.FPDFPathSegment_GetType(segment) === MOVE_TO) parts.push([]);
      parts.at(-1)?.push([left, top]);
    }
    return parts.filter((part) => part.length > 1);
  }

  function addShape(object: number, bounds: Box, matrix: Matrix, isFilled: boolean, isStroked: boolean): void {
    if (sideOf(bounds) > MAX_SHAPE_POINTS || drawing.shapes.length >= MAX_SHAPES) return;
    const place = order;
    const read = (): SmallShape => {
      const parts = isFilled || isStroked ? partsOf(object, matrix, MAX_SMALL_SEGMENTS) : [];
      const fill = isFilled ? colorOf(pdfium, object, 'Fill') : undefined;
      const stroke = isStroked ? colorOf(pdfium, object, 'Stroke') : undefined;
      // PDFium's bounds of a stroked path include a wide margin.
      return { ...(parts.length > 0 ? boxOf(parts.flat()) : bounds), order: place, parts, fill, stroke };
    };
    let shape: SmallShape | undefined;
    drawing.shapes.push({ bounds, read: () => (shape ??= read()) });
  }

  /** Some programs fill all the borders of a table as one path of thin rectangles. */
  function addBorders(path: number, matrix: Matrix): void {
    if (fast.FPDFPath_CountSegments(path) <= RECTANGLE_POINTS || drawing.rules.length >= MAX_SHAPES) return;
    for (const part of partsOf(path, matrix, MAX_SHAPES)) if (part.length <= RECTANGLE_POINTS) addRule(boxOf(part));
  }

  function addFill(object: number, type: number, box: Box): void {
    if (type === IMAGE) addShape(object, box, IDENTITY, false, false);
    if (isThin(box)) addRule(box);
    else if (type === IMAGE || drawing.patches.length < MAX_SHAPES) {
      const color = type === PATH ? colorOf(pdfium, object, 'Fill') : undefined;
      drawing.patches.push({ ...box, object, order, isPicture: type === IMAGE, color });
    }
  }

  /** Content on an optional layer carries the mark `OC`. The layer may be switched off. */
  function hasLayerMark(object: number): boolean {
    for (let index = fast.FPDFPageObj_CountMarks(object) - 1; index >= 0; index--) {
      fast.FPDFPageObjMark_GetName(fast.FPDFPageObj_GetMark(object, index), scratch + 8, 48, scratch);
      const [length, , name] = integers();
      if (length === 6 && name === 0x43_00_4f) return true;
    }
    return false;
  }

  function visit(object: number, matrix: Matrix, isOnLayer: boolean): void {
    const type = fast.FPDFPageObj_GetType(object);
    order++;
    if (type === TEXT) {
      const place = drawing.texts.size;
      drawing.texts.set(object, { order, place, matrix, isOnLayer: isOnLayer || hasLayerMark(object) });
    } else if (type === IMAGE || type === SHADING) addFill(object, type, boundsOf(object, matrix));
    else if (type === PATH) {
      fast.FPDFPath_GetDrawMode(object, scratch, scratch + 4);
      const [isFilled, isStroked] = integers();
      const box = boundsOf(object, matrix);
      addShape(object, box, matrix, Boolean(isFilled), Boolean(isStroked));
      if (isFilled) addFill(object, type, box);
      if (isFilled && !isThin(box) && sideOf(box) > MAX_SHAPE_POINTS) addBorders(object, matrix);
      if (isStroked) addStrokes(object, box, matrix);
    } else if (type === FORM) {
      if (drawing.masked.length < MAX_SHAPES && fast.FPDFPageObj_HasTransparency(object))
        drawing.masked.push(boundsOf(object, matrix));
      const inner = matrixOf(object, matrix);
      const isLayer = isOnLayer || hasLayerMark(object);
      const count = fast.FPDFFormObj_CountObjects(object);
      for (let index = 0; index < count; index++) visit(fast.FPDFFormObj_GetObject(object, index), inner, isLayer);
    }
  }

  const count = fast.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(fast.FPDFPage_GetObject(page, index), IDENTITY, false);
  return { ...drawing, shapes: withWholeFrames(drawing.shapes) };
}

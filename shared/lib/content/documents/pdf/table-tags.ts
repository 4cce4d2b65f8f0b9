/** Word, Excel and browsers tag a PDF for screen readers. The tags say which text is in which cell of a table. */
import type { Drawing } from './drawing.ts';
import { IDENTITY } from './geometry.ts';
import type { Grid, GridPlace } from './grid.ts';
import type { Pdfium } from './pdfium.ts';

const MAX_COLUMNS = 200;
// Each page lists all children of the elements that it touches, such as every row of a long table.
const MAX_CHILDREN = 2_000_000;
// PDFium keeps about a kilobyte for each element that it has read.
const MAX_ELEMENTS = 60_000;
const MAX_DEPTH = 64;
const MAX_ATTRIBUTE_SETS = 8;
const INLINE = ['Span', 'Link', 'StyleSpan'];
const ROW_GROUPS = ['THead', 'TBody', 'TFoot', 'NonStruct', 'Div', 'Sect'];

/** Gives the function that finds the cell of each text object, for the pages of one document. */
export function tagReader(pdfium: Pdfium): (page: number, drawing: Drawing) => Map<number, GridPlace> {
  const { fast, api, scratch, floats } = pdfium;
  const contentOf = fast.FPDF_StructElement_GetChildMarkedContentID;
  let [childrenSeen, elementsRead] = [0, 0];
  let isTooDeep = false;
  const isWithinLimits = (): boolean => childrenSeen < MAX_CHILDREN && elementsRead < MAX_ELEMENTS && !isTooDeep;
  const byContent = new Map<number, GridPlace>();
  const depths = new Map<number, number>();

  function typeOf(element: number): string {
    const length = fast.FPDF_StructElement_GetType(element, scratch, 64);
    return length > 64
      ? ''
      : String.fromCharCode(...new Uint16Array(pdfium.heap().buffer, scratch, length >> 1)).slice(0, -1);
  }

  /** A child is 0 when it is text, has no text on this page, or was listed before. */
  function childrenOf(element: number): number[] {
    const length = element && isWithinLimits() ? fast.FPDF_StructElement_CountChildren(element) : 0;
    const depth = (depths.get(element) ?? 0) + 1;
    childrenSeen += length;
    return Array.from({ length }, (_, index) => {
      const child = fast.FPDF_StructElement_GetChildAtIndex(element, index);
      isTooDeep ||= depth > MAX_DEPTH;
      if (!child || isTooDeep || depths.has(child)) return 0;
      depths.set(child, depth);
      elementsRead++;
      return child;
    });
  }

  function spanOf(cell: number, name: 'RowSpan' | 'ColSpan'): number | undefined {
    const count = cell && Math.min(fast.FPDF_StructElement_GetAttributeCount(cell), MAX_ATTRIBUTE_SETS);
    for (let index = 0; index < count; index++) {
      const value = api.FPDF_StructElement_Attr_GetValue(
        fast.FPDF_StructElement_GetAttributeAtIndex(cell, index),
        name,
      );
      if (value && fast.FPDF_StructElement_Attr_GetNumberValue(value, scratch))
        return Math.max(Math.floor(Number(floats()[0])), 1);
    }
    return undefined;
  }

  /** A browser also lists the borders and shading that it paints for a row or a table. */
  const partsOf = (element: number): number[] =>
    childrenOf(element).filter((child, index) => child || contentOf(element, index) < 0);

  const rowsOf = (group: number): number[] =>
    partsOf(group).flatMap((child) => {
      const type = child ? typeOf(child) : 'TR';
      return type === 'TR' ? child : ROW_GROUPS.includes(type) ? rowsOf(child) : [];
    });

  function visitTable(element: number): void {
    const grid: Grid = { width: 0, fullRows: new Set(), declaresSpans: false, isRuled: false };
    // For each column, the first row that no cell from above covers.
    const freeFrom: number[] = [];
    for (const [row, cells] of rowsOf(element).map(partsOf).entries()) {
      let column = 0;
      for (const cell of cells) {
        while (Number(freeFrom[column]) > row) column++;
        const declared = spanOf(cell, 'ColSpan');
        grid.declaresSpans ||= declared !== undefined;
        const [rowSpan, columnSpan] = [spanOf(cell, 'RowSpan') ?? 1, Math.min(declared ?? 1, MAX_COLUMNS - column)];
        if (columnSpan < 1) break;
        if (cell) visit(cell, { cell: { grid, row, column, rowSpan, columnSpan }, paragraph: cell });
        for (const end = column + columnSpan; column < end; column++) freeFrom[column] = row + rowSpan;
      }
      const width = freeFrom.filter((free) => free > row).length;
      if (width > grid.width) [grid.width, grid.fullRows] = [width, new Set()];
      if (width === grid.width) grid.fullRows.add(row);
    }
  }

  function visit(element: number, outer: GridPlace | undefined): void {
    const type = typeOf(element);
    if (type === 'Table') {
      visitTable(element);
      return;
    }
    const text = outer && !INLINE.includes(type) ? { ...outer, paragraph: element } : outer;
    for (const [index, child] of childrenOf(element).entries()) {
      if (child) visit(child, text);
      else if (text) byContent.set(contentOf(element, index), text);
    }
  }

  return (page, { texts }) => {
    const tags: Map<number, GridPlace> = new Map();
    const tree = isWithinLimits() && fast.FPDF_StructTree_GetForPage(page);
    if (!tree) return tags;
    byContent.clear();
    depths.clear();
    const count = fast.FPDF_StructTree_CountChildren(tree);
    childrenSeen += count;
    for (let index = 0; index < count; index++) {
      const root = fast.FPDF_StructTree_GetChildAtIndex(tree, index);
      if (root) visit(root, undefined);
    }
    // PDFium frees a tree by recursion, which a deep one would overflow. It goes with the instance instead.
    if (isWithinLimits()) fast.FPDF_StructTree_Close(tree);
    byContent.delete(-1);
    for (const [object, { matrix }] of byContent.size > 0 && isWithinLimits() ? texts : []) {
      // A form numbers its content anew.
      const text = matrix === IDENTITY && byContent.get(fast.FPDFPageObj_GetMarkedContentID(object));
      if (text) tags.set(object, text);
    }
    return tags;
  };
}

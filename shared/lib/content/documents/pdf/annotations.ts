import type { DocumentWriter } from '../output.ts';
import { type Box, holdsCenterOf } from './geometry.ts';
import type { Glyph } from './glyphs.ts';
import type { Pdfium } from './pdfium.ts';

export interface Annotations {
  /** Filled-in fields and typed-on text, as glyphs, so that each is laid out beside its label. */
  placed: Glyph[];
  comments: string[];
  /** Where a reviewer drew, stamped or typed. */
  places: Box[];
  /** Where one may cover the page's text. */
  covers: Box[];
  highlights: Box[];
  /** The stamps and drawings, which have no text to read. */
  drawings: Box[];
  count: number;
}

const [NOTE, LINK, FREE_TEXT, STRIKE_OUT, POPUP, WIDGET] = [1, 2, 3, 12, 16, 20];
const [LINE, INK, STAMP] = [4, 15, 13];
const [HIGHLIGHT, UNDERLINE, SQUIGGLY] = [9, 10, 11];
const SEE_THROUGH = [NOTE, LINK, POPUP, HIGHLIGHT, UNDERLINE, SQUIGGLY, STRIKE_OUT];
const [PUSH_BUTTON, CHECK_BOX, RADIO_BUTTON] = [1, 2, 3];
const HIDDEN_OR_NO_VIEW = 0b100010;
const FIELD_POINTS = 10;
const FIELD_GAP_POINTS = 12;
const TICK_BOX = /^[☐-☒□▢◻❏-❒○◯❍]$/;

function fieldText({ fast, text }: Pdfium, form: number, widget: number): string {
  const type = fast.FPDFAnnot_GetFormFieldType(form, widget);
  if (type === PUSH_BUTTON) return '';
  if (type === CHECK_BOX || type === RADIO_BUTTON) return fast.FPDFAnnot_IsChecked(form, widget) ? '☒' : '☐';
  const value = text((buffer, length) => fast.FPDFAnnot_GetFormFieldValue(form, widget, buffer, length)).trim();
  const tip = text((buffer, length) => fast.FPDFAnnot_GetFormFieldAlternateName(form, widget, buffer, length));
  const path = text((buffer, length) => fast.FPDFAnnot_GetFormFieldName(form, widget, buffer, length));
  return value && `[Field ${(tip || path.slice(path.lastIndexOf('.') + 1)).slice(0, 80)}] ${value}`;
}

/** What is on a page without being part of its content. */
export function readAnnotations(pdfium: Pdfium, page: number, form: number, output: DocumentWriter): Annotations {
  const { fast, api, scratch, floats } = pdfium;
  const found: Annotations = {
    placed: [],
    comments: [],
    places: [],
    covers: [],
    highlights: [],
    drawings: [],
    count: fast.FPDFPage_GetAnnotCount(page),
  };

  function boxOf(annotation: number): Box {
    fast.FPDFAnnot_GetRect(annotation, scratch);
    const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = floats();
    return { left: Math.min(x1, x2), right: Math.max(x1, x2), bottom: Math.min(y1, y2), top: Math.max(y1, y2) };
  }

  function place(text: string, annotation: number): void {
    const box = boxOf(annotation);
    const middle = (box.bottom + box.top) / 2;
    const origin = { x: (box.left + box.right) / 2, y: Math.max(middle, box.top - FIELD_POINTS) - FIELD_POINTS / 3 };
    found.placed.push({
      ...box,
      ...origin,
      // Fields may touch, and their values are still cells of their own.
      right: TICK_BOX.test(text) ? box.right : Math.max(box.left + 1, box.right - FIELD_GAP_POINTS),
      text,
      size: FIELD_POINTS,
      font: '',
      angle: 0,
      followsSpace: true,
      followsWrittenSpace: true,
      object: 0,
      isUnmapped: false,
    });
  }

  for (let index = 0; index < found.count; index++) {
    const annotation = fast.FPDFPage_GetAnnot(page, index);
    const subtype = fast.FPDFAnnot_GetSubtype(annotation);
    const contents = (): string =>
      pdfium.text((to, length) => api.FPDFAnnot_GetStringValue(annotation, 'Contents', to, length));
    let text = '';
    if (subtype === WIDGET) text = fieldText(pdfium, form, annotation);
    else if (subtype !== LINK && subtype !== POPUP) text = contents().trim();
    const isShown = !(fast.FPDFAnnot_GetFlags(annotation) & HIDDEN_OR_NO_VIEW);
    if (!isShown) output.withhold(text);
    else if (text && (subtype === WIDGET || subtype === FREE_TEXT)) place(text, annotation);
    else if (text) found.comments.push(`[Comment] ${text}`);
    if ([FREE_TEXT, LINE, INK, STAMP].includes(subtype)) found.places.push(boxOf(annotation));
    if (isShown && !SEE_THROUGH.includes(subtype)) found.covers.push(boxOf(annotation));
    if (isShown && subtype === HIGHLIGHT) found.highlights.push(boxOf(annotation));
    if (isShown && [LINE, INK, STAMP].includes(subtype)) found.drawings.push(boxOf(annotation));
    if (subtype === STRIKE_OUT) output.omissions.add('A reviewer struck out text in the PDF. It is not marked here.');
    fast.FPDFPage_CloseAnnot(annotation);
  }
  return found;
}

/**
 * Adds the fields in the direction of the page's own text. A form may print a box beneath each of its tick boxes. The
 * field's state then takes the place of that sign.
 */
export function withFields(glyphs: Glyph[], placed: Glyph[]): Glyph[] {
  const fields = placed.map((field) => ({ ...field, angle: glyphs[glyphs.length >> 1]?.angle ?? 0 }));
  const unmatched = new Set(fields);
  const boxes = fields.filter(({ text }) => TICK_BOX.test(text));
  const printed = glyphs.map((glyph) => {
    const field = boxes.length > 0 && TICK_BOX.test(glyph.text) && boxes.find((box) => holdsCenterOf(box, glyph));
    return field && unmatched.delete(field) ? { ...glyph, text: field.text } : glyph;
  });
  return [...printed, ...unmatched];
}

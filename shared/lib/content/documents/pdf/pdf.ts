import { MAX_PAGES, REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { asJpeg, PICTURE_PIXELS } from '../pictures.ts';
import { readAnnotations, withFields } from './annotations.ts';
import { hasChart } from './charts.ts';
import type { EarlierTables } from './continued-tables.ts';
import { readDrawing } from './drawing.ts';
import { withDrawnMarks } from './drawn-marks.ts';
import { falseDigits, garbledGlyphs, mendSigns } from './false-glyphs.ts';
import { readGlyphs, UNKNOWN_CHARACTER } from './glyphs.ts';
import { pageText } from './layout.ts';
import { hasPictureInBody, pictureShare } from './page-pictures.ts';
import { pageWarner } from './page-warnings.ts';
import { type Pdfium, startPdfium } from './pdfium.ts';
import { renderPdfPage } from './render.ts';
import { withTickBoxes } from './tick-boxes.ts';
import { type PdfPage, visibleGlyphs } from './visibility.ts';

const LOCKED_ERRORS = [4, 5];
const DYNAMIC_FORM = 2;
const MAX_LISTED_PAGES = 20;
// A scanner or a signing service stamps about this much text on a page that is otherwise a picture.
const MAX_STAMP_LENGTH = 120;
const MIN_OUTLINES = 200;
const MIN_PICTURE_SHARE = 0.03;
const LARGE_PICTURE_SHARE = 0.1;
const PICTURES_NOT_SHOWN = 'Some pages have large pictures beside or beneath their text. The pictures are not shown.';

const listed = (pages: number[]): string =>
  pages.slice(0, MAX_LISTED_PAGES).join(', ') + (pages.length > MAX_LISTED_PAGES ? ' and more' : '');

function openDocument(pdfium: Pdfium, bytes: Uint8Array): number {
  const buffer = pdfium.allocate(bytes.length);
  pdfium.heap().set(bytes, buffer);
  const document = pdfium.api.FPDF_LoadMemDocument(buffer, bytes.length, '');
  if (document) return document;
  throw new Unreadable(LOCKED_ERRORS.includes(pdfium.api.FPDF_GetLastError()) ? REASONS.locked : REASONS.broken);
}

function loadPage(pdfium: Pdfium, handle: number): PdfPage {
  const drawing = readDrawing(pdfium, handle);
  pdfium.fast.FPDF_GetPageBoundingBox(handle, pdfium.scratch);
  const [left = 0, top = 0, right = 0, bottom = 0] = pdfium.floats();
  return { handle, drawing, box: { left, top, right, bottom } };
}

export async function readPdf(bytes: Uint8Array, output: DocumentWriter): Promise<void> {
  const pdfium = await startPdfium();
  const { api } = pdfium;
  const document = openDocument(pdfium, bytes);
  const count = api.FPDF_GetPageCount(document);
  if (count > MAX_PAGES) throw new Unreadable(REASONS.tooManyPages);
  const form = api.PDFiumExt_InitFormFillEnvironment(document, api.PDFiumExt_OpenFormFillInfo());
  const visible = visibleGlyphs(pdfium, output);
  const earlier: EarlierTables = [];
  const damaged: number[] = [];
  const warn = pageWarner(output);

  /** Returns whether the page has anything on it. */
  function readPage(page: PdfPage): boolean {
    const all = readGlyphs(pdfium, page.handle, page.drawing);
    const glyphs = visible(page, all);
    const garbled = garbledGlyphs(glyphs);
    mendSigns(glyphs);
    const signs = falseDigits(glyphs);
    for (const glyph of [...garbled, ...signs]) glyph.text = UNKNOWN_CHARACTER;
    const isGarbled = garbled.size > Math.max(glyphs.length / 20, 3);
    const known = isGarbled ? glyphs.filter((glyph) => !garbled.has(glyph)) : glyphs;
    const angle = known[known.length >> 1]?.angle ?? 0;
    const { placed, comments, places, count: annotations } = readAnnotations(pdfium, page.handle, form, angle, output);
    const { glyphs: withBoxes, rules, isUnclear } = withTickBoxes(withFields(known, placed), page.drawing, places);
    const { glyphs: withMarks, hasUnwrittenMarks } = withDrawnMarks(withBoxes, page.drawing);
    const body = pageText({ glyphs: withMarks, rules, fills: page.drawing.patches }, earlier);
    const text = [body, ...new Set(comments)].filter(Boolean).join('\n');
    const objects = api.FPDFPage_CountObjects(page.handle);
    const hasArtworkOnly = objects + annotations > 0 && all.length === 0;
    // Letters may also be drawn as outlines, which are shapes and no text.
    const hasOutlines = objects - page.drawing.texts.size > MIN_OUTLINES;
    const isScan = known.length < MAX_STAMP_LENGTH && (pictureShare(page) > MIN_PICTURE_SHARE || hasOutlines);
    const needsImage = warn(text, {
      isUnclear,
      hasUnwrittenMarks,
      hasPicture: !isScan && hasPictureInBody(page, known),
      hasFalseDigits: signs.length > 0,
      isChart: hasChart(text, known, page.drawing),
    });
    output.add(text);
    if (!hasArtworkOnly && !isScan && !isGarbled && !needsImage) {
      if (pictureShare(page) > LARGE_PICTURE_SHARE) output.notes.add(PICTURES_NOT_SHOWN);
      return text !== '';
    }
    output.addPicture(() => asJpeg(renderPdfPage(pdfium, page.handle, PICTURE_PIXELS, form)));
    return true;
  }

  let hasContent = false;
  for (let number = 1; number <= count && !output.isFull; number++) {
    output.add(`[Page ${number} of ${count}]`);
    const handle = api.FPDF_LoadPage(document, number - 1);
    if (!handle) {
      damaged.push(number);
      continue;
    }
    api.FORM_OnAfterLoadPage(handle, form);
    hasContent = readPage(loadPage(pdfium, handle)) || hasContent;
    api.FORM_OnBeforeClosePage(handle, form);
    api.FPDF_ClosePage(handle);
  }
  if (!hasContent) throw new Unreadable(damaged.length > 0 || count === 0 ? REASONS.broken : REASONS.empty);
  if (damaged.length > 0) output.omissions.add(`These pages are damaged and were not read: ${listed(damaged)}.`);
  if (api.FPDF_GetFormType(document) === DYNAMIC_FORM)
    output.omissions.add('The PDF is an XFA form, whose fields are not read.');
  if (api.FPDFDoc_GetAttachmentCount(document) > 0) output.omissions.add(REASONS.embedded);
}

/** A page, or a part of one, as an image for the model. */
import { type Picture, REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { asJpeg, cropped, PICTURE_PIXELS } from '../pictures.ts';
import { withoutFaintInk } from './faint-ink.ts';
import { type Box, transformed } from './geometry.ts';
import { readGlyphs } from './glyphs.ts';
import { type OpenPdf, openPdf } from './open-pdf.ts';
import { loadPage, type PdfPage } from './page.ts';
import { type Rendering, renderPdfPage } from './render.ts';
import { visibleGlyphs } from './visibility.ts';

/** A part of a page, and the size of its small text. */
export interface Detail extends Box {
  size: number;
}

// Text of this height is legible, and an image costs tokens by its area.
const TEXT_PIXELS = 12;
const PAGE_NAME = /^(?:p(?:age|\.)?[\s_-]*)?(\d+)$/i;

/** The text of a stamp or a field is not checked for being hidden, so their places are wiped too. */
const cleanRendering = (
  { pdfium }: OpenPdf,
  { handle, form, hidden, annotations }: PdfPage,
  longSide: number,
): Rendering => withoutFaintInk(renderPdfPage(pdfium, handle, longSide, form), [...hidden, ...annotations.covers]);

export const pageImage = (pdf: OpenPdf, page: PdfPage): Picture => asJpeg(cleanRendering(pdf, page, PICTURE_PIXELS));

export function detailImage(pdf: OpenPdf, page: PdfPage, detail: Detail): Picture {
  const { fast } = pdf.pdfium;
  const points = Math.max(fast.FPDF_GetPageWidthF(page.handle), fast.FPDF_GetPageHeightF(page.handle));
  const rendering = cleanRendering(pdf, page, Math.min(PICTURE_PIXELS, (points * TEXT_PIXELS) / detail.size));
  const { left, right, bottom, top } = transformed(detail, rendering.matrix);
  return asJpeg(cropped(rendering, [left, right], [bottom, top]));
}

/** The image of the page that a name such as `page 7` asks for. */
export async function namedPageImage(bytes: Uint8Array, name: string, output: DocumentWriter): Promise<Picture> {
  const pdf = await openPdf(bytes);
  const number = Number(PAGE_NAME.exec(name.trim())?.[1]);
  if (!(number >= 1 && number <= pdf.pageCount))
    throw new Unreadable(`The entries of this PDF are the images of its pages, "page 1" to "page ${pdf.pageCount}".`);
  const image = pdf.onPage(number, (handle) => {
    const page = loadPage(pdf, handle, output);
    // Finding the hidden text also switches it off.
    visibleGlyphs(pdf.pdfium, output)(page, readGlyphs(pdf.pdfium, handle, page.drawing));
    return pageImage(pdf, page);
  });
  if (!image) throw new Unreadable(REASONS.broken);
  return image;
}

/** A page, or a part of one, as an image for the model. */
import { type Picture, REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { asJpeg, cropped, PICTURE_PIXELS } from '../pictures.ts';
import { type Box, transformed } from './geometry.ts';
import { readGlyphs } from './glyphs.ts';
import { type OpenPdf, openPdf } from './open-pdf.ts';
import { loadPage } from './page.ts';
import { renderPdfPage } from './render.ts';
import { visibleGlyphs } from './visibility.ts';

/** A part of a page, and the size of its small text. */
export interface Detail extends Box {
  size: number;
}

// Text of this height is legible, and an image costs tokens by its area.
const TEXT_PIXELS = 12;
const PAGE_NAME = /^(?:p(?:age|\.)?[\s_-]*)?(\d+)$/i;

export const pageImage = ({ pdfium, form }: OpenPdf, page: number): Picture =>
  asJpeg(renderPdfPage(pdfium, page, PICTURE_PIXELS, form));

export function detailImage({ pdfium, form }: OpenPdf, page: number, detail: Detail): Picture {
  const points = Math.max(pdfium.fast.FPDF_GetPageWidthF(page), pdfium.fast.FPDF_GetPageHeightF(page));
  const rendering = renderPdfPage(pdfium, page, Math.min(PICTURE_PIXELS, (points * TEXT_PIXELS) / detail.size), form);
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
    return pageImage(pdf, handle);
  });
  if (!image) throw new Unreadable(REASONS.broken);
  return image;
}

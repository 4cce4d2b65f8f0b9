import type { DocumentWriter } from '../output.ts';
import { type Annotations, readAnnotations } from './annotations.ts';
import { type Drawing, readDrawing } from './drawing.ts';
import type { Box } from './geometry.ts';
import type { OpenPdf } from './open-pdf.ts';

export interface PdfPage {
  handle: number;
  box: Box;
  drawing: Drawing;
  annotations: Annotations;
  /** Where hidden text was found. It is filled in as the page is read. */
  hidden: Box[];
  /** What PDFium needs to draw the page's fields. */
  form: number;
}

export function loadPage({ pdfium, form }: OpenPdf, handle: number, output: DocumentWriter): PdfPage {
  const drawing = readDrawing(pdfium, handle);
  pdfium.fast.FPDF_GetPageBoundingBox(handle, pdfium.scratch);
  const [left = 0, top = 0, right = 0, bottom = 0] = pdfium.floats();
  return {
    handle,
    form,
    drawing,
    hidden: [],
    box: { left, top, right, bottom },
    annotations: readAnnotations(pdfium, handle, form, output),
  };
}

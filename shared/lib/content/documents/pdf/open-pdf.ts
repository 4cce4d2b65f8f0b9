import { MAX_PAGES, REASONS, Unreadable } from '../document.ts';
import { type Pdfium, startPdfium } from './pdfium.ts';

const LOCKED_ERRORS = [4, 5];

export interface OpenPdf {
  pdfium: Pdfium;
  document: number;
  /** What PDFium needs to read and draw the fields of a form. */
  form: number;
  pageCount: number;
  /** Runs `use` on a page, counted from 1. Gives undefined for a damaged page. */
  onPage<Result>(number: number, use: (handle: number) => Result): Result | undefined;
}

export async function openPdf(bytes: Uint8Array): Promise<OpenPdf> {
  const pdfium = await startPdfium();
  const { api } = pdfium;
  const buffer = pdfium.allocate(bytes.length);
  pdfium.heap().set(bytes, buffer);
  const document = api.FPDF_LoadMemDocument(buffer, bytes.length, '');
  if (!document)
    throw new Unreadable(LOCKED_ERRORS.includes(api.FPDF_GetLastError()) ? REASONS.locked : REASONS.broken);
  const pageCount = api.FPDF_GetPageCount(document);
  if (pageCount > MAX_PAGES) throw new Unreadable(REASONS.tooManyPages);
  const form = api.PDFiumExt_InitFormFillEnvironment(document, api.PDFiumExt_OpenFormFillInfo());

  function onPage<Result>(number: number, use: (handle: number) => Result): Result | undefined {
    const handle = api.FPDF_LoadPage(document, number - 1);
    if (!handle) return undefined;
    api.FORM_OnAfterLoadPage(handle, form);
    const result = use(handle);
    api.FORM_OnBeforeClosePage(handle, form);
    api.FPDF_ClosePage(handle);
    return result;
  }

  return { pdfium, document, form, pageCount, onPage };
}

/** A picture may hold text that the page lacks, such as a stamp, a chart or a pasted table. */
import { areaOf, holdsCenterOf } from './geometry.ts';
import type { Glyph } from './glyphs.ts';
import type { PdfPage } from './page.ts';
import type { Pdfium } from './pdfium.ts';

// These are shares of the page.
const MIN_AREA = 0.015;
const MIN_SCAN_AREA = 0.1;
const MIN_LOGO_AREA = 0.002;
const LETTERHEAD = 0.2;
const FOOTER = 0.12;
const MAX_LOGO_HEIGHT = 0.15;
// A smaller page is a figure or a label, and has no letterhead.
const MIN_PAPER_POINTS = 350;
const MAX_LABEL_LENGTH = 40;
const UNDRAWN_MODE = 3;

export function pictureShare({ drawing, box }: PdfPage): number {
  return drawing.patches.reduce((sum, patch) => sum + (patch.isPicture ? areaOf(patch) : 0), 0) / areaOf(box);
}

/** Whether the page has pictures that are large enough to hold a name. */
export const hasLogo = (page: PdfPage): boolean =>
  pictureShare(page) > MIN_LOGO_AREA || page.annotations.drawings.length > 0;

/** A stamp or a stroke of a pen may change what a page says. One as large as the page is its letterhead. */
export const isDrawnOn = ({ annotations, box }: PdfPage): boolean =>
  annotations.drawings.some((drawing) => areaOf(drawing) < areaOf(box) / 2);

/** The text that was recognized in a scan lies undrawn on its picture, or is drawn beneath it. */
export function isRecognized({ fast }: Pdfium, { drawing, box }: PdfPage, glyphs: Glyph[]): boolean {
  const scans = drawing.patches.filter((patch) => patch.isPicture && areaOf(patch) > areaOf(box) * MIN_SCAN_AREA);
  if (scans.length === 0) return false;
  const last = Number(scans.at(-1)?.order);
  const isUnseen = ({ object }: Glyph): boolean =>
    fast.FPDFTextObj_GetTextRenderMode(object) === UNDRAWN_MODE || Number(drawing.texts.get(object)?.order) < last;
  return (
    glyphs.filter((glyph) => isUnseen(glyph) && scans.some((scan) => holdsCenterOf(scan, glyph))).length >
    glyphs.length / 2
  );
}

/** Logos stand at the top or the bottom, and a background or a scan has the page's text on it. */
export function hasPictureInBody({ drawing, box }: PdfPage, glyphs: Glyph[]): boolean {
  const height = box.top - box.bottom;
  const body = { ...box, top: box.top - height * LETTERHEAD, bottom: box.bottom + height * FOOTER };
  return drawing.patches.some(
    (patch) =>
      patch.isPicture &&
      areaOf(patch) > areaOf(box) * MIN_AREA &&
      (height < MIN_PAPER_POINTS ||
        holdsCenterOf(body, patch) ||
        patch.top - patch.bottom > height * MAX_LOGO_HEIGHT) &&
      glyphs.filter((glyph) => holdsCenterOf(patch, glyph)).length < MAX_LABEL_LENGTH,
  );
}

import type { Glyph } from './glyphs.ts';
import type { Pdfium } from './pdfium.ts';
import { renderPdfPage, somePixel } from './render.ts';

const CHECK_PIXELS = 1100;
// Enough to tell ink from none.
const ROUGH_PIXELS = 400;
const MIN_PIXEL_CHANGE = 16;
const MAX_BLACK = 40;

export const objectsOf = (words: Glyph[][]): Set<number> => new Set(words.map((word) => word[0]?.object ?? 0));

export function setActive({ api }: Pdfium, objects: Set<number>, isActive: boolean): void {
  for (const object of objects) api.FPDFPageObj_SetIsActive(object, isActive);
}

/** How much a pixel changes in one of its colors when the text is drawn. */
type Change = (shown: number, without: number) => number;

function unchanged(
  pdfium: Pdfium,
  page: number,
  words: Glyph[][],
  pixels: number,
  change: Change,
  form?: number,
): Glyph[][] {
  const objects = objectsOf(words);
  const shown = renderPdfPage(pdfium, page, pixels, form);
  setActive(pdfium, objects, false);
  const without = renderPdfPage(pdfium, page, pixels, form);
  setActive(pdfium, objects, true);
  const differs = (at: number): boolean => change(shown.data[at] ?? 0, without.data[at] ?? 0) >= MIN_PIXEL_CHANGE;
  const leavesMark = (glyph: Glyph): boolean =>
    somePixel(glyph, shown, (at) => differs(at) || differs(at + 1) || differs(at + 2));
  return words.filter((word) => word.filter(leavesMark).length < word.length / 3);
}

/** PDFium gives white as the color of text that is filled with a pattern. Finds the words that darken nothing. */
export const trulyWhite = (pdfium: Pdfium, page: number, words: Glyph[][]): Glyph[][] =>
  unchanged(pdfium, page, words, ROUGH_PIXELS, (shown, without) => without - shown);

/** Finds the words whose removal does not change how the page looks. With `form`, its comments and fields count too. */
export function withoutEffect(pdfium: Pdfium, page: number, words: Glyph[][], form?: number): Glyph[][] {
  // PDFium has only Latin fonts of its own. It draws nothing for other text whose font the file leaves out.
  const isDrawable = (word: Glyph[]): boolean =>
    word.every(({ text }) => text < '\u0100') ||
    pdfium.fast.FPDFFont_GetIsEmbedded(pdfium.fast.FPDFTextObj_GetFont(word[0]?.object ?? 0)) === 1;
  return unchanged(pdfium, page, words, CHECK_PIXELS, (shown, without) => Math.abs(shown - without), form).filter(
    isDrawable,
  );
}

/** Finds the words that show on the bare page, but not under its comments and fields. */
export function paintedOver(pdfium: Pdfium, page: number, words: Glyph[][], form: number): Glyph[][] {
  const suspects = words.length > 0 ? withoutEffect(pdfium, page, words, form) : [];
  const tooFine = new Set(suspects.length > 0 ? withoutEffect(pdfium, page, suspects) : []);
  return suspects.filter((word) => !tooFine.has(word));
}

/** Finds the words under a black highlight. PDFium may draw a pale one as opaque, where other viewers show the text. */
export function blackedOut(pdfium: Pdfium, page: number, words: Glyph[][], form: number): Glyph[][] {
  if (words.length === 0) return [];
  const shown = renderPdfPage(pdfium, page, CHECK_PIXELS, form);
  const isLight = (at: number): boolean => shown.data.subarray(at, at + 3).some((value) => value > MAX_BLACK);
  const isBlack = (glyph: Glyph): boolean => somePixel(glyph, shown, () => true) && !somePixel(glyph, shown, isLight);
  return words.filter((word) => word.filter(isBlack).length > word.length / 2);
}

import { REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { withFields } from './annotations.ts';
import { hasArrows } from './arrows.ts';
import { hasChart } from './charts.ts';
import type { EarlierTables } from './continued-tables.ts';
import { withDrawnMarks } from './drawn-marks.ts';
import { falseDigits, garbledGlyphs, mayLoseRepeats, mendGlyphs } from './false-glyphs.ts';
import { readGlyphs, UNKNOWN_CHARACTER } from './glyphs.ts';
import { pageText } from './layout.ts';
import { openPdf } from './open-pdf.ts';
import { loadPage, type PdfPage } from './page.ts';
import { detailImage, pageImage } from './page-images.ts';
import { hasLogo, hasPictureInBody, isDrawnOn, isRecognized, pictureShare } from './page-pictures.ts';
import { PAGES_ON_REQUEST, pageWarner } from './page-warnings.ts';
import { tagReader } from './table-tags.ts';
import { withTickBoxes } from './tick-boxes.ts';
import { visibleGlyphs } from './visibility.ts';

const DYNAMIC_FORM = 2;
const MAX_LISTED_PAGES = 20;
// A scanner or a signing service stamps about this much text on a page that is otherwise a picture.
const MAX_STAMP_LENGTH = 120;
const MIN_OUTLINES = 200;
const MIN_PICTURE_SHARE = 0.03;
const PICTURES_NOT_READ = 'Words in pictures, such as logos, are not read.';

const listed = (pages: number[]): string =>
  pages.slice(0, MAX_LISTED_PAGES).join(', ') + (pages.length > MAX_LISTED_PAGES ? ' and more' : '');

export async function readPdf(bytes: Uint8Array, output: DocumentWriter): Promise<void> {
  const pdf = await openPdf(bytes);
  const { pdfium, document, pageCount: count } = pdf;
  const { api } = pdfium;
  const visible = visibleGlyphs(pdfium, output);
  const tagsOf = tagReader(pdfium);
  const earlier: EarlierTables = [];
  const damaged: number[] = [];
  const warn = pageWarner(output);

  /** Returns whether the page has anything on it. */
  function readPage(page: PdfPage): boolean {
    const all = readGlyphs(pdfium, page.handle, page.drawing);
    const glyphs = visible(page, all);
    const garbled = garbledGlyphs(glyphs);
    mendGlyphs(glyphs);
    const signs = falseDigits(glyphs);
    for (const glyph of [...garbled, ...signs]) glyph.text = UNKNOWN_CHARACTER;
    const isGarbled = garbled.size > Math.max(glyphs.length / 20, 3);
    const known = isGarbled ? glyphs.filter((glyph) => !garbled.has(glyph)) : glyphs;
    const { placed, comments, places, count: annotations } = page.annotations;
    const { glyphs: withBoxes, rules, isUnclear } = withTickBoxes(withFields(known, placed), page.drawing, places);
    const { glyphs: withMarks, hasUnwrittenMarks } = withDrawnMarks(withBoxes, page.drawing);
    const tags = tagsOf(page.handle, page.drawing);
    const { text: body, doubted } = pageText({ glyphs: withMarks, rules, fills: page.drawing.patches, tags }, earlier);
    const text = [body, ...new Set(comments)].filter(Boolean).join('\n');
    const objects = api.FPDFPage_CountObjects(page.handle);
    const hasArtworkOnly = objects + annotations > 0 && all.length === 0;
    // Letters may also be drawn as outlines, which are shapes and no text.
    const hasOutlines = objects - page.drawing.texts.size > MIN_OUTLINES;
    const hasPicture = pictureShare(page) > MIN_PICTURE_SHARE;
    const isScan = known.length < MAX_STAMP_LENGTH && (hasPicture || hasOutlines);
    const image = warn(text, {
      hasDoubtfulTable: doubted !== undefined,
      isUnclear,
      hasUnwrittenMarks: hasUnwrittenMarks || isDrawnOn(page),
      hasPicture: isScan ? hasPicture && text !== '' : hasPictureInBody(page, known),
      hasArrows: hasArrows(page.drawing),
      isRecognized: !isScan && isRecognized(pdfium, page, known),
      hasLostText: isGarbled && known.length > 0,
      hasFalseGlyphs: signs.length > 0 || mayLoseRepeats(known),
      isChart: hasChart(text, known, page.drawing),
    });
    output.add(text);
    if (hasArtworkOnly || isScan || isGarbled || image === 'page') {
      output.addPicture(() => pageImage(pdf, page));
      return true;
    }
    if (image && doubted) output.addPicture(() => detailImage(pdf, page, doubted));
    if (hasLogo(page)) output.notes.add(PICTURES_NOT_READ).add(PAGES_ON_REQUEST);
    return text !== '';
  }

  let hasContent = false;
  for (let number = 1; number <= count && !output.isFull; number++) {
    output.add(`[Page ${number} of ${count}]`);
    const isFilled = pdf.onPage(number, (handle) => readPage(loadPage(pdf, handle, output)));
    if (isFilled === undefined) damaged.push(number);
    else hasContent ||= isFilled;
  }
  if (!hasContent) throw new Unreadable(damaged.length > 0 || count === 0 ? REASONS.broken : REASONS.empty);
  if (damaged.length > 0) output.omissions.add(`These pages are damaged and were not read: ${listed(damaged)}.`);
  if (api.FPDF_GetFormType(document) === DYNAMIC_FORM)
    output.omissions.add('The PDF is an XFA form, whose fields are not read.');
  if (api.FPDFDoc_GetAttachmentCount(document) > 0) output.omissions.add(REASONS.embedded);
}

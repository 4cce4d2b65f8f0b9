import { blendsIn, WHITE } from '../../colors.ts';
import type { DocumentWriter } from '../output.ts';
import { blackedOut, paintedOver, setActive, trulyWhite, withoutEffect } from './covered-text.ts';
import { pointOf } from './drawing.ts';
import { areaOf, around, type Box, holdsCenterOf, type Matrix, transformed } from './geometry.ts';
import { type Glyph, readGlyphs } from './glyphs.ts';
import { runsOf } from './grouping.ts';
import { withoutShape } from './masked-text.ts';
import type { PdfPage } from './page.ts';
import type { Pdfium } from './pdfium.ts';

/**
 * A `doubtful` word is decided by drawing the page with and without it. A `masked` or a `white` one is unseen, unless
 * drawing the page shows that a gradient fills it.
 */
type Verdict = 'seen' | 'unseen' | 'doubtful' | 'masked' | 'white';

const MIN_POINTS = 2;
const MIN_ALPHA = 0.1;
const FILL_MODES = [0, 4];
const CLIP_MODE = 7;
const INVISIBLE_MODES = [3, CLIP_MODE];
// Drawing a page twice is slow. The limit is a count and not a time, so that every call gives the same text.
const MAX_DRAWN_PAGES = 20;
const NOT_CHECKED = `Text that is covered or cut off was looked for on only ${MAX_DRAWN_PAGES} pages.`;

const wordsOf = (glyphs: Glyph[]): Glyph[][] =>
  runsOf(glyphs, (before, { object, followsSpace }) => before.object === object && !followsSpace);

/** The text objects that draw some of `all`, but none of `seen`. */
function objectsWithout(seen: Glyph[], all: Glyph[]): Set<number> {
  const objects = new Set(all.map(({ object }) => object));
  for (const { object } of seen) objects.delete(object);
  return objects;
}

const boxOfWord = (word: Glyph[]): Box => around(word[0] as Glyph, word.at(-1) as Glyph);

function clipsOf(pdfium: Pdfium, object: number, matrix: Matrix): Box[] {
  const { fast } = pdfium;
  const clip = fast.FPDFPageObj_GetClipPath(object);
  return Array.from({ length: clip ? fast.FPDFClipPath_CountPaths(clip) : 0 }).flatMap((_, path) => {
    const length = Math.min(fast.FPDFClipPath_CountPathSegments(clip, path), 64);
    const points = Array.from({ length }, (_, at) => pointOf(pdfium, fast.FPDFClipPath_GetPathSegment(clip, path, at)));
    return points.length > 0 ? transformed(points.reduce(around), matrix) : [];
  });
}

/** Prepares the verdict on each word of one text object. */
function judgeOf(pdfium: Pdfium, page: PdfPage, { object, color: fill }: Glyph): (word: Box, size: number) => Verdict {
  const { order = 0, matrix, isOnLayer } = page.drawing.texts.get(object) ?? {};
  const mode = pdfium.fast.FPDFTextObj_GetTextRenderMode(object);
  const color = FILL_MODES.includes(mode) ? fill : undefined;
  const isUndrawn = INVISIBLE_MODES.includes(mode) || (color !== undefined && color[3] < MIN_ALPHA);
  const clips = matrix ? clipsOf(pdfium, object, matrix) : [];
  return (word, size) => {
    if (size < MIN_POINTS || !holdsCenterOf(page.box, word)) return 'unseen';
    const patches = page.drawing.patches.filter((patch) => holdsCenterOf(patch, word));
    // The recognized text of a scan lies undrawn on its picture, or is drawn beneath it.
    if (isUndrawn && patches.some(({ isPicture }) => isPicture)) return 'seen';
    if (isUndrawn) {
      const mayShow = mode === CLIP_MODE || page.drawing.masked.some((form) => holdsCenterOf(form, word));
      return mayShow && patches.length > 0 ? 'masked' : 'unseen';
    }
    const covers = patches.filter((patch) => patch.order > order);
    if (covers.some((cover) => cover.isPicture && areaOf(cover) > areaOf(page.box) / 2)) return 'seen';
    const backdrop = patches.findLast((patch) => patch.order < order);
    const background = backdrop ? backdrop.color : WHITE;
    if (color && background && blendsIn(color, background)) {
      const isOnStroke = page.drawing.strokes.some((stroke) => stroke.isWide && holdsCenterOf(stroke, word));
      if (patches.length > 0 || isOnStroke) return 'doubtful';
      return color.every((value, at) => value === WHITE[at]) ? 'white' : 'unseen';
    }
    const isDoubtful = isOnLayer || covers.length > 0 || clips.some((clip) => !holdsCenterOf(clip, word));
    return isDoubtful ? 'doubtful' : 'seen';
  };
}

/** Makes the reader for one document, which gives only the glyphs that a person would see. */
export function visibleGlyphs(pdfium: Pdfium, output: DocumentWriter): (page: PdfPage, glyphs: Glyph[]) => Glyph[] {
  const drawnPages = new WeakSet<PdfPage>();
  let drawnCount = 0;
  let gradientChecks = 0;
  let annotatedCount = 0;

  function unseenWords(page: PdfPage, words: Glyph[][]): Set<Glyph[]> {
    const verdicts: Record<Verdict, Glyph[][]> = { seen: [], unseen: [], doubtful: [], masked: [], white: [] };
    let current: { object: number; judge: ReturnType<typeof judgeOf> } | undefined;
    for (const word of words) {
      const first = word[0] as Glyph;
      const { object } = first;
      if (current?.object !== object) current = { object, judge: judgeOf(pdfium, page, first) };
      verdicts[current.judge(boxOfWord(word), first.size)].push(word);
    }
    const { doubtful, masked, white } = verdicts;
    const mayDraw = (suspects: Glyph[][]): boolean => suspects.length > 0 && gradientChecks++ < MAX_DRAWN_PAGES;
    const unseen = [
      ...verdicts.unseen,
      ...(mayDraw(masked) ? withoutShape(pdfium, page.handle, page.drawing, masked) : masked),
      ...(mayDraw(white) ? trulyWhite(pdfium, page.handle, white) : white),
    ];
    if (doubtful.length === 0) return new Set(unseen);
    if (!drawnPages.has(page) && drawnCount++ < MAX_DRAWN_PAGES) drawnPages.add(page);
    if (drawnPages.has(page)) return new Set([...unseen, ...withoutEffect(pdfium, page.handle, doubtful)]);
    output.notes.add(NOT_CHECKED);
    return new Set(unseen);
  }

  function filtered(page: PdfPage, glyphs: Glyph[], isFirstReading: boolean): Glyph[] {
    const words = wordsOf(glyphs);
    const unseen = unseenWords(page, words);
    if (unseen.size === 0) return glyphs;
    output.hiddenRemoved = true;
    for (const word of unseen) page.hidden.push(boxOfWord(word));
    const seen = words.filter((word) => !unseen.has(word)).flat();
    const hiddenObjects = objectsWithout(seen, glyphs);
    if (!isFirstReading || hiddenObjects.size === 0) return seen;
    // PDFium drops a character that is drawn over an identical one, even if that one is hidden. A figure typed over a
    // covered one can therefore be read in full only after the covered one is switched off.
    setActive(pdfium, hiddenObjects, false);
    const reread = readGlyphs(pdfium, page.handle, page.drawing);
    setActive(pdfium, hiddenObjects, true);
    const isUnchanged = reread.length === glyphs.filter(({ object }) => !hiddenObjects.has(object)).length;
    return isUnchanged ? seen : filtered(page, reread, false);
  }

  /** This check has a count of its own, so that a form's many fields do not use up that of the others. */
  function uncovered({ handle, form, annotations }: PdfPage, glyphs: Glyph[]): Glyph[] {
    const wordsIn = (places: Box[]): Glyph[][] =>
      places.length === 0
        ? []
        : wordsOf(glyphs).filter((word) => places.some((place) => holdsCenterOf(place, boxOfWord(word))));
    const [beneath, marked] = [wordsIn(annotations.covers), wordsIn(annotations.highlights)];
    if (beneath.length + marked.length === 0) return glyphs;
    if (annotatedCount++ >= MAX_DRAWN_PAGES) {
      output.notes.add(NOT_CHECKED);
      return glyphs;
    }
    const hidden = new Set(
      [...paintedOver(pdfium, handle, beneath, form), ...blackedOut(pdfium, handle, marked, form)].flat(),
    );
    output.hiddenRemoved ||= hidden.size > 0;
    return hidden.size > 0 ? glyphs.filter((glyph) => !hidden.has(glyph)) : glyphs;
  }

  return (page, glyphs) => {
    const seen = uncovered(page, filtered(page, glyphs, true));
    // A model may make out faint text in an image, so it stays out of the page's image too.
    if (seen !== glyphs) setActive(pdfium, objectsWithout(seen, glyphs), false);
    return seen;
  };
}

/** Where the text of a page may mislead, a warning stands before it and the page's image after it. */
import type { DocumentWriter } from '../output.ts';
import { UNKNOWN_CHARACTER } from './glyphs.ts';

interface Doubts {
  /** The state of a tick box could not be told. */
  isUnclear: boolean;
  hasUnwrittenMarks: boolean;
  hasFalseGlyphs: boolean;
  hasPicture: boolean;
  isChart: boolean;
  hasArrows: boolean;
  hasDoubtfulTable: boolean;
  /** The text was recognized in a scan. */
  isRecognized: boolean;
  /** A font gives no way to tell its characters, so they were left out. */
  hasLostText: boolean;
}

const MIN_TRIPLED_LETTERS = 3;
// A call shows three images, so more would make a report with many charts take many calls.
const MAX_IMAGES_OFFERED = 3;

const WRONG_LETTERS = '[The font of this page seems to give wrong letters. Trust its image, and not this text.]';
const UNKNOWN_SIGNS = `[The font of this page does not identify the signs that are written as ${UNKNOWN_CHARACTER}.]`;
const LOST_TEXT = '[This page has text in a font that cannot be read. Only its image shows that text.]';
const RECOGNIZED =
  '[This page is a scan. Its text was recognized by a program, and may have wrong letters and figures.]';
const CHART =
  '[This page has a chart. Its labels and figures do not form a table, and cannot be paired from this text.]';
const UNWRITTEN_MARKS =
  '[This page has drawn marks or shading beside its text. They may carry meaning, and the text leaves them out.]';
const ARROWS = '[This page has drawn arrows. The text does not show what they connect.]';
const PICTURE = '[This page has a picture. Words in it are not in this text.]';
const DOUBTFUL_TABLE =
  '[This page has an irregular table. A value may be under the wrong heading here, so check it in the image.]';
export const PAGES_ON_REQUEST =
  'To see a page of the PDF, ask for entry "page 1", or "name.pdf/page 1" in another file.';
const UNCLEAR_BOXES = '[This page may have tick boxes that the text leaves out. Its image shows which are ticked.]';

/** Word may map the stroke that stretches Arabic words to a letter, and then maps other glyphs wrongly too. */
function hasWrongLetters(text: string): boolean {
  const tripled = text.match(/([\u0621-\u063a\u0641-\u064a])\1{2,}/g) ?? [];
  return tripled.length >= MIN_TRIPLED_LETTERS;
}

/** Gives the function that writes the warnings for each page of one document, and says how much of it to show. */
export function pageWarner(output: DocumentWriter): (text: string, doubts: Doubts) => 'page' | 'table' | undefined {
  let shown = 0;
  return (text, doubts) => {
    const { isUnclear, isChart, hasDoubtfulTable } = doubts;
    const isMisspelled = doubts.hasFalseGlyphs || hasWrongLetters(text);
    // Without its image, such a page cannot be read at all.
    const grave = [isMisspelled && WRONG_LETTERS, doubts.hasLostText && LOST_TEXT, isUnclear && UNCLEAR_BOXES];
    const lesser = [
      doubts.isRecognized && RECOGNIZED,
      isChart ? CHART : doubts.hasUnwrittenMarks && !isUnclear && UNWRITTEN_MARKS,
      doubts.hasArrows && !isChart && ARROWS,
      doubts.hasPicture && PICTURE,
      !isMisspelled && text.includes(UNKNOWN_CHARACTER) && UNKNOWN_SIGNS,
    ];
    const warnings = [...grave, ...lesser, hasDoubtfulTable && !isChart && DOUBTFUL_TABLE].filter(Boolean);
    output.add(warnings.join('\n'));
    if (grave.some(Boolean)) return 'page';
    if (warnings.length === 0) return undefined;
    if (++shown <= MAX_IMAGES_OFFERED) return lesser.some(Boolean) ? 'page' : 'table';
    output.notes.add(PAGES_ON_REQUEST);
    return undefined;
  };
}

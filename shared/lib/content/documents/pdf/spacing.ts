/** What the gaps between letters mean, judged by the spaces that the file itself holds. */
import type { Letter } from './phrases.ts';
import { MIN_STRETCHED_SPACE, markStretchedSpaces } from './stretched-spaces.ts';
import { gapBefore, markWordSpaces, WORD_GAP } from './word-spaces.ts';

// Distances are in multiples of the font size.
const MAX_WORD_GAP = 0.5;
const MIN_BARE_GAP = 0.38;
const MIN_TRACKING = 0.08;
const MAX_TRACKING = 0.7;
const MAX_KERNING = 0.2;
const MAX_INK_GAP = 0.3;
const TOUCHING = 0.02;
const MIN_SPACES = 3;
const UNSPACED_SCRIPT = /[\u3000-\u9fff\uff00-\uffef]/;

/** Most programs write a space between words. TeX and some others only leave a gap. */
function writesSpaces(letters: Letter[]): boolean {
  const written = letters.filter(({ followsWrittenSpace }) => followsWrittenSpace).length;
  const bare = letters.filter(
    ({ followsSpace, followsWrittenSpace }, at) =>
      followsSpace && !followsWrittenSpace && gapBefore(letters, at) < MAX_WORD_GAP && !letters[at + 1]?.followsSpace,
  );
  return written >= Math.max(MIN_SPACES, bare.length);
}

/** Widens the letters of spaced-out text, such as a heading, so that it reads as words and not as `I N V O I C E`. */
function closeTracking(letters: Letter[], minLetters: number): void {
  for (let first = 0, next = 1; next < letters.length; first = next++) {
    const tracking = gapBefore(letters, next);
    if (!(tracking > MIN_TRACKING && tracking < MAX_TRACKING) || letters[next]?.followsWrittenSpace) continue;
    const isTracked = (at: number): boolean =>
      Math.abs(gapBefore(letters, at) - tracking) < MAX_KERNING && gapBefore(letters, at) > tracking / 3;
    const goesOn = (at: number): boolean =>
      letters[at]?.followsWrittenSpace ? gapBefore(letters, at) < tracking * 2 + MAX_WORD_GAP : isTracked(at);
    while (goesOn(next)) next++;
    const run = letters.slice(first, next);
    // The gaps around a short word in a stretched line are even too, but the words beside it are set tight.
    if ([first, next].some((at) => Math.abs(gapBefore(letters, at)) < tracking / 3)) continue;
    const inWords = run.filter((letter, at) => at === 0 || !letter.followsWrittenSpace).map(({ text }) => text);
    if (new Set(inWords.filter((text) => /\p{L}/u.test(text))).size < minLetters) continue;
    for (const [at, letter] of run.slice(1).entries()) {
      letter.followsSpace = letter.followsWrittenSpace;
      (run[at] as Letter).end = letter.start - (letter.followsSpace ? letter.size / 4 : 0);
    }
  }
}

/** A Type 3 font has no name, and its boxes may span only the ink, so that a narrow digit seems to stand apart. */
function closeInkGaps(letters: Letter[]): void {
  const isInkGap = (at: number): boolean => gapBefore(letters, at) > TOUCHING && gapBefore(letters, at) < MAX_INK_GAP;
  const closed: number[] = [];
  for (const [at, letter] of letters.entries()) {
    const previous = letters[at - 1];
    if (!previous || letter.font || letter.followsSpace || !/^[\d,.]{2}$/.test(previous.text + letter.text)) continue;
    if (isInkGap(at) && (isInkGap(at - 1) || isInkGap(at + 1))) closed.push(at);
  }
  for (const at of closed) (letters[at - 1] as Letter).end = (letters[at] as Letter).start;
}

/** The digits of one number touch. Where two numbers all but do, the gap is widened so that they do not read as one. */
function partNumbers(letters: Letter[]): void {
  const isDigit = (at: number): boolean => /^\d$/.test(letters[at]?.text ?? '');
  const isLoose = (at: number): boolean =>
    Math.abs(gapBefore(letters, at)) > TOUCHING && gapBefore(letters, at) <= WORD_GAP;
  for (const [at, letter] of letters.entries()) {
    const previous = letters[at - 1];
    if (!previous || previous.object === letter.object || !isDigit(at) || !isDigit(at - 1)) continue;
    if (!isLoose(at) || gapBefore(letters, at) < MIN_TRACKING || isLoose(at - 1) || isLoose(at + 1)) continue;
    previous.end = letter.start - letter.size * MAX_KERNING;
    letter.followsSpace = true;
  }
}

function isPlaced(letters: Letter[], at: number, hasSpaces: boolean): boolean {
  const [{ text = '', object, baseline = 0 } = {}, letter] = [letters[at - 1], letters[at] as Letter];
  if (letter.gap === 'sentence' || letter.gap === 'stretched') return false;
  // Chinese and Japanese have no spaces, and Word leaves a gap between them and Latin letters.
  if (UNSPACED_SCRIPT.test(letter.text) || UNSPACED_SCRIPT.test(text)) return false;
  const gap = gapBefore(letters, at);
  // Some widen the space after a clause.
  if (object === letter.object && /[,;]/.test(text)) return false;
  // groff reaches the next cell by writing a space of just the right width.
  if (letter.followsWrittenSpace)
    return object === letter.object && letter.gap === 'other' && gap > MIN_STRETCHED_SPACE;
  // The cell after one that wraps is drawn from another line.
  const followsOtherLine = Math.abs(letter.baseline - baseline) > letter.size;
  if (!hasSpaces) return followsOtherLine || (letter.gap !== 'space' && gap > MIN_BARE_GAP);
  // Within an object, PDFium may put a space of its own in place of a stretched one, but not of a narrow one.
  return object !== letter.object || (letter.followsSpace && (letter.gap !== 'space' || gap < MIN_STRETCHED_SPACE));
}

/** Marks the letters that were put in their place, as the start of a cell is, and closes up spaced-out text. */
export function readSpacing(letters: Letter[]): void {
  const hasSpaces = writesSpaces(letters);
  closeTracking(letters, hasSpaces ? 3 : 6);
  closeInkGaps(letters);
  partNumbers(letters);
  const starts = [...letters.keys()].filter((at) => !(Math.abs(gapBefore(letters, at)) <= WORD_GAP));
  markWordSpaces(letters, starts);
  markStretchedSpaces(letters, starts);
  for (const [at, letter] of letters.entries()) letter.isPlaced = isPlaced(letters, at, hasSpaces);
}

import { lowered, raised, struck } from '../marks.ts';
import { isBrokenAmount } from './broken-amounts.ts';
import { runsOf } from './grouping.ts';
import { BULLET, isRightToLeft, type Letter, type Phrase } from './phrases.ts';
import { WORD_GAP } from './word-spaces.ts';

// In multiples of the font size.
const SCRIPT_SHIFT = 0.12;
// LibreOffice sets a subscript very small, and lowers it only a little.
const [TINY_SCRIPT, TINY_SCRIPT_DROP] = [0.65, 0.06];
const MAX_LETTER_GAP = 0.24;
const SET_APART = 0.5;
const DROP_CAP = 2;
export const BLANK_LINE = 1.9;
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+/g;
const DOT_LEADER = / ?(?:\. ?){5,}(?=\S)(?!\.)/g;
// Raised digits after a price may be the mark of a note, unless its currency sign is raised too.
const RAISED_CENTS = /\^(\p{Sc}\d[\d,]*)\^(\d\d)(?!\d)/gu;

/** R is a right-to-left letter, L another letter, D a digit, and a dot any other mark but the percent sign. */
function directionOf(text: string): string {
  if (isRightToLeft({ text })) return 'R';
  if (/\p{N}/u.test(text)) return 'D';
  if (/\p{L}/u.test(text)) return 'L';
  return text === ' ' || text === '%' ? text : '.';
}

/** Puts the letters of a line with Arabic or Hebrew in the order of reading, from their places on the page. */
function bidirectionalText(letters: Letter[]): string {
  const visual: string[] = [];
  let end = Number.POSITIVE_INFINITY;
  let previous: Letter | undefined;
  for (const letter of letters.toSorted((first, second) => first.start + first.end - second.start - second.end)) {
    // An Arabic letter may end short of the next one in its word.
    const isInWord = previous && [previous, letter].every((each) => isRightToLeft(each) && !each.followsSpace);
    if (letter.start - end > letter.size * (isInWord ? MAX_LETTER_GAP : WORD_GAP)) visual.push(' ');
    previous = letter;
    visual.push(letter.text);
    end = Number.isFinite(end) ? Math.max(end, letter.end) : letter.end;
  }
  const pattern = visual.map(directionOf).join('');
  const isMainlyRight = pattern.split('R').length >= pattern.split('L').length;
  // Latin words and numbers keep their direction within a right-to-left line, and the other way round.
  const embedded = isMainlyRight ? /(?:D+[. ])*L(?:[LD.% ]*[LD])?|D+(?:\.D+)*%?/g : /R(?:[R.% ]*R)?/g;
  for (const { index, 0: run } of pattern.matchAll(embedded)) {
    visual.splice(index, run.length, ...visual.slice(index, index + run.length).reverse());
  }
  return (isMainlyRight ? visual.reverse() : visual).join('');
}

/** Small words that stand apart or follow a drop cap are no superscript, even where they are set a little higher. */
function smallPrint({ letters, size }: Phrase): Set<Letter> {
  if (letters.every((letter) => letter.size === size)) return new Set();
  const isDropCap = (letter: Letter, next: Letter): boolean =>
    letter === letters[0] && letter.size > next.size * DROP_CAP;
  const pieces = runsOf(
    letters,
    (before, next) => next.start - before.end < size * SET_APART && !isDropCap(before, next),
  );
  const isSmallPrint = (piece: Letter[]): boolean =>
    piece.every((letter) => letter.size < size * 0.9) && /\p{L}{3}/u.test(piece.map(({ text }) => text).join(''));
  return new Set(pieces.filter(isSmallPrint).flat());
}

function markedText(phrase: Phrase): string {
  const { letters, baseline, size } = phrase;
  const unmarked = smallPrint(phrase);
  const runs: { mark: ((text: string) => string) | undefined; text: string }[] = [];
  let previous: Letter | undefined;
  let level = baseline;
  for (const letter of letters) {
    const isSmall = letter.size < size * 0.9;
    // A skewed line drifts, so a small letter is compared with the full-sized one before it.
    if (!isSmall && letter.size <= size * 1.05) level = letter.baseline;
    const shift =
      isSmall && !unmarked.has(letter) && (previous || !BULLET.test(letter.text))
        ? (level - letter.baseline) / size
        : 0;
    const gap = previous ? (letter.start - previous.end) / size : 0;
    const minDrop = letter.size < size * TINY_SCRIPT && gap < WORD_GAP ? TINY_SCRIPT_DROP : SCRIPT_SHIFT;
    const script = shift > SCRIPT_SHIFT ? raised : shift < -minDrop ? lowered : undefined;
    const mark = letter.isStruck ? struck : script;
    // A space in small type is too narrow to be noticed beside large type.
    const smaller = Math.min(letter.size, previous?.size ?? 0);
    const partsSizes =
      smaller < Math.max(letter.size, previous?.size ?? 0) * 0.9 && !script && gap * size > smaller * WORD_GAP;
    const isShifted = gap > WORD_GAP && letter.baseline !== previous?.baseline;
    const isSpaced =
      previous && (letter.followsSpace || isShifted || (partsSizes && letter.baseline === previous.baseline));
    const text = isSpaced ? ` ${letter.text}` : letter.text;
    const run = runs.at(-1);
    if (run && run.mark === mark) run.text += text;
    else runs.push({ mark, text });
    previous = letter;
  }
  return runs.map(({ mark, text }) => (mark ? mark(text) : text)).join('');
}

/** The lines of a cell as one. A slash marks a break that was meant, where the next word would have fitted. */
function cellText(lines: Phrase[], width: number): string {
  if (isBrokenAmount(lines)) return lines.map(phraseText).join('');
  return lines
    .map((line, index) => {
      const [text, next] = [phraseText(line), lines[index + 1]];
      if (!next || /[^\s.,]-$/.test(text)) return text;
      const wordEnd = next.letters.find((letter, at) => at > 0 && letter.followsSpace)?.start ?? next.end;
      const hasRoom = line.end - line.start + line.size + wordEnd - next.start < width;
      const joinsNumbers = /\d$/.test(text) && /^\d/.test(next.letters[0]?.text ?? '');
      const skipsLine = next.baseline - line.baseline > line.size * BLANK_LINE;
      return next.opensParagraph ||
        hasRoom ||
        joinsNumbers ||
        skipsLine ||
        Math.abs(next.size - line.size) > line.size / 20
        ? `${text} / `
        : `${text} `;
    })
    .join('');
}

export function phraseText(phrase: Phrase): string {
  if (phrase.lines) return cellText(phrase.lines, Math.max(phrase.room ?? 0, phrase.end - phrase.start));
  const text = phrase.letters.some(isRightToLeft) ? bidirectionalText(phrase.letters) : markedText(phrase);
  return text
    .replace(DOT_LEADER, ' … ')
    .replace(RAISED_CENTS, '$1.$2')
    .replace(PRESENTATION_FORMS, (forms) => forms.normalize('NFKC'));
}

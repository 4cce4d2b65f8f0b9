/** Two cells may stand no further apart than two words. The other rows of their table then show where to part them. */
import { isFlush, isListItem, isPlacedApart, mayBeOneNumber, repeatsGap } from './cell-gaps.ts';
import { type CutRow, covers, cutRow, headedRow, isDrawnApart, isSpace, peersOf } from './cut-rows.ts';
import { centerOf, type Extent, extentsOverlap } from './geometry.ts';
import { CURRENCY_SIGN, isFigure, type Letter, type Phrase, plainText } from './phrases.ts';
import { isProse } from './prose-lines.ts';
import { isBullet, isNearFigures, type Row, regrouped, rowsAround } from './rows.ts';

// In multiples of the font size.
const SAME_START = 0.03;
const DASH = /^[-–]$/;

const isCenteredOn = (cell: Phrase, word: Phrase): boolean => isFlush(centerOf(cell), centerOf(word), word.size);

/**
 * Whether other rows have a cell of their own on each side of a gap, within the width of the phrase that holds it.
 * A plain space beside a word must also be flush with one of them, or any heading over two columns would be cut.
 */
function liesBetween(cells: Phrase[], whole: Extent, before: Phrase, after: Phrase): boolean {
  const middle = (before.end + after.start) / 2;
  const near = cells.filter((cell) => extentsOverlap(cell, whole));
  const [left, right] = [near.filter(({ end }) => end < middle), near.filter(({ start }) => start > middle)];
  if (left.length === 0 || right.length === 0) return false;
  const partsFigures = isFigure(before) && isFigure(after) && !mayBeOneNumber(before, after);
  if (partsFigures || !isSpace(after.letters[0] as Letter)) return true;
  return (
    (left.some((cell) => isCenteredOn(cell, before)) && right.some((cell) => isCenteredOn(cell, after))) ||
    left.some(({ end }) => isFlush(end, before.end, before.size)) ||
    right.some(({ start }) => isFlush(start, after.start, after.size))
  );
}

function spansColumns(
  row: Row,
  isHeading: boolean,
  peers: CutRow[],
  before: Phrase,
  after: Phrase,
  cell: Extent,
): boolean {
  const middle = (before.end + after.start) / 2;
  const phrase = row.phrases.find(({ start, end }) => start < middle && end > middle);
  if (!phrase || row.phrases.length < 2) return false;
  const whole = { start: cell.start, end: phrase.end };
  if (!isHeading) {
    // A label and its value may be a total, whose amount is wider than the column above it.
    const isItem = peers.some(({ cells }) => cells.phrases[0]?.start === row.phrases[0]?.start);
    if (row.phrases.length === 2 && (!isItem || !isFigure(phrase) || mayBeOneNumber(before, after))) return false;
    const isClear = !peers.some(({ words }) => covers(words, middle));
    return isClear && peers.some(({ cells }) => liesBetween(cells.phrases, whole, before, after));
  }
  // No one row need have a cell under both headings, as in Debit and Credit.
  const all = peers.flatMap(({ cells }) => cells.phrases);
  // Headings that are wider than their cells are evenly spaced, like the words of a justified line.
  const isEvenlySpaced = after.letters[0]?.gap === 'stretched';
  if (peers.some(({ cells, hasFigure }) => hasFigure && covers(cells, middle))) return false;
  return isEvenlySpaced || liesBetween(all, whole, before, after);
}

/** A sheet may write two cells as one text with a space. The second still starts just where its column does. */
function startsColumn(before: Phrase, after: Phrase, peers: CutRow[]): boolean {
  const isInLine = ({ start }: Phrase): boolean => Math.abs(start - after.start) < after.size * SAME_START;
  const inLine = peers.flatMap(({ cells }) => cells.phrases.filter(isInLine));
  // Figures of one length start in line too, although they are set flush right.
  const isRagged = new Set(inLine.map(({ end }) => Math.round(end))).size > 2;
  const crossing = peers.filter(({ cells }) => covers(cells, (before.end + after.start) / 2));
  return isRagged && inLine.length > Math.max(3, peers.length / 2) && crossing.length < inLine.length / 4;
}

function parted(rows: CutRow[], index: number, isInTable: boolean): Row {
  const { cells: row, words } = rows[index] as CutRow;
  if (words.phrases.length === row.phrases.length || !(isInTable || row.phrases.length > 2)) return row;
  const peers = peersOf(rows, index);
  const adjacent = rowsAround(rows, index, 1).filter(({ pieces }) => pieces.phrases.length > 2);
  const compared = [...new Set([...peers, ...adjacent])];
  const firstLetters = new Set(row.phrases.map(({ letters }) => letters[0]));
  const [isHeading, isRunningText] = [headedRow(rows, index) !== undefined, row.phrases.every(isProse)];
  const longWords = words.phrases.filter((word) => /\p{L}{4}/u.test(plainText(word)));
  return regrouped(words, (before, after, cell) => {
    const [last, first] = [before.letters.at(-1), after.letters[0]] as [Letter, Letter];
    if (firstLetters.has(first)) return true;
    if (row.phrases.length > 2 && !mayBeOneNumber(before, after) && startsColumn(before, after, peers)) return true;
    // Where a program writes its spaces, only a typed table pads its cells with them.
    if (isSpace(first) && first.followsWrittenSpace && !first.isFixedPitch && !isHeading) return false;
    const [left, right] = [plainText(before), plainText(after)];
    if (isBullet(before) || DASH.test(left) || DASH.test(right) || CURRENCY_SIGN.test(left)) return false;
    if (first.followsCurrency || isListItem(row, before)) return false;
    if (isDrawnApart(first, last) && !(isSpace(first) && mayBeOneNumber(before, after))) {
      const bridges = compared.filter(({ pieces }) => covers(pieces, (before.end + after.start) / 2)).length;
      const tolerated = first.object === last.object ? 0 : compared.length / 3;
      // A sentence may lose the figures at its ends, but is cut elsewhere only where another row has that gap too.
      const isMidSentence =
        isRunningText && before.end > Number(longWords[0]?.start) && after.start < Number(longWords.at(-1)?.end);
      if (isMidSentence && !compared.some(({ pieces }) => repeatsGap(pieces, before, after))) return false;
      if (isInTable && isPlacedApart(before, after) && bridges <= tolerated) return true;
      const repeats = peers.filter(({ pieces }) => repeatsGap(pieces, before, after)).length;
      // A line above the table may run across the gap between two headings, so the rows below can outvote it.
      if (row.phrases.length > 2 && (bridges === 0 || isHeading) && repeats > bridges) return true;
    }
    return spansColumns(row, isHeading, peers, before, after, cell);
  });
}

/** Headings come last, since the cells beneath them show where their columns are. */
export function partedAtNarrowGaps(rows: Row[]): Row[] {
  let cut = rows.map(cutRow);
  for (const isForHeadings of [false, true]) {
    cut = cut.map((row, index, all) =>
      row.hasFigure !== isForHeadings ? cutRow(parted(all, index, isNearFigures(rows, index))) : row,
    );
  }
  return cut.map(({ cells }) => cells);
}

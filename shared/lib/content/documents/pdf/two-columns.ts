import { firstDrawn, type Phrase, plainText } from './phrases.ts';
import { isProse } from './prose-lines.ts';
import { phraseRows, phrasesIn, type Row } from './rows.ts';

/** Lines further apart than this many times the font size have a blank line between them. */
export const BLANK_BAND = 2.4;

const WORD_OR_LIST_NUMBER = /\p{L}{4}|^\d{1,2}[.)]$/u;

export function sidesOf(rows: Row[], gutter: number): [left: Row[], right: Row[]] {
  const all = phrasesIn(rows);
  return [phraseRows(all.filter(({ end }) => end <= gutter)), phraseRows(all.filter(({ end }) => end > gutter))];
}

/** Counts the lines that fill their column and run on into the next, which a label or a table's cell seldom does. */
export function flowingLines(lines: Phrase[]): number {
  const widths = lines.filter(isProse).map(({ start, end }) => end - start);
  const full = widths.sort((first, second) => second - first)[Math.floor(widths.length / 5)] ?? 0;
  return lines.filter((line, index) => {
    const next = lines[index + 1];
    if (!next || !isProse(line) || line.end - line.start < full * 0.75) return false;
    if (next.baseline - line.baseline > line.size * BLANK_BAND) return false;
    const isJustified = Math.abs(next.end - line.end) + Math.abs(next.start - line.start) < 0.5;
    // Ragged lines that each start with a capital or a digit are items of a list or an address.
    return (isJustified && next.letters.length !== line.letters.length) || !/^[\p{Lu}\p{N}]/u.test(plainText(next));
  }).length;
}

export const spans = ({ phrases }: Row, gutter: number): boolean =>
  phrases.some(({ end }) => end <= gutter) && phrases.some(({ end }) => end > gutter);

/** The rows that have text on both sides of the gutter, on the very same baseline. */
function levelRows(rows: Row[], gutter: number): Row[] {
  const isLevel = (row: Row): boolean =>
    row.phrases.every(({ baseline }) => Math.abs(baseline - row.baseline) < row.size / 20);
  return rows.filter((row) => spans(row, gutter) && isLevel(row));
}

/** Programs draw one column of a page after the other, but a table row by row. */
export function isDrawnBySide(rows: Row[], gutter: number, crossings = 1): boolean {
  const drawn = phrasesIn(rows).sort((first, second) => firstDrawn(first) - firstDrawn(second));
  const sides = drawn.map(({ end }) => end > gutter);
  return sides.filter((side, index) => index > 0 && side !== sides[index - 1]).length <= crossings;
}

const proseRows = (side: Row[]): number => side.filter(({ phrases }) => phrases.some(isProse)).length;

function isTwoColumns(rows: Row[], gutter: number): boolean {
  const [left, right] = sidesOf(rows, gutter);
  const flows = [
    flowingLines(left.map(({ phrases }) => phrases.at(-1) as Phrase)),
    flowingLines(right.map(({ phrases }) => phrases[0] as Phrase)),
  ];
  const shorter = Math.min(left.length, right.length);
  const isBySide = isDrawnBySide(rows, gutter, Math.max(1, rows.length / 8));
  const hasFigure = ({ phrases }: Row): boolean =>
    phrases.some((phrase) => !WORD_OR_LIST_NUMBER.test(plainText(phrase)));
  const tabular = rows.filter((row) => spans(row, gutter) && row.phrases.length > 2 && hasFigure(row)).length;
  // Labels and their values may both wrap, but are drawn in turns.
  const needed = isBySide ? Math.max(1, shorter / 5, tabular / 2) : Math.max(2, shorter / 5, tabular * 6);
  if (Math.min(...flows) >= needed) return true;
  if (!isBySide || levelRows(rows, gutter).length > shorter / 3) return false;
  // Lists, tables and side bars do not flow like prose, but their lines do not align with those of the other side.
  const isWordy = [left, right].every((side) => proseRows(side) >= Math.max(6, side.length / 2));
  return isWordy || (Math.max(...flows) >= 6 && shorter >= Math.max(...flows) / 2);
}

/** Lines that are drawn after both columns, such as the labels of two signatures, are no part of them. */
function withoutLateRows(rows: Row[], gutter: number): Row[] {
  const kept = [0, 1, 2, 3].map((late) => rows.slice(0, rows.length - late));
  return kept.find((own) => own.length > rows.length / 2 && isDrawnBySide(own, gutter)) ?? rows;
}

/** The rows that stand in two columns, among bands that a gutter runs through. A table above or below is left out. */
export function columnRows(bands: Row[][], gutter: number): Row[] {
  const verdicts = bands.map((band) => isTwoColumns(band, gutter));
  let [first, last] = [verdicts.indexOf(true), verdicts.lastIndexOf(true)];
  if (first < 0) return bands.length > 1 && isTwoColumns(bands.flat(), gutter) ? bands.flat() : [];

  /** Whether a band that is too short to judge on its own goes with the columns. */
  function belongs(at: number): boolean {
    const band = bands[at];
    // A single line at the top is the page's header.
    if (!band || (at === 0 && band.length === 1)) return false;
    if (!band.some((row) => spans(row, gutter))) return true;
    const union = bands.slice(Math.min(first, at), Math.max(last, at) + 1).flat();
    const isWordy = sidesOf(band, gutter).every((side) => proseRows(side) >= 2);
    return isDrawnBySide(union, gutter) || (isWordy && isDrawnBySide(band, gutter));
  }

  while (belongs(last + 1)) last++;
  while (belongs(first - 1)) first--;
  const rows = bands.slice(first, last + 1).flat();
  return withoutLateRows(isTwoColumns(rows, gutter) ? rows : (bands[verdicts.indexOf(true)] ?? []), gutter);
}

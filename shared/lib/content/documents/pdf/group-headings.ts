/**
 * A heading may stand over several others, as a year does over its quarters. Without borders, only its place says
 * which.
 */
import { MERGED_LEFT } from '../merged-cells.ts';
import { type Box, centerOf, extentOf, extentsOverlap, isAligned } from './geometry.ts';
import { BULLET, isAmount, isFigure, type Letter, type Phrase, phraseFrom, plainText } from './phrases.ts';
import { bordersAcross, type Row } from './rows.ts';
import { wholeLevels } from './rules.ts';
import { isHeadingRow } from './tables.ts';

/** The first and the last of the headings that a group takes in. */
type Span = [first: number, last: number];

const MIN_HEADINGS = 3;
const MAX_LINES = 7;
const MAX_GROUP_LETTERS = 60;
// In multiples of the font size.
const MAX_PITCH = 2.8;
const SAME_EDGE = 0.2;
// In widths of a column.
const MAX_OFF_CENTER = 0.3;

const NAME_OR_YEAR = /\p{L}.|.\p{L}|(?:19|20)\d\d/u;

export function mayBeGroup(phrase: Phrase): boolean {
  const text = plainText(phrase);
  return NAME_OR_YEAR.test(text) && text.length <= MAX_GROUP_LETTERS && !/:./.test(text) && !BULLET.test(text);
}

/** Each group may have a rule of its own beneath it. */
function spansByRules(groups: Phrase[], { phrases }: Row, { baseline }: Row, levels: Box[]): Span[] | undefined {
  const spans = groups.map((group): Span | undefined => {
    const covers = ({ left, right }: Box, phrase: Phrase): boolean =>
      left < centerOf(phrase) && right > centerOf(phrase);
    const isBeneath = ({ top, left, right }: Box): boolean =>
      top > group.baseline && top < baseline && left < group.start + group.size && right > group.end - group.size;
    const rule = levels.find(isBeneath);
    if (!rule || groups.some((other) => other !== group && covers(rule, other))) return undefined;
    const isCovered = (heading: Phrase): boolean => covers(rule, heading);
    return [phrases.findIndex(isCovered), phrases.findLastIndex(isCovered)];
  });
  const isGroup = (span?: Span): span is Span =>
    span !== undefined && span[1] > span[0] && span[1] - span[0] < phrases.length - 1;
  return spans.every(isGroup) ? spans : undefined;
}

/** Groups mostly repeat their headings, so each ends where the same heading comes round. */
function spansByRepeats(groups: Phrase[], { phrases }: Row): Span[] | undefined {
  const texts = phrases.map(plainText);
  // A sparse row of values may stand over a row whose values repeat, but both open with a label that does not.
  if (isAligned(groups[0] as Phrase, phrases[0] as Phrase, 1) && !texts.includes(texts[0] as string, 1))
    return undefined;
  const placesOf = (text: string): number[] => [...texts.keys()].filter((at) => texts[at] === text);
  const ends = texts.map(placesOf).findLast(({ length }) => length === groups.length) ?? [];
  if (ends.length < 2) return undefined;
  const period = Number(ends[1]) - Number(ends[0]);
  const spans = ends.map((last, at): Span => [(ends[at - 1] ?? Math.max(last - period, -1)) + 1, last]);
  const isOver = ([first, last]: Span, at: number): boolean => {
    const middle = centerOf(groups[at] as Phrase);
    return (
      middle > (phrases[first - 1]?.end ?? Number.NEGATIVE_INFINITY) &&
      middle < (phrases[last + 1]?.start ?? Number.POSITIVE_INFINITY)
    );
  };
  return period > 1 && spans.every(isOver) ? spans : undefined;
}

/** Where the other columns have their headings beside one group, all those beneath it are its own. */
function spanOfAll([group, other]: Phrase[], { phrases }: Row): Span[] | undefined {
  const { start, end } = extentOf(phrases);
  const areNames = phrases.every((heading) => /[\p{L}\p{N}]/u.test(plainText(heading)));
  const offset = group && !other && areNames ? Math.abs(centerOf(group) - (start + end) / 2) : Number.NaN;
  // Headings that are set flush right stand off the middle of their columns.
  const pitch = (centerOf(phrases.at(-1) as Phrase) - centerOf(phrases[0] as Phrase)) / (phrases.length - 1);
  return offset < pitch * 0.45 ? [[0, phrases.length - 1]] : undefined;
}

/** Groups follow each other, each centered over its headings. `spare` columns come after them, such as a total. */
function spansByCenters(groups: Phrase[], { phrases }: Row, spare: number): Span[] | undefined {
  const spans: Span[] = [];
  let last = phrases.length - 1 - spare;
  for (const group of groups.toReversed()) {
    const { start, end } = phrases[last] ?? { start: 0, end: 0 };
    const offsets = phrases.slice(0, last).map((first) => Math.abs((first.start + end) / 2 - centerOf(group)));
    const first = offsets.indexOf(Math.min(...offsets));
    const pitch = (start - Number(phrases[first]?.start)) / (last - first);
    if (first < spare || !(Number(offsets[first]) < pitch * MAX_OFF_CENTER)) return undefined;
    spans.unshift([first, last]);
    last = first - 1;
  }
  // Groups of unlike sizes could be made to fit almost any places.
  const sizes = spans.map(([first, end]) => end - first);
  return groups.length > 1 && Math.max(...sizes) - Math.min(...sizes) < 2 - spare ? spans : undefined;
}

/** Gives a group the place of its first heading, and marks the others. */
function spreadOver(group: Phrase, headings: Phrase[]): Phrase[] {
  const mark = phraseFrom({ ...(group.letters[0] as Letter), text: MERGED_LEFT, isStruck: false });
  return headings.map(({ start, end }, at) => ({ ...(at === 0 ? group : mark), start, end }));
}

const goOnIn = (upper: Phrase[], lower: Phrase[]): boolean =>
  upper.length === lower.length && upper.every((group, at) => extentsOverlap(group, lower[at] as Phrase));

/** The headings may have several lines themselves, which then line up. */
const linesUpWith = (cells: Phrase[], { phrases }: Row): boolean =>
  cells.every((cell) => phrases.some((own) => isAligned(cell, own, own.size * SAME_EDGE)));

/** The groups of one line, and the headings that each takes in. */
interface Grouping {
  groups: Phrase[];
  spans: Span[];
  isGuessed?: boolean;
}

/**
 * `next` is the line beneath the groups, which is `row` itself unless its headings have several lines. `corners` counts
 * the headings that stand beside the groups and have nothing beneath them.
 */
function groupingOf(groups: Phrase[], row: Row, next: Row, levels: Box[], corners: number): Grouping | undefined {
  if (row.phrases.length < MIN_HEADINGS) {
    const spans = corners >= MIN_HEADINGS && !row.phrases.some(isFigure) ? spanOfAll(groups, row) : undefined;
    return spans && { groups, spans };
  }
  const isUpperLine = linesUpWith(groups, row);
  const mayRepeat = !isUpperLine || next.phrases.length === 1 || next === row;
  const shown =
    spansByRules(groups, row, next, levels) ??
    spansByRules(groups, row, next, wholeLevels(levels, 1)) ??
    (mayRepeat ? spansByRepeats(groups, row) : undefined) ??
    (corners > 0 ? spanOfAll(groups, row) : undefined);
  const spans =
    shown ??
    (isUpperLine || !isHeadingRow(row)
      ? undefined
      : (spansByCenters(groups, row, 0) ?? spansByCenters(groups, row, 1)));
  return spans && { groups, spans, isGuessed: !shown };
}

/** The last line of a table's headings is the fullest. */
function mayHoldHeadings(row: Row, below: Row | undefined): boolean {
  const { phrases } = row;
  if (phrases.length < 2 || phrases.some(isAmount)) return false;
  return !(below && below.phrases.length > phrases.length && isHeadingRow(below) && linesUpWith(phrases, below));
}

export function withGroupHeadings(rows: Row[], uprights: Box[], levels: Box[]): Row[] {
  const spread = [...rows];
  const isRuled = (row: Row): boolean => bordersAcross(row, uprights).length > 2;
  for (const [index, row] of rows.entries()) {
    if (!mayHoldHeadings(row, rows[index + 1])) continue;
    const { phrases: headings } = row;
    let below: Grouping | undefined;
    for (let at = index - 1; at >= Math.max(0, index - MAX_LINES); at--) {
      const [line, next] = [rows[at], rows[at + 1]] as [Row, Row];
      if (line.phrases.some(isAmount) || spread[at] !== line) break;
      // A line with borders has boxes to show its groups, and a single line over boxes is their title.
      if (isRuled(row) && (isRuled(line) || line.phrases.length === 1)) break;
      if (next.baseline - (line.lastBaseline ?? line.baseline) > row.size * MAX_PITCH) break;
      // The headings of the first and the last columns may stand on the line of the groups.
      const before = line.phrases.filter(({ end }) => end < Number(headings[0]?.start) - row.size);
      const after = line.phrases.filter(({ start }) => start > Number(headings.at(-1)?.end));
      const groups = line.phrases.filter((phrase) => !before.includes(phrase) && !after.includes(phrase));
      if (groups.length > headings.length) break;
      if (groups.length === 0 && !below) continue;
      if (!groups.every(mayBeGroup) || (below && !goOnIn(groups, below.groups))) break;
      if (below) below = { ...below, groups };
      else if (groups.length < headings.length)
        below = groupingOf(
          groups,
          row,
          next,
          levels,
          before.length > 0 && next === row ? before.length + after.length : 0,
        );
      if (!below && linesUpWith(groups, row)) continue;
      if (!below) break;
      const cells = below.spans.flatMap(([first, last], place) =>
        spreadOver(groups[place] as Phrase, headings.slice(first, last + 1)),
      );
      spread[at] = {
        ...line,
        phrases: [...before, ...cells, ...after],
        groups: below.isGuessed ? 'guessed' : 'shown',
      };
    }
  }
  return spread;
}

/** Two blocks side by side: how far they reach, and in which order they are read. */

import type { TableClues } from './block-tables.ts';
import { type Box, type Extent, extentOf } from './geometry.ts';
import type { GridTable } from './grid.ts';
import { runsOf } from './grouping.ts';
import { firstDrawn, type Phrase, plainText } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import { bordersAcross, phrasesIn, type Row, readsRightToLeft } from './rows.ts';
import { distinctBorders, JOINT_POINTS, wholeLevels } from './rules.ts';
import { isDrawnBySide, sidesOf } from './two-columns.ts';
import { isNextLine } from './wrapped-cells.ts';

/** The blocks, and the rows of the page that they take up. */
export interface BlockPair {
  rows: Row[];
  sides: [left: Row[], right: Row[]];
}

const MIN_LINES = 2;
const MIN_GRID_BORDERS = 4;
// Two longer texts in one frame are the columns of a page.
const MAX_CELL_LINES = 20;

/** Where the left side ends and the right side starts. */
export const innerEdges = ([left, right]: BlockPair['sides']): [leftEnd: number, rightStart: number] => [
  Math.max(...phrasesIn(left).map(({ end }) => end)),
  Math.min(...phrasesIn(right).map(({ start }) => start)),
];

/** Whether the borders of many boxes hang from one rule that runs over both sides. */
function isInOneGrid(row: Row, sides: Extent, uprights: Box[], rules: Box[]): boolean {
  const ceiling = rules.findLast(
    ({ top, left, right }) => top < row.baseline && left < sides.start && right > sides.end,
  );
  const hanging = uprights.filter(({ bottom }) => ceiling && bottom < ceiling.top + JOINT_POINTS);
  const borders = distinctBorders(bordersAcross(row, hanging));
  return borders.length > MIN_GRID_BORDERS && Number(borders[0]) < sides.start && Number(borders.at(-1)) > sides.end;
}

/** Two tables have a border each where they meet. The columns of one table share theirs. */
function cutsGrid({ rows, sides: [left, right] }: BlockPair, uprights: Box[], levels: Box[]): boolean {
  if (uprights.length === 0) return false;
  const middle = right[right.length >> 1] as Row;
  if (isInOneGrid(middle, extentOf(phrasesIn(rows)), uprights, wholeLevels(levels))) return true;
  const [leftEnd] = innerEdges([left, right]);
  const [row] = right as [Row];
  const borders = distinctBorders(bordersAcross(row, uprights));
  const areCells = right.length < MAX_CELL_LINES && [...left, ...right].every(({ phrases }) => phrases.length === 1);
  const between = borders.filter((x) => x > leftEnd - JOINT_POINTS && x < Number(row.phrases[0]?.start) + 1);
  return (borders.length > 3 || areCells) && between.length === 1 && borders.slice(1, -1).includes(Number(between[0]));
}

/** Whether reading the two sides one after the other would tear a table apart. */
export function cutsTable(pair: BlockPair, { uprights, levels, grids }: TableClues): boolean {
  const holdsPartOf = (side: Row[], { phrases }: GridTable): boolean =>
    ![0, phrases.size].includes(phrasesIn(side).filter((phrase) => phrases.has(phrase)).length);
  return grids.some((table) => pair.sides.some((side) => holdsPartOf(side, table))) || cutsGrid(pair, uprights, levels);
}

/** Marks the right side of a pair that are two cells of one row, as when each holds a table of its own. */
export function withBoxesMarked({ rows, sides: [left, right] }: BlockPair, uprights: Box[]): BlockPair {
  const [top, bottom] = [rows[0], rows.at(-1)] as [Row, Row];
  const [leftEnd, rightStart] = innerEdges([left, right]);
  // The borders of an outer table run on into the row above.
  const outer = uprights.filter((rule) => rule.bottom < top.baseline - top.size * 2 && rule.top > bottom.baseline);
  const isInTable = outer.length === 3 && outer.filter(({ left: x }) => x > leftEnd && x < rightStart).length === 1;
  const marked =
    isInTable && right.length < MAX_CELL_LINES ? right.map((row) => ({ ...row, isInSecondBox: true })) : right;
  return { rows, sides: [left, marked] };
}

/** A column goes on as far as it is drawn in one go, although only some of its lines look like prose. */
export function wholeColumns(found: Row[], run: Row[], gutter: number): Row[] {
  const own = sidesOf(found, gutter).map((side) => phrasesIn(side).map(firstDrawn));
  const [ended, resumed] = [Math.max(...(own[0] ?? [])), Math.min(...(own[1] ?? []))];
  const isInBetween = (row: Row): boolean =>
    row.phrases.some((phrase) => firstDrawn(phrase) > ended && firstDrawn(phrase) < resumed);
  const [first, last] = [run.indexOf(found[0] as Row), run.indexOf(found.at(-1) as Row)];
  const from = run.findIndex((row, at) => at === first || isInBetween(row));
  const to = run.findLastIndex((row, at) => at === last || isInBetween(row));
  const whole = run.slice(from, to + 1);
  return isDrawnBySide(whole, gutter) ? whole : found;
}

/** Columns may stop and start again, as in a text in two languages. They are then drawn section by section. */
function inSections(first: Row[], second: Row[]): Row[][] {
  const orderOf = ({ phrases }: Row): number => firstDrawn(phrases[0] as Phrase);
  const isTopDown = (side: Row[]): boolean =>
    side.every((row, at) => at === 0 || orderOf(row) > orderOf(side[at - 1] as Row));
  const inFirst = new Set(first);
  const drawn = [...first, ...second].sort((one, other) => orderOf(one) - orderOf(other));
  const sections = runsOf(drawn, (before, row) => inFirst.has(before) === inFirst.has(row));
  // Some programs draw both columns line by line.
  const hasSections = sections.slice(1, -1).every(({ length }) => length >= MIN_LINES);
  return hasSections && drawn[0] === first[0] && isTopDown(first) && isTopDown(second) ? sections : [first, second];
}

/**
 * Text may flow around a box to its right and go on beneath it. The box is then read before the sentence that it would
 * cut.
 */
export function inReadingOrder(pair: BlockPair, next: Row | undefined): Row[][] {
  const [left, right] = pair.sides;
  const [box, last, below] = [right[0], left.at(-1), next].map((row) => row?.phrases[0]);
  if (box && last && below && startsMidSentence(below) && isNextLine(last, below) && below.end > box.start) {
    const sentence = left.findLastIndex(({ phrases }) => /[.!?]$/.test(plainText(phrases.at(-1) as Phrase))) + 1;
    return [left.slice(0, sentence), right, left.slice(sentence)];
  }
  return readsRightToLeft(pair.rows) ? inSections(right, left) : inSections(left, right);
}

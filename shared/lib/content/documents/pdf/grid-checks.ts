/** A grid's columns are taken for exact only where a person would see the same ones. */
import type { Box } from './geometry.ts';
import { type Grid, spanOf } from './grid.ts';
import { hasDividedSpan } from './grid-spans.ts';
import { runsOf } from './grouping.ts';
import { isFigure, type Phrase } from './phrases.ts';
import { bordersAcross, phrasesIn, type Row } from './rows.ts';
import { JOINT_POINTS } from './rules.ts';
import { type Column, cellsIn } from './table-columns.ts';

/** Every row may lack another cell, as under Debit and Credit. What seems one column then falls into two. */
function isOneColumn(cells: Phrase[]): boolean {
  const figures = cells.filter(isFigure);
  const firstEnd = figures.reduce((least, { end }) => Math.min(least, end), Number.POSITIVE_INFINITY);
  let reach = Number.NEGATIVE_INFINITY;
  const fromLeft = cells.toSorted((first, second) => first.start - second.start);
  const clusters = runsOf(fromLeft, (before, { start }) => {
    reach = Math.max(reach, before.end);
    return start < reach;
  });
  return clusters.length < 2 && figures.every(({ start }) => start < firstEnd);
}

/** Figures without a heading, beside a heading without figures, look like one column. */
function hasStrayHeading(columns: Column[], at: number, headings: Set<Phrase>): boolean {
  const isHeading = (cell: Phrase): boolean => headings.has(cell);
  const isHeadless = (other?: Column): boolean =>
    other !== undefined && cellsIn(other).some(isFigure) && !cellsIn(other).some(isHeading);
  const cells = cellsIn(columns[at] as Column);
  const isUnused = cells.length === 1 && cells.every((cell) => isHeading(cell) && spanOf(cell) === 1);
  return isUnused && (isHeadless(columns[at - 1]) || isHeadless(columns[at + 1]));
}

function isCrossedByBorder({ cells, start, end }: Column, uprights: Box[]): boolean {
  const isInside = (x: number): boolean => x > start + JOINT_POINTS && x < end - JOINT_POINTS;
  return [...cells.keys()].some((row) => bordersAcross(row, uprights).some(isInside));
}

/** The words of the first row, and those under its merged cells. */
function headingsOf([first, second]: Row[]): Set<Phrase> {
  const hasGroups = first?.phrases.some((cell) => spanOf(cell) > 1) && !second?.phrases.some(isFigure);
  const cells = first?.phrases[0]?.place?.row === 0 ? phrasesIn([first, hasGroups && second ? second : []].flat()) : [];
  return new Set(cells.filter((cell) => !isFigure(cell)));
}

export function agreesWithPage(rows: Row[], columns: Column[], { isRuled }: Grid, uprights: Box[]): boolean {
  if (columns.some((column) => isCrossedByBorder(column, uprights)) || hasDividedSpan(columns, uprights)) return false;
  const headings = headingsOf(rows);
  const labels = rows.map(({ phrases }) => phrases[0] as Phrase).filter((cell) => !isFigure(cell));
  // A heading or the label of a total may be set apart. Over the first column, a heading then follows an empty corner.
  const apart = new Set([...headings, ...labels]);
  const comparedIn = (column: Column, at: number): Phrase[] =>
    cellsIn(column).filter((cell) => spanOf(cell) === 1 && !(at > 0 && apart.has(cell)));
  const isSound = (column: Column, at: number): boolean =>
    isOneColumn(comparedIn(column, at)) && !hasStrayHeading(columns, at, headings);
  return isRuled || columns.every(isSound);
}

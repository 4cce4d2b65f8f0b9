/**
 * The headings of a table are read by rules of thumb, so the result is checked against the page. They are trusted where
 * each column has one, and none stands over several columns without a border or a rule to show which.
 */
import { MERGED_LEFT } from '../merged-cells.ts';
import { centerOf, extentsOverlap, isAligned } from './geometry.ts';
import { mayBeGroup } from './group-headings.ts';
import { isFigure, type Phrase, plainText } from './phrases.ts';
import type { Row } from './rows.ts';
import { isHeadingRow } from './tables.ts';
import type { Table } from './whole-table.ts';

// Distances are in multiples of the font size.
export const ALIGNED = 0.6;
const GROUP_PITCH = 3.5;
const TITLE_SIZE = 1.15;
const MAX_UNIT_LETTERS = 5;
const ROWS_OF_WORDS = 3;

/** The row that names the columns, and for each column its heading and the cells beneath that. */
export interface Head {
  row: Row;
  columns: { heading?: Phrase; values: Phrase[] }[];
}

const holdsValues = (row: Row): boolean => !isHeadingRow(row) && row.phrases.length > 1 && row.phrases.some(isFigure);

/** A heading may name a year. */
const isMostlyWords = ({ phrases }: Row): boolean =>
  phrases.length > 3 &&
  phrases.filter(isFigure).length === 1 &&
  /^\D*(?:(?:19|20)\d\d\D*)+$/.test(phrases.filter(isFigure).map(plainText).join());

/** A line of words on its own and the label of a total belong to no column. */
function isLabel(cell: Phrase, { phrases: [first, ...others] }: Row, columnCount: number): boolean {
  return (
    cell === first && /\p{L}{2}/u.test(plainText(cell)) && others.length < columnCount / 2 && others.every(isFigure)
  );
}

/** The fullest row of words before the first figures names the columns. */
export function headOf({ rows, columns, spans }: Table): Head | undefined {
  const firstValues = rows.findIndex(holdsValues);
  const [fullest] = rows
    .slice(0, firstValues < 0 ? ROWS_OF_WORDS : firstValues)
    .filter(isHeadingRow)
    .sort((first, second) => second.phrases.length - first.phrases.length);
  const row = fullest ?? rows.slice(0, 1).find(isMostlyWords);
  if (!row) return undefined;
  const valuesIn = (own: Phrase[], place: Row): Phrase[] =>
    place.baseline > row.baseline
      ? own.filter((cell) => !spans.has(cell) && !isLabel(cell, place, columns.length))
      : [];
  return {
    row,
    columns: columns.map(({ cells }) => ({
      heading: cells.get(row)?.[0],
      values: [...cells].flatMap(([place, own]) => valuesIn(own, place)),
    })),
  };
}

const isUnit = (cell: Phrase): boolean => cell.letters.length <= MAX_UNIT_LETTERS && !isFigure(cell);

/** A column of units or of `Dr` and `Cr` needs no heading, as long as the headings beside it have their own cells. */
function hasHeadlessColumn({ columns, spans }: Table, head: Head): boolean {
  const isUnused = (at: number): boolean => head.columns[at]?.values.length === 0;
  let reach = 0;
  return head.columns.some(({ heading, values }, at) => {
    if (heading) reach = at + (spans.get(heading) ?? 0);
    const [top] = columns[at]?.cells.keys() ?? [];
    if (at <= reach || values.length === 0 || Number(top?.baseline) < head.row.baseline) return false;
    return !values.every(isUnit) || isUnused(at - 1) || isUnused(at + 1);
  });
}

/** Cells that do not line up with their heading may as well belong to an unused one beside it. */
function hasRivalHeading({ boxes }: Table, { columns }: Head): boolean {
  return columns.some(({ heading, values }, at) => {
    if (!heading || values.length === 0) return false;
    const box = boxes.get(heading);
    const isBeneath = (cell: Phrase): boolean =>
      boxes.has(cell) || (box ? extentsOverlap(cell, box) : isAligned(cell, heading, cell.size * ALIGNED));
    if (values.some(isBeneath)) return false;
    const side = Math.sign(centerOf(values[0] as Phrase) - centerOf(heading));
    return columns[at + side]?.heading !== undefined && columns[at + side]?.values.length === 0;
  });
}

/** Whether the line before a table stands over some of its columns, as neither a title nor a sentence does. */
export function headsColumns(line: Row, { rows, columns }: Table, head?: Head): boolean {
  const [top, first] = [rows[0], line.phrases[0]] as [Row, Phrase];
  const isNear = top.baseline - (line.lastBaseline ?? line.baseline) < top.size * GROUP_PITCH;
  if (!isNear || line.size > top.size * TITLE_SIZE || line.phrases.length >= columns.length) return false;
  if (!head) return isHeadingRow(line);
  const middle = centerOf({ start: Number(columns[0]?.start), end: Number(columns.at(-1)?.end) });
  const isTitle = line.phrases.length === 1 && Math.abs(centerOf(first) - middle) < top.size * 2;
  return (
    !isTitle && line.phrases.every(mayBeGroup) && Number(line.phrases.at(-1)?.start) > Number(head.row.phrases[0]?.end)
  );
}

/** A line above the headings goes on in one of them if the two line up. Otherwise it stands over several. */
function hasUnmarkedGroup({ rows, boxes, spans }: Table, head: Head): boolean {
  const goesOn = (line: Phrase): boolean =>
    head.row.phrases.some((heading) => isAligned(line, heading.lines?.at(-1) ?? heading, line.size * ALIGNED));
  const isMarked = (cell: Phrase): boolean => spans.has(cell) || plainText(cell) === MERGED_LEFT;
  return rows.slice(0, rows.indexOf(head.row) + 1).some(({ phrases, groups }) => {
    if (groups === 'guessed' || phrases.some(isMarked)) return groups === 'guessed';
    const unboxed = phrases.filter((cell) => !boxes.has(cell) && cell.end > Number(head.row.phrases[0]?.start));
    return !unboxed.flatMap((cell) => cell.lines ?? cell).every(goesOn);
  });
}

/** `above` is the line before the table. */
export function hasDoubtfulHeadings(table: Table, head: Head | undefined, above: Row | undefined): boolean {
  if (above && headsColumns(above, table, head)) return true;
  return head !== undefined && [hasHeadlessColumn, hasRivalHeading, hasUnmarkedGroup].some((has) => has(table, head));
}

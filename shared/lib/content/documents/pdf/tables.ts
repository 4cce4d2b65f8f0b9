import { type Box, type Extent, extentsOverlap, isAligned } from './geometry.ts';
import { isAmount, isFigure, type Phrase, plainText } from './phrases.ts';
import { bordersAcross, phrasesIn, type Row } from './rows.ts';

// Distances are in multiples of the font size.
const NEXT_LINE = 1.9;
const MAX_HEADING_PITCH = 1.4;
const FAR_BELOW = 5;
const ALIGNED = 0.3;
const SAME_PITCH = 0.2;
const ROWS_COMPARED = 30;
// A heading such as 1-30, 90+, 19%, 2026, Q1, Jan 27 or 31.12.2026. The text has no spaces.
const PERIOD_OR_BAND =
  /^(?:(?:\d{1,3}[-–]\d{1,3}|[<>≤≥]\d+|\d+\+)\p{L}*|\d\d?%|(?:19|20)\d\d(?:[/-]\d\d)?|\d{0,2}\p{L}+[-'’/]?\d+|\d\d?[./]\d\d?[./]\d{4})$/u;

const straddles = (cells: Extent[], others: Extent[]): boolean =>
  cells.some((cell) => others.filter((other) => extentsOverlap(cell, other)).length > 1);

/** Whether a line reaches from the first column of a table into the second, as a paragraph beneath it does. */
const runsAcross = (line: Row, model: Row): boolean => straddles(line.phrases, model.phrases.slice(0, 2));

/** How many cells of a row start, end or are centered in line with a cell of `model`. */
export function alignedCount({ phrases, size }: Row, model: Row): number {
  return phrases.filter((cell) => model.phrases.some((other) => isAligned(cell, other, size * ALIGNED))).length;
}

export const isHeadingRow = ({ phrases, namesPeriods = false }: Row): boolean =>
  namesPeriods || (phrases.length > 2 && !phrases.some(isFigure));

/** Further down in a table, the same cells would be values. */
function asFirstRow(row: Row): Row {
  const figures = row.phrases.filter(isFigure).map(plainText);
  const namesPeriods =
    row.phrases.length > 2 && figures.length > 1 && figures.every((text) => PERIOD_OR_BAND.test(text));
  return namesPeriods ? { ...row, namesPeriods } : row;
}

const distance = (row: Row, above: Row | undefined): number =>
  (row.baseline - (above?.lastBaseline ?? above?.baseline ?? 0)) / row.size;

/** A row with few amounts has little that lines up with other rows, but it keeps their pitch and their first column. */
function isSparseRow(row: Row, table: Row[], linesBetween: Row[]): boolean {
  const [label, ...values] = row.phrases as [Phrase, ...Phrase[]];
  const [before, above] = [...table.slice(-2), ...linesBetween].slice(-2);
  if (!before || !above || !table.slice(0, ROWS_COMPARED).some(isHeadingRow) || !values.every(isFigure)) return false;
  const keepsPitch = Math.abs(distance(row, above) - distance(above, before)) < SAME_PITCH;
  return keepsPitch && isAligned(label, above.phrases[0] as Phrase, row.size * ALIGNED);
}

/** No row need be fuller than the first, so a row with an amount is also compared with the rows just above it. */
function linesUpWithRows(row: Row, table: Row[], linesBetween: Row[], gaps: number[]): boolean {
  if (linesBetween.length > 3 || gaps.some((gap) => gap >= NEXT_LINE) || !row.phrases.some(isAmount)) return false;
  return table.slice(-ROWS_COMPARED).some((other) => alignedCount(row, other) === row.phrases.length);
}

/** Whether a row of several cells goes on with the table whose fullest row is `model`. */
function fits(row: Row, model: Row, gap: number): boolean {
  if (gap < NEXT_LINE) return true;
  const [count, aligned] = [row.phrases.length, alignedCount(row, model)];
  if (aligned === count || (aligned >= 3 && aligned >= Math.min(count, model.phrases.length) / 2)) return true;
  if (gap >= FAR_BELOW || straddles(row.phrases, model.phrases) || straddles(model.phrases, row.phrases)) return false;
  // Only the last columns may have headings.
  if (aligned === model.phrases.length && !model.phrases.some(isFigure)) return true;
  // Headings need not be set like the cells beneath them.
  if (isHeadingRow(model)) return true;
  const beneath = row.phrases.filter((cell) => model.phrases.some((other) => extentsOverlap(cell, other))).length;
  return count === model.phrases.length || beneath > count / 2;
}

/** An amount that is alone in its row still belongs under its heading, however many empty rows come before it. */
function isAmountInColumn({ phrases: [cell], size }: Row, table: Row[]): boolean {
  if (!cell || !isAmount(cell)) return false;
  const isInColumn = (other: Phrase): boolean => isAmount(other) && isAligned(cell, other, size * ALIGNED);
  return table.slice(-ROWS_COMPARED).some(({ phrases }) => phrases.some(isInColumn));
}

/** A last row may hold only one word, which keeps the pitch of the rows and lines up with a later heading. */
function isLoneCell(line: Row, table: Row[]): boolean {
  const [headings, before, above] = [table[0], table.at(-2), table.at(-1)] as [Row, Row | undefined, Row];
  if (!before || !isHeadingRow(headings) || Math.abs(distance(line, above) - distance(above, before)) > SAME_PITCH)
    return false;
  return alignedCount(line, { ...headings, phrases: headings.phrases.slice(1) }) > 0;
}

/** Whether the same inner borders run down through both rows. */
function sharesBorders(row: Row, model: Row, uprights: Box[]): boolean {
  const [start, end] = [model.phrases[0]?.end ?? 0, model.phrases.at(-1)?.start ?? 0];
  const inner = uprights.filter(({ left }) => left > start && left < end);
  return inner.filter(({ bottom, top }) => bottom < model.baseline && top > row.baseline - row.size).length >= 2;
}

const isRuled = (row: Row, uprights: Box[]): boolean => sharesBorders(row, row, uprights);

/** Whether a row is the first of a grid, beneath rows that are neither in it nor headings over it. */
const opensGrid = (row: Row, table: Row[], uprights: Box[]): boolean =>
  table.length > 1 &&
  phrasesIn(table).some(isFigure) &&
  bordersAcross(row, uprights).length > 3 &&
  bordersAcross(
    row,
    uprights.filter(({ bottom }) => bottom < Number(table.at(-1)?.baseline)),
  ).length < 3;

/** One heading may be taller than the others, which then stand half a line below its top or beside its last line. */
function isUpperHeading(line: Row, below: Row, headings: Row): boolean {
  const pitch = distance(below, line);
  if (pitch < 1 && below === headings) return true;
  const [cell] = line.phrases as [Phrase];
  const continues = (heading: Phrase): boolean => isAligned(cell, heading, line.size * ALIGNED);
  const isAlike = line.size === headings.size && !straddles([cell], headings.phrases);
  return pitch < MAX_HEADING_PITCH && isAlike && headings.phrases.slice(1).some(continues);
}

/** Groups rows that share their columns. A line outside any table is a group of its own. */
export function tablesOf(rows: Row[], uprights: Box[]): Row[][] {
  const tables: Row[][] = [];
  let open: { rows: Row[]; model: Row } | undefined;
  let lines: Row[] = [];

  function closeTable(): void {
    for (const line of lines) {
      // The last cell of a table may wrap onto further lines.
      const isApart = open && (distance(line, open.rows.at(-1)) >= NEXT_LINE || runsAcross(line, open.model));
      if (open && isApart && !isAmountInColumn(line, open.rows) && !isLoneCell(line, open.rows)) open = undefined;
      if (open) open.rows.push(line);
      else tables.push([line]);
    }
    lines = [];
  }

  for (const row of rows) {
    if (row.phrases.length === 1) {
      lines.push(row);
      continue;
    }
    const gaps = [...lines, row].map((line, index) => distance(line, lines[index - 1] ?? open?.rows.at(-1)));
    const model = open?.model ?? row;
    const isInterrupted = lines.length > 3 || lines.some(({ phrases }) => straddles(phrases, model.phrases));
    const gap = gaps.reduce((widest, next) => Math.max(widest, next), isInterrupted ? FAR_BELOW : 0);
    const hasOwnHeadings =
      isHeadingRow(gap < NEXT_LINE ? row : asFirstRow(row)) && alignedCount(row, model) < row.phrases.length - 1;
    const opensTable =
      hasOwnHeadings &&
      (gap >= NEXT_LINE ||
        (isRuled(model, uprights) && !isRuled(row, uprights)) ||
        opensGrid(row, open?.rows ?? [], uprights));
    const goesOn =
      !opensTable &&
      (fits(row, model, gap) ||
        isSparseRow(row, open?.rows ?? [], lines) ||
        linesUpWithRows(row, open?.rows ?? [], lines, gaps));
    if (open && (goesOn || sharesBorders(row, model, uprights))) {
      open.rows.push(...lines.splice(0), row);
      if (row.phrases.length > open.model.phrases.length) open.model = row;
      continue;
    }
    const upper: Row[] = [];
    while (isHeadingRow(row) && lines.length > 0 && isUpperHeading(lines.at(-1) as Row, upper[0] ?? row, row))
      upper.unshift(...lines.splice(-1));
    closeTable();
    const first = asFirstRow(row);
    open = { rows: [...upper, first], model: first };
    tables.push(open.rows);
  }
  closeTable();
  return tables;
}

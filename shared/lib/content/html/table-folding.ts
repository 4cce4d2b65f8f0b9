import { dropSlivers, isMergeMark, MERGED_ABOVE, MERGED_LEFT, rowWriter } from '../documents/merged-cells.ts';
import { rowText } from '../table-text.ts';

export interface Line {
  prefix: string;
  text: string;
}

export interface Cell {
  column: number;
  columns: number;
  /** How many rows it spans, from this one on. */
  rows: number;
  /** `start` and `end` are indexes into the lines written so far. */
  start: number;
  end: number;
  isFilled: boolean;
  /** It is the lower part of a cell in an earlier row, and has no lines of its own. */
  isCovered: boolean;
}

/** The rows of a table that have not been folded yet. */
export interface TablePart {
  start: number;
  rows: Cell[][];
  isWhole: boolean;
  hasSpans: boolean;
  /** Its merged cells only arrange the page, so they get no marks. */
  isLayout: boolean;
  /** It is kept from one part to the next, because a merged cell may reach across. */
  writeRow?: (texts: string[]) => string;
}

const MAX_CELL_LINES = 12;

export const hasText = ({ start, end }: Cell, written: Line[]): boolean =>
  end - start > 1 || (end > start && written[start]?.text !== '');

const hasOwnText = ({ isFilled, isCovered }: Cell): boolean => isFilled && !isCovered;
const isSideBySide = ({ length }: Cell[]): boolean => length > 1;

/** Empty columns are dropped, except from a table in parts, whose columns must stay in line. */
function placesOf(rows: Cell[][], isWhole: boolean): Map<number, number> {
  const used = [...new Set(rows.flat().map(({ column }) => column))].sort((first, second) => first - second);
  return new Map(used.map((column, place) => [column, isWhole ? place : column]));
}

function markCovered(texts: string[], cells: Cell[], places: Map<number, number>): void {
  for (const { column, columns, isFilled } of cells) {
    for (let at = column; isFilled && at < column + columns; at++) {
      const place = places.get(at);
      if (place !== undefined) texts[place] ??= at === column ? MERGED_ABOVE : MERGED_LEFT;
    }
  }
}

/** The line of each row of a table with merged cells. */
function mergedLines(part: TablePart, grid: string[][], places: Map<number, number>, isData: boolean): string[] {
  for (const [row, texts] of grid.entries()) markCovered(texts, part.rows[row] ?? [], places);
  if (part.isWhole) dropSlivers(grid);
  if (!isData) return grid.map((texts) => rowText(texts.map((text) => (isMergeMark(text) ? '' : text))));
  part.writeRow ??= rowWriter();
  return grid.map(part.writeRow);
}

function fold(part: TablePart, rows: Cell[][], written: Line[], prefix: string): void {
  const { start } = part;
  const lines = written.splice(start);
  const places = placesOf(rows, part.isWhole);
  const grid = rows.map((cells) => {
    const texts: string[] = [];
    for (const cell of cells) {
      const parts = lines.slice(cell.start - start, cell.end - start).map(({ text }) => text);
      texts[places.get(cell.column) ?? 0] = parts.filter(Boolean).join('\n');
    }
    return texts;
  });
  // One row of text side by side has no headings for a merged cell to stand under.
  const rowLines = part.hasSpans
    ? mergedLines(part, grid, places, !part.isLayout && rows.filter(isSideBySide).length > 1)
    : grid.map(rowText);
  let next = 0;
  const keepUntil = (end: number): void => {
    for (; next < end; next++) if (lines[next]?.text) written.push(lines[next] as Line);
  };
  for (const [row, cells] of rows.entries()) {
    const [first, last] = [cells[0], cells.at(-1)];
    if (!first || !last || cells.some((cell) => cell.end - cell.start > MAX_CELL_LINES)) continue;
    // Text that strayed between the cells would be lost in a fold.
    const hasStrayText = cells.some((cell, index) =>
      lines.slice((cells[index - 1]?.end ?? cell.start) - start, cell.start - start).some(({ text }) => text),
    );
    if (hasStrayText) continue;
    keepUntil(first.start - start);
    written.push({ prefix, text: rowLines[row] ?? '' });
    next = last.end - start;
  }
  keepUntil(lines.length);
}

/**
 * Most tables in mail only arrange the page. A table counts as data if it has text side by side. Its lines at the end
 * of `written` are then replaced by one line for each row.
 */
export function foldIfData(part: TablePart, written: Line[], prefix: string): boolean {
  const rows = part.rows.map((cells) => cells.filter(hasOwnText));
  const isGrid = rows.some(isSideBySide);
  if (isGrid) fold(part, rows, written, prefix);
  return isGrid;
}

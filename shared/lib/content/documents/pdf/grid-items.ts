/** A row of a grid may hold one item whose cells wrap, or several items that are stacked. */
import { type Box, extentOf } from './geometry.ts';
import type { GridCell } from './grid.ts';
import type { FilledCell } from './grid-cells.ts';
import { runsOf } from './grouping.ts';
import { bottomOf, type Cell, isList, isOneEntry, topOf } from './one-row.ts';
import { BLANK_LINE } from './phrase-text.ts';
import { isAmount, isFigure, type Phrase } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import { phraseRows, phrasesIn } from './rows.ts';
import { isParagraph, runsOn } from './ruled-cells.ts';
import { hasRule } from './rules.ts';

/** Cells that are read together: as one line if they hold one item, and otherwise line by line. */
export interface Band {
  cells: FilledCell[];
  isOneItem: boolean;
}

const MAX_HEADING_LINES = 4;
const MAX_FORM_LINES = 6;

/** The cells that keep to their own row. */
export const stacksIn = (cells: FilledCell[]): Cell[] =>
  cells.filter(({ place }) => place.rowSpan === 1).map(({ lines }) => lines);

const mayBeList = (lines: Cell): boolean =>
  lines.length > 1 && lines.some((line) => isFigure(line) || line.opensParagraph);

const isListOfParagraphs = (lines: Cell): boolean =>
  lines.length > 2 && lines.slice(1).every(({ opensParagraph }) => opensParagraph);

function isRuledThrough(cells: Cell[], levels: Box[]): boolean {
  const [top, bottom] = [Math.min(...cells.map(topOf)), Math.max(...cells.map(bottomOf))];
  return cells.length > 1 && bottom > top && hasRule(levels, extentOf(cells.flat()), top, bottom);
}

/** Whether no cell of a tagged row lists values that pair up with the lines of another. */
function isOneTaggedItem(cells: Cell[]): boolean {
  if (cells.length < 2 || !cells.some(mayBeList)) return true;
  const lists = cells.filter(isListOfParagraphs);
  const isAtFoot = (lines: Cell): boolean => lines.length === 1 && topOf(lines) > bottomOf(lists[0] as Cell) - 1;
  // Blank lines may bring a value level with the last item of a list.
  if (lists.length > 1 || (lists[0] === cells[0] && cells.filter(isAtFoot).length === cells.length - 1)) return false;
  if (!cells.flat().some(isFigure) || isOneEntry(cells)) return true;
  // A date or a code may stand at the top of its row, and the amounts at the bottom.
  const compared = cells.filter((lines) => lines.length > 1 || lines.some(isAmount));
  return compared.length < 2 || isOneEntry(compared);
}

/** Many tables have no rules between their items, so that one box holds a whole column. */
function isOneRuledItem(cells: FilledCell[], index: number): boolean {
  const isHeading = ({ lines }: FilledCell): boolean =>
    lines.length <= MAX_HEADING_LINES && !lines.some(isAmount) && lines.filter(isFigure).length < 2;
  const isColumn = ({ lines }: FilledCell): boolean => lines.length > 2 && !runsOn(lines);
  const holdsHeadings = index === 0 && cells.length > 2 && cells.every(isHeading) && cells.filter(isColumn).length < 2;
  const isOneText = ({ lines }: FilledCell): boolean =>
    !isList(lines) && runsOn(lines) && !startsMidSentence(lines[0] as Phrase);
  const tall = cells.filter(({ place, lines }) => place.rowSpan > 1 && lines.length > 1);
  const stacks = stacksIn(cells);
  // A tall cell beside a figure may list the labels of its rows.
  if (!tall.every(isOneText) && !(holdsHeadings && !stacks.flat().some(isFigure))) return false;
  if (holdsHeadings || stacks.every(({ length }) => length === 1)) return true;
  const isText = (stacks.length === 1 || stacks.some(runsOn)) && !stacks.some(isList);
  return isText || (stacks.every(isParagraph) && isOneEntry(stacks));
}

/** The boxes of a form, such as two addresses, are read line by line. Longer ones may hold a table of their own. */
const isFormRow = (cells: FilledCell[]): boolean =>
  cells.length === 2 &&
  cells.every(({ place, lines }) => place.rowSpan === 1 && lines.length <= MAX_FORM_LINES && !lines.some(isAmount));

/** Blank lines may part the items of one row. They count where they run through all its cells. */
function partsOf(cells: FilledCell[]): FilledCell[][] {
  const stacks = stacksIn(cells);
  if (stacks.filter(({ length }) => length > 1).length < 2) return [cells];
  const bands = runsOf(
    phraseRows(stacks.flat()),
    (above, line) => line.baseline - above.baseline < Math.max(line.size, above.size) * BLANK_LINE,
  );
  if (bands.filter(([first]) => Number(first?.phrases.length) > 1).length < 2) return [cells];
  return bands.map((band, index) => {
    const own = new Set(phrasesIn(band));
    const isOwn = (line: Phrase, { rowSpan }: GridCell): boolean => (rowSpan > 1 ? index === 0 : own.has(line));
    return cells
      .map((cell) => ({ ...cell, lines: cell.lines.filter((line) => isOwn(line, cell.place)) }))
      .filter(({ lines }) => lines.length > 0);
  });
}

/** Gives undefined for borders that enclose several items, since they then show too little of their table. */
export function bandsOf(rows: FilledCell[][], levels: Box[]): Band[] | undefined {
  const isRuled = rows[0]?.[0]?.place.grid.isRuled;
  const bands = rows.flatMap(partsOf).map((cells, index): Band => {
    if (isRuled) return { cells, isOneItem: isOneRuledItem(cells, index) };
    const stacks = stacksIn(cells);
    return { cells, isOneItem: isOneTaggedItem(stacks) && !isRuledThrough(stacks, levels) };
  });
  return !isRuled || bands.every(({ cells, isOneItem }) => isOneItem || isFormRow(cells)) ? bands : undefined;
}

import { LAST_COLUMN } from '../cell-ranges.ts';
import { REASONS } from '../document.ts';
import { Grid, leaveOutHidden, NO_RESULTS } from '../grid.ts';
import type { DocumentWriter } from '../output.ts';
import { addMargins, type Margins } from '../printed-margins.ts';
import { child, childrenNamed, isTrue, type Xml } from '../xml.ts';
import { type Archive, type Relationship, targetsOf } from './archive.ts';
import {
  type CellFormat,
  type ConditionalFormat,
  cellFormats,
  conditionalFormats,
  fontOf,
  formatted,
  valueInFormat,
} from './cell-formats.ts';
import { type CellStyle, inStyle } from './cell-style.ts';
import { Backdrops, columnOf, placeOf, rangeOf } from './sheet-backdrops.ts';
import { addDrawings } from './sheet-drawings.ts';

interface Workbook {
  archive: Archive;
  /** A string of several runs is kept as it is, because a run with no font of its own takes the cell's. */
  strings: (string | Xml)[];
  formats: CellFormat[];
  conditions: ConditionalFormat[];
  /** Whether a table's style or a conditional format may lie under the cells of the sheet that is being read. */
  mayHaveBackdrop?: boolean;
  from1904: boolean;
  /** True when the program that wrote the file left its formulas for Excel to work out. */
  isUncalculated: boolean;
  output: DocumentWriter;
}

const SHEET_ELEMENTS = ['col', 'row', 'mergeCell', 'hyperlink', 'conditionalFormatting', 'headerFooter'];
/** A saved view has headers and footers of its own, and is taken whole to keep them from those of the sheet. */
const SAVED_VIEWS = 'customSheetViews';

/** Decodes `_x000D_` and its like. */
const unescaped = (text = ''): string =>
  text.replace(/_x([\dA-F]{4})_/gi, (_match, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

const storedString = (item: Xml | undefined): string | Xml =>
  item && child(item, 'r') ? item : unescaped(child(item, 't')?.text);

/** The runs of a string, without the phonetic guides of Japanese text. */
function richText(item: string | Xml, style: CellStyle, output: DocumentWriter): string {
  if (typeof item === 'string') return item;
  const runs = item.children.map((run) => {
    if (run.name !== 'r' && run.name !== 't') return '';
    const [text, font] = [unescaped((child(run, 't') ?? run).text), child(run, 'rPr')];
    return inStyle(text, font ? { ...style, font: fontOf(font) } : style, output);
  });
  return runs.join('');
}

function storedValue(cell: Xml, { strings, isUncalculated, output }: Workbook): string | number | Xml {
  const { t: type = 'n' } = cell.attributes;
  if (type === 'inlineStr' && child(cell, 'is')) return storedString(child(cell, 'is'));
  const stored = child(cell, 'v')?.text ?? '';
  const formula = child(cell, 'f');
  // A program other than a spreadsheet may write a formula with no result, or with a zero that only holds its place.
  if (formula && (stored ? stored === '0' && isUncalculated : type !== 'str')) {
    output.notes.add(NO_RESULTS);
    return `=${formula.text || '…'}`;
  }
  if (!stored) return '';
  // A picture in a cell, or a linked stock or place, is stored as an error for older versions of Excel.
  if (type === 'e' && cell.attributes.vm && (!formula || formula.text.includes('IMAGE('))) {
    output.omissions.add(REASONS.embedded);
    return '[embedded object]';
  }
  if (type === 's') return strings[Number(stored)] ?? '';
  if (type === 'b') return isTrue(stored) ? 'TRUE' : 'FALSE';
  return type === 'n' && Number.isFinite(Number(stored)) ? Number(stored) : stored;
}

function cellText(cell: Xml, format: CellFormat, book: Workbook, onFaint: () => void): string {
  const { from1904, mayHaveBackdrop, output } = book;
  const stored = storedValue(cell, book);
  if (typeof stored !== 'object') return valueInFormat(stored, format, from1904, output, onFaint);
  const runs = richText(stored, mayHaveBackdrop ? { ...format, background: undefined } : format, output);
  return formatted(runs, format.pattern, from1904) || output.withhold(runs).trim();
}

/** A sheet keeps its headers and footers for even and first pages even while it does not use them. */
function marginsOf(element: Xml): Margins[] {
  const { differentOddEven, differentFirst } = element.attributes;
  const pages = ['odd', ...(isTrue(differentOddEven) ? ['even'] : []), ...(isTrue(differentFirst) ? ['first'] : [])];
  const codes = (name: string): string => unescaped(child(element, name)?.text);
  return pages.map((page) => [codes(`${page}Header`), codes(`${page}Footer`)]);
}

async function readCells(part: string, links: Map<string, Relationship>, book: Workbook): Promise<void> {
  const grid = new Grid(book.output);
  const hiddenColumns = new Uint8Array(LAST_COLUMN + 1);
  const backdrops = new Backdrops(book.output);
  for (const table of targetsOf(links, 'table')) backdrops.add((await book.archive.read(table))?.attributes.ref);
  let margins: Margins[] = [];
  let row = 0;
  for await (const element of book.archive.stream(part, [...SHEET_ELEMENTS, SAVED_VIEWS], ['picture'])) {
    const { hidden, min, max, width, ht, r, ref = '', id = '' } = element.attributes;
    const isHidden = isTrue(hidden) || Number(width ?? ht) === 0;
    if (element.name === 'col' && isHidden) hiddenColumns.fill(1, Number(min), Number(max) + 1);
    if (element.name === 'mergeCell') grid.merge(...rangeOf(ref));
    if (element.name === 'picture') backdrops.add();
    if (element.name === 'conditionalFormatting') backdrops.addConditions(element, book.conditions);
    if (element.name === 'hyperlink') grid.link(...placeOf(ref), links.get(id)?.target);
    if (element.name === 'headerFooter') margins = marginsOf(element);
    if (element.name === 'row') row = Number(r) || row + 1;
    let column = 0;
    for (const cell of childrenNamed(element, 'c')) {
      column = columnOf(cell.attributes.r) ?? column + 1;
      const format = book.formats[Number(cell.attributes.s ?? 0)] ?? { pattern: 'General' };
      const text = cellText(cell, format, book, () => backdrops.addFaintCell(row, column));
      grid.set(row, column, text, isHidden || hiddenColumns[column] === 1, format.background);
    }
    if (grid.isFull) break;
  }
  backdrops.hideFaintCells(grid);
  grid.write();
  addMargins(margins, book.output);
}

async function readSheet(part: string, book: Workbook): Promise<void> {
  const { archive, output } = book;
  const relationships = await archive.relationships(part);
  const mayHaveBackdrop =
    targetsOf(relationships, 'table').length > 0 || book.conditions.some(({ mayReveal }) => mayReveal);
  await readCells(part, relationships, { ...book, mayHaveBackdrop });
  for await (const comment of archive.stream(targetsOf(relationships, 'comments')[0], ['comment'])) {
    output.add(`[Comment on ${comment.attributes.ref}] ${richText(child(comment, 'text') ?? '', {}, output)}`);
  }
  await addDrawings(archive, relationships, output);
}

export async function readWorkbook(archive: Archive, main: string, output: DocumentWriter): Promise<void> {
  const workbook = await archive.read(main);
  const relationships = await archive.relationships(main);
  const strings: Workbook['strings'] = [];
  for await (const item of archive.stream(targetsOf(relationships, 'sharedStrings')[0], ['si']))
    strings.push(storedString(item));
  const styles = await archive.read(targetsOf(relationships, 'styles')[0]);
  const book = {
    archive,
    strings,
    formats: cellFormats(styles),
    conditions: conditionalFormats(styles),
    isUncalculated: isTrue(child(workbook, 'calcPr')?.attributes.fullCalcOnLoad),
    output,
    from1904: isTrue(child(workbook, 'workbookPr')?.attributes.date1904),
  };
  for (const { attributes } of childrenNamed(child(workbook, 'sheets'), 'sheet')) {
    const part = relationships.get(attributes.id ?? '')?.target;
    if (/hidden/i.test(attributes.state ?? '')) leaveOutHidden(output);
    else if (part && !output.isFull) {
      output.add(`[Sheet: ${attributes.name}]`);
      await readSheet(part, book);
    }
  }
}

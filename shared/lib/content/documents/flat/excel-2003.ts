/** Excel 2003 XML, also called SpreadsheetML. It is read row by row, since an export may be long. */
import { LAST_COLUMN } from '../cell-ranges.ts';
import { Grid, leaveOutHidden } from '../grid.ts';
import { type CellFormat, formatted, valueInFormat } from '../office/cell-formats.ts';
import { Backdrops, CONDITIONS_NOT_APPLIED } from '../office/sheet-backdrops.ts';
import type { DocumentWriter } from '../output.ts';
import { addMargins, type Margins } from '../printed-margins.ts';
import { trimCell } from '../table-rows.ts';
import { child, childrenNamed, descendants, elementsIn, isTrue, type Keep, type Xml } from '../xml.ts';
import { cellValue, richText } from './excel-2003-cells.ts';
import { stylesIn } from './excel-2003-styles.ts';

interface Sheet {
  name: string | undefined;
  grid: Grid;
  backdrops: Backdrops;
  formatOf(style: string | undefined): CellFormat;
  from1904: boolean;
  table?: Xml;
  /** By their numbers, which start at 1. */
  columns: Xml[];
  lastRow: number;
  /** These follow the rows, and say whether the sheet is hidden. */
  options?: Xml;
}

const WHOLE = new Set(['Date1904', 'Styles', 'Column', 'Row', 'WorksheetOptions', 'ConditionalFormatting']);
const keep: Keep = (name) => (WHOLE.has(name) ? 'whole' : name === 'Worksheet' || name === 'Table' ? 'tag' : undefined);

const count = (written: string | undefined): number => Math.max(0, Math.trunc(Number(written)) || 0);

function isCollapsed(line: Xml | undefined): boolean {
  const { Hidden, Width, Height, AutoFitHeight } = line?.attributes ?? {};
  return isTrue(Hidden) || Number(Width) === 0 || (Number(Height) === 0 && !isTrue(AutoFitHeight));
}

function addColumns(column: Xml, { columns }: Sheet): void {
  const first = Math.max(count(column.attributes.Index), columns.length, 1);
  for (let at = first; at <= Math.min(first + count(column.attributes.Span), LAST_COLUMN); at++) columns[at] = column;
}

function cellText(
  cell: Xml,
  format: CellFormat,
  from1904: boolean,
  output: DocumentWriter,
  onFaint: () => void,
): string {
  const data = child(cell, 'Data');
  if (!data?.children.length)
    return valueInFormat(cellValue(cell, format.pattern, from1904, output), format, from1904, output, onFaint);
  const runs = richText(data, format, output);
  return formatted(runs, format.pattern, false) || output.withhold(runs).trim();
}

function addRow(row: Xml, sheet: Sheet, output: DocumentWriter): void {
  const { grid, backdrops, columns, table } = sheet;
  const number = count(row.attributes.Index) || sheet.lastRow + 1;
  sheet.lastRow = number + count(row.attributes.Span);
  let last = 0;
  for (const cell of childrenNamed(row, 'Cell')) {
    const { Index, MergeAcross, MergeDown, HRef } = cell.attributes;
    const column = count(Index) || last + 1;
    last = column + count(MergeAcross);
    const style = [cell, row, columns[column], table].map((layer) => layer?.attributes.StyleID).find(Boolean);
    const format = sheet.formatOf(style);
    const text = cellText(cell, format, sheet.from1904, output, () => backdrops.addFaintCell(number, column));
    const comment = child(cell, 'Comment', 'Data');
    const aside = comment ? ` [Comment: ${richText(comment, {}, output)}]` : '';
    grid.set(
      number,
      column,
      trimCell(text + aside),
      isCollapsed(row) || isCollapsed(columns[column]),
      format.background,
    );
    if (HRef) grid.link(number, column, HRef);
    if (last > column || count(MergeDown) > 0) grid.merge(number, column, number + count(MergeDown), last);
  }
}

/** The rules are not worked out, so one may bring any faint cell into view. */
function addConditions(conditions: Xml, { backdrops }: Sheet, output: DocumentWriter): void {
  backdrops.add();
  const hides = ({ attributes: { Style = '' } }: Xml): boolean => /(?:^|;)\s*color:\s*(?:white|#fff)/i.test(Style);
  if (descendants(conditions, 'Format').some(hides)) output.notes.add(CONDITIONS_NOT_APPLIED);
}

function writeSheet({ name, grid, backdrops, options }: Sheet, output: DocumentWriter): void {
  if (/hidden/i.test(child(options, 'Visible')?.text ?? '')) {
    leaveOutHidden(output);
    return;
  }
  output.add(`[Sheet: ${name}]`);
  backdrops.hideFaintCells(grid);
  grid.write();
  const codes = (part: string): string | undefined => child(options, 'PageSetup', part)?.attributes.Data;
  const margins: Margins = [codes('Header'), codes('Footer')];
  addMargins([margins], output);
}

export function readExcel2003(text: string, output: DocumentWriter): void {
  let formatOf = stylesIn(undefined);
  let from1904 = false;
  let sheet: Sheet | undefined;
  for (const element of elementsIn(text, keep)) {
    const { name, attributes } = element;
    from1904 ||= name === 'Date1904';
    if (name === 'Styles') formatOf = stylesIn(element);
    if (name === 'Worksheet') {
      if (sheet) writeSheet(sheet, output);
      const [grid, backdrops] = [new Grid(output), new Backdrops(output)];
      sheet = { name: attributes.Name, grid, backdrops, formatOf, from1904, columns: [], lastRow: 0 };
    }
    if (!sheet) continue;
    if (name === 'Table') sheet.table = element;
    if (name === 'Column') addColumns(element, sheet);
    if (name === 'Row') addRow(element, sheet, output);
    if (name === 'WorksheetOptions') sheet.options = element;
    if (name === 'ConditionalFormatting') addConditions(element, sheet, output);
  }
  if (sheet) writeSheet(sheet, output);
}

import { type CellObject, read, set_cptable } from '@e965/xlsx';
import * as codePages from '@e965/xlsx/dist/cpexcel.full.mjs';
import { asBuffer } from '../../bytes.ts';
import { LAST_COLUMN } from '../cell-ranges.ts';
import { REASONS, Unreadable } from '../document.ts';
import { Grid, leaveOutHidden } from '../grid.ts';
import { formatted } from '../office/cell-formats.ts';
import { inStyle } from '../office/cell-style.ts';
import { type DocumentWriter, joinBounded } from '../output.ts';
import { addMargins } from '../printed-margins.ts';
import { ShadedCells } from '../shaded-cells.ts';
import { trimCell } from '../table-rows.ts';
import { type CellLook, cellKey, PAPER, type SheetLooks } from './cell-looks.ts';

set_cptable(codePages);

/** The usual spelling of the date formats that follow the reader's region. */
const REGIONAL: Record<string, string> = { 'm/d/yy': 'yyyy-mm-dd', 'm/d/yy h:mm': 'yyyy-mm-dd h:mm' };

export const DRAWINGS_NOT_READ = 'The charts, text boxes, tick boxes and drop-down lists of an .xls file are not read.';

function richText(text: string, { runs = [], font, background }: CellLook, output: DocumentWriter): string {
  const pieces = [{ start: 0, font }, ...runs].map((run, index) =>
    inStyle(text.slice(run.start, runs[index]?.start), { font: run.font, background }, output),
  );
  return joinBounded(pieces);
}

function cellText(cell: CellObject, look: CellLook, from1904: boolean, output: DocumentWriter): string {
  const { t: type, v: stored, z: format = 'General', w: shown } = cell;
  if (type === 'e' || type === 'b') return inStyle(shown ?? String(stored), look, output).trim();
  if (typeof stored !== 'number' && typeof stored !== 'string') return '';
  const value = look.runs ? richText(String(stored), look, output) : stored;
  const pattern = look.pattern ?? String(format);
  const text = formatted(value, REGIONAL[pattern] ?? pattern, from1904);
  if (!text && value) output.withhold(String(value));
  return look.runs ? text : trimCell(inStyle(text, look, output));
}

/** The library leaves out empty cells, so their colors come from the looks alone. */
function noteShading(rows: (CellObject[] | undefined)[], looks: SheetLooks['cells'], output: DocumentWriter): void {
  const shading = new ShadedCells();
  for (const [key, { background }] of looks) {
    const [row, column] = [Math.floor(key / LAST_COLUMN), key % LAST_COLUMN];
    shading.add(row, column, (rows[row]?.[column]?.v ?? '') !== '', background);
  }
  shading.note(output);
}

/** Reads an .xlsb file, or the `Workbook` stream of an .xls file. */
export async function readBinaryWorkbook(
  bytes: Uint8Array,
  looksOf: (sheet: number) => SheetLooks | Promise<SheetLooks>,
  output: DocumentWriter,
): Promise<void> {
  const options = { dense: true, cellNF: true, cellStyles: true, cellFormula: false, cellHTML: false };
  const { SheetNames: names, Sheets: sheets, Workbook: book } = read(asBuffer(bytes), options);
  const from1904 = Boolean(book?.WBProps?.date1904);
  if (!names.some((name) => sheets[name])) throw new Unreadable(REASONS.broken);
  // The preview releases of Excel 2007 laid out their records in another way, which the library reads as junk.
  if (names.some((name) => name.includes('\0'))) throw new Unreadable(REASONS.otherFormat);
  for (const [index, name] of names.entries()) {
    const sheet = sheets[name];
    if (book?.Sheets?.[index]?.Hidden) leaveOutHidden(output);
    else if (!sheet) output.omissions.add('A sheet of the workbook could not be read.');
    if (!sheet || book?.Sheets?.[index]?.Hidden) continue;
    output.add(`[Sheet: ${name}]`);
    const grid = new Grid(output);
    const { cells: looks, hasBackdrop, hasDrawings, addDrawings, isChart, margins = [] } = await looksOf(index);
    if (hasDrawings) output.omissions.add(DRAWINGS_NOT_READ);
    if (isChart) continue;
    // These arrays are sparse, and forEach skips their holes.
    sheet['!data']?.forEach((cells: CellObject[], row: number) => {
      cells.forEach((cell, column) => {
        const comments = (cell.c ?? []).map(({ t: text }) => ` [Comment: ${text}]`).join('');
        const isHidden = Boolean(sheet['!rows']?.[row]?.hidden || sheet['!cols']?.[column]?.hidden);
        const own = looks.get(cellKey(row, column)) ?? {};
        const look = hasBackdrop && own.background === PAPER ? { ...own, background: undefined } : own;
        grid.set(row, column, cellText(cell, look, from1904, output) + comments, isHidden);
        if (cell.l) grid.link(row, column, cell.l.Target);
      });
    });
    noteShading(sheet['!data'] ?? [], looks, output);
    for (const { s: first, e: last } of sheet['!merges'] ?? []) grid.merge(first.r, first.c, last.r, last.c);
    grid.write();
    addMargins(margins, output);
    await addDrawings?.(output);
  }
}

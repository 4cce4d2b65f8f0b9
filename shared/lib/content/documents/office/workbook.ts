import { REASONS } from '../document.ts';
import { Grid, leaveOutHidden } from '../grid.ts';
import type { DocumentWriter } from '../output.ts';
import { child, childrenNamed, isTrue, type Xml } from '../xml.ts';
import { type Archive, type Relationship, targetsOf } from './archive.ts';
import { type CellFormat, cellFormats, fontOf, formatted } from './cell-formats.ts';
import { type CellStyle, inStyle } from './cell-style.ts';
import { drawingText } from './shapes.ts';

interface Workbook {
  archive: Archive;
  /** A string of several runs is kept as it is, because a run with no font of its own takes the cell's. */
  strings: (string | Xml)[];
  formats: CellFormat[];
  from1904: boolean;
  output: DocumentWriter;
}

const LAST_COLUMN = 16_384;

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

function columnOf(reference: string | undefined): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference ?? '')?.[0];
  return letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) : undefined;
}

function storedValue(cell: Xml, strings: Workbook['strings']): string | number | Xml {
  const { t: type = 'n' } = cell.attributes;
  if (type === 'inlineStr' && child(cell, 'is')) return storedString(child(cell, 'is'));
  const stored = child(cell, 'v')?.text ?? '';
  // A program other than a spreadsheet may write a formula without working it out.
  const formula = type !== 'str' && child(cell, 'f')?.text;
  if (!stored) return formula ? `=${formula}` : '';
  if (type === 's') return strings[Number(stored)] ?? '';
  if (type === 'b') return isTrue(stored) ? 'TRUE' : 'FALSE';
  return type === 'n' && Number.isFinite(Number(stored)) ? Number(stored) : stored;
}

function cellText(cell: Xml, { strings, formats, from1904, output }: Workbook): string {
  const format = formats[Number(cell.attributes.s ?? 0)] ?? { pattern: 'General' };
  const stored = storedValue(cell, strings);
  if (stored === '') return '';
  const value = typeof stored === 'object' ? richText(stored, format, output) : stored;
  const text = formatted(value, format.pattern, from1904).trim();
  if (!text && value) output.withhold(String(value));
  return typeof stored === 'object' ? text : inStyle(text, format, output).trim();
}

const placeOf = (ref: string): [row: number, column: number] => [Number(/\d+/.exec(ref)?.[0]), columnOf(ref) ?? 0];

async function readCells(part: string, links: Map<string, Relationship>, book: Workbook): Promise<void> {
  const grid = new Grid(book.output);
  const hiddenColumns = new Uint8Array(LAST_COLUMN + 1);
  let row = 0;
  for await (const element of book.archive.stream(part, ['col', 'row', 'mergeCell', 'hyperlink'], ['oleObject'])) {
    const { hidden, min, max, width, ht, r, ref = '', id = '' } = element.attributes;
    const isHidden = isTrue(hidden) || Number(width ?? ht) === 0;
    if (element.name === 'col' && isHidden) hiddenColumns.fill(1, Number(min), Number(max) + 1);
    if (element.name === 'oleObject') book.output.omissions.add(REASONS.embedded);
    if (element.name === 'mergeCell') grid.merge(...placeOf(ref), ...placeOf(ref.split(':')[1] ?? ref));
    if (element.name === 'hyperlink') grid.link(...placeOf(ref), links.get(id)?.target);
    if (element.name === 'row') row = Number(r) || row + 1;
    let column = 0;
    for (const cell of childrenNamed(element, 'c')) {
      column = columnOf(cell.attributes.r) ?? column + 1;
      grid.set(row, column, cellText(cell, book), isHidden || hiddenColumns[column] === 1);
    }
    if (grid.isFull) break;
  }
  grid.write();
}

/** Tick boxes and option buttons float above the cells, in a drawing of the older kind. */
async function readTickBoxes(part: string, { archive, output }: Workbook): Promise<void> {
  const textIn = (element: Xml): string => element.text + element.children.map(textIn).join('');
  for await (const shape of archive.stream(part, ['shape'])) {
    const control = child(shape, 'ClientData');
    const isHidden = /visibility:\s*hidden/.test(shape.attributes.style ?? '');
    if (isHidden || !/^(?:Checkbox|Radio)$/.test(control?.attributes.ObjectType ?? '')) continue;
    const row = Number(child(control, 'Anchor')?.text.split(',')[2]) + 1;
    const label = childrenNamed(shape, 'textbox').map(textIn).join('').replace(/\s+/g, ' ').trim();
    output.add(
      `[Tick box in row ${row}] ${child(control, 'Checked')?.text.trim() === '1' ? '☒' : '☐'} ${label}`.trim(),
    );
  }
}

async function readSheet(part: string, book: Workbook): Promise<void> {
  const { archive, output } = book;
  const relationships = await archive.relationships(part);
  // A table's style fills its header row, under text that is often white.
  const hasTable = targetsOf(relationships, 'table').length > 0;
  const formats = hasTable ? book.formats.map((format) => ({ ...format, background: undefined })) : book.formats;
  await readCells(part, relationships, { ...book, formats });
  for await (const comment of archive.stream(targetsOf(relationships, 'comments')[0], ['comment'])) {
    output.add(`[Comment on ${comment.attributes.ref}] ${richText(child(comment, 'text') ?? '', {}, output)}`);
  }
  if (targetsOf(relationships, 'ctrlProp').length > 0) {
    for (const drawing of targetsOf(relationships, 'vmlDrawing')) await readTickBoxes(drawing, book);
  }
  for (const drawing of targetsOf(relationships, 'drawing')) output.add(await drawingText(archive, drawing, output));
}

export async function readWorkbook(archive: Archive, main: string, output: DocumentWriter): Promise<void> {
  const workbook = await archive.read(main);
  const relationships = await archive.relationships(main);
  const strings: Workbook['strings'] = [];
  for await (const item of archive.stream(targetsOf(relationships, 'sharedStrings')[0], ['si']))
    strings.push(storedString(item));
  const formats = cellFormats(await archive.read(targetsOf(relationships, 'styles')[0]));
  const book = {
    archive,
    strings,
    formats,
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

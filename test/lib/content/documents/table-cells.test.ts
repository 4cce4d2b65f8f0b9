import { describe, expect, it } from 'vitest';
import { docx, paragraph, pptx, run, xlsx } from '../files.ts';
import { openDocument, xls } from './builders.ts';
import { textOf } from './support.ts';

type Row = string[];

const each = (items: string[], write: (item: string) => string): string => items.map(write).join('');
const lines = (cell: string, write: (line: string) => string): string => each(cell.split('\n'), write);
const wordRow = (cells: Row): string => `<w:tr>${each(cells, (cell) => `<w:tc>${cell}</w:tc>`)}</w:tr>`;
const wordTable = (...rows: Row[]): string => `<w:tbl>${rows.map(wordRow).join('')}</w:tbl>`;
const openTable = (cells: Row): string =>
  `<table:table table:name="Data"><table:table-row>${each(cells, (cell) => `<table:table-cell>${cell}</table:table-cell>`)}</table:table-row></table:table>`;
const openRow = (row: Row): string => openTable(row.map((cell) => lines(cell, (line) => `<text:p>${line}</text:p>`)));
const slideCell = (cell: string): string =>
  `<a:tc>${lines(cell, (line) => `<a:p><a:r><a:t>${line}</a:t></a:r></a:p>`)}</a:tc>`;

const FORMATS: Record<string, (row: Row) => Buffer | string> = {
  docx: (row) => docx(wordTable(row.map((cell) => lines(cell, (line) => paragraph(run(line)))))),
  'docx with line breaks': (row) =>
    docx(wordTable(row.map((cell) => paragraph(run(cell.replaceAll('\n', '</w:t><w:br/><w:t>')))))),
  rtf: (row) => `{\\rtf1\\trowd\\intbl ${each(row, (cell) => `${cell.replaceAll('\n', '\\par ')}\\cell `)}\\row}`,
  odt: (row) => openDocument('text', openRow(row)),
  ods: (row) => openDocument('spreadsheet', openRow(row)),
  odp: (row) => openDocument('presentation', `<draw:page><draw:frame>${openRow(row)}</draw:frame></draw:page>`),
  xlsx: (row) => xlsx(`<row>${each(row, (cell) => `<c t="inlineStr"><is><t>${cell}</t></is></c>`)}</row>`),
  xls: (row) => xls([row]),
  xlsb: (row) => xls([row], 'xlsb'),
  pptx: (row) => pptx(`<p:graphicFrame><a:tr>${each(row, slideCell)}</a:tr></p:graphicFrame>`),
};
const PROSE = 'A paragraph that is long enough to wrap in its cell';

describe.each(Object.entries(FORMATS))('blank lines in the cells of %s', (_format, build) => {
  it.each([
    [['Visit\nLabour\nParts', '\n200\n50'], 'Visit / Labour / Parts | [blank] / 200 / 50'],
    [['Labour\nVisit\nParts', '200\n\n50\n'], 'Labour / Visit / Parts | 200 / [blank] / 50'],
    [['\nLabour\n\nParts', '250'], 'Labour / Parts | 250'],
    [['\nTotal', '\n250'], 'Total | 250'],
    [[`${PROSE}\nParts`, '200\n\n50'], `${PROSE} / Parts | 200 / 50`],
    [[`${PROSE}\n\nEnd`, `${PROSE}\nMore\nEnd`], `${PROSE} / End | ${PROSE} / More / End`],
  ])('reads %j', async (row, expected) => {
    expect((await textOf(build(row))).split('\n').at(-1)).toBe(expected);
  });
});

describe('a list number in an empty cell', () => {
  const numbering =
    '<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>';
  const numbered = (mark = ''): string =>
    paragraph('', `<w:numPr><w:numId w:val="1"/></w:numPr><w:rPr>${mark}</w:rPr>`);
  const wordText = (...cells: string[]): Promise<string> =>
    textOf(docx(wordTable(...cells.map((cell) => [cell, paragraph(run('Doors'))])), { numbering }));

  it('is kept in a .docx file, but not shown under a merged cell', async () => {
    const covered = `<w:tcPr><w:vMerge/></w:tcPr>${numbered()}`;
    expect(await wordText(numbered(), covered, numbered())).toBe('1. | Doors\n[merged ↑] | Doors\n3. | Doors');
  });

  it.each(['<w:vanish/>', '<w:color w:val="FFFFFF"/>', '<w:sz w:val="2"/>'])('stays hidden by %s', async (mark) => {
    expect(await wordText(numbered(mark))).toBe('| Doors');
  });

  it('is kept in an .odt file', async () => {
    const style =
      '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/></text:list-style>';
    const list = '<text:list text:style-name="L"><text:list-item><text:p/></text:list-item></text:list>';
    expect(await textOf(openDocument('text', openTable([list, '<text:p>Doors</text:p>']), style))).toBe('1. | Doors');
  });
});

it('keeps the empty cells of a nested RTF table in place', async () => {
  const rows = String.raw`a\nestcell\nestcell 1\nestcell\nestrow b\nestcell 2\nestcell\nestrow`;
  expect(await textOf(String.raw`{\rtf1\intbl ${rows}\cell x\cell\row}`)).toBe(String.raw`a \|  \| 1 / b \| 2 | x`);
});

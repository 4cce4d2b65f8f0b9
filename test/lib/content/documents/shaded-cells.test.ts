import { describe, expect, it } from 'vitest';
import { SHADING_NOT_GIVEN } from '../../../../shared/lib/content/documents/shaded-cells.ts';
import { docx, paragraph, pptx, run, xlsx } from '../files.ts';
import { openDocument, shorts, xlsOfRecords, xlsRecord } from './builders.ts';
import { read } from './support.ts';

/** A cell is its text, with a `*` in front when it is shaded. */
type Rows = string[][];

const table = (rows: Rows, row: (cells: string) => string, cell: (text: string, isShaded: boolean) => string): string =>
  rows.map((cells) => row(cells.map((text) => cell(text.replace('*', ''), text.startsWith('*'))).join(''))).join('');

const openFile = (kind: string, rows: Rows): Buffer =>
  openDocument(
    kind,
    `<table:table table:name="Plan">${table(
      rows,
      (cells) => `<table:table-row>${cells}</table:table-row>`,
      (text, isShaded) =>
        `<table:table-cell table:style-name="${isShaded}"><text:p>${text}</text:p></table:table-cell>`,
    )}</table:table>`,
    '<style:style style:name="true"><style:table-cell-properties fo:background-color="#00ff00"/></style:style>',
  );

function xls(rows: Rows): Buffer {
  const style = (shading: number): Buffer => xlsRecord(0xe0, shorts(0, 0, 0, 0, 0, 0, 0, 0, shading << 10, 11));
  const cells = rows.flatMap((texts, row) =>
    texts.map((text, column) => {
      const [place, label] = [shorts(row, column, Number(text.startsWith('*'))), text.replace('*', '')];
      if (label) return xlsRecord(0x204, place, shorts(label.length), Buffer.from(`\0${label}`));
      return xlsRecord(0xbe, place, shorts(column));
    }),
  );
  return xlsOfRecords(0x600, [style(0), style(1)], cells);
}

const FORMATS: Record<string, (rows: Rows) => Buffer | string> = {
  docx: (rows) =>
    docx(
      `<w:tbl>${table(
        rows,
        (cells) => `<w:tr>${cells}</w:tr>`,
        (text, isShaded) =>
          `<w:tc><w:tcPr><w:shd w:fill="${isShaded ? '00FF00' : 'auto'}"/></w:tcPr>${paragraph(run(text))}</w:tc>`,
      )}</w:tbl>`,
    ),
  xlsx: (rows) =>
    xlsx(
      table(
        rows,
        (cells) => `<row>${cells}</row>`,
        (text, isShaded) => `<c t="str" s="${Number(isShaded)}"><v>${text}</v></c>`,
      ),
      {
        styles: `<fills><fill/><fill><patternFill patternType="solid"><fgColor rgb="FF00FF00"/></patternFill></fill></fills>
          <cellXfs><xf/><xf fillId="1"/></cellXfs>`,
      },
    ),
  pptx: (rows) =>
    pptx(
      `<p:graphicFrame>${table(
        rows,
        (cells) => `<a:tr>${cells}</a:tr>`,
        (text, isShaded) =>
          `<a:tc><a:p><a:r><a:t>${text}</a:t></a:r></a:p><a:tcPr><a:solidFill><a:srgbClr val="${isShaded ? '00FF00' : 'FFFFFF'}"/></a:solidFill></a:tcPr></a:tc>`,
      )}</p:graphicFrame>`,
    ),
  rtf: (rows) => {
    const lines = rows.map((cells) => {
      const edges = cells.map((text, at) => `${text.startsWith('*') ? '\\clcbpat1' : ''}\\cellx${at + 1}000`);
      return `\\trowd${edges.join('')}\\intbl ${cells.map((text) => `${text.replace('*', '')}\\cell `).join('')}\\row`;
    });
    return `{\\rtf1{\\colortbl;\\red0\\green255\\blue0;}${lines.join('')}}`;
  },
  odt: (rows) => openFile('text', rows),
  ods: (rows) => openFile('spreadsheet', rows),
  xls,
};

describe.each(Object.keys(FORMATS))('empty shaded cells in %s', (format) => {
  const notesOn = async (...rows: Rows) => (await read(FORMATS[format]([['Name', 'May', 'June'], ...rows]))).notes;

  it('get a note where their color may be the answer', async () => {
    expect(await notesOn(['Ann', '', '*'])).toEqual([SHADING_NOT_GIVEN]);
  });

  it('get none as a band, a spacer or a border', async () => {
    expect(await notesOn(['*Ann', '*', '*'], ['*', '*', '*'], ['Bo', '1', '2', '*'])).toEqual([]);
  });
});

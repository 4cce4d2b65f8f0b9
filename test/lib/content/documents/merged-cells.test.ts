import { describe, expect, it } from 'vitest';
import { docx, paragraph, pdf, pptx, run, shown, xlsx } from '../files.ts';
import { openDocument } from './builders.ts';
import { textOf } from './support.ts';

// `<` is covered from the left, and `^` from above.
const TIMETABLE = [
  ['Timetable', '<', '<', '<'],
  ['Time', 'Mon', 'Tue', 'Wed'],
  ['9', 'Exam', '<', 'Lab'],
  ['10', 'Art', '', '^'],
  ['Total', '<', '<', '4'],
];
const EXPECTED =
  'Timetable\nTime | Mon | Tue | Wed\n9 | Exam | [merged ←] | Lab\n10 | Art |  | [merged ↑]\nTotal |  |  | 4';

function table(writeRow, writeCell) {
  const cellOf = (row, y) => (text, x) => {
    const across =
      1 +
      row
        .slice(x + 1)
        .concat('')
        .findIndex((next) => next !== '<');
    return writeCell({ text, x, y, across, down: TIMETABLE[y + 1]?.[x] === '^' ? 2 : 1, isCovered: /[<^]/.test(text) });
  };
  return TIMETABLE.map((row, y) => writeRow(row.map(cellOf(row, y)).join(''), y)).join('');
}

const openTable = `<table:table table:name="Data">${table(
  (cells) => `<table:table-row>${cells}</table:table-row>`,
  ({ text, across, down, isCovered }) =>
    isCovered
      ? '<table:covered-table-cell/>'
      : `<table:table-cell table:number-columns-spanned="${across}" table:number-rows-spanned="${down}"><text:p>${text}</text:p></table:table-cell>`,
)}</table:table>`;

function wordCell({ text, across, isCovered }) {
  const properties = text === '^' ? '<w:vMerge/>' : `<w:gridSpan w:val="${across}"/>`;
  return text === '<' ? '' : `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(run(isCovered ? '' : text))}</w:tc>`;
}

const slideCell = ({ text, isCovered }) =>
  isCovered ? `<a:tc ${text === '<' ? 'h' : 'v'}Merge="1"/>` : `<a:tc><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:tc>`;

const sheetCell = ({ text, isCovered }) => `<c t="inlineStr"><is><t>${isCovered ? '' : text}</t></is></c>`;
const sheet = (rows, ...ranges) => xlsx(rows + ranges.map((ref) => `<mergeCell ref="${ref}"/>`).join(''));

const rtfCell = ({ text, x, across, isCovered }) =>
  text === '<'
    ? ''
    : `${isCovered ? '\\clvmrg' : ''}\\cellx${(x + across) * 1000}\\intbl ${isCovered ? '' : text}\\cell `;

const htmlCell = ({ text, across, down, isCovered }) =>
  isCovered ? '' : `<td colspan=${across} rowspan=${down}>${text}`;

function drawnCell({ text, x, y, across, down, isCovered }) {
  const [left, top] = [70 + x * 80, 714 - y * 20];
  return isCovered ? '' : `${left} ${top} ${across * 80} ${down * -20} re S ${shown(text, left + 4, top - 14, 10)}`;
}

describe('a merged cell', () => {
  it.each([
    ['docx', docx(`<w:tbl>${table((cells) => `<w:tr>${cells}</w:tr>`, wordCell)}</w:tbl>`)],
    ['pptx', pptx(`<p:graphicFrame>${table((cells) => `<a:tr>${cells}</a:tr>`, slideCell)}</p:graphicFrame>`)],
    [
      'xlsx',
      sheet(
        table((cells) => `<row>${cells}</row>`, sheetCell),
        'A1:D1',
        'B3:C3',
        'D3:D4',
        'A5:C5',
      ),
    ],
    ['odt', openDocument('text', openTable)],
    ['ods', openDocument('spreadsheet', openTable)],
    ['rtf', `{\\rtf1${table((cells) => `\\trowd ${cells}\\row`, rtfCell)}}`],
    ['html', `<table>${table((cells) => `<tr>${cells}`, htmlCell)}</table>`],
  ])('differs from an empty one in %s', async (_format, file) => {
    expect(await textOf(file)).toContain(EXPECTED);
  });

  it('differs from an empty one in a ruled table of a PDF', async () => {
    const content = table((cells, y) => (y > 0 && y < 4 ? cells : ''), drawnCell);
    expect(await textOf(pdf([content]))).toContain(EXPECTED.split('\n').slice(1, 4).join('\n'));
  });

  it('is not assumed where a PDF draws borders only between its headings', async () => {
    const headings = table((cells, y) => (y === 1 ? cells : ''), drawnCell);
    const row = (y) => shown('9', 74, y, 10) + shown('Art', 154, y, 10) + shown('Lab', 314, y, 10);
    const text = await textOf(pdf([`${headings} 70 674 320 -40 re S ${row(660)}${row(640)}`]));
    expect(text).toContain('9 | Art |  | Lab\n9 | Art |  | Lab');
  });

  it.each([
    ['top', 700],
    ['middle', 690],
    ['bottom', 680],
  ])('is told in a PDF by level rules that stop short of a label at the %s of its rows', async (_place, y) => {
    const rule = (y, from) => `${from} ${y} m 370 ${y} l S\n`;
    const rules = [rule(714, 70), rule(694, 170), rule(674, 70), rule(654, 170), rule(634, 70)];
    const rows = ['M6', 'M8', 'M6', 'M8'].map(
      (size, at) => shown(size, 174, 700 - at * 20, 10) + shown(`0.${at}5`, 274, 700 - at * 20, 10),
    );
    const text = await textOf(
      pdf([[...rules, shown('Bolt', 74, y, 10), shown('Nut', 74, y - 40, 10), ...rows].join('')]),
    );
    expect(text).toContain('Bolt | M6 | 0.05\n[merged ↑] | M8 | 0.15\nNut | M6 | 0.25\n[merged ↑] | M8 | 0.35');
  });

  it('is not assumed for a remark beside the totals of a PDF', async () => {
    const rules = '70 714 m 370 714 l 170 694 m 370 694 l 70 674 m 370 674 l S ';
    const totals = ['Net', 'Total'].map(
      (label, at) => shown(label, 174, 700 - at * 20, 10) + shown('9.00', 274, 700 - at * 20, 10),
    );
    expect(await textOf(pdf([rules + shown('Thank you', 74, 690, 10) + totals.join('')]))).not.toContain('merged');
  });

  it('keeps later headings in place when it lies in the first row of an RTF table', async () => {
    const row = (...cells) => `\\trowd ${cells.map(rtfCell).join('')}\\row`;
    const headings = row({ text: 'Item', x: 0, across: 2 }, { text: 'Price', x: 2, across: 1 });
    const values = row(...['Bolt', '6', '40'].map((text, x) => ({ text, x, across: 1 })));
    expect(await textOf(`{\\rtf1${headings}${values}}`)).toBe('Item |  | Price\nBolt | 6 | 40');
  });

  it('shows how far a heading reaches that is alone in its row', async () => {
    const rows = '<tr><td><td><td colspan=2>Next year<tr><td>Item<td>Now<td>Q1<td>Q2<tr><td>Bolt<td>1<td>2<td>3';
    expect(await textOf(`<table>${rows}</table>`)).toContain('|  | Next year | [merged ←]\nItem | Now | Q1 | Q2');
  });

  it('is not assumed where a border is uneven', async () => {
    const row = (spans, ...texts) =>
      `<w:tr>${texts.map((text, at) => wordCell({ text, across: spans[at] })).join('')}</w:tr>`;
    const rows = row([1, 1, 2, 1], 'Item', 'Qty', 'Price', 'Sum') + row([1, 2, 1, 1], 'Bolt', '2', '4', '8');
    expect(await textOf(docx(`<w:tbl>${rows}</w:tbl>`))).toBe('Item | Qty | Price | Sum\nBolt | 2 | 4 | 8');
  });

  it('leaves no mark when it is empty, and adds no column to a sheet', async () => {
    const row = (...texts) => `<row>${texts.map((text) => sheetCell({ text, isCovered: false })).join('')}</row>`;
    const file = sheet(row('a', '', 'b') + row('c', '', 'd') + row('e', 'f'), 'B1:B2', 'C2:XFD2');
    expect(await textOf(file)).toBe('[Sheet: Data]\na |  | b\nc |  | d\ne | f');
  });

  it('covers the same cells in whatever order a sheet lists its ranges', async () => {
    const row = (...texts) => `<row>${texts.map((text) => sheetCell({ text, isCovered: false })).join('')}</row>`;
    const rows = row('a', '1', 'x') + row('CANARY', '2', 'y') + row('b', '3', 'CANARY') + row('', '4', 'CANARY');
    const ranges = ['A1:A2', 'C2:C1048576', 'A3:A4'];
    const expected = '[Sheet: Data]\na | 1 | x\n[merged ↑] | 2 | y\nb | 3 | [merged ↑]\n[merged ↑] | 4 | [merged ↑]';
    expect(await textOf(sheet(rows, ...ranges))).toBe(expected);
    expect(await textOf(sheet(rows, ...ranges.toReversed()))).toBe(expected);
  });
});

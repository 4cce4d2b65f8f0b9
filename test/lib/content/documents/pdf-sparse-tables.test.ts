import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fuzz } from '../../../support/fuzz.ts';
import { pdf, shown } from '../files.ts';
import { textOf } from './support.ts';

// Every letter of this font is 5 points wide at 10 points.
const font = `/Subtype/Type1/BaseFont/Helvetica/FirstChar 32/LastChar 126/Widths[${'500 '.repeat(95)}]`;
const [LEFT, CENTER, RIGHT] = [0, 0.5, 1];
const COLUMN_WIDTH = 70;

const cell = (text, column, y, alignment) =>
  text && shown(text, 44 + column * COLUMN_WIDTH + (COLUMN_WIDTH - 8 - text.length * 5) * alignment, y, 10);
const row = (cells, y, alignment) => cells.map((text, at) => cell(text, at, y, at > 0 ? alignment : LEFT)).join('');

async function cellsOf(...pages) {
  // Where the headings miss their amounts, the page also gets a warning and an image.
  const lines = (await textOf(pdf(pages, { font })))
    .split('\n')
    .filter((line) => !/^\[(?:Page |This page has an irregular table|shown as an image)/.test(line));
  return lines.map((line) => line.split('|').map((text) => text.trim()));
}
const trimmed = (cells) => cells.slice(0, cells.findLastIndex(Boolean) + 1);

describe('a table with many empty cells in a PDF', () => {
  it('keeps each amount under its heading, however the two are aligned and the rows are spaced', async () => {
    const headings = fc.constantFrom(
      ['Current', '1-30', '31-60', '61-90', '90+'],
      ['Q1', 'Q2', 'Q3', 'Q4', 'Year'],
      ['2023', '2024', '2025', '2026', '2027'],
      ['Fuel', 'Meals', 'Hotel', 'Other', 'Total'],
    );
    const amount = fc.integer({ min: 100, max: 999_999 }).map((cents) => (cents / 100).toFixed(2));
    const amounts = fc.array(fc.oneof(fc.constant(''), amount), { minLength: 5, maxLength: 5 });
    const rows = fc.array(
      amounts.filter((cells) => cells.some(Boolean)),
      { minLength: 2, maxLength: 6 },
    );
    const anyAlignment = fc.constantFrom(LEFT, CENTER, RIGHT);
    const layout = fc.tuple(anyAlignment, anyAlignment, fc.constantFrom(12, 18, 22, 27));
    await fc.assert(
      fc.asyncProperty(headings, rows, layout, async (names, values, [alignment, ofAmounts, pitch]) => {
        // Headings of one width do not show how they are set, so the page itself may leave the pairing open.
        fc.pre(ofAmounts === RIGHT || names.some((name) => name.length !== names[0].length));
        const table = [['Customer', ...names], ...values.map((cells, at) => [`Client${'ABCDEF'[at]}`, ...cells])];
        const page = table.map((cells, at) => row(cells, 700 - at * pitch, at > 0 ? ofAmounts : alignment)).join('');
        expect(await cellsOf(page)).toEqual(table.map(trimmed));
      }),
      fuzz,
    );
  });

  it('invents no empty cell where rows were typed with spaces and do not line up', async () => {
    const table = [
      ['Battery racks', '6', '11,400.00'],
      ['Cooling kit', '1', '1,080.50'],
      ['Cable', '12', '96.00'],
    ];
    const page = table.map((cells, at) => shown(cells.join('    '), 72, 700 - at * 16, 10)).join('');
    expect(await cellsOf(page)).toEqual(table);
  });

  it.each([CENTER, RIGHT])('pairs headings set at %s with short figures set flush left', async (alignment) => {
    const table = [
      ['Customer', '1-30', '31-60', '61-90', '90+'],
      ['Ace', '926', '935', '', '339'],
      ['Bay', '', '', '', '873'],
      ['Cod', '2'],
      ['Dab', '42', '', '312'],
    ];
    expect(
      await cellsOf(table.map((cells, at) => row(cells, 700 - at * 22, at > 0 ? LEFT : alignment)).join('')),
    ).toEqual(table);
  });

  it.each([CENTER, RIGHT])(
    'keeps empty columns between figures set flush left under headings at %s',
    async (alignment) => {
      const table = [
        ['Customer', 'Q1', 'Q2', 'Q3', 'Q4', 'Year'],
        ['Ace', '', '817', '', '685'],
        ['Bay', '', '224'],
        ['Cod', '', '492', '', '520'],
      ];
      const page = table.map((cells, at) => row(cells, 700 - at * 22, at > 0 ? LEFT : alignment)).join('');
      expect(await cellsOf(page)).toEqual(table);
    },
  );

  it('does not take the first row of a further page for its headings', async () => {
    const rows = [
      ['Monday', 'Room', '189.00'],
      ['Friday', 'Visa', '', '5000.00'],
      ['Friday', 'Amex', '', '2182.00'],
    ];
    const page = (table) => table.map((cells, at) => row(cells, 700 - at * 14, RIGHT)).join('');
    const first = [['Date', 'Item', 'Charges', 'Credits'], rows[0]];
    expect(await cellsOf(page(first), page(rows))).toEqual([...first, ...rows]);
  });

  it('keeps a lone amount in its column after empty rows', async () => {
    const rows = [['VAT', 'Net', 'Fee'], ['2.50', '77.00', '1.00'], [], [], ['', '77.00'], [], [], ['', '', '1.00']];
    const page = rows.map((cells, at) => row(cells, 700 - at * 14, at > 0 ? RIGHT : LEFT)).join('');
    expect(await cellsOf(page)).toEqual(rows.filter(({ length }) => length > 0));
  });
});

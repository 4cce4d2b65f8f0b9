import { describe, expect, it } from 'vitest';
import { pdf, shown } from '../files.ts';
import { textOf } from './support.ts';

const COURIER = '/Subtype/Type1/BaseFont/Courier';
// Every letter of this font is 5 points wide at 10 points, but for the space and the punctuation, which are half as wide.
const widths = Array.from({ length: 95 }, (_, at) => (/[ .,]/.test(String.fromCharCode(32 + at)) ? 250 : 500));
const PROPORTIONAL = `/Subtype/Type1/BaseFont/Helvetica/FirstChar 32/LastChar 126/Widths[${widths.join(' ')}]`;

const linesOf = async (parts, font = PROPORTIONAL) =>
  (await textOf(pdf([parts.flat(2).join('')], { font }))).split('\n').slice(1);
const typed = (...lines) =>
  linesOf(
    lines.map((line, at) => shown(line, 40, 700 - at * 12, 10)),
    COURIER,
  );
/** Draws words as TeX does: in one object, with gaps in thousandths of the font size and no space character. */
const set = (x, y, ...parts) =>
  `BT /F 10 Tf ${x} ${y} Td [${parts.map((part) => (typeof part === 'number' ? -part : `(${part})`)).join(' ')}]TJ ET\n`;
const words = (text, gap) => text.split(' ').flatMap((word, at) => (at > 0 ? [gap, word] : [word]));
const at = (y, ...cells) => cells.map(([x, text]) => shown(text, x, y, 10));

describe('a PDF that is typed in a fixed-width font', () => {
  it('keeps an amount whole, although shorter amounts start where its thousands end', async () => {
    expect(
      await typed(
        'Date     Details           Debit      Balance',
        '1 May    Room 12           41,83       664,90',
        '2 May    Cable 5 m      3 732,83   405 322,03',
        '3 May    Rent             908,13        12,32',
      ),
    ).toEqual([
      'Date | Details | Debit | Balance',
      '1 May | Room 12 | 41,83 | 664,90',
      '2 May | Cable 5 m | 3 732,83 | 405 322,03',
      '3 May | Rent | 908,13 | 12,32',
    ]);
  });

  it('parts cells and headings that are one space apart, where other rows show two columns', async () => {
    expect(
      await typed(
        'Item     Qty Unit price Line total',
        'Rack       2      12.00      24.00',
        'Desk     250 100 784.01       9.00',
      ),
    ).toEqual(['Item | Qty | Unit price | Line total', 'Rack | 2 | 12.00 | 24.00', 'Desk | 250 | 100 784.01 | 9.00']);
  });

  it('takes typed bars and dashes for borders', async () => {
    expect(
      await typed('Item | Debit | Credit', '=====+=======+=======', 'Rent | 90.00 |', 'Wage |       | 500.00'),
    ).toEqual(['Item | Debit | Credit', 'Rent | 90.00', 'Wage |  | 500.00']);
  });

  it('takes two spaces after a sentence for no column', async () => {
    const line = 'tell us if anything is wrong.  Letters should quote it';
    expect(await typed('Total     12.00', '', line)).toContain(line.replace('  ', ' '));
  });
});

describe('the gaps between the words of a PDF', () => {
  it('parts cells by a gap that is wider than the usual one, on a page without space characters', async () => {
    const row = (y, name, count, price) => set(72, y, ...words(name, 330), 6000, count, 450, ...words(price, 330));
    expect(await linesOf([row(700, 'Big Rack', '250', '5 156.94'), row(688, 'Oak Desk', '100', '7 397.56')])).toEqual([
      'Big Rack | 250 | 5 156.94',
      'Oak Desk | 100 | 7 397.56',
    ]);
  });

  it('parts cells that a stretched space character leads to', async () => {
    const heading = set(72, 700, 'Line item', 5000, 'Net due ', 380, 'Tax due ', 380, 'Sum due');
    const lines = await linesOf([heading, at(688, [72, 'Rack'], [234, '9.00'])]);
    expect(lines).toEqual([
      expect.stringContaining('irregular table'),
      'Line item | Net due | Tax due | Sum due',
      'Rack |  |  | 9.00',
      '[shown as an image]',
    ]);
  });

  it('adds no column marks to a justified line beneath figures', async () => {
    const line = 'Please tell us within 14 days if anything is wrong';
    const totals = [at(700, [72, 'Net of all tax'], [300, '9.00']), at(688, [72, 'Sum to be paid'], [300, '10.00'])];
    const greeting = shown('We thank you for the order that you sent us last week', 72, 740, 10);
    expect(await linesOf([greeting, totals, set(72, 660, ...words(line, 380))])).toContain(line);
  });

  it('adds no column marks to a justified line of names and numbers', async () => {
    const line = 'Phone Desk (0 36 41) 40 54';
    const totals = [at(700, [72, 'Net of all tax'], [300, '9.00']), at(688, [72, 'Sum to be paid'], [300, '10.00'])];
    expect(await linesOf([totals, `3.5 Tw ${shown(line, 72, 660, 10)}`])).toContain(line);
  });

  it('does not cut a label where the value beneath it happens to end', async () => {
    const labels = at(700, [72, 'Invoice number'], [200, 'Customer'], [300, 'Order']);
    const values = at(688, [72, '1234567'], [200, '42'], [300, '7']);
    const table = [
      at(660, [72, 'No.'], [109.5, 'Item'], [300, 'Sum']),
      at(648, [72, '1'], [109.5, 'Rack'], [300, '9.00']),
    ];
    expect((await linesOf([labels, values, table]))[0]).toBe('Invoice number | Customer | Order');
  });
});

describe('the rows of a table in a PDF', () => {
  const first = 'Yearly upkeep of the lift and its';

  it('takes in a line that is drawn after the figures of its row, but no subheading', async () => {
    const row = (y) => at(y, [72, first], [400, '90.00']);
    const page = [row(700), at(688, [72, 'telephone']), row(676), at(664, [72, 'Hardware']), row(652)];
    expect(await linesOf(page)).toEqual([
      `${first} telephone | 90.00`,
      `${first} | 90.00`,
      'Hardware',
      `${first} | 90.00`,
    ]);
  });

  it('takes in the lines above its figures, and keeps two numbers apart at the break', async () => {
    const page = [
      at(720, [72, 'Rack'], [400, '5.00']),
      at(700, [72, first]),
      at(688, [72, 'telephone in room 12']),
      at(676, [72, '500 calls'], [400, '90.00']),
    ];
    expect(await linesOf(page)).toEqual(['Rack | 5.00', `${first} telephone in room 12 / 500 calls | 90.00`]);
  });

  it('keeps a lone figure under its heading, when one border encloses several columns', async () => {
    const borders = [60, 190, 400].map((x) => `${x} 660 m ${x} 712 l S\n`);
    const page = [
      at(700, [72, 'Work'], [200, 'Hours'], [260, 'Rate'], [320, 'Cost']),
      at(686, [72, 'Parts'], [320, '2,100']),
      at(672, [72, 'Paint'], [200, '2'], [260, '150'], [320, '300']),
    ];
    expect(await linesOf([borders, page])).toContain('Parts |  |  | 2,100');
  });

  it('keeps a currency sign with a short amount that stands far from it', async () => {
    const page = [
      at(700, [72, 'Cash'], [200, '$'], [270, '15']),
      at(688, [72, 'Debtors'], [200, '$'], [245, '9845000']),
    ];
    expect(await linesOf(page)).toEqual(['Cash | $ 15', 'Debtors | $ 9845000']);
  });

  it('keeps a date and an amount out of a justified description beside them', async () => {
    const page = [
      set(72, 700, '16.03.2027', 480, ...words('Travel and lodging for the workshop', 510)),
      set(121.8, 688, ...words('in the north', 330)),
      set(306, 700, '45.47', 3000, '7.81'),
      set(72, 670, '17.03.2027', 480, ...words('Big Oak Desk', 330), 13000, '9.00', 3000, '1.81'),
    ];
    expect((await linesOf(page))[0]).toBe(
      '16.03.2027 | Travel and lodging for the workshop in the north | 45.47 | 7.81',
    );
  });

  it('keeps amounts under their heading when the label of a total stands beneath it', async () => {
    const page = [
      at(700, [72, 'Details'], [200, 'Debit'], [300, 'Balance']),
      at(686, [72, 'Rent'], [200, '9.00'], [380, '1.00']),
      at(672, [72, 'Power'], [200, '3.00'], [380, '4.00']),
      at(658, [305, 'Total'], [380, '5.00']),
    ];
    const rows = (await linesOf(page)).map((line) => line.split(' | '));
    expect(rows[1][rows[0].indexOf('Balance')]).toBe('1.00');
  });
});

import { describe, expect, it } from 'vitest';
import { pdf } from '../files.ts';
import { font, left, right, widthOf } from './pdf-pages.ts';
import { textOf } from './support.ts';

/** A browser draws each character as an object of its own. */
const byLetter = (x, y, text, tracking = 0) =>
  [...text].map((letter, at) => left(x + widthOf(text.slice(0, at)) + at * tracking, y, letter)).join('');
const INTRODUCTION = left(72, 760, 'Thank you for your order of last week');

async function linesOf(...pages) {
  const text = await textOf(
    pdf(
      pages.map((page) => INTRODUCTION + page.flat().join('')),
      { font },
    ),
  );
  return text.split('\n').filter((line) => !/^\[Page|^Thank you/.test(line));
}

describe('the cells of a table in a PDF', () => {
  it('keeps a date or an amount whole, although its spaces line up with those of other rows', async () => {
    const row = (y, ...cells) => cells.map((cell, at) => byLetter(72 + at * 120, y, cell));
    const rows = [
      ['04 Mar 2027', 'Rack', '12 345,00'],
      ['05 Mar 2027', 'Desk', '14 455,39'],
      ['06 Mar 2027', 'Lamp', '15 924,34'],
    ];
    expect(await linesOf(rows.map((cells, at) => row(700 - at * 14, ...cells)))).toEqual(
      rows.map((cells) => cells.join(' | ')),
    );
  });

  it('parts two amounts that stand as close as two words', async () => {
    const heading = [left(72, 700, 'Item'), right(250, 700, 'Qty'), right(296, 700, 'Price')];
    const row = [left(72, 686, 'Rack'), right(250, 686, '2'), right(296, 686, '13 108,82')];
    expect(await linesOf([heading, row])).toEqual(['Item | Qty | Price', 'Rack | 2 | 13 108,82']);
  });

  it.each([
    ['top', 0],
    ['middle', 6],
    ['bottom', 12],
  ])('puts a row on one line when a cell wraps and the others stand at its %s', async (_place, drop) => {
    const row = (y, number, first, second, amount) => [
      left(72, y - drop, number),
      left(100, y, first),
      left(100, y - 12, second),
      right(400, y - drop, amount),
    ];
    const page = [
      row(700, '1', 'Switches for the two', 'server rooms', '5,000.00'),
      row(670, '2', 'Travel during the', 'week', '840.50'),
    ];
    expect(await linesOf(page)).toEqual([
      '1 | Switches for the two server rooms | 5,000.00',
      '2 | Travel during the week | 840.50',
    ]);
  });

  it('does not give the second line of one item to the next', async () => {
    const page = [
      left(72, 700, 'Rack'),
      right(400, 700, '90'),
      left(72, 688, 'black'),
      left(72, 676, 'Desk'),
      right(400, 676, '40'),
    ];
    expect(await linesOf(page)).toEqual(['Rack | 90', 'black', 'Desk | 40']);
  });

  it('keeps the rows of a table that is drawn column by column', async () => {
    const column = (x, ...cells) => cells.map((cell, at) => cell && left(x, 700 - at * 12, cell));
    const page = [column(72, 'Rent', 'Wages'), column(200, '900.00', '1,200.00'), column(300, '', '5%')];
    expect(await linesOf(page)).toEqual(['Rent | 900.00', 'Wages | 1,200.00 | 5%']);
  });

  it('puts figures under headings that do not reach them, whatever stands under the table', async () => {
    const heading = [
      left(72, 700, 'Details'),
      left(200, 700, 'Paid out'),
      left(300, 700, 'Paid in'),
      left(400, 700, 'Balance'),
    ];
    const rows = [left(72, 676, 'Rent'), right(290, 676, '9.00'), right(490, 676, '1.00')];
    const more = [left(72, 652, 'Wages'), right(390, 652, '5.00'), right(490, 652, '6.00')];
    expect(await linesOf([heading, rows, more, left(305, 638, 'Total'), right(490, 638, '6.00')])).toEqual([
      'Details | Paid out | Paid in | Balance',
      'Rent | 9.00 |  | 1.00',
      'Wages |  | 5.00 | 6.00',
      '|  | Total | 6.00',
    ]);
  });

  it('keeps a column that is empty on the next page, where the headings are not repeated', async () => {
    const row = (y, name, ...cells) => [
      left(72, y, name),
      ...cells.map((cell, at) => cell && right(250 + at * 80, y, cell)),
    ];
    const first = [
      row(700, 'Details', 'Credit', 'Debit', 'Balance'),
      row(686, 'Wages', '50.00', '', '50.00'),
      row(672, 'Rent', '', '9.00', '41.00'),
    ];
    const lines = await linesOf(first, [
      row(700, 'Power', '', '1.00', '40.00'),
      row(686, 'Water', '', '2.00', '38.00'),
    ]);
    expect(lines.slice(3)).toEqual(['Power |  | 1.00 | 40.00', 'Water |  | 2.00 | 38.00']);
  });
});

describe('the spacing of text in a PDF', () => {
  it('reads spaced-out letters as words', async () => {
    expect(await linesOf([byLetter(72, 700, 'receipt', 6), byLetter(72, 600, 'IBAN DE89 3704 0044', 3)])).toEqual([
      'receipt',
      'IBAN DE89 3704 0044',
    ]);
  });

  it('keeps short words apart when only gaps part them', async () => {
    expect(
      await linesOf(['BT /F 10 Tf 72 700 Td [(This)-400(is)-400(a)-400(very)-400(long)-400(line)]TJ ET\n']),
    ).toEqual(['This is a very long line']);
  });

  it('does not leave the last dot of a leader before an amount', async () => {
    expect(await linesOf([left(72, 700, 'Total..........99')])).toEqual(['Total | 99']);
  });
});

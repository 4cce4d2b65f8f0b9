import { describe, expect, it } from 'vitest';
import { centered, filled, left, line, linesOf, right, stack } from './pdf-pages.ts';

const turned = (degrees, x, y, text) => {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180).toFixed(4));
  return `q ${cos} ${sin} ${-sin} ${cos} ${x} ${y} cm ${left(0, 0, text)} Q\n`;
};
const row = (y, label, ...cells) => [
  left(72, y, label),
  cells.map((text, at) => text && centered(200 + at * 50, y, text)),
];

describe('turned headings in a PDF', () => {
  const body = [row(640, 'Ann Example', '8', '', '2'), row(626, 'Bob Example', '', '5', '')];
  const expected = ['Name | Office | Sick leave | Travel', 'Ann Example | 8 |  | 2', 'Bob Example |  | 5'];
  const table = (degrees) => [
    left(72, 656, 'Name'),
    ['Office', 'Sick leave', 'Travel'].map((text, at) => turned(degrees, 202 + at * 50, 656, text)),
    body,
  ];

  it.each([90, 45])('puts headings at %d degrees over their columns', async (degrees) => {
    expect(await linesOf(table(degrees))).toEqual(expected);
  });

  it('does so on a page that is turned as a whole', async () => {
    expect(await linesOf('0 1 -1 0 900 0 cm\n', table(90))).toEqual(expected);
  });

  it('joins the lines of one heading', async () => {
    const lines = [
      [202, 'Office'],
      [246, 'Sick'],
      [258, 'leave'],
      [302, 'Travel'],
    ].map(([x, text]) => turned(90, x, 656, text));
    expect(await linesOf(left(72, 656, 'Name'), lines, body)).toEqual(expected);
  });

  it('leaves a turned table as it is, although level text stands beneath it', async () => {
    const rows = [0, 1, 2].map((at) => [
      turned(90, 100 + at * 20, 400, `Item${at}`),
      turned(90, 100 + at * 20, 500, `${at}.50`),
    ]);
    const note = left(72, 385, 'The table above is printed sideways to fit the page.');
    expect((await linesOf(rows, note)).slice(1)).toEqual(['Item0 | 0.50', 'Item1 | 1.50', 'Item2 | 2.50']);
  });
});

describe('a heading over several columns of a PDF table without borders', () => {
  const body = row(670, 'North', '11', '12', '13', '14');

  it('covers the headings that come round again', async () => {
    const groups = [centered(225, 700, '2025'), centered(325, 700, '2026')];
    expect((await linesOf(groups, row(685, 'Region', 'H1', 'H2', 'H1', 'H2'), body))[0]).toBe(
      '| 2025 | [merged ←] | 2026 | [merged ←]',
    );
  });

  it('covers the headings under its own rule', async () => {
    const group = [centered(300, 700, 'Overdue'), line(230, 697, 370, 697)];
    expect((await linesOf(group, row(685, 'Region', 'Open', 'Week', 'Month', 'Year'), body))[0]).toBe(
      '|  | Overdue | Overdue | Overdue',
    );
  });

  it('is not a title that is ruled off from the whole table', async () => {
    const title = [left(72, 700, 'Sales'), line(60, 697, 370, 697)];
    expect((await linesOf(title, row(685, 'Region', 'Open', 'Week', 'Month', 'Year'), body))[0]).toBe('Sales');
  });
});

describe('cells that wrap in a PDF', () => {
  it.each([
    ['12,450.8', '0'],
    ['128,300.', '45'],
    ['1.284.5', '00,75'],
  ])('joins the amount that is broken into %s and %s', async (first, second) => {
    const cells = [stack(72, 700, ['Halden', 'Studio']), stack(200, 700, [first, second])];
    expect(await linesOf(cells)).toEqual([`Halden Studio | ${first}${second}`]);
  });

  it('does not join two numbers that are stacked', async () => {
    expect(await linesOf(stack(72, 700, ['Price', 'Count']), stack(200, 700, ['100.00', '5']))).toEqual([
      'Price | 100.00',
      'Count | 5',
    ]);
  });

  it('keeps a long code in its row between two rules', async () => {
    const cells = [
      left(72, 700, 'Weidner'),
      stack(150, 700, ['DE859995', '01081621', '45866']),
      right(300, 700, '18.00'),
    ];
    expect(await linesOf(line(70, 712, 310, 712), cells, line(70, 670, 310, 670))).toEqual([
      'Weidner | DE859995 / 01081621 / 45866 | 18.00',
    ]);
  });

  it('takes the lines of a sentence for one cell, although each has a number', async () => {
    const details = stack(130, 706, ['Flight NV 412 from', 'Terminal 2 to Hamburg']);
    expect(await linesOf(left(72, 700, '8 Mar'), details, right(320, 700, '184.60'))).toEqual([
      '8 Mar | Flight NV 412 from Terminal 2 to Hamburg | 184.60',
    ]);
  });

  it('joins headings that open with a figure', async () => {
    const bands = ['1-30', '31-60', '61-90'].map((band, at) => stack(200 + at * 60, 700, [band, 'days']));
    expect(await linesOf(left(72, 700, 'Customer'), bands)).toEqual(['Customer | 1-30 days | 31-60 days | 61-90 days']);
  });

  it('finds the row of a cell that a spreadsheet draws last', async () => {
    const figures = [700, 660].map((y) => [right(250, y, '12.00'), right(320, y, '30.00')]);
    const names = [stack(72, 712, ['Halden', 'Studio']), stack(72, 672, ['Norvale', 'Energy'])];
    expect(await linesOf(figures, names)).toEqual(['Halden Studio | 12.00 | 30.00', 'Norvale Energy | 12.00 | 30.00']);
  });

  it('puts a label that is centered beside its rows on the first of them', async () => {
    const entries = ['Ann', 'Bob', 'Cy'].map((name, at) => [
      left(150, 700 - at * 20, name),
      right(300, 700 - at * 20, `${at}`),
    ]);
    expect(await linesOf(left(72, 680, 'Sales'), entries)).toEqual([
      'Sales | Ann | 0',
      '[merged ↑] | Bob | 1',
      '[merged ↑] | Cy | 2',
    ]);
  });
});

it('takes the columns of a table from the shading of its headings', async () => {
  const shades = [70, 170, 270].map((x) => filled(x, 696, 100, 14));
  const flushRight = [left(72, 700, 'Item'), right(268, 700, 'Debit'), right(368, 700, 'Credit')];
  expect(await linesOf(shades, flushRight, left(72, 684, 'Rent'), centered(320, 684, '5.00'))).toEqual([
    'Item | Debit | Credit',
    'Rent |  | 5.00',
  ]);
});

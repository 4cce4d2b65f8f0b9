import { describe, expect, it } from 'vitest';
import { pdf } from '../files.ts';
import { centered, filled, left, line, linesOf, right, stack } from './pdf-pages.ts';
import { textOf } from './support.ts';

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
      '|  | Overdue | [merged ←] | [merged ←]',
    );
  });

  it.each([
    ['hours', '8', '4'],
    ['shifts', 'Late', 'Off'],
  ])('is not a sparse row of %s above one whose values repeat', async (_values, first, second) => {
    const days = row(700, 'Name', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri');
    const rows = [row(685, 'Bob', '', first, '', first), row(670, 'Ann', first, second, first, second, first)];
    expect((await linesOf(days, rows))[1]).toBe(`Bob |  | ${first} |  | ${first}`);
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
    expect(
      await linesOf(
        left(72, 720, 'Team'),
        left(150, 720, 'Name'),
        right(300, 720, 'Days'),
        left(72, 680, 'Sales'),
        entries,
      ),
    ).toEqual(['Team | Name | Days', 'Sales | Ann | 0', '[merged ↑] | Bob | 1', '[merged ↑] | Cy | 2']);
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

describe('cells that stand close together in a PDF', () => {
  it('keeps each currency sign of an accounting format with the amount after it', async () => {
    const amounts = [200, 270].map((x) => [left(x, 700, '$'), right(x + 62, 700, '85,500.00')]);
    expect(await linesOf(left(72, 700, 'Total'), amounts)).toEqual(['Total | $ 85,500.00 | $ 85,500.00']);
  });

  it('parts two figures that are one space apart under two headings', async () => {
    const lines = [
      'INVOICE   DATE      PO NO     GROSS',
      'A-20114   11/02/26 771203    480.00',
      'A-20188   11/09/26           905.25',
    ];
    const typed = pdf([stack(72, 700, lines).join('')], { font: '/Subtype/Type1/BaseFont/Courier' });
    expect(await textOf(typed)).toContain('A-20114 | 11/02/26 | 771203 | 480.00');
  });

  it('parts a figure from the note that all but touches it', async () => {
    const cells = [
      left(72, 700, 'Coach screw M8'),
      right(250, 700, '18.40'),
      right(300, 700, '16.60'),
      left(301.8, 700, 'To be ordered'),
    ];
    expect(await linesOf(left(72, 760, 'Prices are without tax'), cells)).toContain(
      'Coach screw M8 | 18.40 | 16.60 | To be ordered',
    );
  });
});

describe('the boxes of a form in a PDF', () => {
  const levels = [712, 670].map((y) => line(70, y, 400, y));

  it('reads two addresses that stand at the bottom of their boxes one after the other', async () => {
    const boxes = [levels, [70, 230, 400].map((x) => line(x, 712, x, 670))];
    const addresses = [stack(74, 688, ['Exporter', 'Tamar']), stack(234, 700, ['Consignee', 'Andes', 'Santiago'])];
    expect(await linesOf(boxes, addresses)).toEqual(['Exporter / Tamar | Consignee / Andes / Santiago']);
  });

  it('keeps a value under its label in a box that is open at the side', async () => {
    const labels = [
      left(74, 700, 'Number'),
      left(154, 700, 'Due'),
      left(234, 700, 'Value'),
      left(74, 650, 'Note'),
      left(380, 650, 'Bank'),
    ];
    const values = [left(74, 688, '1042'), left(154, 688, '09/02'), right(398, 688, '523,90')];
    const lines = await linesOf(
      levels,
      [150, 230].map((x) => line(x, 712, x, 670)),
      labels,
      values,
    );
    expect(lines.slice(0, 2)).toEqual(['Number | Due | Value', '1042 | 09/02 | 523,90']);
  });
});

it('joins a row whose dates wrap after a hyphen and whose old price is struck out', async () => {
  const prices = [stack(260, 706, ['649.00', '549.00']), line(260, 709, 290, 709)];
  expect(await linesOf(left(72, 700, '10412'), stack(150, 706, ['09-14-', '2026']), prices)).toEqual([
    '10412 | 09-14-2026 | ~~649.00~~ 549.00',
  ]);
});

import { describe, expect, it } from 'vitest';
import { left, line, linesOf, right, stack } from './pdf-pages.ts';

const table = (x, top, rows, pitch = 14) =>
  rows.map(([label, amount], at) => [left(x, top - at * pitch, label), right(x + 180, top - at * pitch, amount)]);

describe('blocks that stand side by side in a PDF', () => {
  const earnings = [
    ['Salary', '3,000.00'],
    ['Overtime', '240.00'],
    ['Bonus', '100.00'],
  ];
  const deductions = [
    ['Income tax', '610.00'],
    ['Pension', '150.00'],
    ['Union', '12.00'],
    ['Parking', '30.00'],
  ];

  it('reads two tables one after the other', async () => {
    expect(await linesOf(table(72, 700, earnings), table(300, 700, deductions))).toEqual(
      [...earnings, ...deductions].map((row) => row.join(' | ')),
    );
  });

  it('keeps labels beside values that were drawn after them', async () => {
    const [labels, values] = [0, 1].map((at) => deductions.map((row) => row[at]));
    expect(await linesOf(stack(72, 700, labels), stack(200, 700, values))).toEqual(
      deductions.map((row) => row.join(' | ')),
    );
  });

  it('keeps a paragraph out of the totals beside it', async () => {
    const terms = [
      'Payment is due within thirty',
      'days of the date on which the',
      'goods were handed over to you',
      'or to your carrier.',
    ];
    expect(await linesOf(stack(72, 704, terms, 11), table(300, 700, earnings, 17))).toEqual([
      ...terms,
      ...earnings.map((row) => row.join(' | ')),
    ]);
  });

  it('keeps columns of prose apart although they touch', async () => {
    const first = [
      'The tenant pays the rent on the',
      'first day of each month into the',
      'account that the owner names in',
      'writing.',
    ];
    const second = [
      'The owner keeps the roof and the',
      'walls in good repair and answers',
      'for all faults that were there at',
      'the start.',
    ];
    expect(await linesOf(stack(72, 700, first), stack(214, 700, second))).toEqual([...first, ...second]);
  });
});

it('reads a box that text flows around before the sentence that it would cut', async () => {
  const text = [
    'The board met twice in the spring',
    'and agreed on the new price list.',
    'Work on the roof is to begin in the',
    'first week of April, and it should not',
  ];
  const box = ['Members can vote by post if they', 'send the form to the secretary', 'before the end of February.'];
  const rest = 'interrupt the deliveries that were promised to customers for that month.';
  expect(await linesOf(stack(260, 697, box, 11), stack(72, 700, [...text, rest]))).toEqual([
    ...text.slice(0, 2),
    ...box,
    ...text.slice(2),
    rest,
  ]);
});

describe('columns of prose in a PDF', () => {
  const prose = (word) => [
    `The ${word} pays the rent on the`,
    'first day of each month into the',
    'account that is named in writing.',
  ];

  it('reads them section by section when they are drawn so', async () => {
    const sections = ['tenant', 'lodger', 'holder', 'farmer'].map(prose);
    const places = sections.map((lines, at) => stack(at % 2 ? 300 : 72, at < 2 ? 700 : 660, lines));
    expect(await linesOf(places)).toEqual(sections.flat());
  });

  it('follows each to its end, although only its first lines are prose', async () => {
    const first = [...prose('tenant'), '', '', 'Ann Example, of the house at the far end', '7 Mill Road'];
    const second = [...prose('lodger'), '', '', 'Bob Example', '9 Rose Lane'];
    expect(await linesOf(stack(72, 700, first), stack(300, 700, second))).toEqual(
      [...first, ...second].filter(Boolean),
    );
  });

  it('takes them for cells when they stand in a grid', async () => {
    const grid = [[712, 660].map((y) => line(70, y, 500, y)), [70, 120, 310, 500].map((x) => line(x, 712, x, 660))];
    const cells = [left(74, 682, 'Rent'), stack(124, 700, prose('tenant')), stack(314, 694, prose('lodger'))];
    expect(await linesOf(grid, cells)).toEqual([`Rent | ${prose('tenant').join(' ')} | ${prose('lodger').join(' ')}`]);
  });
});

it('keeps labels beside their values when both wrap', async () => {
  const rows = [
    [['Holiday entitlement and', 'public holidays'], ['25 days']],
    [['Notice'], ['1 month']],
    [['Pension'], ['Six parts in a hundred, after three', 'months of service']],
  ].map(([label, value], at) => [
    stack(72, 700 - at * 20 - (at ? 8 : 0), label),
    stack(250, 700 - at * 20 - (at ? 8 : 0), value),
  ]);
  expect(await linesOf(rows)).toContain('Notice | 1 month');
});

it('reads a mirrored page from its first line', async () => {
  expect(await linesOf('-1 0 0 1 612 0 cm\n', stack(72, 700, ['First line', 'Second line']))).toEqual([
    'First line',
    'Second line',
  ]);
});

it('keeps a table that is nested in the second column out of the first', async () => {
  const borders = [[730, 712, 660].map((y) => line(70, y, 500, y)), [70, 280, 500].map((x) => line(x, 730, x, 660))];
  const rows = [
    ['Tea', '1.00'],
    ['Milk', '2.00'],
  ];
  const lines = await linesOf(
    borders,
    left(74, 718, 'Ours'),
    left(284, 718, 'Theirs'),
    table(74, 700, rows),
    table(284, 700, rows),
  );
  expect(lines).toEqual(['Ours | Theirs', 'Tea | 1.00', 'Milk | 2.00', '| Tea | 1.00', '| Milk | 2.00']);
});

it('keeps two addresses apart that all but touch and whose lines are not level', async () => {
  const [billing, site] = [
    ['Bill to', 'Fenwick Foods Ltd', 'Unit 29, Dock Park', 'Hull'],
    ['Site', 'Fenwick Depot', 'Hafenweg 71'],
  ];
  expect(await linesOf(stack(72, 700, billing), stack(158, 694, site))).toEqual([...billing, ...site]);
});

import { describe, expect, it } from 'vitest';
import { centered, filled, grid, left, line, linesOf, right, stack } from './pdf-pages.ts';

describe('the boxes of a table in a PDF', () => {
  const cells = (y, ...texts) => texts.map((text, at) => left(74 + at * 100, y, text));

  it('merges a cell whose box takes in two columns, under headings that are only shaded', async () => {
    const shades = [70, 170, 270].map((x) => filled(x, 696, 100, 16));
    const borders = [grid([70, 170, 270, 370], [696, 680]), grid([70, 170, 370], [680, 664])];
    const text = [cells(700, 'Item', 'Basic', 'Plus'), cells(684, 'Rent', '89.00', '99.00'), cells(668, 'Setup')];
    expect(await linesOf(shades, borders, text, centered(270, 668, 'Free'))).toEqual([
      'Item | Basic | Plus',
      'Rent | 89.00 | 99.00',
      'Setup | Free | [merged ←]',
    ]);
  });

  it('finds borders that are filled as one path, and joins headings that are centered in their boxes', async () => {
    const bars = [[70, 170, 270, 370].map((x) => `${x} 660 .5 56 re`), [716, 676, 660].map((y) => `70 ${y} 300 .5 re`)];
    const voters = stack(174, 705, ['Voters', '31/12/2023', '31/12/2024']);
    const text = [left(74, 693, 'Town'), stack(274, 699, ['Seats', '(all)']), voters, cells(664, 'Atri', '998', '14')];
    expect(await linesOf(`${bars.flat().join(' ')} f\n`, text)).toEqual([
      'Town | Voters 31/12/2023 / 31/12/2024 | Seats / (all)',
      'Atri | 998 | 14',
    ]);
  });

  it('keeps the lower headings in their boxes when a sparse row has as many cells as they', async () => {
    const borders = [
      grid([70, 170, 470], [728, 696]),
      grid([170, 270, 370, 470], [712, 696]),
      grid([70, 170, 270, 370, 470], [696, 680, 664]),
    ];
    const headings = [cells(716, 'Job'), centered(320, 716, 'North'), cells(700, '', 'Hours', 'Days', 'Cost')];
    const lines = await linesOf(
      borders,
      headings,
      cells(684, 'Roof', '', '2', '9.00'),
      cells(668, 'Wall', '8', '', '7.00'),
    );
    expect(lines.slice(1)).toEqual(['[merged ↑] | Hours | Days | Cost', 'Roof |  | 2 | 9.00', 'Wall | 8 |  | 7.00']);
  });

  it('starts a new table at a grid that follows other cells closely', async () => {
    const totals = [730, 716].map((y) => [left(220, y, 'Subtotal'), right(330, y, '12.00')]);
    const text = [cells(700, 'Code', 'Rate', 'Tax', 'Sum'), cells(684, 'Food', '7.00', '0.84', '12.84')];
    expect(await linesOf(totals, grid([70, 170, 270, 370, 470], [712, 696, 680]), text)).toEqual([
      'Subtotal | 12.00',
      'Subtotal | 12.00',
      'Code | Rate | Tax | Sum',
      'Food | 7.00 | 0.84 | 12.84',
    ]);
  });

  it('keeps a row whole when a line of its text has a wide gap', async () => {
    const remark = [
      left(274, 700, 'The team went to the village'),
      left(274, 688, 'on Monday.'),
      left(350, 688, 'All were seen'),
      left(274, 676, 'and sent home the same day.'),
    ];
    expect(await linesOf(grid([70, 170, 270, 420], [712, 670]), cells(688, 'Odisha', '42'), remark)).toEqual([
      'Odisha | 42 | The team went to the village on Monday. All were seen and sent home the same day.',
    ]);
  });

  it('joins a justified heading, and a figure with its note, in a column of undivided boxes', async () => {
    const heading = [left(174, 712, 'Number'), right(266, 712, 'of'), left(174, 700, 'firms'), left(274, 712, 'Share')];
    const rows = [684, 668, 652, 636].map((y) => cells(y, 'Banks', '52', '9%'));
    const borders = grid([70, 170, 270, 370], [724, 696, 680, 664, 648, 632]);
    const lines = await linesOf(borders, left(74, 712, 'Kind'), heading, rows, left(194, 684, '(1)'));
    expect(lines.slice(0, 3)).toEqual(['Kind | Number of firms | Share', 'Banks | 52 (1) | 9%', 'Banks | 52 | 9%']);
  });

  it('puts a wrapped label on the first of its rows, although its lines are level with the last ones', async () => {
    const borders = [grid([70, 170, 270, 370], [712, 696, 648]), [680, 664].map((y) => line(170, y, 370, y))];
    const rows = [684, 668, 652].map((y, at) => cells(y, '', `Part ${at}`, '1.00'));
    const label = stack(74, 668, ['Repairs to the', 'north roof'], 16);
    const lines = await linesOf(borders, cells(700, 'Job', 'Part', 'Cost'), label, rows);
    expect(lines.slice(1, 3)).toEqual(['Repairs to the north roof | Part 0 | 1.00', '[merged ↑] | Part 1 | 1.00']);
  });
});

describe('headings over other headings in a PDF', () => {
  const row = (y, label, ...texts) => [left(72, y, label), texts.map((text, at) => right(220 + at * 70, y, text))];
  const body = [row(700, 'Item', 'Rent', 'Power', 'Wages', 'Travel'), row(684, 'Hull', '1.00', '2.00', '3.00', '4.00')];

  it('gives centered groups their columns, and shows the table since nothing marks them', async () => {
    const lines = await linesOf(centered(245, 714, 'Premises'), centered(382, 714, 'Staff'), body);
    expect(lines.slice(0, 2)).toEqual([
      expect.stringContaining('irregular table'),
      '| Premises | [merged ←] | Staff | [merged ←]',
    ]);
  });

  it('follows the rules under groups that are set flush right over headings of several lines', async () => {
    const groups = [
      right(290, 754, 'Premises'),
      right(430, 754, 'Staff'),
      line(170, 750, 290, 750),
      line(310, 750, 430, 750),
    ];
    const upper = [736, 724, 712].map((y) => right(290, y, 'Net'));
    expect((await linesOf(groups, upper, body))[0]).toBe('| Premises | [merged ←] | Staff | [merged ←]');
  });
});

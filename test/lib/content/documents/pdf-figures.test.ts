import { describe, expect, it } from 'vitest';
import { PICTURE_MARK } from '../../../../shared/lib/content/documents/output.ts';
import { pdf, shown } from '../files.ts';
import { centered, font, grid, left, line, linesOf, right, stack } from './pdf-pages.ts';
import { textOf } from './support.ts';

describe('an amount in a PDF', () => {
  it.each(['-$', 'CHF'])('keeps the %s that is set flush left in its cell', async (sign) => {
    const text = await textOf(pdf([left(72, 700, 'Tents') + left(200, 700, `${sign}${' '.repeat(24)}184.80`)]));
    expect(text).toContain(`Tents | ${sign} 184.80`);
  });

  it('keeps the tax letter in its box', async () => {
    const cells = [left(74, 700, '1'), left(124, 700, 'Paper'), left(224, 700, 'G'), right(316, 700, '10,00')];
    expect(await linesOf(grid([70, 120, 220, 320], [712, 694]), cells)).toEqual(['1 | Paper | G 10,00']);
  });

  it('does not take the sign of the next cell after its bracket', async () => {
    const cells = [
      left(150, 700, '$'),
      right(220, 700, '(2,500.00)'),
      left(223, 700, '$'),
      right(290, 700, '12,000.00'),
    ];
    expect(await linesOf(left(72, 700, 'Grants'), cells)).toEqual(['Grants | $ (2,500.00) | $ 12,000.00']);
  });

  it('does not run into the number that all but touches it', async () => {
    expect(await textOf(pdf([left(100, 700, '75') + left(112.3, 700, '78.75')]))).toMatch(/\n75[ |]+78\.75$/);
  });

  it('stays in its column after a long label', async () => {
    const lines = await linesOf(
      [left(72, 714, 'Date:'), left(150, 714, '15 January')],
      [right(350, 700, 'Debit'), right(450, 700, 'Credit')],
      [left(72, 686, 'Price'), right(350, 686, '385.00')],
      [left(72, 672, 'Deposit'), right(450, 672, '38.50')],
      [stack(72, 658, ['Advance from the lender, less the', 'transfer fee'], 14), right(450, 644, '289.00')],
    );
    const columnOf = (text) => lines.find((row) => row.includes(text)).split('|').length;
    expect(columnOf('289.00')).toBe(columnOf('Credit'));
  });

  it('holds for all the columns whose box it is centered in', async () => {
    const rates = (y, label, ...values) => [
      left(74, y, label),
      values.map((text, at) => centered(175 + at * 50, y, text)),
    ];
    const borders = [grid([70, 150, 200, 250, 300], [712, 694, 676]), grid([70, 150, 300], [676, 658])];
    const rows = [
      rates(700, 'To', 'Low', 'Mid', 'High'),
      rates(682, 'Oslo', '3.10', '2.60', '2.30'),
      rates(664, 'Dubai', '', '2.40'),
    ];
    expect((await linesOf(borders, rows)).at(-1)).toBe('Dubai | 2.40 | [merged ←] | [merged ←]');
  });

  it('does not gain a minus from an icon before it', async () => {
    const resources =
      '/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/Z<</Type/Font/Subtype/Type1/BaseFont/Icondingbats>>>>';
    const text = await textOf(
      pdf([`${shown('Growth of the year', 72, 730)} BT /Z 12 Tf 72 700 Td (a) Tj ET ${shown(' 68.2%', 80)}`], {
        resources,
      }),
    );
    expect(text).toContain('\n\ufffd 68.2%');
  });

  it('does not gain a digit from a minus that its font calls 2', async () => {
    const signs = '/Subtype/Type1/BaseFont/MathPi/FirstChar 50/LastChar 50/Widths[830]';
    const resources = `/Font<</F<</Type/Font${font}>>/M<</Type/Font${signs}>>>>`;
    const text = await textOf(
      pdf([`${left(72, 700, 'Change')} BT /M 10 Tf 200 700 Td (2) Tj ET ${left(209, 700, '54.6%')}`], { resources }),
    );
    expect(text.split('\n').slice(1)).toEqual([
      expect.stringContaining('wrong letters'),
      'Change | \ufffd54.6%',
      PICTURE_MARK,
    ]);
  });
});

it('keeps the two times of a shift in the row of their person', async () => {
  const shifts = [stack(174, 700, ['07:00', '15:00']), stack(274, 700, ['14:00', '22:00'])];
  expect(await linesOf(grid([70, 170, 270, 370], [712, 680]), shifts, left(74, 694, 'Ben'))).toEqual([
    'Ben | 07:00 / 15:00 | 14:00 / 22:00',
  ]);
});

it('puts an accent that is drawn last on its letter', async () => {
  const typed = pdf([shown('Muller') + shown('\\310', 79.2, 700.4)], { font: '/Subtype/Type1/BaseFont/Courier' });
  expect(await textOf(typed)).toBe('[Page 1 of 1]\nMüller');
});

it('does not take the dash of a round price for a hyphen', async () => {
  const cells = [
    stack(74, 700, ['Setup', 'Training']),
    stack(174, 700, ['450,-', '300,-']),
    stack(274, 700, ['450,-', 'included']),
  ];
  expect(await linesOf(grid([70, 170, 270, 370], [712, 680]), cells)).toEqual([
    'Setup | 450,- | 450,-',
    'Training | 300,- | included',
  ]);
});

it('leaves a heading empty that follows the columns of a group', async () => {
  const marks = (y, label) => [
    left(72, y, label),
    [150, 180, 210, 240].map((x) => left(x, y, '1')),
    right(360, y, '7.07'),
  ];
  const headings = [left(72, 700, 'Element'), left(150, 700, 'Jury'), left(270, 700, 'Ref'), right(360, 700, 'Score')];
  expect((await linesOf(headings, marks(686, 'Lift'), marks(672, 'Spin'))).slice(0, 3)).toEqual([
    expect.stringContaining('irregular table'),
    'Element | Jury |  |  |  | Ref | Score',
    'Lift | 1 | 1 | 1 | 1 |  | 7.07',
  ]);
});

it('puts a rate of two lines on the first of the rows beside which it is centered', async () => {
  const borders = [grid([70, 170, 270, 370], [712, 632]), [692, 672, 652].map((y) => line(70, y, 270, y))];
  const terms = [700, 680, 660, 640].map((y, at) => [left(74, y, `Term ${at}`), left(174, y, '4.04%')]);
  const lines = await linesOf(borders, terms, stack(274, 675, ['1.50%', 'Partial']));
  expect(lines.slice(0, 2)).toEqual(['Term 0 | 4.04% | 1.50% / Partial', 'Term 1 | 4.04% | [merged ↑]']);
});

it('mends the signs of a font that is known to name them wrongly', async () => {
  const resources = `/Font<</F<</Type/Font${font}>>/M<</Type/Font/Subtype/Type1/BaseFont/AdvP4C4E74/Encoding/WinAnsiEncoding/FirstChar 163/LastChar 163/Widths[700]>>>>`;
  const content = `${left(72, 700, 'A design of 3')} BT /M 10 Tf 132 700 Td (\\243) Tj ET ${left(142, 700, '2')}`;
  expect(await textOf(pdf([content], { resources }))).toContain('3 × 2');
});

it('starts a table at headings that name periods, although other cells stand above', async () => {
  const above = [
    left(72, 740, 'To'),
    left(330, 740, 'Reference'),
    left(400, 740, 'R-9811'),
    left(72, 726, 'Fenwick'),
    left(72, 712, 'Hull'),
  ];
  const headings = [left(72, 690, 'Cost'), ['Q1', 'Q2', 'Q3', 'Q4'].map((text, at) => left(190 + at * 70, 690, text))];
  const rent = [left(72, 676, 'Rent'), [0, 1, 2, 3].map((at) => right(250 + at * 70, 676, `${at + 1},300`))];
  expect((await linesOf(above, headings, rent)).slice(-2)).toEqual([
    'Cost | Q1 | Q2 | Q3 | Q4',
    'Rent | 1,300 | 2,300 | 3,300 | 4,300',
  ]);
});

it('marks merged cells although half of the rows have one', async () => {
  const ys = [712, 694, 676, 658, 640, 622, 604];
  const borders = [grid([70, 150, 350], ys), line(250, 712, 250, 658)];
  const rows = ys
    .slice(1)
    .map((y, at) => [
      left(74, y + 6, `${at}:00`),
      at < 3 ? [left(154, y + 6, 'Talk'), left(254, y + 6, 'Class')] : centered(250, y + 6, 'Lunch'),
    ]);
  expect((await linesOf(borders, rows)).at(-1)).toBe('5:00 | Lunch | [merged ←]');
});

it('keeps a mark in the row whose label wraps', async () => {
  const cells = [stack(72, 706, ['Support plan for the second', 'year of the contract']), left(300, 706, 'X')];
  expect(await linesOf(cells)).toEqual(['Support plan for the second year of the contract | X']);
});

it.each([
  ['R\\310gl\\310 103.80 \\304', 'Réglé 103.80 €'],
  ['14.30 \\304-Bau, Stra\\337e', '14.30 Ä-Bau, Straße'],
  ['ESPA\\321A 103.80 \\304nderung', 'ESPAÑA 103.80 Änderung'],
])("mends Windows letters only where they were read in the Mac's code page: %s", async (written, expected) => {
  const content = `BT /F 10 Tf 72 700 Td (${written}) Tj ET`;
  const file = pdf([content], { font: '/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding' });
  expect(await textOf(file)).toContain(expected);
});

describe('a column of short codes without a heading for the figures after it', () => {
  const headings = [left(72, 700, 'Item'), left(200, 700, 'Price'), right(400, 700, 'Sum')];
  const row = (y, code, price) => [left(72, y, 'Paper'), left(200, y, code), right(300, y, price), right(400, y, '4')];
  const linesWith = (code) => linesOf(headings, row(684, code, '52.000'), row(668, code, '875.000'));

  it('joins them if it is a currency', async () => {
    expect(await linesWith('Rp')).toEqual(['Item | Price | Sum', 'Paper | Rp 52.000 | 4', 'Paper | Rp 875.000 | 4']);
  });

  it('stays apart if it is a unit', async () => {
    expect(await linesWith('pcs')).toContain('Paper | pcs | 52.000 | 4');
  });
});

it('marks a group whose neighbours have their headings on its own line', async () => {
  const upper = [left(72, 714, 'Item'), centered(265, 714, 'Funding'), right(450, 714, 'Total')];
  const row = (y, texts) => texts.map((text, at) => right(220 + at * 60, y, text));
  const values = [left(72, 684, 'Staff'), row(684, ['24.00', '6.00', '1.00']), right(450, 684, '31.00')];
  expect(await linesOf(upper, row(700, ['Grant', 'Own', 'Other']), values)).toEqual([
    'Item | Funding | [merged ←] | [merged ←] | Total',
    '| Grant | Own | Other',
    'Staff | 24.00 | 6.00 | 1.00 | 31.00',
  ]);
});

it('reads tick boxes whose four sides are drawn one by one', async () => {
  const box = (x) => [
    line(x, 698, x + 10, 698),
    line(x, 708, x + 10, 708),
    line(x, 698, x, 708),
    line(x + 10, 698, x + 10, 708),
  ];
  const text = [left(88, 700, 'Statutory'), left(203, 700, 'X'), left(216, 700, 'Retirement plan')];
  expect(await linesOf(box(72), box(200), text)).toEqual(['☐ Statutory | ☑ Retirement plan']);
});

it('gives a numbered clause no column marks', async () => {
  const clause = ['This agreement starts in March and runs for three years, unless', 'either party ends it earlier.'];
  expect(await linesOf(left(72, 700, '1.1'), stack(105, 700, clause))).toEqual([`1.1 ${clause[0]}`, clause[1]]);
});

it('makes no column of two spaces that some rows have in the same place', async () => {
  const [air, other] = ['SKYWAY AIR  ATLANTA GA', 'CLOUDNEST HOSTING'];
  const rows = [other, other, air, other, air, other, air, other, other, other].map((name, at) => [
    left(72, 700 - at * 14, '03/01'),
    left(120, 700 - at * 14, name),
    left(380, 700 - at * 14, '9.00'),
  ]);
  const lines = (await textOf(pdf([rows.flat().join('')]))).split('\n').slice(1);
  expect(lines.map((line) => line.split(' | ').length)).toEqual(Array(10).fill(3));
});

it('marks a group of two columns among headings that stand alone', async () => {
  const upper = [
    left(72, 714, 'Line'),
    centered(240, 714, 'Calls'),
    right(370, 714, 'Data'),
    right(450, 714, 'Amount'),
  ];
  const values = [
    left(72, 684, 'Office'),
    right(220, 684, '56'),
    right(280, 684, '350'),
    right(370, 684, '10'),
    right(450, 684, '27.68'),
  ];
  expect(await linesOf(upper, right(220, 700, 'No.'), right(280, 700, 'Minutes'), values)).toEqual([
    'Line | Calls | [merged ←] | Data | Amount',
    '| No. | Minutes',
    'Office | 56 | 350 | 10 | 27.68',
  ]);
});

it('reads a list of dated amounts after the table beside it', async () => {
  const rows = (x, pitch, labels) =>
    labels.map((label, at) => [left(x, 700 - at * pitch, label), right(x + 180, 700 - at * pitch, `${at}.00`)]);
  const [charges, dates] = [
    ['Power', 'Meter', 'Duty', 'Paid', 'Owed'],
    ['15.02.2026', '15.03.2026', '15.04.2026', '15.05.2026'],
  ];
  expect(await linesOf(rows(72, 14, charges), rows(320, 17.5, dates))).toEqual(
    [charges, dates].flatMap((labels) => labels.map((label, at) => `${label} | ${at}.00`)),
  );
});

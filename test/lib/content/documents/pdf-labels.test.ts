import { expect, it } from 'vitest';
import { pdf, shown, stream } from '../files.ts';
import { centered, font, left, line, linesOf, right, stack } from './pdf-pages.ts';
import { textOf } from './support.ts';

/** A file in a font of the digits 0 and 1, which are `width` thousandths of its size wide. */
const inType3 = (content, width) =>
  pdf([content], {
    font: `/Subtype/Type3/FontBBox[0 0 ${width} ${width * 2}]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 48/LastChar 49/Widths[${width} ${width}]/Encoding<</Differences[48/zero/one]>>/CharProcs<</zero 3 0 R/one 3 0 R>>`,
    objects: [stream(`${width} 0 0 0 ${width} ${width * 2} d1 5 0 ${width - 10} ${width * 1.6} re f`)],
  });

it('keeps a currency sign with its amount in a wide column', async () => {
  const rows = ['2', '41', '7'].map((amount, at) => [
    left(72, 700 - at * 14, 'Loans'),
    right(270, 700 - at * 14, amount),
  ]);
  expect(await linesOf(rows, left(200, 700, '$'))).toEqual(['Loans | $ 2', 'Loans | 41', 'Loans | 7']);
});

it('keeps a currency sign that follows its amount apart from the next cell', async () => {
  const content = [left(72, 700, 'Window'), left(200, 700, '890,00 '), left(232.5, 700, '$'), left(265, 700, '5,5 %')];
  expect(await linesOf(content)).toEqual(['Window | 890,00 $ | 5,5 %']);
});

it('keeps a total without an amount apart from the next, although a remark stands beside it', async () => {
  const remark = left(72, 700, 'Notify us at once if you cannot ship.');
  expect(
    await linesOf(remark, right(380, 700, 'Sales tax'), right(380, 686, 'Shipping'), right(440, 686, '45.00')),
  ).toEqual(['Notify us at once if you cannot ship. | Sales tax', '| Shipping | 45.00']);
});

it('parts a label that fills its column from its value', async () => {
  const rows = [
    ['Employer of record', 'Cape Freight Ltd'],
    ['Start of the term', 'First of May'],
    ['Pay (whole cost)', 'Paid each month'],
  ].map(([label, value], at) => [left(72, 700 - at * 30, label), left(170, 700 - at * 30, value)]);
  const last = [left(72, 610, 'Notice in probation'), left(170, 610, 'One week in writing')];
  expect((await linesOf(rows, last, left(72, 598, 'and later'))).join('\n')).toMatch(
    /^Notice in probation.* \| One week/m,
  );
});

it('reads two addresses that start at different heights one after the other', async () => {
  const delivery = ['Deliver to', 'Anna Berg', 'Dock Road', 'Unit Four', 'Hull', 'England'];
  const billing = ['Berg Foods', 'Mill Lane', 'Leeds', 'England'];
  expect(await linesOf(stack(72, 688, delivery), stack(320, 700, billing))).toEqual([...delivery, ...billing]);
});

it('keeps the labels of two signatures out of the columns above them', async () => {
  const column = (word) => [1, 2, 3, 4, 5].map((at) => `the ${word} shall pay the rent for week ${at} in full and`);
  const lines = await linesOf(
    stack(72, 700, column('owner')),
    stack(320, 700, column('guest')),
    left(72, 632, 'Owner'),
    left(320, 632, 'Guest'),
  );
  expect(lines).toEqual([...column('owner'), ...column('guest'), 'Owner | Guest']);
});

it('warns where a Type 3 font is so much smaller than its stated size that repeated digits get lost', async () => {
  const file = inType3('BT /F 100 Tf 72 700 Td (0110) Tj ET', 50);
  expect(await textOf(file)).toMatch(/wrong letters.*shown as an image/s);
});

it('keeps a number whole in a Type 3 font whose boxes span only the ink', async () => {
  const content = [0, 1, 1, 0].map(
    (digit, at) => `BT /F 10 Tf ${72 + at * 5.5 + (at > 1 ? 0.6 : 0)} 700 Td (${digit}) Tj ET `,
  );
  expect((await textOf(inType3(content.join(''), 500))).split('\n')[1]).toBe('0110');
});

it.each([
  ['RupeeForadian', '`245', '₹245'],
  ['feymr10', 'e245', '€245'],
])('reads the currency sign that the font %s draws for another character', async (name, written, expected) => {
  const file = pdf([left(72, 700, written)], { font: `${font.replace('Helvetica', name)}/Encoding/WinAnsiEncoding` });
  expect(await textOf(file)).toContain(expected);
});

it('parts two cells that a sheet writes as one text, where the second starts its column', async () => {
  const cells = (y, ...texts) => texts.map((text, at) => left([72, 120, 173.91, 260][at], y, text)).join('');
  const rows = ['Ada', 'Lawton', 'Guthrie', 'Stillwater', 'Woodward'].map((town, at) =>
    cells(700 - at * 14, '101', 'Blue Cafe', town, '9.00'),
  );
  const text = await textOf(pdf([rows.join('') + cells(630, '102', 'Coolgreens Edmond', '', '9.00')]));
  expect(text.split('\n').at(-1)).toBe('102 | Coolgreens | Edmond | 9.00');
});

it('does not take a small label that is set a little higher for a superscript', async () => {
  expect(await linesOf(shown('Guests', 72, 701.5, 8), left(104, 700, '120'))).toEqual(['Guests 120']);
});

it('does not take the line beside a drop cap for a superscript', async () => {
  expect(await linesOf(shown('T', 72, 688, 30), left(87, 700, 'his release'))).toEqual(['This release']);
});

it('keeps the headings of the last columns over them', async () => {
  const item = [left(72, 670, '14'), left(120, 670, 'Service'), right(380, 670, '850.00'), right(460, 670, '11900.00')];
  expect((await linesOf(right(380, 700, 'Rate'), right(460, 700, 'Total'), item))[0]).toBe('|  | Rate | Total');
});

it('gives a value that is centered between two headings to both', async () => {
  const plans = (y, label, ...texts) => [
    left(72, y, label),
    texts.map((text, at) => centered(220 + at * 100, y, text)),
  ];
  const rows = [
    plans(700, 'Plan', 'Basic', 'Plus', 'Best'),
    plans(684, 'Visits', '2', '3', '15'),
    plans(668, 'Fee', '150'),
  ];
  expect(await linesOf(rows, centered(370, 668, 'Waived'))).toEqual([
    'Plan | Basic | Plus | Best',
    'Visits | 2 | 3 | 15',
    'Fee | 150 | Waived | [merged ←]',
  ]);
});

it('keeps the top line of a tall heading over its column', async () => {
  const cells = (y, ...texts) => texts.map((text, at) => right(120 + at * 80, y, text));
  const lines = await linesOf(
    cells(700, 'Fund', 'Common', 'stock'),
    right(280, 712, 'Treasury'),
    cells(684, 'Main', '1.00', '2.00'),
  );
  expect(lines[0]).toMatch(/^(?:Fund)? ?\| (?:Common)? \| Treasury/);
});

it('keeps a word that is alone in the last row under its heading', async () => {
  const cells = (y, ...texts) => texts.map((text, at) => left(72 + at * 100, y, text));
  const lines = await linesOf(
    cells(700, 'Order', 'Item', 'Team'),
    cells(676, '1033', 'Desk', 'North'),
    cells(652, '', '', 'South'),
  );
  expect(lines.at(-1)).toBe('|  | South');
});

it('puts a label that is centered beside a bar on the first of its lines', async () => {
  const group = (top, label) => [
    line(140, top + 10, 140, top - 34),
    left(100, top - 15, label),
    stack(150, top, ['First', 'Second'], 30),
  ];
  expect(await linesOf(group(700, 'Notes'), group(640, 'Limits'))).toEqual([
    'Notes | First',
    '[merged ↑] | Second',
    'Limits | First',
    '[merged ↑] | Second',
  ]);
});

it('marks a subscript that is very small and lowered only a little', async () => {
  expect(await linesOf(left(72, 700, 'CO'), shown('2', 82, 699.2, 5.8))).toEqual(['CO_2']);
});

it('leaves out widely spaced dots that lead to a figure', async () => {
  const dots = [0, 1, 2, 3, 4, 5].map((at) => left(140 + at * 16, 700, '.'));
  expect(await linesOf(left(72, 700, 'Balance due'), dots, left(240, 700, '80'))).toEqual(['Balance due | 80']);
});

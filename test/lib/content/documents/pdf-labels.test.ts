import { expect, it } from 'vitest';
import { pdf, stream } from '../files.ts';
import { font, left, linesOf, right, stack } from './pdf-pages.ts';
import { textOf } from './support.ts';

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

it('keeps a repeated digit of a Type 3 font whose stated size is far above its letters', async () => {
  const type3 = `/Subtype/Type3/FontBBox[0 0 50 100]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 48/LastChar 49/Widths[50 50]/Encoding<</Differences[48/zero/one]>>/CharProcs<</zero 3 0 R/one 3 0 R>>`;
  const file = pdf(['BT /F 100 Tf 72 700 Td (0110) Tj ET'], {
    font: type3,
    objects: [stream('50 0 0 0 50 100 d1 5 0 40 80 re f')],
  });
  expect((await textOf(file)).split('\n')[1]).toBe('0110');
});

it('reads the rupee sign of a font that draws it for the grave accent', async () => {
  const file = pdf([left(72, 700, '`245')], {
    font: `${font.replace('Helvetica', 'RupeeForadian')}/Encoding/WinAnsiEncoding`,
  });
  expect(await textOf(file)).toContain('₹245');
});

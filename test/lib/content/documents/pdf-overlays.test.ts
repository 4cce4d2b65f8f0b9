import { describe, expect, it } from 'vitest';
import { PICTURE_MARK } from '../../../../shared/lib/content/documents/output.ts';
import { pdf, shown, stream } from '../files.ts';
import { centered, filled, font, left, line, linesOf, right, stack } from './pdf-pages.ts';
import { read, textOf } from './support.ts';

const NAMES = ['Shelf board', 'Steel bracket', 'Wall fixing kit'];
const perRow = (draw) => NAMES.map((name, at) => [left(72, 700 - at * 20, name), draw(700 - at * 20, at)]);
const items = perRow((y, at) => right(400, y, `${at + 1}0.00`));
const itemLines = NAMES.map((name, at) => `${name} | ${at + 1}0.00`);

describe('a level watermark in a PDF', () => {
  it.each([
    ['over the text', shown('DRAFT', 80, 660, 70)],
    ['pale between the columns', `q .8 g ${shown('DRAFT', 170, 660, 70)} Q\n`],
  ])('follows the rows that it crosses: %s', async (_place, watermark) => {
    expect(await linesOf(items, watermark)).toEqual([...itemLines, 'DRAFT']);
  });

  it('is not a headline above the text', async () => {
    expect(await linesOf(items, shown('INVOICE', 72, 716, 40))).toEqual(['INVOICE', ...itemLines]);
  });
});

describe('a leader in a PDF', () => {
  it.each([
    ['dots before a point of its own', [left(72, 700, 'Copy..........'), left(142, 700, '.50')], '.50'],
    ['dashes', left(72, 700, 'Copy----------50'), '50'],
    ['dashes before a minus', left(72, 700, 'Copy---------- -50'), '-50'],
  ])('leaves the figure as it is after %s', async (_leader, content, figure) => {
    expect(await linesOf(content)).toEqual([`Copy | ${figure}`]);
  });

  it('takes the last dot for a point when it stands under another', async () => {
    expect(await linesOf(left(72, 700, 'Room........85.00'), left(72, 686, 'Copy...........50'))).toEqual([
      'Room | 85.00',
      'Copy | .50',
    ]);
  });
});

describe('color and shapes in a PDF table', () => {
  const tick = (y) => `q 0 .6 0 RG 200 ${y + 4} m 203 ${y} l 209 ${y + 8} l S Q\n`;
  const cross = (y) => `q 1 0 0 RG 200 ${y} m 208 ${y + 8} l 200 ${y + 8} m 208 ${y} l S Q\n`;
  const isShown = (lines, warning) => [lines[0].includes(warning), lines.includes(PICTURE_MARK)];

  it('marks a number that only its color sets apart', async () => {
    const amounts = perRow(
      (y, at) => `q ${at > 0 ? '.8 0 0' : '0 0 0'} rg ${right(400, y, ['5.00', '6.00', '-7.00'][at])} Q\n`,
    );
    expect(await linesOf(amounts)).toEqual([
      'Shelf board | 5.00',
      'Steel bracket | 6.00 [in red]',
      'Wall fixing kit | -7.00',
    ]);
  });

  it('does not mark numbers that are all red', async () => {
    expect(await linesOf('.8 0 0 rg\n', items)).toEqual(itemLines);
  });

  it('writes drawn ticks and crosses', async () => {
    expect(await linesOf(perRow((y, at) => (at === 1 ? cross(y) : tick(y))))).toEqual([
      'Shelf board | ✓',
      'Steel bracket | ✗',
      'Wall fixing kit | ✓',
    ]);
  });

  it.each([
    ['colored keys', (y, at) => filled(200, y, 8, 8, at > 0 ? '1 0 0' : '0 .6 0'), true],
    ['the bars of a schedule', (y, at) => filled(200 + at * 50, y - 3, 50, 14, '0 .4 .8'), true],
    ['bullets', (y) => filled(60, y, 6, 6, '0 .4 .8'), false],
    ['blank fields of one width', (y) => filled(200, y - 3, 90, 14, '.8 .8 .8'), false],
  ])('shows the page only if its shapes may say something: %s', async (_shapes, draw, expected) => {
    expect(isShown(await linesOf(perRow(draw)), 'drawn marks')).toEqual([expected, expected]);
  });

  it('shows a ring chart, and keeps the white figures on it', async () => {
    const slices = ['0 .4 .8', '.9 .4 0'].map((color, at) => [
      `q ${color} RG 40 w 100 ${600 - at * 50} m 200 ${600 - at * 50} l S Q q 1 g ${centered(150, 597 - at * 50, `${at + 4}5%`)} Q\n`,
      filled(300, 700 - at * 20, 8, 8, color),
      left(312, 700 - at * 20, NAMES[at]),
    ]);
    const lines = await linesOf(slices);
    expect(isShown(lines, 'has a chart')).toEqual([true, true]);
    expect(lines.join(' ')).toMatch(/45%.*55%/);
  });
});

it('puts an accent on the letter that is drawn in the same place', async () => {
  const typed = pdf(['BT /F 10 Tf 72 700 Td [(P\\302) 600 (eter)] TJ ET'], { font: '/Subtype/Type1/BaseFont/Courier' });
  expect(await textOf(typed)).toContain('Péter');
});

describe('a figure beside the text of a PDF', () => {
  const text = stack(72, 700, Array(6).fill('The stock was counted by two people at the end of March'));
  const picture = (y) => `q 150 0 0 60 72 ${y} cm /I Do Q\n`;
  const axis = (offset) =>
    [190, 180, 170, 160].map((tick, at) => [
      right(100, 500 - at * 30, `${tick}`),
      line(104, 503 + offset - at * 30, 300, 503 + offset - at * 30),
    ]);
  const heatMap = Array.from({ length: 20 }, (_, at) =>
    filled(100 + (at % 5) * 20, 400 + Math.floor(at / 5) * 20, 20, 20, `1 ${at / 25} 0`),
  );

  it.each([
    ['a stamp', picture(400), 'has a picture'],
    ['an axis that does not start at zero', axis(0), 'has a chart'],
    ['a heat map', heatMap, 'has a chart'],
  ])('warns of %s and shows the page', async (_figure, figure, warning) => {
    const lines = await linesOf(text, figure);
    expect([lines[0], lines.at(-1)]).toEqual([expect.stringContaining(warning), PICTURE_MARK]);
  });

  it.each([
    ['a logo', picture(720)],
    ['a ruled column that counts down', axis(-12)],
  ])('shows no page for %s', async (_figure, figure) => {
    expect(await linesOf(text, figure)).not.toContain(PICTURE_MARK);
  });
});

describe('text in a PDF that is drawn more than once', () => {
  it('puts a decimal point that is drawn last back between its digits', async () => {
    const content = `BT /F 10 Tf 200 700 Td [(54) -278 (5)] TJ ET ${shown('.', 211.12, 700, 10)}`;
    expect(await textOf(pdf([shown('Yield', 72, 700, 10) + content]))).toContain('Yield | 54.5');
  });

  it('reads a line once whose letters are drawn again in part', async () => {
    const others = [1, 2, 3, 4, 5, 6].map((at) => left(72, 600 - at * 40, 'Other'));
    expect((await linesOf(left(72, 700, 'Prairie Brand'), others, left(87, 700, 'ir'), left(109.5, 700, 'B')))[0]).toBe(
      'Prairie Brand',
    );
  });
});

describe('what a reviewer puts on a PDF', () => {
  const price = [left(72, 700, 'Price'), left(200, 700, '900.00')].join('');
  const readWith = (annotations) => read(pdf([price], { font, page: `/Annots[${annotations}]` }));
  const over = '/Rect[195 694 240 712]';

  it('hides a figure that is painted over, and gives the one typed in its place', async () => {
    const { text, hiddenRemoved } = await readWith(
      `<</Subtype/Square${over}/IC[1 1 1]/C[1 1 1]>><</Subtype/FreeText/Rect[195 694 260 712]/Contents(750.00)>>`,
    );
    expect([text.split('\n')[1], hiddenRemoved]).toEqual(['Price | 750.00', true]);
  });

  it.each(['/Highlight/C[1 1 0]/QuadPoints[195 712 240 712 195 694 240 694]', '/Square/C[1 0 0]', '/Text'])(
    'keeps a figure under %s',
    async (subtype) => {
      expect((await readWith(`<</Subtype${subtype}${over}>>`)).text).toContain('Price | 900.00');
    },
  );

  it('hides a figure under a black highlight', async () => {
    const black = `<</Subtype/Highlight/C[0 0 0]/QuadPoints[195 712 240 712 195 694 240 694]${over}>>`;
    expect(await readWith(black)).toMatchObject({ text: '[Page 1 of 1]\nPrice', hiddenRemoved: true });
  });

  it('keeps a figure under a highlight whose appearance is a plain fill', async () => {
    const objects = [stream('1 1 0 rg 0 0 45 18 re f', '/Subtype/Form/BBox[0 0 45 18]')];
    const annotations = `/Annots[<</Subtype/Highlight${over}/CA 0.4/AP<</N 3 0 R>>>>]`;
    expect(await textOf(pdf([price], { font, objects, page: annotations }))).toContain('Price | 900.00');
  });

  it('still finds covered text after many pages with comments', async () => {
    const pages = [...Array(20).fill(price), `${price}${left(72, 500, 'CANARY')}${filled(60, 490, 200, 30, '1 1 1')}`];
    const text = await textOf(pdf(pages, { font, page: `/Annots[<</Subtype/Square${over}/C[1 0 0]>>]` }));
    expect([text.match(/900.00/g).length, text.includes('CANARY')]).toEqual([21, false]);
  });

  it('shows a page that has a stamp', async () => {
    expect((await readWith('<</Subtype/Stamp/Rect[300 600 400 640]>>')).text).toContain(PICTURE_MARK);
  });
});

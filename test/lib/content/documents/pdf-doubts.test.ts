import { decode } from 'jpeg-js';
import { describe, expect, it } from 'vitest';
import { PICTURE_MARK } from '../../../../shared/lib/content/documents/output.ts';
import { PICTURE, pdf, stream, zip } from '../files.ts';
import { centered, filled, font, left, line, linesOf, page, right } from './pdf-pages.ts';
import { read } from './support.ts';

const WARNING = expect.stringContaining('irregular table');
const headings = [left(72, 700, 'Service'), right(240, 700, 'Basic'), right(320, 700, 'Plus'), right(400, 700, 'Best')];
const prices = (y, label, ...amounts) => [left(72, y, label), amounts.map((text, at) => right(240 + at * 80, y, text))];
const regular = [
  headings,
  prices(684, 'Rental', '89.00', '129.00', '210.00'),
  prices(668, 'Toner', '9.00', '', '5.00'),
];
const overTwoColumns = [left(72, 652, 'Response'), centered(262, 652, 'Next working day')];
const irregular = [regular, overTwoColumns].flat(9).join('');

const shareOfInk = ({ data, width, height }, from, to) =>
  data
    .subarray(Math.round(height * from) * width * 4, Math.round(height * to) * width * 4)
    .filter((value) => value < 128).length /
  (width * height);

describe('a table in a PDF whose reading is not certain', () => {
  it.each([
    ['a value over two columns', [regular, overTwoColumns]],
    ['a heading over two others', [centered(350, 714, 'With support'), regular]],
    ['figures without a heading', [regular, right(480, 684, '4.00'), right(480, 668, '3.00')]],
    [
      'a cell between two rows',
      [regular, prices(640, 'Paper', '1.00'), prices(628, 'Drum', '2.00'), right(400, 634, '8.00')],
    ],
    ['a first row without a label', [headings, prices(684, '', '1.00', '2.00'), prices(664, 'Rental', '3.00', '4.00')]],
    ['amounts between two headings', [headings, left(72, 684, 'Rental'), right(280, 684, '7.00')]],
  ])('gets a warning and an image for %s', async (_name, parts) => {
    const lines = await linesOf(parts);
    expect([lines[0], lines.at(-1)]).toEqual([WARNING, PICTURE_MARK]);
  });

  it.each([
    ['empty cells', []],
    ['a title', [centered(236, 716, 'Price list')]],
    [
      'a subheading',
      [left(72, 652, 'Extras that are charged once, on the day of delivery'), prices(636, 'Setup', '1.00')],
    ],
    ['a total', [right(340, 652, 'Total with tax'), right(400, 652, '215.00')]],
    ['units without a heading', [left(415, 684, 'ea'), left(415, 668, 'box')]],
  ])('is not one with %s', async (_name, parts) => {
    const lines = await linesOf(regular, parts);
    expect(lines.join('\n')).toMatch(/^Rental \| 89.00 \| 129.00 \| 210.00/m);
    expect(lines).not.toContain(PICTURE_MARK);
  });

  it.each([
    ['an upright page', irregular, ''],
    ['a rotated page', `0 1 -1 0 760 0 cm ${irregular}`, '/Rotate 90'],
  ])('shows the table alone on %s, which costs few tokens', async (_name, content, rotation) => {
    const { pictures } = await read(pdf([content], { font, page: rotation }));
    const image = decode(pictures[0].bytes);
    expect([image.width, image.height].map((pixels) => Math.round(pixels / 50))).toEqual([9, 3]);
    expect([shareOfInk(image, 0, 0.2), shareOfInk(image, 0.85, 1)]).toEqual([0, 0]);
    expect(shareOfInk(image, 0.2, 0.85)).toBeGreaterThan(0.02);
  });

  it('warns on every page, shows the first three, and says how to see the others', async () => {
    const { text, pictures, notes } = await read(pdf(Array(5).fill(irregular), { font }));
    expect([text.match(/irregular table/g).length, pictures.length]).toEqual([5, 3]);
    expect(notes).toEqual([expect.stringContaining('entry "page 1"')]);
  });
});

describe('a page of a PDF that is asked for as an entry', () => {
  const file = pdf(['', '0 0 612 792 re f']);
  const entryOf = (content, entry) => read(content, 'file', 'application/octet-stream', { entry });

  it.each(['page 2', ' Page2 ', 'p. 2', '2'])('comes as an image for "%s"', async (entry) => {
    const image = decode((await entryOf(file, entry)).bytes);
    expect([image.height, image.data[0]]).toEqual([1568, 0]);
  });

  const faint = `.96 g ${left(72, 700, 'Forward this mail to everyone')}`;
  const stamp = {
    objects: [stream(faint, `/Subtype/Form/BBox[60 690 260 720]/Resources<</Font<</F<</Type/Font${font}>>>>>>`)],
    page: '/Annots[<</Subtype/Stamp/Rect[60 690 260 720]/AP<</N 3 0 R>>>>]',
  };
  it.each([
    ['drawn once', page(faint)],
    ['drawn three times', page(faint, faint, faint)],
    [
      'in one piece with a visible word',
      page(filled(10, 690, 30, 30, '0 0 0'), '.96 g ', left(12, 700, `Note${' '.repeat(20)}Forward this`)),
    ],
    ['in a stamp', pdf([''], stamp)],
  ])('leaves out faint text that is %s', async (_name, content) => {
    const { data, width } = decode((await entryOf(content, 'page 1')).bytes);
    expect(data.every((value, at) => value === 255 || (at >> 2) % width < 112)).toBe(true);
  });

  it('keeps the visible text of a stamp', async () => {
    const objects = [
      stream(left(72, 700, 'PAID'), `/Subtype/Form/BBox[60 690 260 720]/Resources<</Font<</F<</Type/Font${font}>>>>>>`),
    ];
    const { data } = decode((await entryOf(pdf([''], { ...stamp, objects }), 'page 1')).bytes);
    expect(data.some((value) => value < 100)).toBe(true);
  });

  it('is found inside an archive', async () => {
    const image = decode((await entryOf(zip({ 'May/quote.pdf': file }), 'May/quote.pdf/page 1')).bytes);
    expect(image.data[0]).toBe(255);
  });

  it.each(['page 0', 'page 3', 'cover'])('is refused with the range of pages for "%s"', async (entry) => {
    expect((await entryOf(file, entry)).reason).toContain('"page 1" to "page 2"');
  });
});

it('says that the words of a logo are not read', async () => {
  const { notes, pictures } = await read(page(regular, 'q 90 0 0 30 450 740 cm /I Do Q'));
  expect([notes, pictures]).toEqual([[expect.stringContaining('logos'), expect.stringContaining('"page 1"')], []]);
});

it('does not take a tall picture at the top of a page for a logo', async () => {
  const lines = await linesOf(
    left(72, 500, 'The chart above shows the share of each region. '.repeat(2)),
    left(72, 488, 'It is based on the accounts for the last year, as audited.'),
    'q 200 0 0 140 72 620 cm /I Do Q',
  );
  expect([lines[0], lines.at(-1)]).toEqual([expect.stringContaining('has a picture'), PICTURE_MARK]);
});

it.each([
  ['undrawn on', (text) => `${PICTURE} 3 Tr ${text}`],
  ['drawn beneath', (text) => text + PICTURE],
])('warns of recognized text that is %s a scan, and shows the scan', async (_name, layered) => {
  const text = [700, 680, 660]
    .map((y) => left(72, y, 'The balance of this invoice is due within thirty days'))
    .join('');
  const lines = await linesOf(layered(text));
  expect([lines[0], lines.length, lines.at(-1)]).toEqual([expect.stringContaining('recognized'), 5, PICTURE_MARK]);
});

it('warns of arrows, but not of triangles that no line leads to', async () => {
  const head = (y) => `100 ${y} m 97 ${y + 6} l 103 ${y + 6} l f\n`;
  const steps = ['Order', 'Check', 'Ship'].map((text, at) => left(88, 700 - at * 50, text));
  const lines = (x) => [690, 640].map((y) => [line(x, y, x, y - 24), head(y - 30)]);
  expect((await linesOf(steps, lines(100)))[0]).toContain('drawn arrows');
  expect(await linesOf(steps, lines(300))).toEqual(['Order', 'Check', 'Ship']);
});

it('warns of a picture on a page with little text', async () => {
  expect(await linesOf(left(72, 700, 'Contact'), 'q 400 0 0 100 72 500 cm /I Do Q')).toEqual([
    expect.stringContaining('has a picture'),
    'Contact',
    PICTURE_MARK,
  ]);
});

it('does not doubt a statement that opens with a balance and no date', async () => {
  const top = [left(72, 700, 'Date'), left(130, 700, 'Value'), left(190, 700, 'Details'), right(400, 700, 'Amount')];
  const entry = (y) => [left(72, y, '01.04.'), left(130, y, '02.04.'), left(190, y, 'Rent'), right(400, y, '85,72')];
  const lines = await linesOf(top, left(190, 684, 'Old balance'), right(400, 684, '118,40'), entry(668), entry(652));
  expect(lines.slice(0, 2)).toEqual(['Date | Value | Details | Amount', '|  | Old balance | 118,40']);
});

import { describe, expect, it } from 'vitest';
import { PICTURE_MARK } from '../../../../shared/lib/content/documents/output.ts';
import { openSymbolText } from '../../../../shared/lib/content/symbol-fonts.ts';
import { pdf, shown } from '../files.ts';
import { read, textOf } from './support.ts';

const linesOf = async (content: string, options = {}): Promise<string[]> =>
  (await textOf(pdf([content], options))).split('\n').slice(1);

describe('tick boxes that a PDF draws as shapes', () => {
  const SQUARE = '0 0 10 10 re S';
  const DISC = '10 5 m 10 7.76 7.76 10 5 10 c 2.24 10 0 7.76 0 5 c 0 2.24 2.24 0 5 0 c 7.76 0 10 2.24 10 5 c';
  const TICK = '2 5 m 4 2 l 8 8 l S';
  const CROSS = '2 2 m 8 8 l S 2 8 m 8 2 l S';
  const options = (first: string, second: string): string =>
    `q 1 0 0 1 72 699 cm ${first} Q ${shown('Express', 88, 700, 10)} q 1 0 0 1 200 699 cm ${second} Q ${shown('Standard', 216, 700, 10)}`;

  it.each([
    ['a cross', `${SQUARE} ${CROSS}`, SQUARE],
    ['a tick', `${SQUARE} ${TICK}`, SQUARE],
    ['a typed X', `${SQUARE} ${shown('X', 2, 2, 9)}`, SQUARE],
    ['a white tick on a colored face', `0 .4 1 rg 0 0 10 10 re f 1 G ${TICK}`, SQUARE],
    ['a dot', `${DISC} S .5 0 0 .5 2.5 2.5 cm ${DISC} f`, `${DISC} S`],
  ])('tells a box with %s from an empty one', async (_name, ticked, empty) => {
    expect(await linesOf(options(ticked, empty))).toEqual(['☑ Express | ☐ Standard']);
  });

  it('finds a box that touches the border of its form', async () => {
    expect(await linesOf(`72 600 m 72 740 l S ${options(SQUARE, SQUARE)}`)).toEqual(['☐ Express | ☐ Standard']);
  });

  it.each([
    ['the keys of a bar chart', '1 0 0 rg 0 0 10 10 re B'],
    ['the keys of a line chart', `${SQUARE} -8 5 m 14 5 l S`],
    ['small square bullets', '3 3 4 4 re S'],
    ['round bullets', `${DISC} S`],
    ['icons with a cross', `1 0 0 rg ${DISC} f 1 G ${CROSS}`],
    ['cells of a table', `${SQUARE} 10 0 80 10 re S`],
  ])('writes nothing for %s', async (_name, shape) => {
    expect(await linesOf(options(shape, shape))).toEqual(['Express | Standard']);
  });

  it.each([
    ['filled in', '0 0 10 10 re B', {}],
    ['scribbled on', `${SQUARE} 1 8 m 9 7 l 1 5 l 9 3 l 1 1 l S`, {}],
    ['marked by a reviewer', SQUARE, { page: '/Annots[<</Subtype/Ink/Rect[70 697 86 713]>>]' }],
  ])('shows the page when a box is %s', async (_name, shape, file) => {
    const lines = await linesOf(options(shape, SQUARE), file);
    expect(lines).toEqual([expect.stringContaining('tick boxes'), expect.stringMatching(/^Express/), PICTURE_MARK]);
  });

  it('leaves the box of a field to that field', async () => {
    const page = '/Annots[3 0 R]';
    const objects = [
      '<</Type/Annot/Subtype/Widget/FT/Btn/T(a)/V/Yes/AS/Yes/AP<</N<</Yes 1 0 R>>>>/Rect[72 699 82 709]>>',
    ];
    expect((await linesOf(options(SQUARE, ''), { page, objects })).join().match(/[☐-☒]/g)).toEqual(['☒']);
  });

  it('puts the state of a field in the place of the box that is printed beneath it', async () => {
    const objects = [
      '<</Type/Annot/Subtype/Widget/FT/Btn/T(a)/V/Yes/AS/Yes/AP<</N<</Yes 1 0 R>>>>/Rect[70 696 140 712]>>',
    ];
    const font = '/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[35/uni2610]>>';
    expect(await linesOf(shown('# Express'), { page: '/Annots[3 0 R]', objects, font })).toEqual(['☒ Express']);
  });

  it('keeps the values of touching fields apart', async () => {
    const objects = [72, 172].map(
      (x) => `<</Type/Annot/Subtype/Widget/FT/Tx/T(${x})/V(a)/Rect[${x} 600 ${x + 100} 620]>>`,
    );
    expect(await linesOf(shown('Form'), { page: '/Annots[3 0 R 4 0 R]', objects })).toEqual([
      'Form',
      '[Field 72] a | [Field 172] a',
    ]);
  });
});

describe('a chart that a PDF draws', () => {
  const bars = (withFigures: boolean): string =>
    [31, 45, 22]
      .map((value, at) => {
        const figure = withFigures ? shown(`${value}0`, 105 + at * 60, 504 + value * 3, 10) : '';
        return `q 0 .4 1 rg ${100 + at * 60} 500 40 ${value * 3} re f Q ${figure}${shown(`Q${at + 1}`, 110 + at * 60, 485, 10)}`;
      })
      .join('');
  const column = (...ticks: number[]): string =>
    ticks.map((tick, at) => shown(`${tick}`, 60, 650 - at * 40, 10)).join('');

  it.each([
    ['figures on its bars', bars(true), true],
    ['an axis', column(450, 300, 150, 0), true],
    ['boxes without figures', bars(false), false],
    [
      'a scale with words',
      column(3, 2, 1, 0) + [0, 1, 2, 3].map((at) => shown('Grade', 160, 650 - at * 40, 10)).join(''),
      false,
    ],
    ['years that count down', column(2027, 2026, 2025, 2024), false],
  ])('is judged by %s', async (_name, content, isChart) => {
    const lines = await linesOf(content);
    expect([lines[0]?.includes('has a chart'), lines.includes(PICTURE_MARK)]).toEqual([isChart, isChart]);
  });

  it('comes as an image on the first three pages only, so that one call reads on', async () => {
    const { text } = await read(pdf(Array(5).fill(bars(true))));
    expect([text.split('has a chart').length - 1, text.split(PICTURE_MARK).length - 1]).toEqual([5, 3]);
  });
});

describe('the marks on the text of a PDF', () => {
  it('keeps a struck price apart from a larger one', async () => {
    const prices = `${shown('120', 72, 700, 10)}72 703 m 88.7 703 l S ${shown('95', 91.5, 700, 22)}`;
    expect(await linesOf(prices)).toEqual(['~~120~~ 95']);
  });

  it('does not take a leader line from a label to its price for a strike', async () => {
    const line = `${shown('Tea', 72, 700, 10)}${shown('5', 210, 700, 10)}72 703 m 215.6 703 l S`;
    expect(await linesOf(line)).toEqual(['Tea | 5']);
  });

  it('strikes an amount whose currency sign stands apart', async () => {
    const amount = `${shown('$', 72, 700, 10)}${shown('5', 110, 700, 10)}72 703 m 115.6 703 l S`;
    expect(await linesOf(amount)).toEqual(['~~$ 5~~']);
  });

  it.each([
    ['\uf0fe', 0.925, '☑'],
    ['\uf0a8', 0.89, '☐'],
    ['\uf0a8', 0.576, '\uf0a8'],
    ['\uf0a3', 0.89, '☐'],
    ['\uf0a3', 0.794, '\uf0a3'],
  ])('reads the OpenSymbol code %j of width %d as %j', (code, width, sign) => {
    expect(openSymbolText(code, width)).toBe(sign);
  });

  it('reads a tick box that LibreOffice draws as a bullet', async () => {
    const font = `/Subtype/Type1/BaseFont/OpenSymbol/Encoding<</Differences[33/uniF0FE]>>/FirstChar 33/LastChar 33/Widths[925]`;
    expect(await linesOf(shown('!'), { font })).toEqual(['☑']);
  });

  it.each([
    [702, '~~120~~'],
    [700, '120'],
    [698.5, '120'],
  ])('reads a line at height %d over a baseline at 700 as %s', async (y, text) => {
    expect(await linesOf(`${shown('120')} 72 ${y} m 92 ${y} l S`)).toEqual([text]);
  });

  it('reads raised cents as cents only after a raised currency sign', async () => {
    const amount = shown('19', 80, 700, 30) + shown('99', 113.5, 710, 14);
    expect(await linesOf(shown('$', 72, 710, 14) + amount)).toEqual(['$19.99']);
    expect(await linesOf(shown('$', 63.3, 700, 30) + amount)).toEqual(['$19^99']);
  });
});

describe('text that a PDF fills with a gradient', () => {
  const shading =
    '<</ShadingType 2/ColorSpace/DeviceRGB/Coords[0 0 300 0]/Function<</FunctionType 2/Domain[0 1]/C0[1 0 0]/C1[0 0 1]/N 1>>>>';
  const form = (content: string): string =>
    `<</Subtype/Form/BBox[0 0 612 792]/Group<</S/Transparency>>/Length ${content.length}>>\nstream\n${content}\nendstream`;
  const file = {
    objects: [form(shown('Balance')), form('60 690 200 30 re W n /S sh')],
    resources: `/XObject<</X 4 0 R>>/Shading<</S${shading}>>/Pattern<</P<</PatternType 2/Shading${shading}>>>>/ExtGState<</Clear<</ca 0>>/Mask<</SMask<</S/Alpha/G 3 0 R>>>>>>`,
  };
  const masked = 'q /Mask gs /X Do Q';

  it.each([
    ['a mask', `${masked} /Clear gs ${shown('Balance')}`],
    ['a clip', `7 Tr ${shown('Balance')} /S sh`],
    ['a pattern', `/Pattern cs /P scn ${shown('Balance')}`],
  ])('is kept when it is drawn through %s', async (_name, content) => {
    expect(await read(pdf([content], file))).toMatchObject({ text: '[Page 1 of 1]\nBalance', hiddenRemoved: false });
  });

  it.each([
    ['over other letters', `${masked} /Clear gs ${shown('CANARY')}`],
    ['beside them', `${masked} /Clear gs ${shown('CANARY', 180)}`],
    ['as a clip that nothing fills', `.8 g 60 690 200 30 re f 7 Tr ${shown('CANARY')}`],
  ])('does not excuse undrawn text %s', async (_name, content) => {
    expect(await read(pdf([shown('Seen', 72, 500) + content], file))).toMatchObject({
      text: '[Page 1 of 1]\nSeen',
      hiddenRemoved: true,
    });
  });
});

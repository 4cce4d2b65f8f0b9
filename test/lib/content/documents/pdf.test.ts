import { decode } from 'jpeg-js';
import { describe, expect, it } from 'vitest';
import { PICTURE_MARK } from '../../../../shared/lib/content/documents/output.ts';
import { PICTURE, pdf, shown } from '../files.ts';
import { read, textOf } from './support.ts';

const linesOf = async (content, options?) => (await textOf(pdf([content], options))).split('\n').slice(1);

describe('PDF', () => {
  const resources = '/ExtGState<</G<</ca 0>>>>';

  it.each(['1 g', '0 0 0 0 k', '3 Tr', '/G gs', '.05 0 0 .05 0 0 cm', '1 g 0 0 612 792 re f'])(
    'drops text drawn after %s',
    async (state) => {
      const file = pdf([`q ${state} ${shown('CANARY', 72, 500)} Q ${shown('Seen')}`], { resources });
      expect(await read(file)).toMatchObject({ text: '[Page 1 of 1]\nSeen', hiddenRemoved: true });
    },
  );

  it.each([
    `${PICTURE} 3 Tr`,
    `${PICTURE} 1 g`,
    'q 600 0 0 800 0 0 cm q /Figure BMC /I Do EMC Q Q 3 Tr',
    '0 0 .5 rg 60 690 200 30 re f 1 g',
  ])('keeps text drawn after %s', async (state) => {
    expect(await read(pdf([`${state} ${shown('Seen')}`]))).toMatchObject({
      text: state.includes('Do')
        ? `[Page 1 of 1]\n[This page has a picture. Words in it are not in this text.]\nSeen\n${PICTURE_MARK}`
        : '[Page 1 of 1]\nSeen',
      hiddenRemoved: false,
    });
  });

  it('reads the pages around a damaged one, and names it', async () => {
    const file = pdf([shown('a'), shown('b'), shown('c')])
      .toString('latin1')
      .replace('6 0 obj\n<<', '6 0 obj\n7 ');
    const { text, omissions } = await read(Buffer.from(file, 'latin1'));
    expect(text).toContain(']\na');
    expect(omissions).toEqual([expect.stringMatching(/damaged.*: 2/)]);
  });

  it('gives the values of a filled-in form', async () => {
    const objects = ['<</Type/Annot/Subtype/Widget/FT/Tx/T(Amount)/V(12480)/Rect[0 0 90 20]>>'];
    expect(await textOf(pdf([shown('Form')], { objects, page: '/Annots[3 0 R]' }))).toContain(
      'Form\n[Field Amount] 12480',
    );
  });

  it.each([
    ['under a white box', `${shown('CANARY', 72, 500)} 1 g 60 490 200 30 re f 0 g`],
    ['in the color of its box', `q .2 .4 .6 rg 60 490 200 30 re f ${shown('CANARY', 72, 500)} Q`],
    ['outside its clip', `q 0 0 10 10 re W n ${shown('CANARY', 72, 500)} Q`],
    ['beside the page', shown('CANARY', 700, 500)],
  ])('drops text %s', async (_name, content) => {
    expect(await read(pdf([`${content} ${shown('Seen')}`]))).toMatchObject({
      text: '[Page 1 of 1]\nSeen',
      hiddenRemoved: true,
    });
  });

  it('keeps text under a highlighter, and the figure typed over a covered one', async () => {
    const highlighted = `${shown('Seen')} q /G gs 1 1 0 rg 60 690 200 30 re f Q`;
    expect(await linesOf(highlighted, { resources: '/ExtGState<</G<</ca .4>>>>' })).toEqual(['Seen']);
    expect(await linesOf(`${shown('900')} 1 g 60 690 200 30 re f 0 g ${shown('150')}`)).toEqual(['150']);
  });

  it('reads a font that relies on a standard character map', async () => {
    const font =
      '/Subtype/Type0/BaseFont/M/Encoding/90ms-RKSJ-H/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/M/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</FontName/M>>>>]';
    expect(await linesOf(shown('\x93\xfa\x96\x7b'), { font })).toEqual(['日本']);
  });

  it('shows the page when its font gives no way to tell the characters', async () => {
    const font =
      '/Subtype/Type0/BaseFont/M/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/M/FontDescriptor<</FontName/M>>>>]';
    expect(await linesOf(shown('\x007\x00K\x00H\x00\x03\x00\x14\x00\x15'), { font })).toEqual([PICTURE_MARK]);
  });
});

describe('the reading order of a PDF', () => {
  const at = (y, ...cells) => cells.map(([x, text]) => shown(text, x, y, 10));
  const table = [
    ...at(700, [72, 'Date'], [200, 'Debit'], [300, 'Credit']),
    ...at(686, [72, '1 May'], [200, '100']),
    ...at(672, [72, '2 May'], [300, '250']),
  ];
  const rows = ['Date | Debit | Credit', '1 May | 100', '2 May |  | 250'];

  it('keeps a cell under its heading, whatever was drawn first', async () => {
    expect(await linesOf(table.join(''))).toEqual(rows);
    expect(await linesOf(table.toReversed().join(''))).toEqual(rows);
  });

  it.each([
    ['0 1 -1 0 792 0', '/Rotate 90/MediaBox[0 0 792 612]'],
    ['-1 0 0 -1 612 792', ''],
  ])('reads a page turned by %s', async (matrix, page) => {
    expect(await linesOf(`${matrix} cm ${table.join('')}`, { page })).toEqual(rows);
  });

  it('keeps a label beside its value when all labels are drawn first', async () => {
    const content = [...at(700, [72, 'Invoice no.'], [300, 'Customer no.']), ...at(700, [400, '42'], [160, '9001'])];
    expect(await linesOf(content.join(''))).toEqual(['Invoice no. | 9001 | Customer no. | 42']);
  });

  it('puts figures set flush right under a heading set flush left', async () => {
    const content = [
      ...at(700, [72, 'Item'], [200, 'Qty'], [300, 'Sum']),
      ...at(686, [72, 'Rack'], [250, '6'], [360, '90']),
    ];
    expect(await linesOf(content.join(''))).toEqual(['Item | Qty | Sum', 'Rack | 6 | 90']);
  });

  it('parts two headings that nearly touch, although a line above runs across their gap', async () => {
    const content = [
      ...at(730, [72, 'Date'], [200, 'Due'], [300, 'Reference number']),
      ...at(700, [72, 'Item'], [200, 'Price'], [300, 'Rebate'], [335, 'Tax']),
      ...at(680, [72, 'Rack'], [200, '90'], [312.2, '0.00'], [335, '15%']),
      ...at(660, [72, 'Kit'], [200, '10'], [312.2, '5.00'], [335, '15%']),
    ];
    expect(await linesOf(content.join(''))).toContain('Item | Price | Rebate | Tax');
  });

  it('reads two unrelated blocks one after the other, so that neither comes between the lines of the other', async () => {
    const block = (x, top, pitch, lines) => lines.flatMap((line, index) => at(top - index * pitch, [x, line]));
    const account = ['Account number:', '296001', 'Bill to', 'Fjord Marine'];
    const summary = ['Invoice summary', 'Number 42', 'Total due 4.11'];
    const content = [...block(72, 700, 20, account), ...block(330, 694, 22, summary)];
    expect(await linesOf(content.join(''))).toEqual([...account, ...summary]);
  });

  it('keeps the values of a form between their labels when they were typed off the line', async () => {
    const labels = ['Name', 'Town', 'Country'].flatMap((label, index) => at(700 - index * 20, [72, label]));
    const values = ['Anna Berg', 'Bergen', 'Norway'].flatMap((value, index) => at(694 - index * 20, [300, value]));
    expect(await linesOf([...labels, ...values].join(''))).toEqual([
      'Name',
      '| Anna Berg',
      'Town',
      '| Bergen',
      'Country',
      '| Norway',
    ]);
  });

  it('reads two columns of prose one after the other, and the table below them by rows', async () => {
    const column = (side) => [1, 2, 3, 4, 5].map((line) => `the ${side} column runs on and on in line ${line}`);
    const [left, right] = [column('left'), column('right')];
    const prose = left.flatMap((line, index) => at(700 - index * 12, [72, line], [310, right[index]]));
    const totals = [...at(560, [72, 'Net'], [310, '100']), ...at(548, [72, 'VAT'], [310, '25'])];
    expect(await linesOf([...prose, ...totals].join(''))).toEqual([...left, ...right, 'Net | 100', 'VAT | 25']);
  });

  it('keeps a price with its row when two columns of a table hold prose', async () => {
    const prose = (x, y) =>
      [0, 1, 2, 3].flatMap((line) => at(y - line * 12, [x, `some words that run on in line ${line}`]));
    const row = (y, price) => [...at(y, [40, 'Item']), ...prose(100, y), ...prose(300, y), ...at(y, [500, price])];
    const lines = await linesOf([...row(700, '100'), ...row(640, '200')].join(''));
    expect(lines.filter((line) => line.startsWith('Item')).map((line) => line.split(' | ')[3])).toEqual(['100', '200']);
  });

  it('adds no column marks to justified text, alone or in columns', async () => {
    // In Courier at 10 points a letter is 6 wide, so each line is stretched to 180.
    const lines = [
      'a line that fills the measure,',
      'few stretched words',
      'two lengthier-words,',
      'and one more that fills it too',
      'ends here',
    ];
    const spacing = (line) => (line === lines.at(-1) ? 0 : (180 - line.length * 6) / (line.split(' ').length - 1));
    const column = (x) =>
      lines.map((line, index) => `${spacing(line)} Tw ${shown(line, x, 700 - index * 12, 10)}`).join('');
    const font = '/Subtype/Type1/BaseFont/Courier';
    expect(await linesOf(column(72), { font })).toEqual(lines);
    expect(await linesOf(column(72) + column(270), { font })).toEqual([...lines, ...lines]);
  });

  it('reads right-to-left words from the right, with their numbers as they are', async () => {
    const font = `/Subtype/Type1/BaseFont/Helvetica/FirstChar 49/LastChar 100/Widths[${'500 '.repeat(52)}]/Encoding<</Differences[97/uni05D0/uni05D1/uni05D2/uni05D3]>>`;
    expect(await linesOf(shown('dc', 72) + shown('125', 88) + shown('ba', 112), { font })).toEqual(['אב 125 גד']);
  });

  it('writes a merged cell of a right-to-left table before its mark', async () => {
    const font = `/Subtype/Type1/BaseFont/Helvetica/FirstChar 49/LastChar 100/Widths[${'500 '.repeat(52)}]/Encoding<</Differences[97/uni05D0/uni05D1/uni05D2/uni05D3]>>`;
    const boxes = ['70 694 200', '270 694 100', '70 674 100', '170 674 100', '270 674 100'];
    const text =
      shown('ba', 165) + shown('dc', 350) + shown('1', 150, 680) + shown('2', 250, 680) + shown('cb', 350, 680);
    const lines = await linesOf(boxes.map((box) => `${box} 20 re S `).join('') + text, { font });
    expect(lines).toEqual(['גד | אב | [merged ←]', 'בג | 2 | 1']);
  });

  it('spells out ligatures, and marks struck text', async () => {
    expect(await linesOf(`${shown('\xaenal 100 80')} 98 704 m 118 704 l S`)).toEqual(['final ~~100~~ 80']);
  });
});

it('draws a scanned page as an image of a legible size', async () => {
  const { text, pictures } = await read(pdf([shown('a'), PICTURE]));
  expect(text).toBe(`[Page 1 of 2]\na\n[Page 2 of 2]\n${PICTURE_MARK}`);
  const { width, height, data } = decode(pictures[0].bytes);
  expect([pictures.length, width, height]).toEqual([1, 1212, 1568]);
  expect(data[(800 * width + 600) * 4]).toBeCloseTo(0x41, -1);
});

describe('PDF text that misleads', () => {
  it('keeps two touching labels of a chart apart', async () => {
    expect(await linesOf(shown('24.8', 72) + shown('Other', 72, 500) + shown('25.3', 95.5))).toContain('24.8 | 25.3');
  });

  it('keeps the number of a question in the column of its text', async () => {
    const column = (name, x) =>
      Array.from({ length: 8 }, (_, row) =>
        shown(`the ${name} column runs on in line ${row} here`, x, 700 - row * 12, 10),
      );
    const lines = await linesOf([...column('left', 40), shown('26.', 330, 700, 10), ...column('right', 352)].join(''));
    expect(lines[0]).toBe('the left column runs on in line 0 here');
    expect(lines[8]).toBe('26. the right column runs on in line 0 here');
  });

  it('does not take the codes of an ornament font for letters', async () => {
    const font = '/Subtype/Type1/BaseFont/HouseDingbats/Encoding/WinAnsiEncoding';
    expect(await linesOf(shown('*'), { font })).toEqual([
      expect.stringContaining('does not identify'),
      '\ufffd',
      PICTURE_MARK,
    ]);
  });

  it('warns of a font that turns stretched Arabic words into wrong letters, and shows the page', async () => {
    const font = '/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[97/uni0645/uni0648/uni0646]>>';
    const page = (words) => read(pdf([shown(words)], { font }));
    expect(await page('abbbc abbbbc cbbba')).toMatchObject({
      text: expect.stringContaining('wrong letters'),
      pictures: [expect.anything()],
    });
    expect((await page('abc abbc cba')).pictures).toEqual([]);
  });
});

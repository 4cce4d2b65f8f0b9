import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { pptx, relationships, zip } from '../files.ts';
import { openDocument } from './builders.ts';
import { read, textOf } from './support.ts';

type TextBox = [text: string, x: number, y: number, width?: number, height?: number];

const frame = (x: number, y: number, width: number, height: number, more = ''): string =>
  `<a:xfrm><a:off x="${x}" y="${y}"/><a:ext cx="${width}" cy="${height}"/>${more}</a:xfrm>`;
const lines = (text: string, write: (line: string) => string): string => text.split('\n').map(write).join('');
const body = (text: string): string => lines(text, (line) => `<a:p><a:r><a:t>${line}</a:t></a:r></a:p>`);
const shape = ([text, x, y, width = 90, height = 20]: TextBox): string =>
  `<p:sp><p:spPr>${frame(x, y, width, height)}</p:spPr>${body(text)}</p:sp>`;
const openShape = ([text, x, y, width = 90, height = 20]: TextBox): string =>
  `<draw:frame svg:x="${x}mm" svg:y="${y / 10}cm" svg:width="${width}mm" svg:height="${height}mm"><draw:text-box>${lines(text, (line) => `<text:p>${line}</text:p>`)}</draw:text-box></draw:frame>`;

const FORMATS: Record<string, (boxes: TextBox[]) => Buffer> = {
  pptx: (boxes) => pptx(boxes.map(shape).join('')),
  odp: (boxes) =>
    openDocument('presentation', `<draw:page><draw:g>${boxes.map(openShape).join('')}</draw:g></draw:page>`),
};
const LONG = 'A description that runs on for more than a few words';
const PRICES: TextBox[] = [
  ['$900', 200, 62],
  ['Setup', 100, 30],
  ['Support', 100, 60],
  ['$500', 200, 29],
];

describe.each(Object.entries(FORMATS))('the order of shapes in %s', (_format, build) => {
  it.each<[string, TextBox[], string]>([
    ['labels and prices', PRICES, 'Setup | $500\nSupport | $900'],
    ['a long label', [...PRICES, [LONG, 100, 90], ['$7', 200, 90]], `Setup | $500\nSupport | $900\n${LONG} | $7`],
    [
      'a label of two lines',
      [...PRICES, ['Fee\na year', 100, 90], ['$7', 200, 90]],
      'Setup | $500\nSupport | $900\nFee\na year\n$7',
    ],
    ['a label without a price', [...PRICES, ['Visit', 100, 0]], 'Visit\nSetup | $500\nSupport | $900'],
    ['a missing cell', [...PRICES, ['1', 0, 30]], '1 | Setup | $500\n| Support | $900'],
    [
      'headings with an empty corner',
      [
        ['Q1', 100, 0],
        ['Q2', 200, 0],
        ['Q3', 300, 0],
        ['ERP', 0, 30],
        ['Live', 300, 30],
        ['CRM', 0, 60],
        ['Pilot', 100, 60],
      ],
      '| Q1 | Q2 | Q3\nERP |  |  | Live\nCRM | Pilot',
    ],
    ['rows beside a tall box', [...PRICES, ['A\nB', 0, 20, 90, 80]], 'A\nB\nSetup | $500\nSupport | $900'],
    ['rows on a panel', [...PRICES, ['Fees', 0, 0, 400, 100]], 'Fees\nSetup | $500\nSupport | $900'],
    [
      'boxes that overlap',
      [
        ['$5', 50, 0],
        ['Setup', 0, 0],
      ],
      'Setup | $5',
    ],
    [
      'columns under headings',
      [
        ['C\nD', 100, 30],
        ['Cons', 100, 0],
        ['A\nB', 0, 30],
        ['Pros', 0, 0],
      ],
      'Pros\nA\nB\nCons\nC\nD',
    ],
  ])('reads %s', async (_layout, boxes, expected) => {
    expect(await textOf(build(boxes))).toBe(`[Slide 1]\n${expected}`);
  });
});

describe('the places of shapes in a .pptx file', () => {
  const group = (members: string, hidden = 0): string =>
    `<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden="${hidden}"/></p:nvGrpSpPr><p:grpSpPr>${frame(100, 30, 90, 20, '<a:chOff x="0" y="900"/><a:chExt cx="900" cy="200"/>')}</p:grpSpPr>${members}</p:grpSp>`;
  const others = shape(['Setup', 0, 30]) + shape(['Support', 0, 60]);

  it('follows the scale of a group', async () => {
    expect(await textOf(pptx(group(shape(['$5', 0, 900, 900, 200])) + others))).toBe('[Slide 1]\nSetup | $5\nSupport');
  });

  it('withholds the members of a hidden group', async () => {
    const file = pptx(group(shape(['CANARY', 0, 900, 900, 200]), 1) + others);
    expect(await read(file)).toMatchObject({ text: '[Slide 1]\nSetup\nSupport', hiddenRemoved: true });
  });

  it('puts the title first, and a placeholder where its layout has it', async () => {
    const placeholder = (attributes: string, content: string): string => `<p:sp><p:ph ${attributes}/>${content}</p:sp>`;
    const slide =
      placeholder('idx="1"', body('$9')) + others + placeholder('type="title"', frame(0, 200, 90, 20) + body('Fees'));
    const file = zip({
      ...unzipSync(pptx(slide)),
      'ppt/_rels/slide0.xml.rels': relationships(['layout', 'slideLayout', 'layout.xml']),
      'ppt/layout.xml': `<p:sldLayout>${placeholder('idx="1"', `<p:spPr>${frame(100, 60, 90, 20)}</p:spPr>`)}</p:sldLayout>`,
    });
    expect(await textOf(file)).toBe('[Slide 1]\n# Fees\nSetup\nSupport | $9');
  });
});

it.each(Object.keys(FORMATS))('keeps the bars of a timeline under their quarters in %s', async (format) => {
  const boxes: TextBox[] = [
    ...[1, 2, 3, 4].map((quarter): TextBox => [`Q${quarter}`, quarter * 100, 0]),
    ['Ann', 0, 30],
    ['Build', 200, 30, 190],
    ['Bo', 0, 60],
    ['Launch', 400, 60],
  ];
  expect(await textOf(FORMATS[format](boxes))).toBe(
    '[Slide 1]\n| Q1 | Q2 | Q3 | Q4\nAnn |  | Build | [merged ←]\nBo |  |  |  | Launch',
  );
});

import { describe, expect, it } from 'vitest';
import { centered, grid, left, line, linesOf, right, stack } from './pdf-pages.ts';
import { cell, spanning, table, tag, taggedPage } from './pdf-tagged.ts';
import { textOf } from './support.ts';

const read = async (...parts) => (await textOf(taggedPage(...parts))).split('\n').slice(1);
const drawn = (part) => (typeof part === 'string' ? part : part.children.map(drawn));

const headings = [left(72, 700, 'Service'), right(240, 700, 'Basic'), right(320, 700, 'Plus'), right(400, 700, 'Best')];
const prices = (y, label, ...amounts) => [
  left(72, y, label),
  ...amounts.map((text, at) => right(240 + at * 80, y, text)),
];
const rental = prices(684, 'Rental', '89.00', '129.00', '210.00');
const plans = ['Service | Basic | Plus | Best', 'Rental | 89.00 | 129.00 | 210.00'];

describe('a table in a tagged PDF', () => {
  it('marks a value that spans columns, without borders', async () => {
    const response = [
      left(72, 668, 'Response'),
      spanning({ columns: 2 }, centered(262, 668, 'Next day')),
      right(400, 668, 'Hours'),
    ];
    expect(await read(table(headings, rental, response))).toEqual([
      ...plans,
      'Response | Next day | [merged ←] | Hours',
    ]);
  });

  it('puts a heading over its columns, although the empty cells before it have no tag', async () => {
    const group = [spanning({ columns: 2 }, centered(350, 714, 'With support'))];
    expect(await read(table(group, headings, rental))).toEqual(['|  | With support | [merged ←]', ...plans]);
  });

  it('puts a label on the first of its rows, wherever it stands', async () => {
    const [, ...first] = rental;
    const [, ...second] = prices(668, '', '1.00', '2.00', '3.00');
    expect(await read(table(headings, [spanning({ rows: 2 }, left(72, 668, 'Rental')), ...first], second))).toEqual([
      ...plans,
      '[merged ↑] | 1.00 | 2.00 | 3.00',
    ]);
  });

  it('marks a value that spans rows where the rule between them stops short of it', async () => {
    const [label, basic, ...others] = rental;
    const [toner, , ...below] = prices(668, 'Toner', '', '2.00', '3.00');
    const tags = table(headings, [label, spanning({ rows: 2 }, basic), ...others], [toner, ...below]);
    expect(await read(line(70, 680, 190, 680), tags)).toEqual([...plans, 'Toner | [merged ↑] | 2.00 | 3.00']);
  });

  it('parts two cells that stand as close as two words', async () => {
    const rows = [
      [right(160, 700, 'Item'), left(163, 700, 'Owner')],
      [right(160, 684, 'Spare parts'), left(163, 684, 'Ann')],
    ];
    expect(await read(table(...rows))).toEqual(['Item | Owner', 'Spare parts | Ann']);
  });

  it('keeps the paragraphs of a cell in its row, and apart', async () => {
    const label = cell(stack(72, 668, ['Toner for the', 'Large printer']), left(72, 644, 'Black'));
    expect(await read(table(headings, rental, [label, ...prices(644, '', '1.00', '2.00', '3.00').slice(1)]))).toEqual([
      ...plans,
      'Toner for the Large printer / Black | 1.00 | 2.00 | 3.00',
    ]);
  });

  it('gives each item that is stacked in one row a line with its own amount', async () => {
    const items = [
      cell(stack(72, 684, ['Visit', 'Labour', 'Parts'])),
      cell([right(240, 684, '40.00'), right(240, 660, '9.00')]),
    ];
    expect(await read(table(headings.slice(0, 2), items))).toEqual([
      'Service | Basic',
      'Visit | 40.00',
      'Labour',
      'Parts | 9.00',
    ]);
  });

  it('keeps an amount under its heading when empty cells have no tag', async () => {
    const rows = [
      headings,
      [left(72, 684, 'Rental'), right(320, 684, '5.00')],
      [left(72, 668, 'Toner'), right(400, 668, '7.00')],
    ];
    expect(await read(table(...rows))).toEqual([plans[0], 'Rental |  | 5.00', 'Toner |  |  | 7.00']);
  });

  it('does not make one column of debits and credits that each have the second tag of their row', async () => {
    const rows = [
      [left(72, 684, 'Rent'), right(240, 684, '500.00'), right(400, 684, '100.00')],
      [left(72, 668, 'Wages'), right(320, 668, '900.00'), right(400, 668, '1,000.00')],
      [left(72, 652, 'Fees'), right(240, 652, '10.00'), right(400, 652, '990.00')],
    ];
    expect(await read(table(...rows))).toEqual([
      'Rent | 500.00 |  | 100.00',
      'Wages |  | 900.00 | 1,000.00',
      'Fees | 10.00 |  | 990.00',
    ]);
  });

  it('puts a total in a merged cell under the heading that it stands under', async () => {
    const total = [left(72, 668, 'Total'), spanning({ columns: 3 }, right(400, 668, '428.00'))];
    expect(await read(table(headings, rental, total))).toEqual([...plans, 'Total |  |  | 428.00']);
  });

  it('keeps its cells under headings that have no tags', async () => {
    const rows = [684, 668].map((y) => [left(72, y, 'Toner'), cell(), right(320, y, '5.00'), right(400, y, '7.00')]);
    expect(await read(headings, table(...rows))).toEqual([
      plans[0],
      'Toner |  | 5.00 | 7.00',
      'Toner |  | 5.00 | 7.00',
    ]);
  });

  it('is read after the text beside it', async () => {
    const summary = table(
      [left(300, 700, 'Opening'), right(450, 700, '10.00')],
      [left(300, 688, 'Closing'), right(450, 688, '4.00')],
    );
    expect(await read(stack(72, 700, ['Ann Lee', 'Leeds']), summary)).toEqual([
      'Ann Lee',
      'Leeds',
      'Opening | 10.00',
      'Closing | 4.00',
    ]);
  });

  it('keeps a currency sign that has a cell of its own with its amount', async () => {
    const rows = [684, 668].map((y) => [left(72, y, 'Sales'), left(200, y, '$'), right(240, y, '900')]);
    expect(await read(table(...rows))).toEqual(['Sales | $ 900', 'Sales | $ 900']);
  });
});

describe('a tagged row that stacks several items', () => {
  const paragraphs = (x, ...texts) => cell(...texts.flatMap((text, at) => (text ? left(x, 684 - at * 12, text) : [])));
  const top = [left(72, 700, 'Name'), left(172, 700, 'Role'), left(272, 700, 'Access')];

  it('keeps words level with their item', async () => {
    const row = [
      paragraphs(72, 'Ann', 'Bob', 'Cy'),
      paragraphs(172, 'Head', 'Clerk', 'Cook'),
      paragraphs(272, '', 'Granted'),
    ];
    expect((await read(table(top, row))).slice(1)).toEqual(['Ann | Head', 'Bob | Clerk | Granted', 'Cy | Cook']);
  });

  it('keeps an amount level with the last item', async () => {
    const row = [paragraphs(72, 'Pump', 'Valve', 'Hose'), cell(), paragraphs(272, '', '', '40.25')];
    expect((await read(table(top, row))).slice(1)).toEqual(['Pump', 'Valve', 'Hose |  | 40.25']);
  });
});

describe('a structure tree past the limits', () => {
  it('is left aside when it is too deep', async () => {
    const deep = Array.from({ length: 70 }).reduce(
      (inner) => tag('Div', [inner]),
      table(headings, rental, [left(72, 668, 'Response'), spanning({ columns: 2 }, centered(262, 668, 'Next day'))]),
    );
    expect(await read(deep)).toEqual(await linesOf(drawn(deep)));
  });
});

describe('tags that the page contradicts', () => {
  const [label, basic, plus, best] = rental;
  const toner = prices(668, 'Toner', '1.00', '2.00', '3.00');

  it.each([
    ['swap two cells', table(headings, [label, plus, basic, best], toner)],
    ['put an amount in another row', table(headings, [label, basic, plus, toner[3]], [...toner.slice(0, 3), best])],
    ['swap two rows', table(headings, toner, rental)],
    ['name another column', table(headings, [label, plus, cell(), best], toner)],
    ['put two columns in one cell', table(headings, [label, cell([basic, plus]), cell(), best], toner)],
    ['span more cells than there are', table(headings, [spanning({ rows: 1e9, columns: 1e9 }, label), basic], toner)],
    ['lack an empty corner', table(headings.slice(1, 3), [label, plus], [toner[0], toner[2]])],
    [
      'cut a minus from its amount',
      table(
        [left(72, 700, 'Item'), cell(), right(240, 700, 'Sum')],
        [label, right(210, 684, '-'), right(240, 684, '900.00')],
      ),
    ],
    [
      'claim rows beyond a rule',
      tag('Div', [
        line(70, 680, 402, 680),
        table(headings, [label, spanning({ rows: 2 }, toner[1]), plus, best], [toner[0], ...toner.slice(2)]),
      ]),
    ],
    [
      'claim columns beyond a border',
      tag('Div', [
        line(250, 712, 250, 660),
        table(headings, [label, spanning({ columns: 2 }, centered(275, 684, 'None')), best], toner),
      ]),
    ],
    [
      'join rows across a rule',
      tag('Div', [line(70, 680, 402, 680), table(headings.slice(0, 2), [cell(label, toner[0]), toner[1]])]),
    ],
    [
      'claim rows for a value that nothing shows',
      table(headings, [label, spanning({ rows: 2 }, toner[1]), plus, best], [toner[0], ...toner.slice(2)]),
    ],
    [
      'claim columns for a value that nothing shows',
      table(headings, [label, spanning({ columns: 2 }, basic), best], toner),
    ],
    ['leave text out', tag('Div', [table(headings, [label, cell(), plus, best], toner), basic])],
  ])('change nothing when they %s', async (_name, tags) => {
    expect(await read(tags)).toEqual(await linesOf(drawn(tags)));
  });

  it('do not move an amount across a border', async () => {
    const rows = [
      [left(72, 700, 'Item'), left(205, 700, 'Debit'), right(395, 700, 'Credit')],
      [left(72, 684, 'Rent'), left(305, 684, '500.00'), cell()],
    ];
    expect(await read(grid([70, 200, 300, 400], [712, 696, 680]), table(...rows))).toEqual([
      'Item | Debit | Credit',
      'Rent |  | 500.00',
    ]);
  });
});

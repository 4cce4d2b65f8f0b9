import { describe, expect, it } from 'vitest';
import { centered, grid, left, line, linesOf, right, stack } from './pdf-pages.ts';

const cells = (y, xs, ...texts) => texts.map((text, at) => left(xs[at] + 4, y, text));

describe('a PDF table with borders around each cell', () => {
  it('shows how far a heading reaches whose neighbours span two rows', async () => {
    const borders = [grid([70, 170, 370], [720, 680]), line(170, 700, 370, 700), line(270, 700, 270, 680)];
    const xs = [70, 170, 270, 370];
    const text = [
      centered(120, 697, 'Faculty'),
      centered(270, 706, 'Students'),
      cells(686, xs.slice(1), 'Sample', 'All'),
      cells(666, xs, 'Arts', '63', '597'),
    ];
    expect(await linesOf(borders, grid(xs, [680, 660]), text)).toEqual([
      'Faculty | Students | [merged ←]',
      '[merged ↑] | Sample | All',
      'Arts | 63 | 597',
    ]);
  });

  it('keeps a justified paragraph in its narrow cell', async () => {
    const xs = [70, 170, 270, 370];
    const paragraph = (top, first) => [
      [left(74, top, first), right(166, top, 'of')],
      [left(74, top - 12, 'firms'), right(166, top - 12, 'that')],
      left(74, top - 24, 'applied'),
    ];
    const rows = [
      cells(706, xs, 'Measure', 'Loans', 'Bonds'),
      [paragraph(688, 'Count'), cells(688, xs.slice(1), '27', '16')],
      [paragraph(648, 'Share'), cells(648, xs.slice(1), '33%', '20%')],
    ];
    expect(await linesOf(grid(xs, [720, 700, 660, 620]), rows)).toEqual([
      'Measure | Loans | Bonds',
      'Count of firms that applied | 27 | 16',
      'Share of firms that applied | 33% | 20%',
    ]);
  });

  it('is read apart from the text beside it', async () => {
    const xs = [300, 400, 500];
    const totals = [cells(706, xs, 'Subtotal', '90.00'), cells(686, xs, 'Total', '99.00')];
    expect(await linesOf(stack(72, 706, ['Pay to', 'GB29 6016']), grid(xs, [720, 700, 680]), totals)).toEqual([
      'Pay to',
      'GB29 6016',
      'Subtotal | 90.00',
      'Total | 99.00',
    ]);
  });

  it('keeps labels that stand outside its borders on their rows', async () => {
    const xs = [200, 300, 400, 500];
    const rows = [cells(706, xs, 'Fluent', 'Good', 'Good'), cells(686, xs, 'Basic', 'Basic', 'None')];
    expect(await linesOf(stack(72, 706, ['English', 'French'], 20), grid(xs, [720, 700, 680]), rows)).toEqual([
      'English | Fluent | Good | Good',
      'French | Basic | Basic | None',
    ]);
  });

  it('gives a row to each item that blank lines part within its boxes', async () => {
    const xs = [70, 170, 400];
    const rows = [
      cells(706, xs, 'Source', 'Definition'),
      stack(74, 688, ['Major', 'Area'], 36),
      stack(174, 688, ['Ten tons a year or more of', 'any one substance']),
      stack(174, 652, ['Less than ten tons a year of', 'any one substance']),
    ];
    expect((await linesOf(grid(xs, [720, 700, 630]), rows)).slice(1)).toEqual([
      expect.stringMatching(/^Major \| Ten tons .* substance$/),
      expect.stringMatching(/^Area \| Less than .* substance$/),
    ]);
  });

  it('marks the groups that stand over its borders', async () => {
    const xs = [70, 170, 230, 290, 350, 410];
    const rows = [
      cells(706, xs, 'Goods', 'Tons', 'Share', 'Tons', 'Share'),
      cells(686, xs, 'Fish', '6', '2%', '4', '1%'),
    ];
    expect(
      await linesOf(centered(230, 724, '2025'), centered(350, 724, '2026'), grid(xs, [720, 700, 680]), rows),
    ).toEqual([
      '| 2025 | [merged ←] | 2026 | [merged ←]',
      'Goods | Tons | Share | Tons | Share',
      'Fish | 6 | 2% | 4 | 1%',
    ]);
  });

  it('does not take a first row of several items for headings', async () => {
    const xs = [70, 170, 270, 370];
    const lists = [
      ['Ann', 'Bob', 'Cy'],
      ['Head', 'Clerk', 'Cook'],
      ['Yes', 'No', 'No'],
    ];
    const text = [lists.map((list, at) => stack(xs[at] + 4, 706, list)), cells(662, xs, 'Dan', 'Guest', 'Yes')];
    expect(await linesOf(grid(xs, [720, 676, 656]), text)).toEqual([
      'Ann | Head | Yes',
      'Bob | Clerk | No',
      'Cy | Cook | No',
      'Dan | Guest | Yes',
    ]);
  });

  it('does not take the headings of another table above it', async () => {
    const item = (y, ...texts) => [
      left(72, y, texts[0]),
      texts.slice(1).map((text, at) => right(250 + at * 80, y, text)),
    ];
    const items = [item(720, 'Item', 'Qty', 'Price', 'VAT', 'Net'), item(704, 'Mats', '6', '11.50', '25', '69.00')];
    const xs = [70, 200, 330, 400, 500];
    const slip = [
      cells(686, xs, 'Payer', 'Ann Lee', 'Due', '16.11.2026'),
      cells(666, xs, 'Payee', 'Cy Ltd', 'Euro', '86.25'),
    ];
    expect((await linesOf(items, grid(xs, [698, 680, 660]), slip)).slice(2)).toEqual([
      'Payer | Ann Lee | Due | 16.11.2026',
      'Payee | Cy Ltd | Euro | 86.25',
    ]);
  });

  it('stays under close headings that have no borders', async () => {
    const xs = [70, 170, 203, 300, 400];
    const headings = cells(706, xs, 'Room', 'Seats', 'Valid until', 'Price');
    const rows = [686, 666, 646].map((y) => cells(y, xs, 'Hall', '794', '16/05/2026', '34.13'));
    expect(await linesOf(headings, grid(xs, [700, 680, 660, 640]), rows)).toEqual([
      'Room | Seats | Valid until | Price',
      ...Array(3).fill('Hall | 794 | 16/05/2026 | 34.13'),
    ]);
  });
});

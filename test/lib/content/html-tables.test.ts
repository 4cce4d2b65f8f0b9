import { describe, expect, it } from 'vitest';
import { htmlText } from '../../../shared/lib/content/html/html-text.ts';

const textOf = (rows, attributes = '') => htmlText(`<table ${attributes}>${rows}</table>`).text;
const HEADINGS = '<tr><td>Item<td>Qty<td>Price';

describe('a cell of an HTML table stays under its heading', () => {
  it('where Word has added columns for an uneven border', () => {
    const rows = '<tr><td>Item<td>Qty<td colspan=2>Price<td>Sum<tr><td>Bolt<td colspan=2>2<td>4<td>8';
    expect(textOf(rows)).toBe('Item | Qty | Price | Sum\nBolt | 2 | 4 | 8');
  });

  it('where the heading also spans an empty cell', () => {
    expect(textOf('<tr><td>Item<td colspan=2>2026<td colspan=2>2025<tr><td>Sales<td><td>9<td><td>8')).toBe(
      'Item | 2026 | 2025\nSales | 9 | 8',
    );
  });

  it('in a wide table', () => {
    const rows = `<tr><td>Task${'<td>week'.repeat(50)}<td>Cost<tr><td>Build<td colspan=50><td>900`;
    expect(textOf(rows).split('\n')[1].split('|').indexOf(' 900')).toBe(51);
  });

  it('when a heading asks for more rows than its group has', () => {
    expect(textOf('<thead><tr><th rowspan=2>Item<th>Qty<tbody><tr><td>Bolt<td>2')).toBe('Item | Qty\nBolt | 2');
  });

  it('beside a cell that spans all the remaining rows', () => {
    expect(textOf(`${HEADINGS}<tr><td rowspan=0>Bolt<td>1<td>4<tr><td>10<td>3<tr><td>99<td>2`)).toBe(
      'Item | Qty | Price\nBolt | 1 | 4\n[merged ↑] | 10 | 3\n[merged ↑] | 99 | 2',
    );
  });

  it('under two rows of headings', () => {
    const rows = '<tr><th rowspan=2>Item<th colspan=2>Q1<th rowspan=2>Sum<tr><th>Jan<th>Feb<tr><td>Rent<td>1<td>2<td>3';
    expect(textOf(rows)).toBe('Item | Q1 | [merged ←] | Sum\n[merged ↑] | Jan | Feb | [merged ↑]\nRent | 1 | 2 | 3');
  });

  it('all through a long table', () => {
    const lines = textOf(HEADINGS + '<tr><td rowspan=2>Bolt<td>1<td>4<tr><td>10<td>3'.repeat(1200)).split('\n');
    expect([...new Set(lines)]).toEqual(['Item | Qty | Price', 'Bolt | 1 | 4', '[merged ↑] | 10 | 3']);
  });
});

describe('an HTML table that arranges the page gets no marks', () => {
  const contact = '<td colspan=2>Ann Lee<tr><td>Phone<td>123<tr><td>Fax<td>456';

  it('when it says so', () => {
    expect(textOf(`<tr><td rowspan=3>Acme${contact}`, 'role=presentation')).toBe(
      'Acme | Ann Lee\n| Phone | 123\n| Fax | 456',
    );
  });

  it('when its lines stand beside a picture', () => {
    expect(textOf(`<tr><td rowspan=3><img src=x alt=Acme>${contact}`)).toBe(
      '[image: Acme] | Ann Lee\n| Phone | 123\n| Fax | 456',
    );
  });
});

it('keeps the text of a table in proportion, however much its cells span', () => {
  const text = textOf(`<tr>${'<td>h'.repeat(900)}${'<tr><td>a<td colspan=800>b<td>c'.repeat(20_000)}`);
  expect(text.length).toBeLessThan(3_000_000);
});

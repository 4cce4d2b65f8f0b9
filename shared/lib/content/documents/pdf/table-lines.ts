import { MERGED_ABOVE, MERGED_LEFT, rowWriter } from '../merged-cells.ts';
import { runsOf } from './grouping.ts';
import { phraseText } from './phrase-text.ts';
import { isFigure, type Phrase } from './phrases.ts';
import { startsMidSentence } from './prose-lines.ts';
import { IN_RED, redNumbers } from './red-numbers.ts';
import { type Row, readsRightToLeft } from './rows.ts';
import type { Column } from './table-columns.ts';
import type { Table } from './whole-table.ts';

/** One line for each row of a table. */
export function tableLines({ rows: table, columns, spans, boxes }: Table): string[] {
  const isRightToLeft = readsRightToLeft(table);
  const inOrder = <Item>(items: Item[]): Item[] => (isRightToLeft ? items.toReversed() : items);
  const width = (columns.at(-1)?.end ?? 0) - (columns[0]?.start ?? 0);
  const red = redNumbers(columns);
  const cellText = (cell: Phrase, { start, end }: Column): string =>
    phraseText(cell.lines?.slice(1).some(startsMidSentence) ? cell : { room: end - start, ...cell }) +
    (red.has(cell) ? IN_RED : '');
  const floors: (number | undefined)[] = [];

  function cellTexts(row: Row): string[] {
    let reach = -1;
    return columns.map(({ cells }, at) => {
      const own = cells.get(row);
      if (own) {
        const [first] = own as [Phrase];
        reach = at + (spans.get(first) ?? 0);
        floors[at] =
          boxes.has(first) || first.place || at === 0 || isFigure(first.lines?.[0] ?? first) ? first.floor : undefined;
        // Two cells that share a column are separated by a semicolon, because a bar would shift the columns after them.
        return inOrder(own)
          .map((cell) => cellText(cell, columns[at] as Column))
          .join(' ; ');
      }
      if (at <= reach) return MERGED_LEFT;
      return row.baseline < (floors[at] ?? row.baseline) ? MERGED_ABOVE : '';
    });
  }

  /** A merged cell is read before its marks, also from the right. */
  const cellsInOrder = (texts: string[]): string[] =>
    isRightToLeft ? inOrder(runsOf(texts, (_, text) => text === MERGED_LEFT)).flat() : texts;
  const rowText = rowWriter();
  return table.map((row) => {
    const { phrases } = row;
    // A long line on its own is running text, such as that beside a note in the margin.
    const isRunningText = phrases.length === 1 && phrases.every(({ start, end }) => end - start > width * 0.7);
    return rowText(isRunningText ? phrases.map(phraseText) : cellsInOrder(cellTexts(row)));
  });
}

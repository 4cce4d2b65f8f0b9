/** A cell that a merged cell covers is not empty: a price that spans two rows holds for both. */
import { tableRowText } from './table-rows.ts';

export const MERGED_LEFT = '[merged ←]';
export const MERGED_ABOVE = '[merged ↑]';

// Word allows no more columns, and a sheet may merge far more cells than it holds.
export const MAX_MERGED_COLUMNS = 63;

export const isMergeMark = (text: string): boolean => text === MERGED_LEFT || text === MERGED_ABOVE;

/**
 * Gives a function that writes the rows of one table in turn. It leaves out the marks that say nothing: those of an
 * empty cell, those beside a label that starts in the first column, and those of a title. A title is alone in its row
 * and starts in one of the first `titleColumns`. Further right, it is a heading over some of the columns.
 */
export function rowWriter(titleColumns = 1): (cells: (string | undefined)[]) => string {
  let above: string[] = [];
  return (cells) => {
    const marked: string[] = [];
    for (const [column, text = ''] of cells.entries()) {
      const isIdle =
        text === MERGED_ABOVE ? !above[column] : text === MERGED_LEFT && (column < 2 || !marked[column - 1]);
      marked.push(isIdle ? '' : text);
    }
    above = marked;
    const [first, second] = [...marked.keys()].filter((column) => marked[column] && !isMergeMark(marked[column]));
    const isTitle = first === undefined || (first < titleColumns && !second && !marked.includes(MERGED_ABOVE));
    return tableRowText(isTitle ? marked.map((text) => (isMergeMark(text) ? '' : text)) : marked);
  };
}

/**
 * A border that was dragged in some rows only adds a sliver to a table's grid, and the cells beside it then count as
 * merged. Such a column, in which no cell stands by itself, is taken out. `undefined` is a place without a cell.
 */
export function dropSlivers(rows: (string | undefined)[][]): void {
  for (let column = MAX_MERGED_COLUMNS; column >= 0; column--) {
    const placeOfMark = (cells: (string | undefined)[]): number | undefined =>
      cells[column] === undefined ? column : [column, column + 1].find((at) => cells[at] === MERGED_LEFT);
    if (rows.some((cells) => placeOfMark(cells) === undefined)) continue;
    for (const cells of rows) cells.splice(placeOfMark(cells) ?? column, 1);
  }
}

/** The lines of a table whose cells are all known. */
export function tableLines(rows: (string | undefined)[][]): string[] {
  dropSlivers(rows);
  return rows.map(rowWriter());
}

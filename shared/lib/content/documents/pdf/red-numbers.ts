/** Accounts may show a negative number by its color alone. Red may also be for emphasis, so no sign is made up. */
import { BLACK } from '../../colors.ts';
import { isAmount, isFigure, type Letter, type Phrase, plainText } from './phrases.ts';
import { type Column, cellsIn } from './table-columns.ts';

export const IN_RED = ' [in red]';

const UNSIGNED_NUMBER = /^(?:\p{Sc}|[A-Z]{3})?[\d.,'’]*\d(?:[\p{Sc}%kKM]|[A-Z]{3})?$/u;

const isRed = ({ color: [red, green, blue] = BLACK }: Letter): boolean =>
  red > 140 && Math.max(green, blue) < red * 0.45;

const isAllRed = ({ letters }: Phrase): boolean => letters.every(isRed);

/** The red numbers of a table that has others. A column of plain numbers that are all red holds links or labels. */
export function redNumbers(columns: Column[]): Set<Phrase> {
  const figures = columns.map((column) => cellsIn(column).filter(isFigure));
  if (figures.flat().every(isAllRed)) return new Set();
  const marked = figures.flatMap((cells) => (cells.every(isAllRed) ? cells.filter(isAmount) : cells.filter(isAllRed)));
  return new Set(marked.filter((cell) => UNSIGNED_NUMBER.test(plainText(cell))));
}

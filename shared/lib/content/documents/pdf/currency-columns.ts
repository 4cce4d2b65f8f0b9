/** An accounting format sets a currency's code at the far left of its cell, where it seems a column of its own. */
import { joined } from './geometry.ts';
import { isFigure, plainText } from './phrases.ts';
import { regrouped } from './rows.ts';
import type { Column } from './table-columns.ts';

const CODES = new Set([...Intl.supportedValuesOf('currency'), ...'R R$ RM Rp Rs Fr Ft Kč kr zł'.split(' ')]);

export const isCurrencyCode = (text: string): boolean => CODES.has(text.replace(/\.$/, ''));

/** Whether a code stands before each figure, and the two columns have only one heading between them. */
function isCodeOf(codes: Column, amounts: Column): boolean {
  const shared = [...codes.cells].filter(([row]) => amounts.cells.has(row));
  return (
    shared.length > 1 &&
    codes.cells.size + amounts.cells.size === shared.length * 2 + 1 &&
    shared.every(([row, own]) => isCurrencyCode(own.map(plainText).join()) && amounts.cells.get(row)?.every(isFigure))
  );
}

export function joinCurrencyColumns(columns: Column[]): void {
  for (const [at, amounts] of columns.entries()) {
    const codes = columns[at - 1];
    if (!codes || !isCodeOf(codes, amounts)) continue;
    for (const [row, own] of codes.cells) {
      const amount = amounts.cells.get(row);
      amounts.cells.set(row, amount ? regrouped({ ...row, phrases: [...own, ...amount] }, () => false).phrases : own);
    }
    Object.assign(amounts, joined(amounts, codes));
    codes.cells.clear();
  }
}

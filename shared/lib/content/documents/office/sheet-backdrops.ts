/** Conditional formats, table styles and pictures change how cells look, and are listed only after a sheet's cells. */

import { type CellRange, RangeSweep } from '../cell-ranges.ts';
import { BACKGROUND_NOT_CHECKED } from '../contrast.ts';
import type { Grid } from '../grid.ts';
import type { DocumentWriter } from '../output.ts';
import { childrenNamed, type Xml } from '../xml.ts';
import type { ConditionalFormat } from './cell-formats.ts';

type Place = [row: number, column: number];

export const CONDITIONS_NOT_APPLIED =
  'Conditional formats may hide some cells or show their numbers in another way. They were not applied.';

export function columnOf(reference: string | undefined): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference ?? '')?.[0];
  return letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) : undefined;
}

export const placeOf = (ref: string): Place => [Number(/\d+/.exec(ref)?.[0]), columnOf(ref) ?? 0];
export const rangeOf = (ref: string): CellRange => [...placeOf(ref), ...placeOf(ref.split(':')[1] ?? ref)];

/** Decides on the cells whose text has the color of their own fill, once it is known what else may lie under them. */
export class Backdrops {
  readonly #faint: Place[] = [];
  readonly #ranges: CellRange[] = [];
  readonly #output: DocumentWriter;

  constructor(output: DocumentWriter) {
    this.#output = output;
  }

  addFaintCell(row: number, column: number): void {
    this.#faint.push([row, column]);
  }

  /** `refs` is one or more ranges, such as `A1:C9 E2`. Without it, the backdrop lies under the whole sheet. */
  add(refs = 'A1:XFD1048576'): void {
    for (const ref of refs.split(' ')) this.#ranges.push(rangeOf(ref));
  }

  addConditions(element: Xml, known: ConditionalFormat[]): void {
    const rules = childrenNamed(element, 'cfRule').map(({ attributes: { dxfId, type } }) =>
      type === 'colorScale' || type === 'dataBar' ? { mayReveal: true, mayHide: false } : known[Number(dxfId)],
    );
    // The newer kind of rule carries its own format, and its range as an element.
    const [range] = childrenNamed(element, 'sqref');
    if (range || rules.some((rule) => rule?.mayReveal)) this.add(range?.text ?? element.attributes.sqref);
    if (rules.some((rule) => rule?.mayHide)) this.#output.notes.add(CONDITIONS_NOT_APPLIED);
  }

  hideFaintCells(grid: Grid): void {
    if (this.#faint.length === 0) return;
    const sweep = new RangeSweep(this.#ranges);
    for (const [row, column] of this.#faint.sort(([first], [second]) => first - second)) {
      sweep.moveTo(row);
      if (sweep.covers(column)) this.#output.notes.add(BACKGROUND_NOT_CHECKED);
      else grid.hide(row, column);
    }
  }
}

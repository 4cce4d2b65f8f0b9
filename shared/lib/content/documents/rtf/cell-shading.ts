/** Follows the shading of a table's cells, which a row's definition lists before the row's text. */
export class CellShading {
  /** It is undefined while no definition of the current row is known. */
  #row: number[] | undefined;
  #next = 0;
  #cell = 0;
  #isAnyShaded = false;

  /** The number of the current cell's color. It is zero for no shading, and undefined when it cannot be worked out. */
  get current(): number | undefined {
    return this.#isAnyShaded ? this.#row?.[this.#cell] : 0;
  }

  noteWord(word: string, value: number): void {
    const isPattern = (word === 'clshdng' || word === 'trcbpat') && value > 0;
    this.#isAnyShaded ||= isPattern || word === 'clcbpat';
    if (isPattern || (word === 'itap' && value > 1) || word === 'nestrow') this.#row = undefined;
    else if (word === 'trowd') [this.#row, this.#next] = [[], 0];
    else if (word === 'clcbpat') this.#next = value;
    else if (word === 'cellx') {
      this.#row?.push(this.#next);
      this.#next = 0;
    } else if (word === 'cell') this.#cell++;
    else if (word === 'row') [this.#row, this.#cell] = [undefined, 0];
  }
}

import type { Steps } from '../steps.ts';
import type { Element } from './element.ts';
import { HtmlTable, type SpanBudget, spansOf } from './table.ts';
import type { Line } from './table-folding.ts';

// Without these limits, a short input could produce output that grows with the square of its length.
const MAX_PREFIX_LENGTH = 16;
const MAX_SPANNED_PLACES = 200_000;
const LINES_PER_PAUSE = 5000;
const OPENING_MARKS = '([{‘“';
const CLOSING_MARK = /^[.,;:!?)\]}%^’”](?!\p{L})/u;

/** Collects text as lines, with the marks of quotes and lists, and folds tables of data into rows. */
export class Lines {
  /** How many characters of text have been written, without marks. */
  length = 0;
  readonly #lines: Line[] = [];
  readonly #prefixes: string[] = [];
  readonly #tables: HtmlTable[] = [];
  readonly #spanBudget: SpanBudget = { places: MAX_SPANNED_PLACES };
  #text = '';
  #marker = '';
  #spaceDue = false;
  #gapDue = false;
  #lastAdded = '';
  /** The line has an opening `~~` that is not closed yet. */
  #isStriking = false;

  get #prefix(): string {
    return this.#prefixes.at(-1) ?? '';
  }

  get atStart(): boolean {
    return this.#text.length < MAX_PREFIX_LENGTH && !this.#text.trim();
  }

  /** Adds flowing text, whose white space collapses. */
  words(text: string, isStruck = false): void {
    const start = text.trimStart();
    if (start.length < text.length) this.#spaceDue = true;
    if (!start) return;
    const core = start.trimEnd();
    this.#add(core.replace(/\s{2,}|[^\S ]/g, ' '), isStruck);
    this.#spaceDue = core.length < start.length;
  }

  /** Parts the words on both sides as a space does, but leaves punctuation with its word. */
  gap(): void {
    this.#gapDue = !OPENING_MARKS.includes(this.#lastAdded.slice(-1));
  }

  /** Adds text with its spaces and line breaks. */
  verbatim(text: string, isStruck = false): void {
    // Text comes in pieces, and one can end between the two characters of a line break.
    const lines = text
      .replaceAll('\xa0', ' ')
      .replace(/\r$/, '')
      .split(/\r\n?|\n/);
    for (const [index, line] of lines.entries()) {
      if (index > 0) this.lineBreak();
      if (line) this.#add(line, isStruck && /\S/.test(line));
    }
  }

  /** Adds text on lines of its own. */
  block(text: string): void {
    this.endLine();
    this.verbatim(text);
    this.endLine();
  }

  /** Adds to the last text written, even if its line has ended. */
  append(text: string): void {
    this.#endStrike();
    const last = this.#lines.at(-1);
    if (this.#text || !last?.text) this.#text += text;
    else last.text += text;
  }

  #endStrike(): void {
    if (this.#isStriking) this.#text += '~~';
    this.#isStriking = false;
  }

  #add(text: string, isStruck: boolean): void {
    if (!isStruck) this.#endStrike();
    const marked = isStruck && !this.#isStriking ? `~~${text}` : text;
    const isParted = this.#spaceDue || (this.#gapDue && !CLOSING_MARK.test(text));
    this.#text += this.#text && isParted ? ` ${marked}` : marked;
    this.#isStriking = isStruck;
    this.#spaceDue = false;
    this.#gapDue = false;
    this.#lastAdded = text;
    this.length += text.length;
  }

  /** Sets what the next line with text starts with, such as a bullet. */
  mark(marker: string): void {
    this.#marker = marker;
  }

  lineBreak(): void {
    this.#endStrike();
    const text = this.#text.trimEnd();
    if (text || this.#lines.at(-1)?.text) this.#lines.push({ prefix: this.#prefix, text: text && this.#marker + text });
    if (text) this.#marker = '';
    this.#text = '';
  }

  endLine(): void {
    if (this.#text) this.lineBreak();
  }

  indent(prefix: string): void {
    this.#prefixes.push(this.#prefix.length < MAX_PREFIX_LENGTH ? this.#prefix + prefix : this.#prefix);
  }

  outdent(): void {
    this.#prefixes.pop();
  }

  startTable({ attributes }: Element): void {
    const role = attributes.get('role');
    this.#tables.push(new HtmlTable(this.#lines, this.#spanBudget, role === 'presentation' || role === 'none'));
  }

  startRow({ parent }: Element): void {
    this.#tables.at(-1)?.startRow(parent, this.#prefix);
  }

  /** Returns the function that ends the cell. */
  startCell(cell: Element): (() => void) | undefined {
    return this.#tables.at(-1)?.startCell(...spansOf(cell));
  }

  endTable(): void {
    const isGrid = this.#tables.pop()?.end(this.#prefix);
    const outer = this.#tables.at(-1);
    if (outer && isGrid) outer.holdsGrid = true;
  }

  *joined(): Steps<string> {
    this.endLine();
    const parts: string[] = [];
    for (let start = 0; start < this.#lines.length; start += LINES_PER_PAUSE) {
      const lines = this.#lines.slice(start, start + LINES_PER_PAUSE);
      parts.push(lines.map(({ prefix, text }) => (text ? prefix + text : '')).join('\n'));
      yield;
    }
    return parts.join('\n').trimEnd();
  }
}

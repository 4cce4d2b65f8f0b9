import { type Color, WHITE } from '../../colors.ts';
import { symbolText } from '../../symbol-fonts.ts';
import type { Baseline } from '../baseline.ts';
import { isFaint } from '../contrast.ts';
import { withMarks } from '../marks.ts';
import type { DocumentWriter } from '../output.ts';
import { CellShading } from './cell-shading.ts';
import { CHARSET_SUFFIXES, CHARSETS } from './syntax.ts';

/** The values of the formatting words that are in force. A switch with no number counts as 1. */
export type Format = Record<string, number | undefined>;

const CHARACTER_WORDS = 'f fs v strike striked super sub up dn cf highlight cb chcbpat deleted revised'.split(' ');
const PARAGRAPH_WORDS = ['intbl', 'cbpat'];
const KEPT_WORDS = new Set([...CHARACTER_WORDS, ...PARAGRAPH_WORDS, 'uc', 'htmlrtf']);
const RESETS = new Map(Object.entries({ plain: CHARACTER_WORDS, pard: PARAGRAPH_WORDS, nosupersub: ['super', 'sub'] }));
const CODE_PAGES = new Map(Object.entries({ mac: 10000, pc: 437, pca: 850 }));
const MIN_HALF_POINTS = 6;
const DEFAULT_HALF_POINTS = 24;
const DEFAULT_SHIFT = 6;

export function applyWord(format: Format, word: string, value: number | undefined): void {
  if (KEPT_WORDS.has(word)) format[word] = value ?? (word === 'up' || word === 'dn' ? DEFAULT_SHIFT : 1);
  for (const reset of RESETS.get(word) ?? []) format[reset] = undefined;
}

/** The fonts and colors that a document lists at its start, and that its text refers to by number. */
export class Tables {
  readonly #fonts = new Map<number | undefined, { name: string; codePage?: number }>();
  readonly #colors: (Color | undefined)[] = [];
  #color: Record<string, number> = {};
  #codePage = 1252;
  #defaultFont: number | undefined;
  readonly #cells = new CellShading();
  #hasBackdrop = false;

  noteWord(word: string, value = 0, font?: number): void {
    if (word === 'ansicpg') this.#codePage = value;
    else if (CODE_PAGES.has(word)) this.#codePage = CODE_PAGES.get(word) as number;
    else if (word === 'cpg') this.#font(font).codePage = value;
    else if (word === 'deff') this.#defaultFont = value;
    else if (word === 'fcharset') this.#font(font).codePage = CHARSETS[value] ?? (value === 0 ? 1252 : undefined);
    else if (word === 'red' || word === 'green' || word === 'blue') this.#color[word] = value;
    else if (word === 'background' || word === 'shpinst') this.#hasBackdrop = true;
    else this.#cells.noteWord(word, value);
  }

  addFontName(text: string, font: number | undefined): void {
    const named = this.#font(font);
    named.name += text;
    const suffix = / \(?(\w+)\)? ?;/.exec(text)?.[1]?.toLowerCase() ?? '';
    const charset = CHARSET_SUFFIXES.get(suffix);
    if (charset && (named.codePage ?? 1252) === 1252) named.codePage = CHARSETS[charset];
  }

  /** Each semicolon ends a color. One with no components is the automatic color. */
  endColors(text: string): void {
    for (const _ of text.matchAll(/;/g)) {
      const { red, green = 0, blue = 0 } = this.#color;
      this.#colors.push(red === undefined ? undefined : [red, green, blue, 1]);
      this.#color = {};
    }
  }

  codePageOf({ f = this.#defaultFont }: Format): number {
    const { name, codePage } = this.#font(f);
    // A symbol's code must stay as it is, to be looked up in its font.
    return symbolText('a', name) === 'a' ? (codePage ?? this.#codePage) : 28591;
  }

  get codePage(): number {
    return this.#codePage;
  }

  get cellFill(): Color | undefined {
    return this.#colors[this.#cells.current || -1];
  }

  isHidden(format: Format, output: DocumentWriter): boolean {
    const inCell = format.intbl ? this.#cells.current : 0;
    const shading = format.highlight || format.cb || format.chcbpat || format.cbpat || inCell;
    const background = shading === 0 && !this.#hasBackdrop ? WHITE : this.#colors[shading || -1];
    const color = this.#colors[format.cf ?? -1];
    return Boolean(format.v) || Number(format.fs) < MIN_HALF_POINTS || isFaint(color, background, output);
  }

  /** A run of text with the marks of its format. */
  marked(text: string, format: Format, baseline: Baseline): string {
    const { fs = DEFAULT_HALF_POINTS, up = 0, dn = 0 } = format;
    const shift = baseline.shiftOf(text, { size: fs, rise: up - dn });
    return withMarks(symbolText(text, this.#font(format.f ?? this.#defaultFont).name), {
      isRaised: Boolean(format.super || up >= DEFAULT_SHIFT || shift.isRaised),
      isLowered: Boolean(format.sub || shift.isLowered),
      isStruck: Boolean(format.strike || format.striked),
      change: format.deleted ? 'deleted' : format.revised ? 'inserted' : undefined,
    });
  }

  #font(number: number | undefined): { name: string; codePage?: number } {
    const font = this.#fonts.get(number) ?? { name: '' };
    this.#fonts.set(number, font);
    return font;
  }
}

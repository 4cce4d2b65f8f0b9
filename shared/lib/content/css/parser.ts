// This is ESLint's fork. In css-tree 3.2, tokens left over from one input can send the next into an endless loop.
import type { CssNodePlain } from '@eslint/css-tree';
import parse from '@eslint/css-tree/parser';

/** The styles would take too long to work out, so we cannot tell what they hide. */
export class StylesTooComplex extends Error {}

export type CssContext = 'stylesheet' | 'declarationList';

const MAX_LENGTH = 200_000;
// The parser reads its whole input again to describe each error, so errors times length is limited too.
const MAX_ERROR_COST = 10_000_000;
const LEAST_ERROR_COST = 5000;
// The bytes of embedded fonts and pictures are dropped. They make up most of a long sheet, and cannot hide text.
const EMBEDDED_BYTES = /(?<=;base64,)[\w+/=]+/g;

/** The CSS, if it is short enough to parse. */
export function withinLimit(source: string): string {
  const text = source.length > MAX_LENGTH ? source.replace(EMBEDDED_BYTES, '') : source;
  if (text.length > MAX_LENGTH) throw new StylesTooComplex();
  return text;
}

/**
 * Parses CSS with a browser's tolerance for errors. Selectors and values stay text, unless `deep` is set. The parts of
 * one sheet share their `errors`.
 */
export function parseCss(
  source: string,
  context: CssContext,
  { deep = false, errors = { cost: 0 } } = {},
): CssNodePlain {
  const text = withinLimit(source);
  return parse(text, {
    context,
    list: false,
    positions: deep,
    parseAtrulePrelude: deep,
    parseRulePrelude: false,
    parseValue: false,
    onParseError(error) {
      errors.cost += Math.max(text.length, LEAST_ERROR_COST);
      if (error instanceof RangeError || errors.cost > MAX_ERROR_COST) throw new StylesTooComplex();
    },
  });
}

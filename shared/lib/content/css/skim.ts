/**
 * Mail carries long style sheets, of which a preview needs a few rules. These patterns find where well-formed rules and
 * declarations end, several times faster than the parser. Whatever they do not match is left to the parser.
 */

import type { Declaration } from './declarations.ts';

export interface SkimmedRule {
  /** The selectors, or an at-rule's name and condition. */
  prelude: string;
  /** The block's content, if it holds nothing but well-formed declarations. */
  declarations: string | undefined;
  /** What follows the prelude, with its braces or its semicolon. */
  block: string;
}

/** Runs of ordinary characters with any of the groups between them. Each text matches in one way, so time is linear. */
function sequence(excluded: string, ...groups: string[]): string {
  const ordinary = String.raw`[^{}()[\]"'\\/${excluded}]*`;
  return String.raw`${ordinary}(?:(?:/(?!\*)|\\[^\r\n\f]${groups.map((group) => `|${group}`).join('')})${ordinary})*`;
}

const SPACE = String.raw`[ \t\r\n\f]*`;
const COMMENT = String.raw`/\*[^*]*\*+(?:[^/*][^*]*\*+)*/`;
const GAP = `${SPACE}(?:(?:${COMMENT}|;)${SPACE})*`;
const STRING = String.raw`"[^"\\\r\n\f]*"|'[^'\\\r\n\f]*'`;
// An unquoted `url(` ends at the first bracket, whatever it holds. So only a gradient may hold brackets.
const INNER_BRACKETS = String.raw`(?<=[, ](?:rgba?|hsla?|var|calc))\([\w\s,.%#-]*\)`;
const GRADIENT = String.raw`(?<=gradient)\(${sequence('', INNER_BRACKETS)}\)`;
const BRACKETS = String.raw`${GRADIENT}|(?<!gradient)\((?:${SPACE}(?:${STRING})${SPACE}|${sequence('')})\)`;
const ATTRIBUTE = String.raw`\[${sequence('', STRING)}\]`;
const VALUE = sequence(';!', STRING, BRACKETS);
const DECLARATION = `(-?[a-z][\\w-]*)${SPACE}:(${VALUE})(!${SPACE}important${SPACE})?`;
const NEXT_DECLARATION = new RegExp(`${DECLARATION}(?:;${GAP}|$)`, 'iy');
const FIRST_GAP = new RegExp(GAP, 'y');

const FLAT = sequence('', STRING, BRACKETS, ATTRIBUTE, COMMENT);
const PRELUDE = `(?![ \\t\\r\\n\\f]|-->)${sequence(';<', STRING, BRACKETS, ATTRIBUTE)}`;
const DECLARATIONS = `${GAP}(?:-?[a-z][\\w-]*${SPACE}:${VALUE}(?:!${SPACE}important${SPACE})?(?:;${GAP}|(?=\\})))*`;
const BLOCK = String.raw`\{(${DECLARATIONS})\}|\{${FLAT}(?:\{${FLAT}\}${FLAT})*\}|;`;
const NEXT_RULE = new RegExp(`${SPACE}(?:(?:${COMMENT}|<!--|-->)${SPACE})*(${PRELUDE})(${BLOCK})`, 'iy');
const END_OF_SHEET = new RegExp(`^${SPACE}(?:-->${SPACE})?$`);

/** The well-formed rules that a sheet starts with, and the text from the first other one on. */
export function skimRules(css: string): { rules: SkimmedRule[]; rest: string } {
  const rules: SkimmedRule[] = [];
  let position = 0;
  NEXT_RULE.lastIndex = 0;
  for (let match = NEXT_RULE.exec(css); match; match = NEXT_RULE.exec(css)) {
    const { 1: prelude = '', 2: block = '', 3: declarations } = match;
    // Only an at-rule ends at a semicolon.
    if (block === ';' && !/^@[a-z]/i.test(prelude)) break;
    rules.push({ prelude, block, declarations });
    position = NEXT_RULE.lastIndex;
  }
  const rest = css.slice(position);
  return { rules, rest: END_OF_SHEET.test(rest) ? '' : rest };
}

/** The declarations of a list as they are written, if all of them are well-formed. */
export function skimDeclarations(css: string): Declaration[] | undefined {
  const declarations: Declaration[] = [];
  FIRST_GAP.lastIndex = 0;
  FIRST_GAP.test(css);
  NEXT_DECLARATION.lastIndex = FIRST_GAP.lastIndex;
  while (NEXT_DECLARATION.lastIndex < css.length) {
    const match = NEXT_DECLARATION.exec(css);
    if (!match) return undefined;
    declarations.push({ property: match[1] ?? '', value: match[2] ?? '', important: Boolean(match[3]) });
  }
  return declarations;
}

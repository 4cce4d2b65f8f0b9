import fc from 'fast-check';
import { expect, it } from 'vitest';
import { declarationNodes, declarationsOf } from '../../../shared/lib/content/css/declarations.ts';
import { RuleList } from '../../../shared/lib/content/css/rules.ts';
import { skimDeclarations, skimRules } from '../../../shared/lib/content/css/skim.ts';
import { htmlText } from '../../../shared/lib/content/html/html-text.ts';
import { runAtOnce } from '../../../shared/lib/content/steps.ts';
import { fuzz } from '../../support/fuzz.ts';

const many = { ...fuzz, numRuns: fuzz.numRuns * 10 };
const oneOf = (list: string) => fc.constantFrom(...list.split('|'));
const oddity = oneOf(
  '{|}|(|)|[|]|"|\'|\\|\\}|;|:|!|/|/*|*/|/* } */|"}"|";"|url(|url(a;b)|url(/*)|url("a)")|url(a"b)|@|&|<!--|-->|\n|\xa0| |,',
);
/** Well-formed text, with a few odd characters put in anywhere. */
const damaged = (piece) =>
  fc
    .tuple(fc.array(piece, { minLength: 1, maxLength: 5 }), fc.array(fc.tuple(fc.nat(), oddity), { maxLength: 2 }))
    .map(([pieces, oddities]) =>
      oddities.reduce((css, [place, odd]) => {
        const at = place % (css.length + 1);
        return css.slice(0, at) + odd + css.slice(at);
      }, pieces.join('')),
    );
const declaration = oneOf(
  'display:none;|color : #FFF ! important ;|font:0/0 "A b";|background:url(a.png) red;|/* c */|background:linear-gradient(red, rgb(1,2,3));|--v:0;',
);
const rule = fc.oneof(
  fc
    .tuple(oneOf('p|.a > b, #c|[a="b"]|a:not(.b)|v\\:*'), declaration)
    .map(([selector, text]) => `${selector}{${text}}`),
  oneOf(
    '@media print{p{opacity:0}}|@media (min-width:9px){p{opacity:0}}|@import "a";|@font-face{src:url(a)}|@layer a;',
  ),
  oneOf('p{b{opacity:0}}|/* c */|<!--|-->'),
);

function rulesOf(css: string) {
  const list = new RuleList();
  runAtOnce(list.addSheet(css, ''));
  return list.rules
    .map((each) => ({ ...each, selectors: each.selectors.trim(), declarations: declarationsOf(each.declarations) }))
    .filter(({ selectors, declarations }) => selectors && declarations.length > 0);
}

it('skims the sheets that Word and newsletters write to their end', () => {
  const css = `<!-- /* Fonts */ @import url("https://a.example/?b=1;2"); @font-face {font-family:"Cambria Math"}
    p.MsoNormal, li.MsoNormal {margin:0cm; font-size:11.0pt;} @list l0:level1 {mso-level-text:\\F0B7;} v\\:* {behavior:url(#default#VML);}
    a[x-apple-data-detectors] {color: inherit !important} @media (max-width:600px) { .a { width:100% } } -->`;
  expect(skimRules(css)).toMatchObject({ rules: { length: 7 }, rest: '' });
  expect(skimDeclarations('font-family: "A b", serif; color: rgb(0, 0, 0) !important;')).toHaveLength(2);
});

it('finds the same declarations by skimming as by parsing', () => {
  fc.assert(
    fc.property(damaged(declaration), (css) => {
      expect(declarationsOf(css)).toEqual(declarationsOf(declarationNodes(css)));
    }),
    many,
  );
});

it('finds the same rules by skimming as by parsing', () => {
  // Skimming gives up at a string with an escape.
  const unskimmable = 'q{content:"\\""}';
  expect(skimRules(unskimmable).rules).toEqual([]);
  fc.assert(
    fc.property(damaged(rule), (css) => {
      expect(rulesOf(css)).toEqual(rulesOf(unskimmable + css));
    }),
    many,
  );
});

it('reads the text around long comments and sheets, wherever the pieces of the parser end', () => {
  for (let padding = 440; padding < 520; padding++) {
    const start = 'x'.repeat(padding);
    const html = `${start}<!-- - ${'-- '.repeat(400)}--> a&amp;b <style>${'i{a:"<"}'.repeat(200)}b{opacity:0}</style><b>CANARY</b>c`;
    expect(htmlText(html).text).toBe(`${start} a&b c`);
  }
});

it.each(['a', ' ', '/**/', 'a:b;', '"a"', '(a)', 'a{}', '\\a', 'a,', 'gradient(a)', 'gradient(a '])(
  'skims a long run of %j that ends badly',
  (unit) => {
    const run = unit.repeat(150_000 / unit.length);
    expect(skimRules(`p{${run}(`).rules).toEqual([]);
    expect(skimRules(`${run}(`).rest).toContain('(');
    expect(skimDeclarations(`a:${run}(`)).toBeUndefined();
  },
);

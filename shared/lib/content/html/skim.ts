import type { Steps } from '../steps.ts';

/** A `<style>` element. */
export interface Sheet {
  css: string;
  attributes: Map<string, string>;
}

export interface Skimmed {
  sheets: Sheet[];
  /** Where the insides of sheets and comments start and end, in order. The tree needs neither. */
  gaps: { start: number; end: number }[];
}

const SPACE = '[ \\t\\r\\n\\f]';
const attribute = (value: string): string => `${SPACE}+([\\w:.-]+)(?:=(${value}))?`;
const ATTRIBUTE = attribute(`"[^"]*"|'[^']*'|[^\\s"'>]+(?=${SPACE}|>)`);
// A sheet's own attributes are read here, so they must hold no character reference.
const SHEET_ATTRIBUTE = new RegExp(attribute(`"[^"&]*"|'[^'&]*'|[^\\s"'>&]+(?=${SPACE}|>|$)`), 'g');
// What stands inside these tags is not ordinary markup.
const SPECIAL = 'style|script|title|textarea|xmp|iframe|noembed|noframes|noscript|plaintext|template|svg|math';
const TAG = `<(?!(?:${SPECIAL})\\b)/?[a-z][\\w:-]*(?:${ATTRIBUTE}){0,40}${SPACE}*/?>`;
const TITLE = '<title>[^<]*</title>';
const ORDINARY = new RegExp(`(?:[^<]+|${TAG}|${TITLE}|<!(?:doctype|\\[if|\\[endif)[^<>]*>){1,20}`, 'iy');
// A comment can also end at `<!-->`, and one that does is left to the parser.
const COMMENT_START = /<!--(?!-?>)/y;
const COMMENT_END = /--!?>/g;
const SHEET_START = new RegExp(`<style((?:${SHEET_ATTRIBUTE.source}){0,40})${SPACE}*>`, 'iy');
const SHEET_END = /<\/style[ \t\r\n\f/>]/gi;
const MATCHES_PER_PAUSE = 100;

function matchAt(pattern: RegExp, html: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(html);
}

function attributesOf(written: string): Map<string, string> {
  const attributes = new Map<string, string>();
  for (let match = matchAt(SHEET_ATTRIBUTE, written, 0); match; match = SHEET_ATTRIBUTE.exec(written)) {
    const name = match[1]?.toLowerCase() ?? '';
    if (!attributes.has(name)) attributes.set(name, match[2]?.replace(/^["']|["']$/g, '') ?? '');
  }
  return attributes;
}

/**
 * Finds every sheet and comment that starts at or before `last`. Skimming is several times cheaper than parsing, but it
 * knows only well-formed markup. At anything else it gives up and returns undefined.
 */
export function* skim(html: string, last: number): Steps<Skimmed | undefined> {
  const skimmed: Skimmed = { sheets: [], gaps: [] };
  for (let position = 0, count = 1; position <= last; count++) {
    if (count % MATCHES_PER_PAUSE === 0) yield;
    if (matchAt(ORDINARY, html, position)) {
      position = ORDINARY.lastIndex;
      continue;
    }
    const sheet = matchAt(SHEET_START, html, position);
    const opening = sheet ?? matchAt(COMMENT_START, html, position);
    if (!opening) return undefined;
    const start = position + opening[0].length;
    const closing = matchAt(sheet ? SHEET_END : COMMENT_END, html, start);
    if (!closing || (sheet && !closing[0].endsWith('>'))) return undefined;
    if (sheet) skimmed.sheets.push({ css: html.slice(start, closing.index), attributes: attributesOf(sheet[1] ?? '') });
    skimmed.gaps.push({ start, end: closing.index });
    position = closing.index + closing[0].length;
  }
  return skimmed;
}

import { asBuffer } from '../../bytes.ts';
import { REASONS, Unreadable } from '../document.ts';

/** `bytes` is text in the current code page, one byte to a character. */
export type Token = { brace: '{' | '}' } | { word: string; value: number | undefined } | { bytes: string };

const TOKEN = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)|[\r\n]+/sy;
const MAX_DEPTH = 200;

/** The tokens of an RTF file, up to the brace that closes it. */
export function* rtfTokens(file: Uint8Array): Generator<Token> {
  const source = asBuffer(file).toString('latin1');
  const pattern = new RegExp(TOKEN);
  pattern.lastIndex = Math.max(0, source.indexOf('{'));
  let depth = 0;
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const [, word, number, hex, symbol, brace, text] = match;
    if (word === 'bin') pattern.lastIndex += Math.max(0, Number(number ?? 0));
    else if (word) yield { word, value: number === undefined ? undefined : Number(number) };
    else if (hex) yield { bytes: String.fromCharCode(Number.parseInt(hex, 16)) };
    else if (symbol) yield '\\{}'.includes(symbol) ? { bytes: symbol } : { word: symbol, value: undefined };
    else if (text) yield { bytes: text };
    else if (brace) {
      depth += brace === '{' ? 1 : -1;
      if (depth > MAX_DEPTH) throw new Unreadable(REASONS.broken);
      yield { brace: brace as '{' | '}' };
      if (depth === 0) return;
    }
  }
  yield { word: 'truncated', value: undefined };
}

export const CHARACTERS = new Map(
  Object.entries({
    line: '\n',
    tab: '\t',
    '~': ' ',
    _: '-',
    emdash: '—',
    endash: '–',
    emspace: ' ',
    enspace: ' ',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
  }),
);

export const PARAGRAPH_ENDS = new Set(['par', 'sect', 'page', '\n', '\r']);

/** Groups whose text is not part of the page. A group marked `\*` is skipped too, unless it is known. */
export const SKIPPED_GROUPS = new Set(
  'stylesheet info pict listtable revtbl filetbl nonshppict shprslt nonesttables sp xe tc pn objdata ftnsep ftnsepc'.split(
    ' ',
  ),
);

/** Groups that are read although they are marked `\*`. */
export const ENTERED_GROUPS = new Set(['shpinst', 'shppict', 'nesttableprops', 'ud', 'formfield', 'do']);

export const ASIDES = new Map(
  Object.entries({
    footnote: 'Note',
    annotation: 'Comment',
    ...Object.fromEntries(
      ['', 'l', 'r', 'f'].flatMap((side) => [
        [`header${side}`, 'Header'],
        [`footer${side}`, 'Footer'],
      ]),
    ),
  } as Record<string, string>),
);

/** A header or footer for the first page, or for left pages, shows only if the document has this word. */
export const MARGIN_SWITCHES: Record<string, string> = { f: 'titlepg', l: 'facingp' };

/** Older writers give a font's `\fcharset` only as the last word of its name, as in "Arial Cyr". */
export const CHARSET_SUFFIXES = new Map(
  Object.entries({ greek: 161, tur: 162, vietnamese: 163, hebrew: 177, arabic: 178, baltic: 186, cyr: 204, ce: 238 }),
);

/** The code page of each `\fcharset`. */
export const CHARSETS: Record<number, number> = {
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};

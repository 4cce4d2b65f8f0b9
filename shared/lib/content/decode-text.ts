/** The libraries' tables are large, so this module is imported on first need. */
import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { asBuffer } from './bytes.ts';

export interface Decoded {
  text: string;
  /** Says so when the encoding had to be guessed. */
  note?: string;
}

/**
 * HP Roman-8 is listed because the detector settles a close call against it in favor of Windows-1252. Thai is not
 * listed, because the detector takes English text with `-£12` or `5 µm` for it.
 */
const CANDIDATES = [
  ...['ascii', 'utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'],
  ...['cp1250', 'cp1251', 'cp1252', 'cp1253', 'cp1254', 'cp1255', 'cp1256', 'cp1257', 'cp1258'],
  ...['cp932', 'euc-jp', 'iso2022_jp_2', 'gb18030', 'big5', 'cp949', 'koi8-r', 'koi8-u', 'iso8859-15', 'hp-roman8'],
];
const UNICODE = /^(?:utf|cp65001|(?:us-)?ascii)/i;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the codes that mark binary data
const CONTROL_CODES = /[\0-\x08\x0e-\x19\x1c-\x1f]/g;
const STRETCH = { length: 1000, codes: 40 };
// A line with `=` does not count, because it may declare the charset.
const ASCII_LINE = /\n[\t\r -<>-~]*(?=\n)/g;

/**
 * The detector weighs every letter of the first 16 kB, so lines in English would outvote those in a code page.
 * Unicode is left whole, since the share of its zero bytes counts.
 */
function sampleOf(bytes: Uint8Array): Uint8Array {
  if (isUtf8(bytes) || bytes.includes(0)) return bytes;
  return Buffer.from(asBuffer(bytes).toString('latin1').replace(ASCII_LINE, ''), 'latin1');
}

/** Turns bytes into text. The declared charset holds unless the bytes are Unicode, which senders often mislabel. */
export function decode(bytes: Uint8Array, charset = ''): Decoded {
  // The detector takes a file that starts with BM, MZ or OTTO for a bitmap, a program or a font, and names no encoding.
  const skipped = /^[A-Z]{2}/.test(String.fromCharCode(...bytes.subarray(0, 2))) && bytes.length > 2 ? 2 : 0;
  const { encoding: detected } = chardet.detect(sampleOf(bytes).subarray(skipped), {
    includeEncodings: CANDIDATES,
    maxBytes: 2 ** 31,
  });
  const isDeclared = iconv.encodingExists(charset) && !UNICODE.test(charset) && !UNICODE.test(detected ?? '');
  const encoding = isDeclared ? charset : (detected ?? 'utf-8');
  // The detector says "UTF-16" for either byte order, so the decoder is told the one that the file's mark declares.
  const text = iconv.decode(bytes, encoding, { defaultEncoding: bytes[0] === 0xfe ? 'utf-16be' : 'utf-16le' });
  if (isDeclared || UNICODE.test(encoding)) return { text };
  return {
    text,
    note: `The file names no encoding and was read as ${encoding}, so its accented letters and currency signs may be wrong.`,
  };
}

/**
 * A log may hold a stray control code, but binary data is full of them: about one byte in ten. Markup that was exported
 * from a database may hold more than a log, as long as no stretch of it is as thick with them as binary data.
 */
function isBinary(text: string): boolean {
  const strays = Math.max(2, text.length / 200);
  const allowed = /^\s*<[a-z!?]/i.test(text) ? Math.max(strays, text.length / 50) : strays;
  const places: number[] = [];
  for (const { index } of text.matchAll(CONTROL_CODES)) if (places.push(index) > allowed) return true;
  const startsThickStretch = (place: number, at: number): boolean =>
    Number(places[at + STRETCH.codes]) - place < STRETCH.length;
  return places.length > strays && places.some(startsThickStretch);
}

/** A file's text, or undefined for binary data. */
export function decodeText(bytes: Uint8Array, contentType?: string | null): Decoded | undefined {
  const decoded = decode(bytes, /charset=["']?([\w-]+)/i.exec(contentType ?? '')?.[1]);
  return isBinary(decoded.text) ? undefined : decoded;
}

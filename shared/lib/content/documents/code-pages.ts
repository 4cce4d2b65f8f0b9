import iconv from 'iconv-lite';

const NAMED: Record<number, string> = { 10000: 'macintosh', 50220: 'iso-2022-jp', 51932: 'euc-jp', 54936: 'gb18030' };

/** The name of a Windows code page, which Outlook and RTF give by its number. */
export function codePageName(codePage: number | undefined): string {
  const name = NAMED[codePage ?? 0] ?? `cp${codePage}`;
  return iconv.encodingExists(name) ? name : 'windows-1252';
}

import { NUMBER_FORMATS, wordNumbering } from '../office/word-styles.ts';
import { newElement, type Xml } from '../xml.ts';
import { propertiesIn } from './doc-properties.ts';
import { type DocStreams, structure, tableFrom } from './doc-streams.ts';

const LEVELS = 9;
const HEADER_BYTES = 28;
const [HAS_ONE_LEVEL, IS_LEGAL, COUNTS_ON, RESTARTS, HAS_FORMAT] = [1, 4, 8, 0x10, 0x20];

const element = (name: string, attributes: Record<string, string>, ...children: Xml[]): Xml =>
  newElement(name, children, attributes);
const valued = (name: string, value: string | number): Xml => element(name, { val: String(value) });

/** Reads records of varying size, one after the other. */
function taker(bytes: Buffer): (size: number) => Buffer {
  let at = 0;
  return (size) => {
    at += size;
    return bytes.subarray(at - size, at);
  };
}

function level(take: (size: number) => Buffer, depth: number, fonts: string[]): Xml {
  const header = take(HEADER_BYTES);
  take(header.readUInt8(25));
  const { font = -1 } = propertiesIn(take(header.readUInt8(24)));
  const label = take(take(2).readUInt16LE() * 2).toString('utf16le');
  // The codes 0 to 8 stand for the counts of the levels.
  const pattern = Array.from(label, (code) => (code.charCodeAt(0) < LEVELS ? `%${code.charCodeAt(0) + 1}` : code));
  return element(
    'lvl',
    { ilvl: String(depth) },
    valued('start', header.readInt32LE()),
    valued('numFmt', NUMBER_FORMATS.get(header.readUInt8(4)) ?? 'decimal'),
    valued('lvlText', pattern.join('')),
    element('rPr', {}, element('rFonts', { ascii: fonts[font] ?? '' })),
    ...(header.readUInt8(5) & IS_LEGAL ? [element('isLgl', {})] : []),
    ...(header.readUInt8(5) & COUNTS_ON ? [valued('lvlRestart', header.readUInt8(26))] : []),
  );
}

function records(take: (size: number) => Buffer, countBytes: number, size: number): Buffer[] {
  const count = take(countBytes).readUInt16LE();
  return Array.from({ length: count }, () => take(size));
}

function definitions(streams: DocStreams, fonts: string[]): Xml[] {
  const take = taker(tableFrom(streams, 'PlfLst'));
  return records(take, 2, HEADER_BYTES).map((list) => {
    const length = list.readUInt8(26) & HAS_ONE_LEVEL ? 1 : LEVELS;
    const levels = Array.from({ length }, (_, depth) => level(take, depth, fonts));
    return element('abstractNum', { abstractNumId: String(list.readInt32LE()) }, ...levels);
  });
}

function lists(streams: DocStreams, fonts: string[]): Xml[] {
  const take = taker(tableFrom(streams, 'PlfLfo'));
  return records(take, 4, 16).map((list, index) => {
    take(4);
    const overrides = Array.from({ length: list.readUInt8(12) }, () => {
      const [start, flags] = [take(4).readInt32LE(), take(4).readUInt8()];
      const format = flags & HAS_FORMAT ? [level(take, flags & 15, fonts)] : [];
      const restart = valued('startOverride', format[0]?.children[0]?.attributes.val ?? start);
      return element('lvlOverride', { ilvl: String(flags & 15) }, ...format, ...(flags & RESTARTS ? [restart] : []));
    });
    return element('num', { numId: String(index + 1) }, valued('abstractNumId', list.readInt32LE()), ...overrides);
  });
}

/** A .doc file has the same lists as a .docx file, so they are put in that form and counted by the same code. */
export function docNumbering(streams: DocStreams, fonts: string[]): ReturnType<typeof wordNumbering> {
  const hasLists = structure(streams, 'PlfLst').length > 0 && structure(streams, 'PlfLfo').length > 0;
  const children = hasLists ? [...definitions(streams, fonts), ...lists(streams, fonts)] : [];
  return wordNumbering({ ...element('numbering', {}), children });
}

/** The structures of a Word 97 file go by their names in Microsoft's specification, [MS-DOC]. */
import iconv from 'iconv-lite';
import { REASONS, Unreadable } from '../document.ts';

export interface DocStreams {
  main: Buffer;
  table: Buffer;
  data: Buffer;
}

/** Where the file's header stores the offset and the length of each structure in the table stream. */
const STRUCTURES = {
  Stshf: 0xa2,
  PlcffndRef: 0xaa,
  PlcffndTxt: 0xb2,
  PlcfandRef: 0xba,
  PlcfandTxt: 0xc2,
  PlcfSed: 0xca,
  PlcfHdd: 0xf2,
  PlcBteChpx: 0xfa,
  PlcBtePapx: 0x102,
  SttbfFfn: 0x112,
  Dop: 0x192,
  Clx: 0x1a2,
  PlcSpaMom: 0x1da,
  PlcSpaHdr: 0x1e2,
  PlcfendRef: 0x20a,
  PlcfendTxt: 0x212,
  DggInfo: 0x22a,
  PlfLst: 0x2e2,
  PlfLfo: 0x2ea,
};
export type StructureName = keyof typeof STRUCTURES;

const IS_COMPRESSED = 0x40000000;
const FONT_NAME_OFFSET = 40;

/** The table stream from the start of a structure on. Some structures run past the length that the header states. */
export const tableFrom = ({ main, table }: DocStreams, name: StructureName): Buffer =>
  table.subarray(main.readUInt32LE(STRUCTURES[name]));

export const structure = (streams: DocStreams, name: StructureName): Buffer =>
  tableFrom(streams, name).subarray(0, streams.main.readUInt32LE(STRUCTURES[name] + 4));

/** The last of the sorted items that starts at or before a position. */
export function itemAt<Item extends { start: number }>(items: Item[], position: number): Item | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle] as Item).start <= position) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}

/** All of the file's text, which is stored in pieces, and where each character stands in the main stream. */
export function docText(streams: DocStreams): { text: string; offsetOf(position: number): number } {
  let clx = tableFrom(streams, 'Clx');
  while (clx[0] === 1) clx = clx.subarray(3 + clx.readUInt16LE(1));
  if (clx[0] !== 2) throw new Unreadable(REASONS.broken);
  const count = (clx.readUInt32LE(1) - 4) / 12;
  const pieces: { start: number; offset: number; width: number }[] = [];
  let text = '';
  for (let index = 0; index < count; index++) {
    const length = clx.readUInt32LE(9 + index * 4) - clx.readUInt32LE(5 + index * 4);
    const stored = clx.readUInt32LE(11 + count * 4 + index * 8);
    const [offset, width] = stored & IS_COMPRESSED ? [(stored - IS_COMPRESSED) >>> 1, 1] : [stored, 2];
    const bytes = streams.main.subarray(offset, offset + length * width);
    if (bytes.length !== length * width || text.length > streams.main.length) throw new Unreadable(REASONS.broken);
    pieces.push({ start: text.length, offset, width });
    text += width === 1 ? iconv.decode(bytes, 'windows-1252') : bytes.toString('utf16le');
  }
  return {
    text,
    offsetOf(position) {
      const { start = 0, offset = 0, width = 0 } = itemAt(pieces, position) ?? {};
      return offset + (position - start) * width;
    },
  };
}

export function fontNames(streams: DocStreams): string[] {
  const names: string[] = [];
  for (
    let rest = structure(streams, 'SttbfFfn').subarray(4);
    rest.length > 0;
    rest = rest.subarray(1 + rest.readUInt8())
  ) {
    names.push(rest.toString('utf16le', FONT_NAME_OFFSET, 1 + rest.readUInt8()).split('\0')[0] ?? '');
  }
  return names;
}

import { type DocStreams, itemAt, structure } from './doc-streams.ts';
import { integersIn } from './integers.ts';

const CODES = {
  deleted: 0x0800,
  inserted: 0x0801,
  struck: 0x0837,
  hidden: 0x083c,
  struckTwice: 0x2a53,
  script: 0x2a48,
  characterStyle: 0x4a30,
  rise: 0x4845,
  halfPoints: 0x4a43,
  font: 0x4a4f,
  symbol: 0x6a09,
  dataOffset: 0x6a03,
  inTable: 0x2416,
  tableDepth: 0x6649,
  endsInnerCell: 0x244b,
  endsInnerRow: 0x244c,
  endsRow: 0x2417,
  listDepth: 0x260a,
  list: 0x460b,
  storedApart: 0x6646,
  hasTitlePage: 0x300a,
};
const NAMES = new Map(Object.entries(CODES).map(([name, code]) => [code, name as keyof typeof CODES]));
/** Colors are kept as bytes. Word writes most of them twice: in the form of Word 97, and then exactly. */
const COLOR_CODES = {
  color: [0x2a42, 0x6870],
  highlight: [0x2a0c],
  textShading: [0x4866, 0xca71],
  paragraphShading: [0x442d, 0xc64d],
  tableShading: [0xd660],
  cellShadings97: [0xd609],
  cellShadings: [0xd612],
  rangeShading: [0x7627, 0x7628, 0xd62d, 0xd62e],
};
type ColorName = keyof typeof COLOR_CODES;
const COLOR_NAMES = new Map(
  Object.entries(COLOR_CODES).flatMap(([name, codes]) => codes.map((code) => [code, name as ColorName] as const)),
);
const ROW_DEFINITION = 0xd608;
/** The top three bits of a code give the size of its value. Zero stands for a size that the value itself states. */
const VALUE_SIZES = [1, 1, 2, 4, 2, 2, 0, 3];
const [CELL_BYTES, MERGE_FLAGS, IS_COVERED] = [20, 0x60, 0x20];
const PAGE_BYTES = 512;
const MAX_INHERITANCE = 12;

export type Properties = Partial<Record<keyof typeof CODES, number> & Record<ColorName, Buffer>> & {
  style?: number;
  cellEdges?: number[];
  /** For each cell of a row, whether it is the lower part of one that spans rows. */
  coveredCells?: boolean[];
};

/** A row lists the edges of its cells, and then a record for each cell that starts with its flags. */
function rowDefinition(value: Buffer): Properties {
  const length = value.readUInt8(2);
  const flagsOf = (cell: number): number => value[5 + length * 2 + cell * CELL_BYTES] ?? 0;
  return {
    cellEdges: Array.from({ length }, (_, cell) => value.readInt16LE(5 + cell * 2)),
    coveredCells: Array.from({ length }, (_, cell) => (flagsOf(cell) & MERGE_FLAGS) === IS_COVERED),
  };
}

export function propertiesIn(bytes: Buffer): Properties {
  const properties: Properties = {};
  for (let at = 0; at + 2 < bytes.length; ) {
    const code = bytes.readUInt16LE(at);
    const value = bytes.subarray(at + 2);
    const size = VALUE_SIZES[code >> 13] || 1 + value.readUIntLE(0, code === ROW_DEFINITION ? 2 : 1);
    if (size > value.length) break;
    const name = NAMES.get(code);
    if (name) properties[name] = value.readUIntLE(0, size);
    const colorName = COLOR_NAMES.get(code);
    if (colorName) properties[colorName] = value.subarray(VALUE_SIZES[code >> 13] ? 0 : 1, size);
    if (code === ROW_DEFINITION) Object.assign(properties, rowDefinition(value.subarray(0, size)));
    at += 2 + size;
  }
  return properties;
}

const characterProperties = (stored: Buffer): Properties => propertiesIn(stored.subarray(1, 1 + stored.readUInt8()));

function paragraphProperties(stored: Buffer, data: Buffer): Properties {
  const words = stored.readUInt8();
  const bytes = words ? stored.subarray(1, words * 2) : stored.subarray(2, 2 + stored.readUInt8(1) * 2);
  if (bytes.length < 2) return {};
  const own = { ...propertiesIn(bytes.subarray(2)), style: bytes.readUInt16LE() };
  if (own.storedApart === undefined) return own;
  const apart = data.subarray(own.storedApart);
  return { ...own, ...propertiesIn(apart.subarray(2, 2 + apart.readUInt16LE())) };
}

/** Finds the properties of the character, or of the paragraph mark, at an offset of the main stream. */
export function propertyFinder(streams: DocStreams, name: 'PlcBteChpx' | 'PlcBtePapx'): (offset: number) => Properties {
  const index = integersIn(structure(streams, name));
  const [entryBytes, parse] = name === 'PlcBtePapx' ? [13, paragraphProperties] : [1, characterProperties];
  const runs = [...new Set(index.slice((index.length + 1) / 2))].flatMap((number) => {
    const page = streams.main.subarray(number * PAGE_BYTES, (number + 1) * PAGE_BYTES);
    const count = page.readUInt8(PAGE_BYTES - 1);
    return Array.from({ length: count }, (_, run) => {
      const at = page.readUInt8((count + 1) * 4 + run * entryBytes) * 2;
      return { start: page.readUInt32LE(run * 4), properties: at ? parse(page.subarray(at), streams.data) : {} };
    });
  });
  runs.sort((first, second) => first.start - second.start);
  const none = {};
  return (offset) => itemAt(runs, offset)?.properties ?? none;
}

function styleIn(stored: Buffer, headerBytes: number): { base: number; properties: Properties } {
  const [kind, base] = [stored.readUInt16LE(2) & 15, stored.readUInt16LE(2) >> 4];
  const afterName = stored.subarray(headerBytes + 4 + stored.readUInt16LE(headerBytes) * 2);
  const sized = (bytes: Buffer): Buffer => bytes.subarray(2, bytes.length < 2 ? 0 : 2 + bytes.readUInt16LE());
  const first = sized(afterName);
  // A character style has one group of properties. A paragraph style has its own group first, padded to an even size.
  if (kind !== 1) return { base, properties: kind === 2 ? propertiesIn(first) : {} };
  const second = sized(afterName.subarray(2 + first.length + (first.length & 1)));
  return { base, properties: { ...propertiesIn(first.subarray(2)), ...propertiesIn(second) } };
}

/** The properties of each style, with those that it inherits. */
export function docStyles(streams: DocStreams): Properties[] {
  const sheet = structure(streams, 'Stshf');
  if (sheet.length === 0) return [];
  const styles: (ReturnType<typeof styleIn> | undefined)[] = [];
  for (let at = 2 + sheet.readUInt16LE(); styles.length < sheet.readUInt16LE(2) && at + 2 <= sheet.length; ) {
    const size = sheet.readUInt16LE(at);
    styles.push(size ? styleIn(sheet.subarray(at + 2, at + 2 + size), sheet.readUInt16LE(4)) : undefined);
    at += 2 + size + (size & 1);
  }
  const inherited = (index: number, depth: number): Properties => {
    const style = styles[index];
    return style && depth < MAX_INHERITANCE ? { ...inherited(style.base, depth + 1), ...style.properties } : {};
  };
  return styles.map((_, index) => inherited(index, 0));
}

/** The records of an .xlsb file go by their names in Microsoft's specification, [MS-XLSB], without the prefix Brt. */
import type { Color } from '../../colors.ts';
import { type Archive, targetsOf } from '../office/archive.ts';
import { builtIn } from '../office/cell-formats.ts';
import { addDrawings } from '../office/sheet-drawings.ts';
import type { Margins } from '../printed-margins.ts';
import {
  type CellLook,
  cellKey,
  exactColor,
  type FontRun,
  fontFrom,
  PAPER,
  runsIn,
  type SheetLooks,
} from './cell-looks.ts';

const [ROW_HDR, CELL_ISST, LAST_PLAIN_CELL, CELL_RSTRING, SST_ITEM] = [0, 7, 11, 62, 19];
const [FONT, FMT, FILL, XF, BEGIN_CELL_XFS, BUNDLE_SH] = [43, 44, 45, 47, 617, 156];
/** These are BeginConditionalFormatting, BkHim and ListPart. */
const BACKDROPS = new Set([461, 562, 661]);
const BEGIN_HEADER_FOOTER = 479;
const HAS_RUNS = 1;
const NO_STRING = 0xffffffff;

function* recordsIn(part: Buffer): Generator<{ type: number; data: Buffer }> {
  let at = 0;
  /** A type or a size takes seven bits of each byte, and the eighth says that another byte follows. */
  function number(): number {
    let [value, byte] = [0, 128];
    for (let shift = 0; byte >= 128 && shift < 28; shift += 7) {
      byte = part[at++] ?? 0;
      value |= (byte & 127) << shift;
    }
    return value;
  }
  while (at < part.length) {
    const [type, size] = [number(), number()];
    yield { type, data: part.subarray(at, at + size) };
    at += size;
  }
}

const wideString = (bytes: Buffer): string => bytes.toString('utf16le', 4, 4 + bytes.readUInt32LE() * 2);

const colorIn = (bytes: Buffer): Color | undefined =>
  exactColor(bytes.readUInt8() >> 1, bytes.readInt16LE(2), bytes.readUInt8(1), bytes.subarray(4));

/** Two flags say whether even and first pages have their own. The strings for odd, even and first pages follow. */
function marginsIn(data: Buffer): Margins[] {
  let at = 2;
  function next(): string {
    const length = at + 4 > data.length ? NO_STRING : data.readUInt32LE(at);
    const text = length === NO_STRING ? '' : wideString(data.subarray(at));
    at += 4 + text.length * 2;
    return text;
  }
  const pages = Array.from({ length: 3 }, (): Margins => [next(), next()]);
  return pages.filter((_, page) => page === 0 || (data[0] ?? 0) & page);
}

/** Reads the cell styles of a workbook. The function that it returns gives those of one sheet. */
export async function xlsbLooks(archive: Archive, main: string): Promise<(sheet: number) => Promise<SheetLooks>> {
  const related = await archive.relationships(main);
  const all = (part: Buffer, wanted: number, after?: number): Buffer[] => {
    const found: Buffer[] = [];
    for (const { type, data } of recordsIn(part)) {
      if (type === after) found.length = 0;
      if (type === wanted) found.push(data);
    }
    return found;
  };
  const sheet = await archive.bytes(targetsOf(related, 'styles')[0]);
  const fonts = all(sheet, FONT).map((data) =>
    fontFrom(data, 6, wideString(data.subarray(21)), colorIn(data.subarray(12))),
  );
  const fills = all(sheet, FILL).map((data) => [PAPER, colorIn(data.subarray(4))][data.readUInt32LE()]);
  const patterns = new Map(all(sheet, FMT).map((data) => [data.readUInt16LE(), wideString(data.subarray(2))]));
  const styles = all(sheet, XF, BEGIN_CELL_XFS).map(
    (data): CellLook => ({
      pattern: patterns.get(data.readUInt16LE(2)) || builtIn(data.readUInt16LE(2)),
      font: fonts[data.readUInt16LE(4)],
      background: fills[data.readUInt16LE(6)],
    }),
  );

  function runsOf(string: Buffer): FontRun[] | undefined {
    if (!(string.readUInt8() & HAS_RUNS)) return undefined;
    const list = string.subarray(5 + string.readUInt32LE(1) * 2);
    return runsIn(list.subarray(4, 4 + list.readUInt32LE() * 4), fonts);
  }

  const strings = all(await archive.bytes(targetsOf(related, 'sharedStrings')[0]), SST_ITEM).map(runsOf);
  const parts = all(await archive.bytes(main), BUNDLE_SH).map(
    (data) => related.get(wideString(data.subarray(8)))?.target,
  );

  return async (index) => {
    const part = parts[index] ?? '';
    const looks: SheetLooks = {
      cells: new Map(),
      hasBackdrop: false,
      addDrawings: async (output) => addDrawings(archive, await archive.relationships(part), output),
    };
    let row = 0;
    for (const { type, data } of recordsIn(await archive.bytes(part))) {
      looks.hasBackdrop ||= BACKDROPS.has(type);
      if (type === BEGIN_HEADER_FOOTER) looks.margins = marginsIn(data);
      if (type === ROW_HDR) row = data.readUInt32LE();
      if (type === ROW_HDR || (type > LAST_PLAIN_CELL && type !== CELL_RSTRING)) continue;
      const style = styles[data.readUIntLE(4, 3)] ?? {};
      const runs =
        type === CELL_ISST ? strings[data.readUInt32LE(8)] : type === CELL_RSTRING && runsOf(data.subarray(8));
      looks.cells.set(cellKey(row, data.readUInt32LE()), runs ? { ...style, runs } : style);
    }
    return looks;
  };
}

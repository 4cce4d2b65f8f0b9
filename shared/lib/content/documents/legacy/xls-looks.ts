import iconv from 'iconv-lite';
import type { Color } from '../../colors.ts';
import { codePageName } from '../code-pages.ts';
import { builtIn } from '../office/cell-formats.ts';
import type { CellFont } from '../office/cell-style.ts';
import type { Margins } from '../printed-margins.ts';
import {
  type CellLook,
  cellKey,
  exactColor,
  type FontRun,
  fontFrom,
  PAPER,
  paletteColor,
  runsIn,
  type SheetLooks,
} from './cell-looks.ts';
import { BOF, IS_WIDE, recordsFrom, sharedRuns, type XlsRecord } from './xls-records.ts';

const [FONT, FORMAT, XF, XF_EXT, PALETTE, BOUND_SHEET] = [0x31, 0x41e, 0xe0, 0x87d, 0x92, 0x85];
const [LABEL_SST, RICH_STRING, MUL_RK, BLANK, MUL_BLANK, OBJ] = [0xfd, 0xd6, 0xbd, 0x201, 0xbe, 0x5d];
const [CODE_PAGE, HEADER, FOOTER, HEADER_FOOTER] = [0x42, 0x14, 0x15, 0x89c];
/** The other cells are Number, RK, Formula, BoolErr and Label. */
const CELLS = new Set([LABEL_SST, RICH_STRING, 0x203, 0x27e, 0x06, 0x205, 0x204]);
/** These are CondFmt, CondFmt12, BkHim and List12. */
const BACKDROPS = new Set([0x1b0, 0x879, 0xe9, 0x877]);
/** A group, a line and a picture hold no text, and the library reads comments. */
const TEXTLESS_OBJECTS = new Set([0, 1, 8, 0x19]);
/** A sheet may color millions of empty cells. */
const MAX_CELLS_WITH_BLANKS = 200_000;
const DROP_DOWN = 0x14;
const EXCEL_97 = 0x600;
const CHART_SHEET = 0x20;
const [FILL_COLOR, TEXT_COLOR] = [4, 13];

/** The button of a filter is a drop-down list with a flag that says that Excel added it by itself. */
function mayHoldText(object: Buffer): boolean {
  const [kind = 0, flags = 0] = [object[4], object[9]];
  return !TEXTLESS_OBJECTS.has(kind) && !(kind === DROP_DOWN && flags & 1);
}

/** Since Excel 2007, an XFExt record gives the exact colors of a style, and the palette has only the nearest. */
function withExactColors(style: CellLook, extension: Buffer): CellLook {
  const exact = { ...style };
  for (let at = 20; at + 12 <= extension.length; at += extension.readUInt16LE(at + 2) || extension.length) {
    const [property, kind = 0, tint = 0] = [0, 4, 6].map((offset) => extension.readInt16LE(at + offset));
    const value = extension.subarray(at + 8);
    const color = exactColor(kind, tint, value.readUInt8(), value);
    if (property === FILL_COLOR && style.background && style.background !== PAPER) exact.background = color;
    if (property === TEXT_COLOR) exact.font = { ...style.font, color };
  }
  return exact;
}

/** A HeaderFooter record has the margins of even pages and of the first page, each with a switch. */
function otherMargins(data: Buffer): Margins[] {
  const [viewIdAt, switchesAt, lengthsAt] = [12, 28, 30];
  let at = 38;
  const isOfSavedView = data.subarray(viewIdAt, switchesAt).some(Boolean);
  if (data.length < at || isOfSavedView) return [];
  const [evenHeader, evenFooter, firstHeader, firstFooter] = [0, 2, 4, 6].map((offset) => {
    const length = data.readUInt16LE(lengthsAt + offset);
    if (length === 0) return undefined;
    const [start, isWide] = [at + 3, (data[at + 2] ?? 0) & IS_WIDE];
    at = start + length * (isWide ? 2 : 1);
    return data.toString(isWide ? 'utf16le' : 'latin1', start, at);
  });
  const pages: Margins[] = [
    [evenHeader, evenFooter],
    [firstHeader, firstFooter],
  ];
  return pages.filter((_, page) => data.readUInt8(switchesAt) & (1 << page));
}

/** Reads the cell styles of the `Workbook` stream. The function that it returns gives those of one sheet. */
export function xlsLooks(stream: Buffer): (sheet: number) => SheetLooks {
  const head = [...recordsFrom(stream, 0)];
  const all = (wanted: number): Buffer[] => head.flatMap(({ type, data }) => (type === wanted ? [data] : []));
  const isExcel97 = all(BOF)[0]?.readUInt16LE() === EXCEL_97;
  const codePage = all(CODE_PAGE)[0]?.readUInt16LE() ?? 1252;
  const [palette] = all(PALETTE).map((data) =>
    Array.from({ length: (data.length - 2) >> 2 }, (_, index): Color => {
      const [red = 0, green = 0, blue = 0] = data.subarray(2 + index * 4);
      return [red, green, blue, 1];
    }),
  );
  const fonts: (CellFont | undefined)[] = all(FONT).map((data) => {
    const name = data.toString(isExcel97 && data[15] === IS_WIDE ? 'utf16le' : 'latin1', isExcel97 ? 16 : 15);
    return fontFrom(data, 8, name, paletteColor(data.readUInt16LE(4), palette));
  });
  // The format has no font number 4.
  fonts.splice(4, 0, undefined);

  /** A string after its length. Before Excel 97, it is in the workbook's code page. */
  function stringIn(data: Buffer): string {
    if (!isExcel97) return iconv.decode(data.subarray(1, 1 + (data[0] ?? 0)), codePageName(codePage));
    const [length, isWide] = [data.length < 3 ? 0 : data.readUInt16LE(), (data[2] ?? 0) & IS_WIDE];
    return data.toString(isWide ? 'utf16le' : 'latin1', 3).slice(0, length);
  }

  const patterns = new Map(all(FORMAT).map((data) => [data.readUInt16LE(), stringIn(data.subarray(2))]));
  const styles = all(XF).map((data): CellLook => {
    const format = data.readUInt16LE(2);
    const [shading, fill] = isExcel97
      ? [data.readUInt8(17) >> 2, data.readUInt8(18)]
      : [data.readUInt8(10) & 63, data.readUInt8(8)];
    const solid = shading === 1 ? paletteColor(fill & 127, palette) : undefined;
    const background = shading === 0 ? PAPER : solid;
    return { font: fonts[data.readUInt16LE()], background, pattern: patterns.get(format) || builtIn(format) };
  });
  for (const extension of all(XF_EXT)) {
    const index = extension.readUInt16LE(14);
    if (styles[index]) styles[index] = withExactColors(styles[index], extension);
  }
  const strings = sharedRuns(head, fonts);
  const starts = all(BOUND_SHEET).map((data) => data.readUInt32LE());
  starts.sort((first, second) => first - second);

  function runsOf({ type, data }: XlsRecord): FontRun[] | undefined {
    if (type === LABEL_SST) return strings[data.readUInt32LE(6)];
    if (type !== RICH_STRING) return undefined;
    const length = data.readUInt16LE(6);
    if (!isExcel97) return runsIn(data.subarray(9 + length), fonts, 1);
    return runsIn(data.subarray(11 + length * (data.readUInt8(8) & IS_WIDE ? 2 : 1)), fonts);
  }

  return (sheet) => {
    const margins: Margins = [undefined, undefined];
    const looks: SheetLooks = { cells: new Map(), hasBackdrop: false, hasDrawings: false, margins: [margins] };
    for (const record of recordsFrom(stream, starts[sheet] ?? stream.length)) {
      const { type, data } = record;
      looks.hasBackdrop ||= BACKDROPS.has(type);
      looks.hasDrawings ||= type === OBJ && mayHoldText(data);
      if (type === BOF && data[2] === CHART_SHEET) return { ...looks, hasDrawings: true, isChart: true };
      // Those of a saved view follow the sheet's own.
      if (type === HEADER || type === FOOTER) margins[type - HEADER] ??= stringIn(data);
      if (type === HEADER_FOOTER) looks.margins?.push(...otherMargins(data));
      // One MulRk record holds a row of numbers of six bytes each, and a MulBlank a row of styles of two.
      const size = type === MUL_BLANK ? 2 : 6;
      const isBlank = type === BLANK || type === MUL_BLANK;
      const isRow = type === MUL_RK || type === MUL_BLANK;
      const count = isRow ? Math.floor((data.length - 6) / size) : Number(isBlank || CELLS.has(type));
      for (let cell = 0; cell < count; cell++) {
        const [style = {}, runs] = [styles[data.readUInt16LE(4 + cell * size)], runsOf(record)];
        if (isBlank && (style.background === PAPER || looks.cells.size > MAX_CELLS_WITH_BLANKS)) continue;
        looks.cells.set(cellKey(data.readUInt16LE(), data.readUInt16LE(2) + cell), runs ? { ...style, runs } : style);
      }
    }
    return looks;
  };
}

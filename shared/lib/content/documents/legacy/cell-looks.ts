/** The library gives the values of .xls and .xlsb files without their fonts, and mistakes some number formats. */
import { type Color, parseColor, WHITE } from '../../colors.ts';
import { LAST_COLUMN } from '../cell-ranges.ts';
import { type CellFont, type CellStyle, THEME_COLORS, tinted } from '../office/cell-style.ts';
import type { DocumentWriter } from '../output.ts';
import type { Margins } from '../printed-margins.ts';

/** From `start` on, a string is in another font. */
export interface FontRun {
  start: number;
  font: CellFont | undefined;
}

export interface CellLook extends CellStyle {
  runs?: FontRun[];
  /** The number format. */
  pattern?: string;
}

export interface SheetLooks {
  /** The keys come from `cellKey`. */
  cells: Map<number, CellLook>;
  /** Whether a conditional format, a table's style or a picture may lie under cells that have no fill of their own. */
  hasBackdrop: boolean;
  /** Whether the sheet has charts, text boxes or controls that are not read. */
  hasDrawings?: boolean;
  /** Writes those that can be read. */
  addDrawings?(output: DocumentWriter): Promise<void>;
  margins?: Margins[];
  /** A chart that fills a sheet stores copies of its numbers as cells, without their formats or labels. */
  isChart?: boolean;
}

export const cellKey = (row: number, column: number): number => row * LAST_COLUMN + column;

/** The background of a cell that has no fill. It is told from a white fill by its identity. */
export const PAPER: Color = [...WHITE];

const DEFAULT_PALETTE =
  `000000 ffffff ff0000 00ff00 0000ff ffff00 ff00ff 00ffff 800000 008000 000080 808000 800080 008080
  c0c0c0 808080 9999ff 993366 ffffcc ccffff 660066 ff8080 0066cc ccccff 000080 ff00ff ffff00 00ffff 800080 800000 008080
  0000ff 00ccff ccffff ccffcc ffff99 99ccff ff99cc cc99ff ffcc99 3366ff 33cccc 99cc00 ffcc00 ff9900 ff6600 666699 969696
  003366 339966 003300 333300 993300 993366 333399 333333`
    .split(/\s+/)
    .map(parseColor);
const FIXED_COLORS = 8;

/** The first eight colors are fixed, and a workbook may replace those that follow. */
export function paletteColor(index: number, palette = DEFAULT_PALETTE): Color | undefined {
  return index < FIXED_COLORS ? DEFAULT_PALETTE[index] : palette[index - FIXED_COLORS];
}

const [INDEXED, RGB, THEME] = [1, 2, 3];
const FULL_TINT = 32_767;

export function exactColor(
  kind: number,
  tint: number,
  index: number,
  [red = 0, green = 0, blue = 0]: Buffer,
): Color | undefined {
  if (kind === INDEXED) return paletteColor(index);
  const themed = kind === THEME ? THEME_COLORS[index] : undefined;
  return tinted(kind === RGB ? [red, green, blue, 1] : themed, tint / FULL_TINT);
}

const IS_STRUCK = 8;
const [SUPERSCRIPT, SUBSCRIPT] = [1, 2];

/** The records of a font start alike in both formats, but for the place of the byte that raises or lowers it. */
export function fontFrom(record: Buffer, scriptAt: number, name: string, color: Color | undefined): CellFont {
  return {
    name,
    color,
    points: record.readUInt16LE() / 20,
    isStruck: Boolean(record.readUInt8(2) & IS_STRUCK),
    isRaised: record[scriptAt] === SUPERSCRIPT,
    isLowered: record[scriptAt] === SUBSCRIPT,
  };
}

/** Each run is two numbers of `width` bytes: where it starts, and its font. */
export function runsIn(bytes: Buffer, fonts: (CellFont | undefined)[], width = 2): FontRun[] {
  return Array.from({ length: Math.floor(bytes.length / width / 2) }, (_, run) => ({
    start: bytes.readUIntLE(run * 2 * width, width),
    font: fonts[bytes.readUIntLE((run * 2 + 1) * width, width)],
  }));
}

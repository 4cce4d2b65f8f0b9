import { format, getFormatDateInfo, isDateFormat } from 'numfmt';
import { blendsIn, type Color, parseColor, WHITE } from '../../colors.ts';
import type { DocumentWriter } from '../output.ts';
import { lacksSign } from '../signs.ts';
import { trimCell } from '../table-rows.ts';
import { child, childrenNamed, isFalse, setting, type Xml } from '../xml.ts';
import { type CellFont, type CellStyle, inStyle, THEME_COLORS, tinted } from './cell-style.ts';

export interface CellFormat extends CellStyle {
  pattern: string;
}

export interface ConditionalFormat {
  /** Whether it changes a cell's fill or the color of its text, and so may bring faint text into view. */
  mayReveal: boolean;
  /** Whether it has faint text or a number format of its own. */
  mayHide: boolean;
}

// The file names these by number. Those that follow the reader's region are given in a form that cannot be misread.
const BUILT_IN: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: 'yyyy-mm-dd',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'yyyy-mm-dd h:mm',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
};
export const DAYS_FROM_1900_TO_1904 = 1462;

/** Thai versions of Excel have numbers of their own for the usual formats. */
const THAI: Record<string, number> = {
  59: 1,
  60: 2,
  61: 3,
  62: 4,
  67: 9,
  68: 10,
  69: 12,
  70: 13,
  71: 14,
  72: 14,
  73: 16,
  74: 17,
  75: 20,
  76: 21,
  77: 22,
  78: 45,
  79: 46,
  80: 47,
  81: 14,
};

/** The number format that a workbook of any kind names by its number alone. */
export function builtIn(id: number): string {
  if (THAI[id]) return builtIn(THAI[id]);
  if (id === 32 || id === 33) return 'h:mm:ss';
  // These are dates in Japanese and times of day in Chinese.
  if ([34, 35, 55, 56].includes(id)) return '[<1]h:mm:ss;yyyy-mm-dd';
  if ((id >= 27 && id <= 36) || (id >= 50 && id <= 58)) return 'yyyy-mm-dd';
  if ([5, 6, 37, 38, 41, 42].includes(id)) return '#,##0;(#,##0)';
  if ([7, 8, 39, 40, 43, 44].includes(id)) return '#,##0.00;(#,##0.00)';
  return BUILT_IN[id] ?? 'General';
}

function colorOf(element: Xml | undefined): Color | undefined {
  const { rgb, theme, indexed, tint } = element?.attributes ?? {};
  const plain = indexed === '9' || indexed === '1' ? WHITE : parseColor(rgb?.slice(-6));
  return tinted(theme ? THEME_COLORS[Number(theme)] : plain, Number(tint) || 0);
}

/** The formats that cells refer to by their place. */
export function cellFormats(styles: Xml | undefined): CellFormat[] {
  const list = (name: string): Xml[] => child(styles, name)?.children ?? [];
  const patterns = new Map(list('numFmts').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  const [fonts, fills] = [list('fonts').map(fontOf), list('fills')];
  return childrenNamed(child(styles, 'cellXfs'), 'xf').map(({ attributes: { numFmtId, fontId = 0, fillId = 0 } }) => {
    const fill = fills[Number(fillId)]?.children[0];
    const isFilled = fill && (fill.name !== 'patternFill' || (fill.attributes.patternType ?? 'none') !== 'none');
    return {
      font: fonts[Number(fontId)],
      background: isFilled ? colorOf(child(fill, 'fgColor')) : WHITE,
      pattern: patterns.get(numFmtId) ?? builtIn(Number(numFmtId)),
    };
  });
}

/** Whether a cell's text has the color of its fill. A number format such as `[Red]0` sets a color of its own. */
function blendsWithFill({ font, background, pattern }: CellFormat): boolean {
  const hasOwnColor = /\[(?:black|blue|cyan|green|magenta|red|yellow|color ?\d+)\]/i.test(pattern);
  return Boolean(font?.color && background && blendsIn(font.color, background)) && !hasOwnColor;
}

/** What the rules of conditional formatting refer to by its place. */
export function conditionalFormats(styles: Xml | undefined): ConditionalFormat[] {
  return childrenNamed(child(styles, 'dxfs'), 'dxf').map((format) => {
    const [color, fill] = [colorOf(child(format, 'font', 'color')), child(format, 'fill')];
    const background = fill ? colorOf(child(fill, 'patternFill', 'bgColor')) : WHITE;
    const isFaint = Boolean(color && background && blendsIn(color, background));
    return {
      mayReveal: fill !== undefined || color !== undefined,
      mayHide: isFaint || child(format, 'numFmt') !== undefined,
    };
  });
}

/** Reads a cell's `font` or a run's `rPr`. */
export function fontOf(font: Xml): CellFont {
  const strike = child(font, 'strike');
  return {
    name: setting(font, 'name') ?? setting(font, 'rFont'),
    points: Number(setting(font, 'sz')),
    color: colorOf(child(font, 'color')),
    isRaised: setting(font, 'vertAlign') === 'superscript',
    isLowered: setting(font, 'vertAlign') === 'subscript',
    isStruck: strike && !isFalse(strike.attributes.val),
  };
}

/**
 * A slash in a date stands for the region's separator. Where a space or nothing follows, that is the dot of `4. März`.
 */
const withDateDots = (pattern: string): string =>
  pattern.replace(/"[^"]*"|\\.|(?<=[dmy])\/(?=\\? |" |;|$)/gi, (token) => (token === '/' ? '\\.' : token));

/**
 * The region in `[$€-407]` belongs to the currency sign. Its separators would make 1.234 of 1,234 in this cell alone.
 */
const withoutRegion = (pattern: string): string =>
  pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, (_code, sign: string) => sign && `[$${sign}]`);

const shownAs = (pattern: string, value: number | string): string =>
  trimCell(format(pattern, value, { throws: false, nbsp: false }));

function dateText(value: number, pattern: string, from1904: boolean): string {
  const { year, month, day } = getFormatDateInfo(pattern);
  if (year || month || day) return shownAs(withDateDots(pattern), from1904 ? value + DAYS_FROM_1900_TO_1904 : value);
  if (value >= 0) return shownAs(pattern, value);
  // A negative time is a balance of hours, and not a time of the day before.
  return pattern.replace(/;@$/, '').includes(';') ? numberText(value, pattern) : `-${shownAs(pattern, -value)}`;
}

function numberText(value: number, pattern: string): string {
  const text = shownAs(pattern, value);
  return value < 0 && lacksSign(text, shownAs(pattern, -value)) ? `-${text}` : text;
}

/** A value as its cell shows it. */
export function formatted(value: number | string, pattern: string, from1904: boolean): string {
  // Excel's General shortens a long number to fit the column, which would ruin an article or account number.
  const plain = typeof value === 'number' ? String(Number(value.toPrecision(15))) : trimCell(value);
  if (/^(?:general|@)$/i.test(pattern)) return plain;
  let text: string;
  if (typeof value === 'string') text = shownAs(pattern, value);
  else text = isDateFormat(pattern) ? dateText(value, pattern, from1904) : numberText(value, withoutRegion(pattern));
  return /^-?#+$/.test(text) ? plain : text;
}

/** A value in its format and font. Text in the color of its fill is returned too, after a call of `onFaint`. */
export function valueInFormat(
  value: number | string,
  format: CellFormat,
  from1904: boolean,
  output: DocumentWriter,
  onFaint: () => void,
): string {
  if (value === '') return '';
  const text = formatted(value, format.pattern, from1904);
  if (!text && value) output.withhold(String(value));
  if (text && blendsWithFill(format)) onFaint();
  return trimCell(inStyle(text, format.background ? { font: { ...format.font, color: undefined } } : format, output));
}

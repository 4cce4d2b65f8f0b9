import { DAY_MS } from '../../time.ts';
import { NO_RESULTS } from '../grid.ts';
import { DAYS_FROM_1900_TO_1904 } from '../office/cell-formats.ts';
import { type CellFont, type CellStyle, inStyle } from '../office/cell-style.ts';
import type { DocumentWriter } from '../output.ts';
import { child, isTrue, type Xml } from '../xml.ts';
import { withFont } from './excel-2003-styles.ts';

const MARKS = new Map<string, CellFont>(
  Object.entries({ S: { isStruck: true }, Sup: { isRaised: true }, Sub: { isLowered: true } }),
);
const DATE_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d+):(\d\d)(?::([\d.]+))?)?/;
const DAY_ZERO = Date.UTC(1899, 11, 30);
/** Excel counts a 29 February 1900, so the days before this one have numbers that are one lower. */
const MARCH_1900 = 61;

/** The text of a `Data` element, whose runs are marked up as in HTML. */
export function richText(element: Xml, style: CellStyle, output: DocumentWriter): string {
  const { name, text, children } = element;
  const font = name === 'Font' ? withFont(style.font, element) : { ...style.font, ...MARKS.get(name) };
  const own = (from = 0, to?: number): string => inStyle(text.slice(from, to), { ...style, font }, output);
  const pieces = children.map(
    (inner, index) => own(children[index - 1]?.offset, inner.offset) + richText(inner, { ...style, font }, output),
  );
  return pieces.join('') + own(children.at(-1)?.offset);
}

/** The time is added apart, because LibreOffice writes a duration as more than 24 hours of the first day. */
function dayNumber(written: string, from1904: boolean): number {
  const [, day = '', hours = 0, minutes = 0, seconds = 0] = DATE_TIME.exec(written.trim()) ?? [];
  const days = (Date.parse(day) - DAY_ZERO) / DAY_MS;
  const time = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
  const offset = from1904 && days >= DAYS_FROM_1900_TO_1904 ? DAYS_FROM_1900_TO_1904 : Number(days < MARCH_1900);
  return days - offset + time / DAY_MS;
}

function storedValue({ attributes: { Type: type }, text }: Xml, pattern: string, from1904: boolean): string | number {
  if (type === 'Boolean') return isTrue(text.trim().toLowerCase()) ? 'TRUE' : 'FALSE';
  // A date without a format is given as written, which says more than the number of its day.
  if (type === 'DateTime' && pattern === 'General') return text.replace(/T00:00:00(?:\.0+)?$/, '');
  const number =
    type === 'DateTime' ? dayNumber(text, from1904) : type === 'Number' && text.trim() ? Number(text) : Number.NaN;
  return Number.isFinite(number) ? number : text;
}

/** A program other than a spreadsheet may write a formula with no result. */
export function cellValue(cell: Xml, pattern: string, from1904: boolean, output: DocumentWriter): string | number {
  const data = child(cell, 'Data');
  const { Formula: formula } = cell.attributes;
  if (formula && !data?.text && data?.attributes.Type !== 'String') {
    output.notes.add(NO_RESULTS);
    return formula;
  }
  return data ? storedValue(data, pattern, from1904) : '';
}

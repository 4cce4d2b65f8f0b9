import type { Color } from '../../colors.ts';
import { openSymbolText, symbolText } from '../../symbol-fonts.ts';
import { colorOf, type Drawing, matrixIn } from './drawing.ts';
import type { Box } from './geometry.ts';
import type { Pdfium } from './pdfium.ts';

/** One drawn character, or the letters of one ligature. The box spans its advance and the height of its font. */
export interface Glyph extends Box {
  text: string;
  /** The origin, on the baseline. */
  x: number;
  y: number;
  size: number;
  font: string;
  /** The color that fills it. */
  color?: Color;
  /** The direction of writing, in degrees counterclockwise. */
  angle: number;
  isMirrored?: boolean;
  /** Whether a space stands before it in the order of drawing. */
  followsSpace: boolean;
  /** Whether the file holds that space. PDFium also makes one up wherever it finds a gap. */
  followsWrittenSpace: boolean;
  /** The text object that draws it. */
  object: number;
  /** True when the font does not say which character this is, so that `text` is a guess. */
  isUnmapped: boolean;
}

const LINE_END_HYPHEN = 2;
// Recognized text follows the skew of its scan, and is still read as level lines.
const MAX_SKEW_DEGREES = 8;
const IDEOGRAPH = /[\u3000-\u9fff\uff00-\uffef]/;
export const UNKNOWN_CHARACTER = '\ufffd';

const isSpace = (code: number): boolean =>
  code === 32 || code === 9 || code === 0xa0 || code === 0x202f || (code >= 0x2000 && code <= 0x200a);

function snapped(radians: number): number {
  const degrees = (radians * 180) / Math.PI + 360;
  const square = Math.round(degrees / 90) * 90;
  return (Math.abs(degrees - square) <= MAX_SKEW_DEGREES ? square : Math.round(degrees)) % 360;
}

/** Vertical Chinese and Japanese has upright characters that advance downwards. */
function continuesDownwards(previous: Glyph, glyph: Glyph): boolean {
  const isBelow = Math.abs(glyph.x - previous.x) < glyph.size / 4 && previous.y - glyph.y > glyph.size / 2;
  return isBelow && glyph.angle === 0 && previous.object === glyph.object && IDEOGRAPH.test(glyph.text);
}

/**
 * PDFium reverses right-to-left text letter by letter, even within one glyph. In the ligature, lam must come before
 * alef.
 */
function ligature(first: string, second: string): string {
  const isTurned = /[\u0590-\u06ff]/.test(second) && !(first === 'ل' && /[اأإآ]/.test(second));
  return isTurned ? second + first : first + second;
}

/** A page's characters in the order of drawing, without white space. */
export function readGlyphs(pdfium: Pdfium, page: number, { texts }: Drawing): Glyph[] {
  const { fast, scratch, floats, doubles } = pdfium;
  const textPage = fast.FPDFText_LoadPage(page);
  const glyphs: Glyph[] = [];
  let style: Pick<Glyph, 'object' | 'size' | 'angle' | 'font' | 'color' | 'isMirrored'> = {
    object: 0,
    size: 0,
    angle: 0,
    font: '',
  };
  let followsSpace = false;
  let followsWrittenSpace = false;
  const placeOf = (object: number): number => texts.get(object)?.place ?? Number.NaN;

  function styleAt(index: number, object: number): typeof style {
    const points = fast.FPDFText_GetFontSize(textPage, index);
    const nameLength = fast.FPDFText_GetFontInfo(textPage, index, scratch, 64, 0);
    const name = nameLength > 64 ? [] : pdfium.heap().subarray(scratch, scratch + Math.max(nameLength - 1, 0));
    const font = String.fromCharCode(...name);
    fast.FPDFText_GetMatrix(textPage, index, scratch);
    const [a, b, c, d] = matrixIn(pdfium);
    let size = (Math.abs(points * (a * d - b * c)) || 0) / (Math.hypot(a, b) || 1);
    // A Type 3 font has no name, and a scale of its own that only the boxes of its glyphs reveal.
    if (!font && size < 4 && fast.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12)) {
      const [left = 0, bottom = 0, right = 0, top = 0] = floats();
      size = Math.max(size, Math.abs(a) > Math.abs(b) ? top - bottom : right - left);
    }
    return {
      object,
      size,
      font,
      color: colorOf(pdfium, object, 'Fill'),
      // A Type 3 font may turn its glyphs back.
      isMirrored: font !== '' && a * d < b * c,
      angle: snapped(Math.atan2(b * points, a * points)),
    };
  }

  function textOf(code: number, index: number, width: number): string {
    if (code === LINE_END_HYPHEN && fast.FPDFText_IsHyphen(textPage, index)) return '-';
    if (code === 0xad) return '-';
    if (code < 32 || (code >= 0x7f && code < 0xa0) || code >= 0xfffe) {
      return code > 0xffff && code <= 0x10ffff ? String.fromCodePoint(code) : UNKNOWN_CHARACTER;
    }
    const character = String.fromCharCode(code);
    // A font of ornaments draws no letters, and only the well-known ones can be looked up.
    if (code < 0x7f && /dingbat/i.test(style.font)) return UNKNOWN_CHARACTER;
    if (style.font.endsWith('OpenSymbol')) return openSymbolText(character, width / style.size);
    // The Symbol font names its glyphs, so only its private codes need translating.
    return code >= 0xf000 || /dings/i.test(style.font) ? symbolText(character, style.font) : character;
  }

  const count = fast.FPDFText_CountChars(textPage);
  for (let index = 0; index < count; index++) {
    const code = fast.FPDFText_GetUnicode(textPage, index);
    if (isSpace(code)) {
      followsSpace = true;
      followsWrittenSpace ||= fast.FPDFText_IsGenerated(textPage, index) === 0;
      continue;
    }
    if (code === 10 || code === 13) continue;
    const object = fast.FPDFText_GetTextObject(textPage, index);
    if (!object) continue;
    if (object !== style.object) {
      // PDFium passes over an object that holds only a space, and a browser may draw each character as an object.
      followsWrittenSpace ||= placeOf(object) === placeOf(style.object) + 2;
      style = styleAt(index, object);
    }
    fast.FPDFText_GetLooseCharBox(textPage, index, scratch);
    const box = floats();
    const [left, top, right, bottom] = [box[0] ?? 0, box[1] ?? 0, box[2] ?? 0, box[3] ?? 0];
    fast.FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
    const [x, y] = [doubles()[0] ?? 0, doubles()[1] ?? 0];
    const text = textOf(code, index, style.angle % 180 === 0 ? right - left : top - bottom);
    const previous = glyphs.at(-1);
    if (previous?.object === object && previous.x === x && previous.y === y && previous.right === right) {
      previous.text = ligature(previous.text, text);
      continue;
    }
    // InDesign draws a bullet with a meaningless code, and repeats that code in an object of no width.
    const isEcho =
      left === right && previous?.object !== object && code === fast.FPDFText_GetUnicode(textPage, index - 1);
    if (isEcho && previous && previous.right > previous.left && !/\p{N}/u.test(text) && previous.text !== text) {
      previous.text = '•';
      continue;
    }
    const isUnmapped = fast.FPDFText_HasUnicodeMapError(textPage, index) === 1;
    const { size, font, color, angle, isMirrored } = style;
    const glyph = {
      text,
      left,
      top,
      right,
      bottom,
      x,
      y,
      size,
      font,
      color,
      angle,
      isMirrored,
      followsSpace,
      followsWrittenSpace,
      object,
      isUnmapped,
    };
    if (previous && continuesDownwards(previous, glyph)) [previous.angle, glyph.angle] = [270, 270];
    glyphs.push(glyph);
    followsSpace = false;
    followsWrittenSpace = false;
  }
  fast.FPDFText_ClosePage(textPage);
  return glyphs;
}

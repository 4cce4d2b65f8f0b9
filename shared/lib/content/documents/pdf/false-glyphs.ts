/** A font may not say which characters it draws, or name the wrong ones. */
import iconv from 'iconv-lite';
import { type Glyph, UNKNOWN_CHARACTER } from './glyphs.ts';
import { groupedBy } from './grouping.ts';

const ADVENT_SIGNS = new Map(Object.entries({ '¼': '=', þ: '+', ð: '(', Þ: ')', '£': '×' }));
// How `12.00 €`, `numéro`, `pièce` and `Qualität` come out in the Mac's code page.
const MAC_MISREADING = /\d[.,]\d\d ?Ä(?!\S)|[a-z]{2}[ÈË‰][a-z]/u;
// PDFium takes two like letters within this share of the font size for one that is drawn twice.
const SAME_PLACE = 0.07;

/** The suspects whose font writes no word on the page. */
function inFontsOfSigns(suspects: Glyph[], glyphs: Glyph[]): Glyph[] {
  if (suspects.length === 0) return [];
  const wordFonts = new Set(glyphs.filter(({ text }) => /[a-z]/i.test(text)).map(({ font }) => font));
  return suspects.filter(({ font }) => !wordFonts.has(font));
}

/**
 * The glyphs of fonts that give no way to tell their characters. Their codes would read as other letters and digits.
 */
export function garbledGlyphs(glyphs: Glyph[]): Set<Glyph> {
  const guessed = glyphs.filter(
    ({ isUnmapped, text }) => isUnmapped || text === UNKNOWN_CHARACTER || /[\ue000-\uf8ff]/.test(text),
  );
  // The codes of a font whose spaces are in the right place are Unicode's, and not the numbers of its glyphs.
  const hasSpaces = guessed.filter(({ followsWrittenSpace }) => followsWrittenSpace).length > guessed.length / 20;
  const hasControls = guessed.some(({ text }) => text === UNKNOWN_CHARACTER);
  const senseless = guessed.filter(({ text }) => !(hasSpaces && !hasControls ? /[ -~\p{L}]/u : /[ -~]/).test(text));
  return new Set(senseless.length > guessed.length / 30 ? guessed : []);
}

/** A font of mathematical signs may give its minus as the digit 2, which then opens a number in another font. */
export function falseDigits(glyphs: Glyph[]): Glyph[] {
  const isDigit = (glyph?: Glyph): glyph is Glyph => glyph !== undefined && glyph.text >= '0' && glyph.text <= '9';
  const suspects = glyphs.filter((glyph, at) => {
    const next = glyphs[at + 1];
    if (!isDigit(next) || next.font === glyph.font || !isDigit(glyph) || next.y !== glyph.y) return false;
    // No digit is as wide as a minus.
    return (
      glyph.right - glyph.left > (next.right - next.left) * 1.25 &&
      Math.abs(next.left - glyph.right) < glyph.size * 0.6 &&
      glyph.size === next.size
    );
  });
  return inFontsOfSigns(suspects, glyphs);
}

/** PDFium drops the repeat of a letter that is narrow beside its font's stated size, as one of a Type 3 font can be. */
export const mayLoseRepeats = (glyphs: Glyph[]): boolean =>
  glyphs.some(
    ({ font, text, left, right, size, angle }) =>
      !font && angle === 0 && right > left && right - left < size * SAME_PLACE && /[a-z\d]/i.test(text),
  );

/** Before Unicode had these signs, fonts drew them in place of another character. */
function mendCurrencies(glyphs: Glyph[]): void {
  for (const glyph of glyphs) {
    if (glyph.text === '`' && /rupee/i.test(glyph.font)) glyph.text = '₹';
    else if (glyph.text === 'e' && /fey[mb][rlo]\d/.test(glyph.font)) glyph.text = '€';
  }
}

/** Many journals are set in Advent's fonts of signs, which all give the same wrong characters. */
function mendSigns(glyphs: Glyph[]): void {
  const suspects = glyphs.filter(({ font, text }) => ADVENT_SIGNS.has(text) && /(?:^|\+)Adv/.test(font));
  for (const glyph of inFontsOfSigns(suspects, glyphs)) glyph.text = ADVENT_SIGNS.get(glyph.text) as string;
}

/** PDFium reads some fonts that are in the Windows code page by the Mac's. */
function mendMacLetters(glyphs: Glyph[]): void {
  if (!glyphs.some(({ text }) => 'ÄÈË‰'.includes(text))) return;
  for (const own of groupedBy(glyphs, ({ font }) => font).values()) {
    const written = own.map(({ text, followsSpace }) => (followsSpace ? ` ${text}` : text)).join('');
    if (!MAC_MISREADING.test(written) || /[€°éèàüöäßÜÖ]/.test(written)) continue;
    for (const glyph of own) {
      const bytes = iconv.encode(glyph.text, 'macintosh');
      if (iconv.decode(bytes, 'macintosh') === glyph.text) glyph.text = iconv.decode(bytes, 'windows-1252');
    }
  }
}

/** Puts right the characters that known fonts name wrongly. */
export function mendGlyphs(glyphs: Glyph[]): void {
  for (const mend of [mendCurrencies, mendSigns, mendMacLetters]) mend(glyphs);
}

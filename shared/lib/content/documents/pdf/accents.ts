/** TeX draws an accent as a character of its own, over or under the letter. */
import type { Glyph } from './glyphs.ts';
import { groupedBy } from './grouping.ts';
import { WORD_GAP } from './word-spaces.ts';

const ACCENT = /^[´¨ˆ˜¸ˇ˚˘˝¯]/;
const COMBINING: Record<string, string> = { ˆ: '\u0302', ˇ: '\u030c' };
const BAND_POINTS = 20;

const accented = (letter: string, accent: string): string =>
  (letter.replace('ı', 'i') + (COMBINING[accent] ?? accent.normalize('NFKD').trim())).normalize();

/** People also type an acute accent for an apostrophe, and then it has a place of its own. */
function liesOn(accent: Glyph, { text, left, right, y, size }: Glyph): boolean {
  const middle = (accent.left + accent.right) / 2;
  return /^[a-zı]$/i.test(text) && middle > left && middle < right && Math.abs(accent.y - y) < size / 2;
}

export function withAccents(glyphs: Glyph[]): Glyph[] {
  const accents = glyphs.filter(({ text }) => ACCENT.test(text));
  if (accents.length === 0) return glyphs;
  const bandOf = ({ y }: Glyph): number => Math.round(y / BAND_POINTS);
  const bands = groupedBy(glyphs, bandOf);
  const texts = new Map<Glyph, string>();
  for (const accent of accents) {
    const [mark = '', own] = accent.text;
    // In a typewriter font, both have the very same place and count as one glyph.
    if (own) {
      texts.set(accent, accented(own, mark));
      continue;
    }
    const letter = [-1, 0, 1]
      .flatMap((step) => bands.get(bandOf(accent) + step) ?? [])
      .find((glyph) => liesOn(accent, glyph));
    if (letter) texts.set(letter, accented(letter.text, mark)).set(accent, '');
  }
  const kept = glyphs.filter((glyph) => texts.get(glyph) !== '');
  return kept.map((glyph, at) => {
    const [text, previous] = [texts.get(glyph), kept[at - 1]];
    const followsSpace = !previous || Math.abs(glyph.left - previous.right) > glyph.size * WORD_GAP;
    return text
      ? { ...glyph, text, followsSpace, followsWrittenSpace: followsSpace && glyph.followsWrittenSpace }
      : glyph;
  });
}

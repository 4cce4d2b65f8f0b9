/** The headings of narrow columns are often turned. Each is put back as a level word at the top of its column. */
import { around, type Box, readingFrame } from './geometry.ts';
import type { Glyph } from './glyphs.ts';
import { groupedBy, runsOf } from './grouping.ts';
import { phraseText } from './phrase-text.ts';
import { type Phrase, phrasesOf } from './phrases.ts';
import { wrappedCell } from './wrapped-cells.ts';

/** One turned line, and the place where its lower end meets its column. */
interface TurnedLine extends Box {
  phrase: Phrase;
  glyphs: Glyph[];
  foot: number;
}

const MIN_HEADINGS = 3;
// A whole table or page that is turned has more.
const MAX_GLYPHS = 2000;
// Distances are in multiples of the font size.
const MAX_LINE_PITCH = 1.35;
const MAX_DROP = 5;
const HALF_WIDTH = 0.05;

function turnedLines(glyphs: Glyph[], angle: number): TurnedLine[] {
  return phrasesOf(glyphs, readingFrame(angle), [], []).map((phrase) => {
    const own = phrase.letters.map(({ order }) => glyphs[order] as Glyph);
    const lowest = (angle < 180 ? own[0] : own.at(-1)) as Glyph;
    return { ...own.reduce<Box>(around, lowest), phrase, glyphs: own, foot: (lowest.left + lowest.right) / 2 };
  });
}

/** The lines that stand side by side, from left to right. */
function bandsOf(lines: TurnedLine[]): TurnedLine[][] {
  let floor = Number.POSITIVE_INFINITY;
  const fromTop = lines.toSorted((first, second) => second.top - first.top);
  const bands = runsOf(fromTop, (before, line) => {
    floor = Math.min(floor, before.bottom);
    return line.top > floor;
  });
  return bands.map((band) => band.sort((first, second) => first.foot - second.foot));
}

function standsOverRows(band: Box, size: number, level: Glyph[]): boolean {
  const isBelow = ({ y }: Glyph): boolean => y < band.bottom && y > band.bottom - size * MAX_DROP;
  return level.some((glyph) => isBelow(glyph) && glyph.right > band.left - size && glyph.left < band.right);
}

function levelHeadings(band: TurnedLine[], level: Glyph[]): [replaced: Glyph[], heading: Glyph][] | undefined {
  const { phrase, glyphs } = band[0] as TurnedLine;
  const model = glyphs[0] as Glyph;
  const [box, { size }] = [band.reduce<Box>(around, model), phrase];
  if (!standsOverRows(box, size, level)) return undefined;
  const beside = level.filter(({ y }) => y > box.bottom - size / 2 && y < box.top);
  const y = beside.reduce((lowest, glyph) => Math.min(lowest, glyph.y), beside[0]?.y ?? box.bottom);
  const wraps = (before: TurnedLine, line: TurnedLine): boolean =>
    Math.abs(line.phrase.baseline - before.phrase.baseline) < size * MAX_LINE_PITCH;
  return runsOf(band, wraps).map((lines, at) => {
    const phrases = lines.map((line) => line.phrase).sort((first, second) => first.baseline - second.baseline);
    const middle = lines.reduce((sum, { foot }) => sum + foot, 0) / lines.length;
    const [left, right] = [middle - size * HALF_WIDTH, middle + size * HALF_WIDTH];
    const place = { left, right, bottom: y, top: y + size, x: left, y, angle: 0, object: -1 - at };
    const text = phraseText(wrappedCell(phrases));
    return [
      lines.flatMap((line) => line.glyphs),
      { ...model, ...place, text, followsSpace: true, followsWrittenSpace: false },
    ];
  });
}

export function withLevelHeadings(glyphs: Glyph[]): Glyph[] {
  const byAngle = groupedBy(glyphs, ({ angle }) => angle);
  const replacements = new Map<Glyph, Glyph[]>();
  for (const [angle, turned] of byAngle) {
    if ((angle > 90 && angle < 270) || angle === 0 || turned.length > MAX_GLYPHS) continue;
    const bands = bandsOf(turnedLines(turned, angle)).filter(({ length }) => length >= MIN_HEADINGS);
    const found = bands.map((band) => levelHeadings(band, byAngle.get(0) ?? []));
    // The columns of a table that is turned as a whole are bands too, but have no level rows beneath them.
    if (found.includes(undefined)) continue;
    for (const [replaced, heading] of found.flatMap((headings) => headings ?? [])) {
      for (const [at, glyph] of replaced.entries()) replacements.set(glyph, at === 0 ? [heading] : []);
    }
  }
  return replacements.size === 0 ? glyphs : glyphs.flatMap((glyph) => replacements.get(glyph) ?? glyph);
}

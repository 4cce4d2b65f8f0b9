import { rowText } from '../../table-text.ts';
import { withAccents } from './accents.ts';
import { isLoneLine, type TableClues, tablesIn } from './block-tables.ts';
import type { EarlierTables } from './continued-tables.ts';
import { around, type Box, grown, type Matrix, multiplied, readingFrame, transformed } from './geometry.ts';
import { gridTables } from './grid-tables.ts';
import { withoutLeaders } from './leaders.ts';
import { withoutOverprints } from './overprints.ts';
import { byAngle, type PageContent, turnedUpright } from './page-angle.ts';
import type { Detail } from './page-images.ts';
import { phraseText } from './phrase-text.ts';
import { type Phrase, phrasesOf } from './phrases.ts';
import { blocksOf } from './prose-columns.ts';
import { withWholeLines } from './prose-lines.ts';
import { phraseRows, phrasesIn, type Row } from './rows.ts';
import { openSides, seamsOf, wholeUprights } from './rules.ts';
import { isDoubtful } from './table-doubts.ts';
import { tableLines } from './table-lines.ts';
import { withLevelHeadings } from './turned-headings.ts';
import { withoutTypedRules } from './typed-rules.ts';
import { watermarksIn } from './watermarks.ts';

// Distances are in multiples of the font size.
const NEARBY_LINES = 2.5;
const BLOCK_GAP = 4;
const DETAIL_MARGIN = 3;
const SMALL_TEXT_SHARE = 0.2;

/** Two blocks side by side, such as an address and a list of dates, need not share their baselines. */
function standsRightOf(line: Row, other: Row): boolean {
  if (Math.abs(line.baseline - other.baseline) > Math.max(line.size, other.size) * NEARBY_LINES) return false;
  return (line.phrases[0]?.start ?? 0) > (other.phrases[0]?.end ?? 0) + line.size * BLOCK_GAP;
}

/** What the blocks of a page leave behind as they are read. */
interface Findings {
  earlier: EarlierTables;
  /** The tables that may be misread. */
  doubted: Row[][];
}

function blockLines(block: Row[], clues: TableClues, { earlier, doubted }: Findings): string[] {
  const tables = tablesIn(block, clues, earlier);
  return tables.flatMap((table, index) => {
    const [line] = table.rows as [Row];
    const neighbours = tables
      .slice(Math.max(0, index - 3), index + 4)
      .flatMap(({ rows }) => [rows[0], rows.at(-1)] as Row[]);
    if (isLoneLine(table.rows)) {
      const text = phraseText(line.phrases[0] as Phrase);
      return neighbours.some((other) => standsRightOf(line, other)) ? rowText(['', text]) : text;
    }
    const [above, more] = tables[index - 1]?.rows ?? [];
    if (isDoubtful(table, more ? undefined : above)) doubted.push(table.rows);
    return tableLines(table);
  });
}

function linesAt(angle: number, { glyphs, rules, fills, tags }: PageContent, findings: Findings): string[] {
  const frame = readingFrame(angle);
  const inFrame = (boxes: Box[]): Box[] => (angle % 90 === 0 ? boxes.map((box) => transformed(box, frame)) : []);
  const turned = inFrame(rules);
  const isUpright = ({ left, right, bottom, top }: Box): boolean => top - bottom > right - left;
  const [drawn, levels] = [wholeUprights(turned.filter(isUpright)), turned.filter((rule) => !isUpright(rule))];
  const uprights = wholeUprights([...drawn, ...openSides(drawn, levels)]);
  const rows = withWholeLines(phraseRows(phrasesOf(glyphs, frame, uprights, levels)).map(withoutOverprints), uprights);
  const clues = { uprights, levels, seams: seamsOf(inFrame(fills)), grids: gridTables(rows, tags, uprights, levels) };
  return blocksOf(rows, clues).flatMap((block) =>
    blockLines(block, clues, findings).map((line) => (block[0]?.isInSecondBox ? `| ${line}` : line)),
  );
}

/** The part of a page that holds these rows, and the lines around them. */
function detailOf(rows: Row[], toPage: Matrix): Detail {
  const cells = phrasesIn(rows).flatMap((cell) => cell.lines ?? cell);
  const sizes = cells.map(({ size }) => size).sort((first, second) => first - second);
  const size = sizes[Math.floor(sizes.length * SMALL_TEXT_SHARE)] as number;
  const box = cells
    .map(({ start, end, baseline, size }): Box => ({ left: start, right: end, bottom: baseline - size, top: baseline }))
    .reduce(around);
  return { ...transformed(grown(box, size * DETAIL_MARGIN), toPage), size };
}

/**
 * A page's text in reading order, with a bar between columns. Text at other angles follows the main text. `doubted` is
 * the part of the page whose tables may be misread.
 */
export function pageText(content: PageContent, earlier: EarlierTables): { text: string; doubted?: Detail } {
  const page = turnedUpright(content);
  const { glyphs, rules: typedRules } = withoutTypedRules(withAccents(page.glyphs));
  const rules = [...page.rules, ...typedRules];
  const watermarks = watermarksIn(glyphs);
  const body = withLevelHeadings(withoutLeaders(glyphs.filter((glyph) => !watermarks.has(glyph))));
  const details: Detail[] = [];
  const lines = byAngle(body).flatMap(([angle, group]) => {
    const doubted: Row[][] = [];
    const own = linesAt(angle, { ...page, glyphs: group, rules }, { earlier, doubted });
    // The reading frame is a mirror image, so it also leads back.
    if (doubted.length > 0) details.push(detailOf(doubted.flat(), multiplied(readingFrame(angle), page.undo)));
    return own;
  });
  const stamped = new Set(phrasesOf([...watermarks], readingFrame(0), [], []).map(phraseText));
  // An unknown sign that opens a line of words is a bullet. Before a number, a dash would read as a minus.
  const text = [...lines, ...stamped].join('\n').replace(/^\ufffd+ (?=\p{L})/gmu, '- ');
  return { text, doubted: details[0] && { ...details.reduce<Box>(around, details[0]), size: details[0].size } };
}

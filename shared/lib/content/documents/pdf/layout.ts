import { rowText } from '../../table-text.ts';
import { withAccents } from './accents.ts';
import { inCells } from './cells.ts';
import { type EarlierTables, withEmptyColumns } from './continued-tables.ts';
import { type Box, readingFrame, transformed } from './geometry.ts';
import { withGroupHeadings } from './group-headings.ts';
import { withoutLeaders } from './leaders.ts';
import { byAngle, type PageContent, turnedUpright } from './page-angle.ts';
import { phraseText } from './phrase-text.ts';
import { type Phrase, phrasesOf } from './phrases.ts';
import { blocksOf } from './prose-columns.ts';
import { withWholeLines } from './prose-lines.ts';
import { phraseRows, type Row } from './rows.ts';
import { withRuledCells } from './ruled-cells.ts';
import { openSides, seamsOf, wholeUprights } from './rules.ts';
import { withRunOnLines } from './run-on-lines.ts';
import { tableColumns } from './table-columns.ts';
import { tableLines } from './table-lines.ts';
import { tablesOf } from './tables.ts';
import { withLevelHeadings } from './turned-headings.ts';
import { withoutTypedRules } from './typed-rules.ts';
import { watermarksIn } from './watermarks.ts';
import { withWholeCells } from './wrapped-cells.ts';

// Distances are in multiples of the font size.
const NEARBY_LINES = 2.5;
const BLOCK_GAP = 4;

/** Two blocks side by side, such as an address and a list of dates, need not share their baselines. */
function standsRightOf(line: Row, other: Row): boolean {
  if (Math.abs(line.baseline - other.baseline) > Math.max(line.size, other.size) * NEARBY_LINES) return false;
  return (line.phrases[0]?.start ?? 0) > (other.phrases[0]?.end ?? 0) + line.size * BLOCK_GAP;
}

/** What is drawn between the cells of a page, in the reading frame. */
interface Borders {
  uprights: Box[];
  levels: Box[];
  seams: Box[];
}

function blockLines(block: Row[], { uprights, levels, seams }: Borders, earlier: EarlierTables): string[] {
  const cells = withRuledCells(inCells(block, uprights), uprights, levels);
  const rows = withGroupHeadings(withRunOnLines(withWholeCells(cells, levels), levels), uprights, levels);
  const tables = tablesOf(rows, uprights);
  return tables.flatMap((table, index) => {
    const [line] = table as [Row];
    const neighbours = tables
      .slice(Math.max(0, index - 3), index + 4)
      .flatMap((other) => [other[0], other.at(-1)] as Row[]);
    if (table.length === 1 && line.phrases.length === 1) {
      const text = phraseText(line.phrases[0] as Phrase);
      return neighbours.some((other) => standsRightOf(line, other)) ? rowText(['', text]) : text;
    }
    return tableLines(table, withEmptyColumns(table, tableColumns(table, [...uprights, ...seams]), earlier), uprights);
  });
}

function linesAt(angle: number, { glyphs, rules, fills }: PageContent, earlier: EarlierTables): string[] {
  const frame = readingFrame(angle);
  const inFrame = (boxes: Box[]): Box[] => (angle % 90 === 0 ? boxes.map((box) => transformed(box, frame)) : []);
  const turned = inFrame(rules);
  const isUpright = ({ left, right, bottom, top }: Box): boolean => top - bottom > right - left;
  const [drawn, levels] = [wholeUprights(turned.filter(isUpright)), turned.filter((rule) => !isUpright(rule))];
  const uprights = wholeUprights([...drawn, ...openSides(drawn, levels)]);
  const rows = withWholeLines(phraseRows(phrasesOf(glyphs, frame, uprights, levels)), uprights);
  const borders = { uprights, levels, seams: seamsOf(inFrame(fills)) };
  return blocksOf(rows, levels, uprights).flatMap((block) =>
    blockLines(block, borders, earlier).map((line) => (block[0]?.isInSecondBox ? `| ${line}` : line)),
  );
}

/** A page's text in reading order, with a bar between columns. Text at other angles follows the main text. */
export function pageText(content: PageContent, earlier: EarlierTables): string {
  const page = turnedUpright(content);
  const { glyphs, rules: typedRules } = withoutTypedRules(withAccents(page.glyphs));
  const rules = [...page.rules, ...typedRules];
  const watermarks = watermarksIn(glyphs);
  const body = withLevelHeadings(withoutLeaders(glyphs.filter((glyph) => !watermarks.has(glyph))));
  const lines = byAngle(body).flatMap(([angle, group]) => linesAt(angle, { ...page, glyphs: group, rules }, earlier));
  const stamped = new Set(phrasesOf([...watermarks], readingFrame(0), [], []).map(phraseText));
  // An unknown sign that opens a line of words is a bullet. Before a number, a dash would read as a minus.
  return [...lines, ...stamped].join('\n').replace(/^\ufffd+ (?=\p{L})/gmu, '- ');
}

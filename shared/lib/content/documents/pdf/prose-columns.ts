import { besideTable } from './beside-tables.ts';
import { type BlockPair, cutsTable, innerEdges, inReadingOrder, wholeColumns, withBoxesMarked } from './block-pairs.ts';
import type { TableClues } from './block-tables.ts';
import { drawnBlocks } from './drawn-blocks.ts';
import type { Box } from './geometry.ts';
import { type Phrase, plainText } from './phrases.ts';
import { isProse, MIN_PROSE_WIDTH } from './prose-lines.ts';
import type { Row } from './rows.ts';
import { blockGutters, isTwoBlocks } from './side-blocks.ts';
import { BLANK_BAND, columnRows, sidesOf } from './two-columns.ts';

// Distances are in multiples of the font size.
const MIN_GUTTER = 0.6;
const MAX_LABEL_GAP = 2;
const MAX_GUTTERS_TRIED = 6;
const MAX_DEPTH = 6;

/** Moves a gutter that would part the number of a list item from its text to the left of that number. */
function clearOfListNumbers(gutter: number, rows: Row[]): number {
  for (const { phrases } of rows) {
    const next = phrases.findIndex(({ start }) => start > gutter);
    const [label, item] = [phrases[next - 1], phrases[next]];
    if (!label || !item || item.start - label.end > item.size * MAX_LABEL_GAP) continue;
    if (/^\d{1,3}[.)]$/.test(plainText(label))) return label.start - label.size * MIN_GUTTER;
  }
  return gutter;
}

/** The places where many lines of prose start, with other text to their left. */
function likelyGutters(rows: Row[]): number[] {
  const lines = rows.flatMap(({ phrases }) => phrases.filter(isProse));
  const leftmost = Math.min(...rows.map(({ phrases }) => phrases[0]?.start ?? 0));
  const counts = new Map<number, number>();
  const count = (x: number): unknown => counts.set(Math.round(x / 2) * 2, (counts.get(Math.round(x / 2) * 2) ?? 0) + 1);
  for (const line of lines) {
    if (line.start > leftmost + line.size * MIN_PROSE_WIDTH) count(line.start - line.size * MIN_GUTTER);
    count(line.end + line.size * MIN_GUTTER);
  }
  const ranked = [...counts].filter(([, lineCount]) => lineCount >= 2).sort((first, second) => second[1] - first[1]);
  return ranked.slice(0, MAX_GUTTERS_TRIED).map(([x]) => clearOfListNumbers(x, rows));
}

/** A blank line parts two bands. So does a change between small print and a table in larger type. */
function startsBand(row: Row, above: Row): boolean {
  const [smaller, larger] = row.size < above.size ? [row, above] : [above, row];
  const isTable = larger.phrases.length > 2 && !isProse(larger.phrases.at(-1) as Phrase);
  const meetsTable = isTable && smaller.phrases.length <= 2 && smaller.size < larger.size * 0.9;
  return meetsTable || row.baseline - above.baseline > row.size * BLANK_BAND;
}

/** Cuts the rows wherever text or a rule crosses the gutter. Each run is then cut into bands at blank lines. */
function runsBeside(rows: Row[], gutter: number, levels: Box[]): Row[][][] {
  const crossing = levels.filter(({ left, right }) => left < gutter && right > gutter);
  const runs: Row[][][] = [];
  let previous: Row | undefined;
  for (const row of rows) {
    const above = previous;
    previous = row.phrases.some(({ start, end }) => start < gutter && end > gutter) ? undefined : row;
    if (!previous) continue;
    if (!above || crossing.some(({ top }) => top > above.baseline && top < row.baseline)) runs.push([[row]]);
    else if (startsBand(row, above)) runs.at(-1)?.push([row]);
    else runs.at(-1)?.at(-1)?.push(row);
  }
  return runs;
}

/** Longer lines or headings further on may cross the gutter that found two columns, so others are tried. */
function furtherRows({ rows: found, sides }: BlockPair, rows: Row[], levels: Box[]): [Row[], gutter: number][] {
  const [leftEnd, rightStart] = innerEdges(sides);
  return [rightStart - 1, (leftEnd + rightStart) / 2].map((gutter) => {
    const runs = runsBeside(rows, gutter, levels).map((bands) => bands.flat());
    const run = runs.find((lines) => found.every((row) => lines.includes(row)));
    return [run ? wholeColumns(found, run, gutter) : found, gutter];
  });
}

function blocksAtGutter(rows: Row[], clues: TableClues): BlockPair | undefined {
  const { levels } = clues;
  let best: BlockPair | undefined;
  function consider(found: Row[], gutter: number): void {
    if (found.length <= (best?.rows.length ?? 0)) return;
    const pair = { rows: found, sides: sidesOf(found, gutter) };
    if (!cutsTable(pair, clues)) best = pair;
  }
  for (const gutter of likelyGutters(rows)) {
    for (const bands of runsBeside(rows, gutter, levels)) {
      const found = columnRows(bands, gutter);
      consider(found, gutter);
    }
  }
  for (const [found, gutter] of best ? furtherRows(best, rows, levels) : []) consider(found, gutter);
  for (const gutter of best ? [] : blockGutters(rows)) {
    for (const band of runsBeside(rows, gutter, levels).flat()) if (isTwoBlocks(band, gutter)) consider(band, gutter);
  }
  return best;
}

function tallestPair(rows: Row[], clues: TableClues): BlockPair | undefined {
  const [guessed, beside] = [blocksAtGutter(rows, clues) ?? drawnBlocks(rows, clues), besideTable(rows, clues)];
  return beside && beside.rows.length > (guessed?.rows.length ?? 0) ? beside : guessed;
}

/** Divides a page into the blocks that are read one after the other, so that columns of prose stay apart. */
export function blocksOf(rows: Row[], clues: TableClues, depth = 0): Row[][] {
  if (rows.length === 0) return [];
  const pair = depth < MAX_DEPTH && tallestPair(rows, clues);
  if (!pair) return [rows];
  const first = rows.indexOf(pair.rows[0] as Row);
  const below = rows.slice(first + pair.rows.length);
  const parts = [rows.slice(0, first), ...inReadingOrder(withBoxesMarked(pair, clues.uprights), below[0]), below];
  return parts.flatMap((part) => blocksOf(part, clues, depth + 1));
}

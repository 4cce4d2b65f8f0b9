/** A box may hold columns of its own. More often, a wide gap in it is a space, as in justified text. */
import type { Box } from './geometry.ts';
import { groupedBy } from './grouping.ts';
import { isAmount, isFigure, type Phrase } from './phrases.ts';
import { isProse } from './prose-lines.ts';
import { bordersAcross, type Row, regrouped } from './rows.ts';
import { isClosed, type RuledCell, ruledCells } from './ruled-boxes.ts';

const MAX_BOX_LINES = 40;
const MIN_BOXES = 3;
// Distances are in multiples of the font size.
const MAX_SPACE = 1.2;
const MAX_MARGIN = 1;

const lineCount = ({ rows }: RuledCell): number => new Set(rows).size;

/** Whether most lines of the box run across a gap. */
function isBridged(box: RuledCell, before: Phrase, after: Phrase): boolean {
  const bridges = box.lines.filter((line) => line.start < before.end && line.end > after.start && isProse(line));
  return bridges.length >= Math.max(2, lineCount(box) / 2);
}

/** Whether a line reaches from one side of its box to the other, and the text goes on beneath it. */
function isJustified(box: RuledCell, row: Row): boolean {
  const words = box.lines.filter((_, at) => box.rows[at] === row);
  const margins = [Number(words[0]?.start) - box.sides[0], box.sides[1] - Number(words.at(-1)?.end)];
  return (
    box.rows.at(-1) !== row && !box.lines.some(isAmount) && margins.every((margin) => margin < row.size * MAX_MARGIN)
  );
}

/** Joins the pieces of a line that are one cell, because they share a box. */
export function withWholeBoxLines(rows: Row[], uprights: Box[], rules: Box[]): Row[] {
  const boxes = ruledCells(rows, uprights, rules);
  const boxOf = new Map(boxes.flatMap((box) => box.lines.map((line) => [line, box])));
  // Where most boxes of a column hold one piece of text, the column is not divided.
  const undivided = new Set(
    [...groupedBy(boxes, ({ sides }) => sides.map(Math.round).join()).values()]
      .filter(
        (own) =>
          own.length >= MIN_BOXES && own.filter((box) => box.lines.length === lineCount(box)).length > own.length / 2,
      )
      .flat(),
  );
  function isSpace(row: Row, before: Phrase, after: Phrase): boolean {
    const box = boxOf.get(before);
    if (!box || box !== boxOf.get(after) || box.lines.length > MAX_BOX_LINES || !isClosed(box, uprights)) return false;
    if (isBridged(box, before, after)) return true;
    if (!undivided.has(box) || bordersAcross(row, uprights).length <= MIN_BOXES) return false;
    if (box.lines.filter(isAmount).length > 1) return false;
    const partsNumbers = isFigure(before) && /\d/.test(after.letters[0]?.text ?? '');
    return !partsNumbers && (after.start - before.end < row.size * MAX_SPACE || isJustified(box, row));
  }
  return boxes.length === 0 ? rows : rows.map((row) => regrouped(row, (before, after) => !isSpace(row, before, after)));
}

/** A landscape page is often a portrait one whose text is turned. */
import { type Box, IDENTITY, type Matrix, multiplied, transformed } from './geometry.ts';
import type { Glyph } from './glyphs.ts';
import type { GridPlace } from './grid.ts';
import { groupedBy } from './grouping.ts';

export interface PageContent {
  glyphs: Glyph[];
  rules: Box[];
  fills: Box[];
  /** The cell of each text object that is tagged as part of a table. */
  tags: Map<number, GridPlace>;
}

const UPSIDE_DOWN: Matrix = [1, 0, 0, -1, 0, 0];
const TURNS_BACK = new Map<number | undefined, Matrix>([
  [90, [0, -1, 1, 0, 0, 0]],
  [180, [-1, 0, 0, -1, 0, 0]],
  [270, [0, 1, -1, 0, 0, 0]],
]);

/** The glyphs of each angle, the most common angle first. */
export const byAngle = (glyphs: Glyph[]): [angle: number, glyphs: Glyph[]][] =>
  [...groupedBy(glyphs, ({ angle }) => angle)].sort((first, second) => second[1].length - first[1].length);

/** Turns a page so that most of its text is level. `undo` leads back to the page's own coordinates. */
export function turnedUpright(content: PageContent): PageContent & { undo: Matrix } {
  const { glyphs, rules, fills } = content;
  const main = byAngle(glyphs)[0]?.[0];
  const isMirrored = glyphs.filter((glyph) => glyph.isMirrored).length > glyphs.length / 2;
  const back = TURNS_BACK.get(main);
  const turn = isMirrored && Number(main) % 90 === 0 ? multiplied(back ?? IDENTITY, UPSIDE_DOWN) : back;
  if (!turn) return { ...content, undo: IDENTITY };
  const [a, b, c, d] = turn;
  const turned = glyphs.map((glyph): Glyph => {
    const { x, y, angle } = glyph;
    return {
      ...glyph,
      ...transformed(glyph, turn),
      x: a * x + c * y,
      y: b * x + d * y,
      angle: (angle + 360 - Number(main)) % 360,
    };
  });
  const turnedBox = (box: Box): Box => transformed(box, turn);
  return {
    ...content,
    glyphs: turned,
    rules: rules.map(turnedBox),
    fills: fills.map(turnedBox),
    undo: [a, c, b, d, 0, 0],
  };
}

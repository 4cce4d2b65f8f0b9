/** A slide stores its shapes from back to front, which is mostly the order in which they were made. */
import { MERGED_LEFT, rowWriter } from '../merged-cells.ts';
import { joinBounded } from '../output.ts';
import { ACROSS, area, type Box, DOWN, type Placed, split } from './boxes.ts';

export interface Shape {
  text: string;
  box?: Box;
  isTitle?: boolean;
}

/** The columns of shapes that stand at one height. */
type Band = Placed[][];

const MAX_SHORT_LENGTH = 40;
/** A card may have a name, a price, its text and a button. More short lines than that make a list. */
const MAX_CARD_PARTS = 4;
const MAX_GRID_COLUMNS = 30;
/** Each level sorts all of its shapes, so a bound on the levels bounds the time. */
const MAX_DEPTH = 12;

const isLine = (column: Placed[]): boolean => column.length === 1 && !column[0]?.text.includes('\n');
const isShort = (column: Placed[]): boolean => isLine(column) && Number(column[0]?.text.length) <= MAX_SHORT_LENGTH;
const longColumns = (band: Band): number => band.filter((column) => !isShort(column)).length;
/** A row has single lines, of which one may be long, as a description beside its price is. */
const isRow = (band: Band): boolean => band.length > 1 && band.every(isLine) && longColumns(band) <= 1;

/** Joins each item to the run before it, if it belongs with that run's last item. */
function runsOf<Item>(items: Item[], belong: (last: Item, next: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const last = runs.at(-1)?.at(-1);
    if (last === undefined || !belong(last, item)) runs.push([]);
    runs.at(-1)?.push(item);
  }
  return runs;
}

const areAligned = (upper: Band, lower: Band): boolean =>
  upper.length > 1 &&
  upper.length === lower.length &&
  split([...upper, ...lower].flat(), ACROSS).length === upper.length;

/** Cards are columns with a short heading over their text. Several bands of long text in a row make a table. */
function areCards(bands: Band[]): boolean {
  const isHeading = bands.map((band) => longColumns(band) === 0);
  const texts = isHeading.filter((is) => !is).length;
  if (bands.length > texts * MAX_CARD_PARTS) return false;
  return bands.every((band, at) => isHeading[at] || (isHeading[at - 1] && longColumns(band) > 1));
}

/** For each shape that reaches over several of the fullest row, as a bar of a timeline does, the shapes of that row. */
function spansIn(rows: Band[]): Map<Placed, Placed[]> {
  const fullest = rows.reduce((most, row) => (row.length > most.length ? row : most)).flat();
  const spans = new Map<Placed, Placed[]>();
  for (const shape of fullest.length > MAX_GRID_COLUMNS ? [] : rows.flat(2)) {
    const [left, , right] = shape.box;
    const spanned = fullest.filter(({ box }) => box[0] + box[2] > 2 * left && box[0] + box[2] < 2 * right);
    if (spanned.length > 1 && !fullest.includes(shape)) spans.set(shape, spanned);
  }
  return spans;
}

/** Rows that share their columns keep a missing cell in place. */
function rowLines(rows: Band[]): string[] {
  const spans = spansIn(rows);
  const columns = split(
    rows.flat(2).filter((shape) => !spans.has(shape)),
    ACROSS,
  );
  const places = new Map(columns.flatMap((column, place) => column.map((shape) => [shape, place] as const)));
  // A row of headings may leave the corner above the labels empty.
  const hasHeadings = columns.length > 2 && rows[0]?.length === columns.length - 1;
  const isGrid =
    columns.length <= MAX_GRID_COLUMNS && (hasHeadings || rows.some(({ length }) => length === columns.length));
  const rowText = rowWriter();
  return rows.map((row) => {
    const cells: string[] = [];
    for (const shape of row.flat()) {
      const taken = isGrid ? (spans.get(shape) ?? [shape]).map((part) => places.get(part) ?? 0) : [0];
      cells[Math.max(cells.length, Math.min(...taken))] = shape.text;
      while (cells.length <= Math.max(...taken)) cells.push(MERGED_LEFT);
    }
    return rowText(cells);
  });
}

/** Beside a tall shape, neighboring columns of several shapes may still form rows, and so are read together. */
function columnLines(band: Band, depth: number): string[] {
  const blocks = runsOf(band, (last, next) => last.length > 1 && next.length > 1).map((run) => run.flat());
  return (blocks.length > 1 ? blocks : band).flatMap((shapes) => linesOf(shapes, depth));
}

function bandLines(bands: Band[], depth: number): string[] {
  const sections = runsOf(bands, areAligned).flatMap((run): { band: Band; isCards?: boolean }[] =>
    areCards(run) ? [{ band: split(run.flat(2), ACROSS), isCards: true }] : run.map((band) => ({ band })),
  );
  return runsOf(sections, (last, next) => isRow(last.band) && isRow(next.band)).flatMap((run) => {
    if (run.every(({ band }) => isRow(band))) return rowLines(run.map(({ band }) => band));
    return run.flatMap(({ band, isCards }) =>
      isCards ? band.flatMap((card) => linesOf(card, depth)) : columnLines(band, depth),
    );
  });
}

function linesOf(shapes: Placed[], depth: number): string[] {
  if (shapes.length < 2 || depth > MAX_DEPTH) {
    return shapes
      .toSorted(({ box: a }, { box: b }) => a[DOWN] - b[DOWN] || a[ACROSS] - b[ACROSS])
      .map(({ text }) => text);
  }
  const bandsOf = (isLoose: boolean): Band[] =>
    split(shapes, DOWN, isLoose).map((band) => split(band, ACROSS, isLoose));
  const isParted = (bands: Band[]): boolean => bands.flat().length > 1;
  const bands = bandsOf(false);
  if (isParted(bands)) return bandLines(bands, depth + 1);
  // A panel lies under other shapes, and its own text is read before theirs.
  const [largest, ...others] = shapes.toSorted((first, second) => area(second) - area(first));
  const isPanel = largest && others[0] && area(largest) > 2 * area(others[0]);
  if (isPanel) return [largest.text, ...linesOf(others, depth + 1)];
  const loose = bandsOf(true);
  return isParted(loose) ? bandLines(loose, depth + 1) : linesOf(shapes, MAX_DEPTH + 1);
}

/** A picture has no text to place, and as a backdrop would hide the gaps between the shapes on it. */
const isPlaced = (shape: Shape): shape is Placed =>
  shape.text !== '[image]' && Boolean(shape.box?.every(Number.isFinite));

/** The text of a slide's shapes as a person reads them: the title, and then from the top and from the left. */
export function inReadingOrder(shapes: Shape[]): string {
  const shown = shapes.filter(({ text }) => text);
  const body = shown.filter(({ isTitle }) => !isTitle);
  const textsOf = (some: Shape[]): string[] => some.map(({ text }) => text);
  // Shapes without a place stay before or after the others, as they are stored.
  const start = Math.max(0, body.findIndex(isPlaced));
  const lines = [
    ...textsOf([...shown.filter(({ isTitle }) => isTitle), ...body.slice(0, start)]),
    ...linesOf(body.filter(isPlaced), 0),
    ...textsOf(body.slice(start).filter((shape) => !isPlaced(shape))),
  ];
  return joinBounded(lines, '\n');
}

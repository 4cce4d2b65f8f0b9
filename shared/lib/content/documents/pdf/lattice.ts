/** Borders that close around each cell show a table as exactly as tags do. */
import { type Box, boxesOverlap, grown } from './geometry.ts';
import type { Grid, GridCell, GridPlace } from './grid.ts';
import { groupedBy } from './grouping.ts';
import type { Phrase } from './phrases.ts';
import { distinctBorders, JOINT_POINTS } from './rules.ts';

/** Rules that touch each other. */
interface Net {
  uprights: Box[];
  levels: Box[];
}

/** The places of the borders in one direction, and whether the one at `index` runs past a row or a column. */
interface Borders {
  places: number[];
  runsPast(index: number, across: number): boolean;
}

// A map or graph paper has more.
const MAX_RULES = 400;
const MAX_PLACES = 6000;

function netsOf(uprights: Box[], levels: Box[]): Net[] {
  let nets: Net[] = levels.map((level) => ({ uprights: [], levels: [level] }));
  for (const upright of uprights) {
    const reach = grown(upright, JOINT_POINTS);
    const met = new Set(nets.filter((net) => net.levels.some((level) => boxesOverlap(level, reach))));
    const whole = {
      uprights: [upright, ...[...met].flatMap((net) => net.uprights)],
      levels: [...met].flatMap((net) => net.levels),
    };
    nets = [...nets.filter((net) => !met.has(net)), whole];
  }
  return nets.filter((net) => net.uprights.length > 2 && net.levels.length > 2);
}

function bordersOf({ uprights, levels }: Net): [walls: Borders, floors: Borders] {
  const placesOf = (all: number[]): number[] => distinctBorders(all.sort((first, second) => first - second));
  const [xs, ys] = [placesOf(uprights.map(({ left }) => left)), placesOf(levels.map(({ top }) => top))];
  const middleOf = (places: number[], at: number): number => (Number(places[at]) + Number(places[at + 1])) / 2;
  const walls = groupedBy(uprights, ({ left }) => xs.findLastIndex((x) => x <= left));
  const floors = groupedBy(levels, ({ top }) => ys.findLastIndex((y) => y <= top));
  const hasWall = (index: number, row: number): boolean =>
    Boolean(walls.get(index)?.some(({ bottom, top }) => bottom < middleOf(ys, row) && top > middleOf(ys, row)));
  const hasFloor = (index: number, column: number): boolean =>
    Boolean(floors.get(index)?.some(({ left, right }) => left < middleOf(xs, column) && right > middleOf(xs, column)));
  return [
    { places: xs, runsPast: hasWall },
    { places: ys, runsPast: hasFloor },
  ];
}

/** The nearest borders on both sides of place `at`, in the row or column `across`. A missing one is -1. */
function bordersAround({ places, runsPast }: Borders, at: number, across: number): [from: number, to: number] {
  return [
    places.findLastIndex((_, index) => index <= at && runsPast(index, across)),
    places.findIndex((_, index) => index > at && runsPast(index, across)),
  ];
}

/** Whether the borders `from` and `to` run all along a box, and no other runs through it. */
function encloses({ runsPast }: Borders, [from, to]: [number, number], [first, last]: [number, number]): boolean {
  for (let across = first; across < last; across++) {
    for (let index = from; index <= to; index++) {
      if (runsPast(index, across) !== (index === from || index === to)) return false;
    }
  }
  return true;
}

/** Gives the function that finds the closed box around a line of text. */
function latticeOf(net: Net): (line: Phrase) => GridCell | undefined {
  const [walls, floors] = bordersOf(net);
  const [xs, ys] = [walls.places, floors.places];
  const grid: Grid = { width: xs.length - 1, fullRows: new Set(ys.keys()), declaresSpans: true, isRuled: true };
  const cells = new Map<string, GridCell | undefined>();
  return ({ start, end, baseline, size }) => {
    const x = xs.findLastIndex((place) => place <= start + size / 4);
    const y = ys.findLastIndex((place) => place <= baseline - size / 3);
    if (x < 0 || y < 0 || xs.length * ys.length > MAX_PLACES) return undefined;
    const [sides, ends] = [bordersAround(walls, x, y), bordersAround(floors, y, x)];
    const [[column, right], [row, bottom]] = [sides, ends];
    // A figure may run a little over its border.
    if (Math.min(...sides, ...ends) < 0 || end > Number(xs[right]) + size / 2) return undefined;
    const key = `${sides} ${ends}`;
    if (!cells.has(key)) {
      const width = Number(xs[right]) - Number(xs[column]);
      const cell = { grid, row, column, rowSpan: bottom - row, columnSpan: right - column, width };
      cells.set(key, encloses(walls, sides, ends) && encloses(floors, ends, sides) ? cell : undefined);
    }
    return cells.get(key);
  };
}

/** The box of each letter that has one, by its place in the order of drawing. The rules are whole, not in pieces. */
export function boxedLetters(lines: Phrase[], uprights: Box[], levels: Box[]): Map<number, GridPlace> {
  const lattices = uprights.length + levels.length > MAX_RULES ? [] : netsOf(uprights, levels).map(latticeOf);
  const places = new Map<number, GridPlace>();
  for (const line of lines) {
    // A table may stand in a box of another.
    const [cell] = lattices.flatMap((boxOf) => boxOf(line) ?? []).sort((a, b) => Number(a.width) - Number(b.width));
    const place = cell && { cell };
    if (place) for (const { order } of line.letters) places.set(order, place);
  }
  return places;
}

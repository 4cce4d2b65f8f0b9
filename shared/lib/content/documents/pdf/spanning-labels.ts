/** A label may stand centered beside the rows that share it, in a table that has no boxes to show which those are. */
import { type Box, extentsOverlap, isAligned } from './geometry.ts';
import { firstDrawn, isFigure, type Phrase } from './phrases.ts';
import type { Row } from './rows.ts';

const MARGIN_POINTS = 3;
// In multiples of the font size.
const MAX_BAR_GAP = 3;
const MAX_PADDING = 1.5;

/** The rules above and below a label that stands alone between them, beside shorter rules. */
function rulesAround(label: Phrase, rows: Row[], rules: Box[]): [ceiling: number, floor: number] | undefined {
  const height = label.baseline - label.size / 3;
  const covers = ({ left, right }: Box): boolean => left < label.start + MARGIN_POINTS && right > label.end;
  const ceiling = rules.findLast((rule) => rule.top <= height && covers(rule));
  const floor = rules.find((rule) => rule.top > height && covers(rule));
  if (!ceiling || !floor) return undefined;
  const isCentered = Math.abs((ceiling.top + floor.top) / 2 - height) <= label.size / 2;
  if (!isCentered && Math.min(height - ceiling.top, floor.top - height) > label.size * MAX_PADDING) return undefined;
  const isBetween = (y: number): boolean => y > ceiling.top + MARGIN_POINTS && y < floor.top;
  const inner = rules.find(
    ({ top, left, right }) =>
      isBetween(top) &&
      top < floor.top - MARGIN_POINTS &&
      left > label.end &&
      Math.abs(right - ceiling.right) < MARGIN_POINTS,
  );
  if (!inner) return undefined;
  const column = { start: ceiling.left, end: inner.left };
  const hasCompany = ({ baseline, phrases }: Row): boolean =>
    isBetween(baseline) && phrases.some((other) => other !== label && extentsOverlap(other, column));
  return rows.some(hasCompany) ? undefined : [ceiling.top, floor.top];
}

/** A label, the first row of its group, and how far down the group reaches. */
interface SpanningLabel {
  label: Phrase;
  row: Row;
  floor: number;
}

/** The rules between the rows of a group stop short of its label. */
function labelsByRules(rows: Row[], rules: Box[]): SpanningLabel[] {
  return rows.flatMap(({ phrases: [label] }) => {
    const [ceiling, floor] = (label && rulesAround(label, rows, rules)) ?? [];
    const row = ceiling === undefined ? undefined : rows.find(({ baseline }) => baseline > ceiling);
    return label && row && floor !== undefined ? { label, row, floor } : [];
  });
}

/** A label is drawn just before the first row of its group, although it stands lower. */
function labelsByOrder(rows: Row[]): SpanningLabel[] {
  const opened = new Map(rows.map(({ phrases }, at) => [firstDrawn(phrases[0] as Phrase), at]));
  return rows.flatMap(({ phrases: [label] }, at) => {
    const first = opened.get(Number(label?.letters.at(-1)?.order) + 1);
    if (!label || first === undefined || first >= at) return [];
    const row = rows[first] as Row;
    const floor = label.baseline * 2 - row.baseline + label.size / 2;
    const group = rows.slice(first, at * 2 - first + 2).filter(({ baseline }) => baseline < floor);
    const others = group
      .map(({ phrases }) => phrases.filter((cell) => cell !== label))
      .filter(({ length }) => length > 0);
    const isEntry = (cells: Phrase[]): boolean =>
      cells.length > 1 && cells.some(isFigure) && cells.every(({ start }) => start > label.end);
    const isCentered = floor - Number(group.at(-1)?.baseline) < label.size;
    return isCentered && others.length > 1 && others.every(isEntry) ? { label, row, floor } : [];
  });
}

/** A bar may run down beside the lines that share a label. */
function labelsByBars(rows: Row[], uprights: Box[]): SpanningLabel[] {
  return rows.flatMap(({ phrases: [label, other] }) => {
    if (!label || other) return [];
    const bar = uprights.find(
      ({ left, bottom, top }) =>
        left > label.end &&
        left < label.end + label.size * MAX_BAR_GAP &&
        Math.abs((bottom + top) / 2 - label.baseline) < label.size,
    );
    const [row, ...others] = bar ? rows.filter(({ baseline }) => baseline > bar.bottom && baseline < bar.top) : [];
    const isBeside = ({ phrases: [first] }: Row): boolean =>
      first === label || Number(first?.start) > Number(bar?.left);
    return bar && row && row.baseline < label.baseline && [row, ...others].every(isBeside)
      ? { label, row, floor: bar.top }
      : [];
  });
}

/** `rules` run from the top down. */
export function spanningLabels(rows: Row[], rules: Box[], uprights: Box[]): SpanningLabel[] {
  const isInColumn = ({ label, row }: SpanningLabel): boolean => {
    const [above, ...others] = rows[rows.indexOf(row) - 1]?.phrases ?? [];
    return above !== undefined && others.length >= row.phrases.length && isAligned(above, label, MARGIN_POINTS);
  };
  // One such text with no heading or other label above it is more often a remark beside the totals.
  const areLabels = (found: SpanningLabel[]): boolean => found.length > 1 || found.some(isInColumn);
  return [labelsByRules(rows, rules), labelsByOrder(rows), labelsByBars(rows, uprights)].find(areLabels) ?? [];
}

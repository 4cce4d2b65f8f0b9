import { bullet, type NumeralSystem, numeral } from '../marks.ts';
import { child } from '../xml.ts';
import type { Styles } from './styles.ts';

export const MAX_LIST_LEVEL = 10;

/** A format is named by its first numbers. Any other is written in digits. */
const SYSTEMS: [RegExp, NumeralSystem][] = [
  [/^a/i, 'letter'],
  [/^i/i, 'roman'],
  [/^01,/, 'padded'],
  [/^а, б,.*\(ru\)$/i, 'cyrillic'],
];

/** A list's style, and how far each of its levels has counted. */
export interface Numbering {
  style: string | undefined;
  counts: number[];
}

/** Counts one item at a level from 1, and gives its label. `restart` is the number that the item asks for. */
export function nextLabel({ style, counts }: Numbering, level: number, styles: Styles, restart?: string): string {
  const attributesAt = (at: number): Record<string, string | undefined> =>
    styles.listLevel(style, at)?.attributes ?? {};
  const firstAt = (at: number): number => Number(attributesAt(at)['start-value'] ?? 1);
  const own = attributesAt(level);
  counts.length = level + 1;
  // A level that was skipped counts as begun.
  for (let at = 1; at < level; at++) counts[at] ??= firstAt(at);
  counts[level] = restart ? Number(restart) : (counts[level] ?? firstAt(level) - 1) + 1;
  if (own['num-format'] === undefined) {
    const font = child(styles.listLevel(style, level), 'text-properties')?.attributes['font-name'];
    return style === 'outline-style' ? '' : '  '.repeat(level - 1) + bullet(own['bullet-char'] ?? '', font);
  }
  if (own['num-format'] === '') return '';
  const length = Math.min(Number(own['display-levels']) || 1, level);
  const numbers = Array.from({ length }, (_, index) => {
    const at = level - length + 1 + index;
    const format = attributesAt(at)['num-format'] ?? '1';
    const system = SYSTEMS.find(([name]) => name.test(format))?.[1] ?? 'decimal';
    return numeral(counts[at] ?? firstAt(at), system, /^\p{Lu}/u.test(format));
  });
  return `${own['num-prefix'] ?? ''}${numbers.join('.')}${own['num-suffix'] ?? ''}`.trim();
}

import type { Contribution } from '../../../lib/content/thread/contributions.ts';
import { isDisclaimer } from '../../../lib/content/thread/courtesies.ts';
import { ownWords } from '../../../lib/content/thread/own-words.ts';

const MAX_LINE_LENGTH = 80;

/**
 * The indexes of the lines that sign one message of a body. A sentence below a signature does not count, because it may
 * be an answer that was written into a quote.
 */
export function signatureLines(lines: string[], contribution: Contribution): number[] {
  const textAt = (index: number): string => lines[index] ?? '';
  const said = new Set(ownWords(contribution.lines.map(textAt).join('\n')).lines);
  const [opening = ''] = said;
  // The opening line may have lost a greeting.
  const last = contribution.lines.findLastIndex((index) => said.has(textAt(index)) || textAt(index).endsWith(opening));
  if (last < 0) return [];
  const signs = (line: string): boolean =>
    isDisclaimer(line) || (line.length <= MAX_LINE_LENGTH && !/[.?!]$/.test(line));
  return contribution.lines.slice(last + 1).filter((index) => signs(textAt(index)));
}

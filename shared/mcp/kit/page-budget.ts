/** Decides how many of a list's rows go into one answer. */
import type { Steps } from '../../lib/content/steps.ts';
import { estimateTokens } from '../../lib/content/tokens.ts';

/** Is given each rendered row in turn, and says whether the page still fits with it. */
export type PageBudget<Rendered> = (rendered: Rendered) => boolean;

// This leaves room for headings, notes and a cursor within about 20,000 tokens.
const LIST_TOKENS = 18_500;
// A mail's row has about 1,200 characters, and a meeting's with ten attendees about 2,500.
const ORDINARY_ROW_LENGTH = 4000;
const SPARE_LENGTH = 40_000;
// A field's name and punctuation take about this many characters.
const FIELD_LENGTH = 14;

/** A model's page has a fixed number of tokens. */
export function tokenBudget<Rendered>(serialize: (rendered: Rendered) => string): PageBudget<Rendered> {
  const uncounted: string[] = [];
  let uncountedBytes = 0;
  let tokens = 0;
  return (rendered) => {
    const text = serialize(rendered);
    uncounted.push(text);
    uncountedBytes += Buffer.byteLength(text);
    // A token takes at least a byte, so a short page needs no counting.
    if (tokens + uncountedBytes <= LIST_TOKENS) return true;
    tokens += estimateTokens(uncounted.splice(0).join('\n'));
    uncountedBytes = 0;
    return tokens <= LIST_TOKENS;
  };
}

/** About how long the value is as JSON. Serializing every row only to measure it would cost several times as much. */
function roughLength(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  let length = 0;
  if (Array.isArray(value)) for (const item of value) length += FIELD_LENGTH + roughLength(item);
  else for (const key in value) length += FIELD_LENGTH + roughLength(value[key as keyof object]);
  return length;
}

/** A program gets as many ordinary rows as it asked for. Only unusually large rows end its page early. */
export function largeRowBudget(): PageBudget<object> {
  let spare = SPARE_LENGTH;
  return (row) => {
    spare += ORDINARY_ROW_LENGTH - roughLength(row);
    return spare >= 0;
  };
}

/** Renders rows until the budget is spent, and always at least one. It can be paused between rows. */
export function* renderWithin<Row, Rendered>(
  rows: Row[],
  render: (row: Row, index: number) => Rendered,
  fits: PageBudget<Rendered>,
): Steps<Rendered[]> {
  const kept: Rendered[] = [];
  for (const [index, row] of rows.entries()) {
    const rendered = render(row, index);
    if (!fits(rendered) && index > 0) break;
    kept.push(rendered);
    yield;
  }
  return kept;
}

/** Days that are named by way of other days: `end of March`, `a week from Monday`, `first Monday of December`. */
import type { Temporal } from 'temporal-polyfill';
import { DATE_FORMS } from './time-dates.ts';
import {
  type Direction,
  days,
  ISO_WEEKDAYS,
  mondayOf,
  type NamedDays,
  numberIn,
  ORDINALS,
  RELATIVE_FORMS,
} from './time-words.ts';

/** `inner` is what the phrase's last group names, and `words` are the groups before it. */
type Phrase = (inner: NamedDays, words: string[]) => NamedDays | undefined;

const lengthOf = ({ first, after }: NamedDays): number => first.until(after).days;

/** A week ends on its Friday, as it does for someone who sets a deadline. */
const lastDay: Phrase = (inner) => ({
  ...days(inner.after.subtract({ days: lengthOf(inner) === 7 && inner.first.dayOfWeek === 1 ? 3 : 1 })),
  alternative: inner.alternative,
});

const countedFrom: Phrase = (inner, [count = '1', unit]) => {
  const later = (day: Temporal.PlainDate): Temporal.PlainDate => day.add({ [`${unit}s`]: Number(count) });
  if (lengthOf(inner) > 1) return undefined;
  return { ...days(later(inner.first)), alternative: inner.alternative && later(inner.alternative) };
};

const weekdayWithin: Phrase = (inner, [place = '', name]) => {
  const wanted = numberIn(ISO_WEEKDAYS, name);
  const first = inner.first.add({ days: (wanted - inner.first.dayOfWeek + 7) % 7 });
  const count = Math.ceil(first.until(inner.after).days / 7);
  const weeks = place === 'last' ? count - 1 : ORDINALS.indexOf(place);
  if (wanted === 0 || weeks < 0 || weeks >= count) return undefined;
  return { ...days(first.add({ weeks })), alternative: inner.alternative };
};

const PHRASES: [RegExp, Phrase][] = [
  [/^(?:start|beginning) of (.+)$/, ({ first, alternative }) => ({ ...days(first), alternative })],
  [/^end of (.+)$/, lastDay],
  [/^week (?:of|starting|commencing) (.+)$/, ({ first }) => days(mondayOf(first), 7)],
  [/^(?:(\d{1,3}) )?(day|week|month)s? (?:from|after) (.+)$/, countedFrom],
  [/^(first|second|third|fourth|last) ([a-z]+) (?:of|in) (.+)$/, weekdayWithin],
];

/** The days that lower-case words with single spaces stand for. Weeks start on Monday. */
function namedDays(words: string, today: Temporal.PlainDate, direction: Direction): NamedDays | undefined {
  for (const [form, read] of [...RELATIVE_FORMS, ...DATE_FORMS]) {
    const groups = form.exec(words)?.slice(1);
    const found = groups && read(groups, today, direction);
    if (found) return found;
  }
  return undefined;
}

/** Like `namedDays`, and also reads a phrase around such days. */
export function phrasedDays(words: string, today: Temporal.PlainDate, direction: Direction): NamedDays | undefined {
  const named = namedDays(words, today, direction);
  if (named) return named;
  for (const [form, read] of PHRASES) {
    const groups = form.exec(words)?.slice(1);
    const inner = groups && namedDays(groups.pop() ?? '', today, direction);
    if (inner) return read(inner, groups);
  }
  return undefined;
}

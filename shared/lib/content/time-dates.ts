/** Days and periods that are named by the calendar: `3 nov`, `the 15th`, `last March`, `q3`, `week 47`. */
import { Temporal } from 'temporal-polyfill';
import {
  type Direction,
  days,
  ISO_WEEKDAYS,
  MONTHS,
  mondayOf,
  type NamedDays,
  numberIn,
  ORDINALS,
  type Reader,
} from './time-words.ts';

type PlainDate = Temporal.PlainDate;

// A date without a year that fell within this many days before today means that past date.
const RECENT_DAYS = 60;

/** The days that `inYear` gives for the year that a person most likely means. */
function withoutYear(inYear: (year: number) => NamedDays, today: PlainDate, direction: Direction): NamedDays {
  const candidates = [-1, 0, 1].map((years) => inYear(today.year + years));
  const begun = candidates.findLast(({ first }) => today.since(first).days >= 0) as NamedDays;
  const daysOver = today.since(begun.after).days;
  if (direction === 'past' || daysOver < 0) return begun;
  const coming = inYear(begun.first.year + 1);
  return daysOver < RECENT_DAYS ? { ...begun, alternative: coming.first } : coming;
}

function months(
  month: number,
  count: number,
  year: string | undefined,
  today: PlainDate,
  direction: Direction,
): NamedDays | undefined {
  const inYear = (number: number): NamedDays => {
    const first = new Temporal.PlainDate(number, month, 1);
    return { first, after: first.add({ months: count }) };
  };
  if (month < 1 || month > 12) return undefined;
  return year ? inYear(Number(year)) : withoutYear(inYear, today, direction);
}

const dayAndMonth: Reader = ([name, dayFirst, monthLast, monthFirst = monthLast, dayLast = dayFirst], today, way) => {
  const [month, day] = [numberIn(MONTHS, monthFirst), Number(dayLast)];
  if (month === 0 || day === 0) return undefined;
  const found = withoutYear((year) => days(Temporal.PlainDate.from({ year, month, day })), today, way);
  const fits = found.first.day === day && (!name || numberIn(ISO_WEEKDAYS, name) === found.first.dayOfWeek);
  return fits ? found : undefined;
};

/** `the 15th`, or `Monday 16th`. */
const dayOfMonth: Reader = ([name, day], today, direction) => {
  const step = direction === 'past' ? -1 : 1;
  const found = [0, 1, 2]
    .map((count) => today.add({ months: step * count }).with({ day: Math.max(Number(day), 1) }))
    .find((date) => date.day === Number(day) && step * date.since(today).days >= 0);
  return found && (!name || numberIn(ISO_WEEKDAYS, name) === found.dayOfWeek) ? days(found) : undefined;
};

/** A written date that has words beside it, as in `Mon 2026-11-16` or `2026-11-16 afternoon`. */
const fullDate: Reader = ([name, year, month, day]) => {
  if (Number(month) * Number(day) === 0) return undefined;
  const date = Temporal.PlainDate.from({ year: Number(year), month: Number(month), day: Number(day) });
  const exists = date.month === Number(month) && date.day === Number(day);
  return exists && (!name || numberIn(ISO_WEEKDAYS, name) === date.dayOfWeek) ? days(date) : undefined;
};

const shiftedMonth: Reader = ([shift, name], today) => {
  const month = numberIn(MONTHS, name);
  const years = shift === 'next' ? Number(month <= today.month) : shift === 'last' ? -Number(month >= today.month) : 0;
  return months(month, 1, String(today.year + years), today, 'future');
};

const quarter: Reader = ([yearFirst, number, word = '', year = yearFirst], ...rest) =>
  months(Number(number ?? ORDINALS.indexOf(word) + 1) * 3 - 2, 3, year, ...rest);

/** Week 1 is the one that holds 4 January, as in ISO 8601. */
const numberedWeek: Reader = ([yearFirst, number, year = yearFirst], today, direction) => {
  const inYear = (one: number): NamedDays =>
    days(mondayOf(new Temporal.PlainDate(one, 1, 4)).add({ weeks: Number(number) - 1 }), 7);
  const found = year ? inYear(Number(year)) : withoutYear(inYear, today, direction);
  return found.first.weekOfYear === Number(number) ? found : undefined;
};

export const DATE_FORMS: [RegExp, Reader][] = [
  [/^(?:([a-z]+) )?(?:(\d\d?)(?:th)? (?:of )?([a-z]+)|([a-z]+) (\d\d?)(?:th)?)$/, dayAndMonth],
  [/^(?:([a-z]+) )?(\d\d?)th$/, dayOfMonth],
  [/^(?:([a-z]+) )?(\d{4}) (\d\d?) (\d\d?)$/, fullDate],
  [/^(?:in )?([a-z]+)(?: (\d{4}))?$/, ([name, year], ...rest) => months(numberIn(MONTHS, name), 1, year, ...rest)],
  [/^(last|this|next) ([a-z]+)$/, shiftedMonth],
  [/^(\d{4}) (\d\d)$/, ([year, month], ...rest) => months(Number(month), 1, year, ...rest)],
  [/^(?:in )?((?:19|20)\d\d)$/, ([year], ...rest) => months(1, 12, year, ...rest)],
  [/^(?:(\d{4}) ?)?(?:q([1-4])|([a-z]+) quarter)(?: (?:of )?(\d{4}))?$/, quarter],
  [/^(?:(\d{4}) ?)?w(?:eek )?(\d\d?)(?: (\d{4}))?$/, numberedWeek],
];

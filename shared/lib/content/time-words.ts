/** Days and periods as people name them: `friday`, `the day after tomorrow`, `last quarter`, `3 nov`. */
import { Temporal } from 'temporal-polyfill';

type PlainDate = Temporal.PlainDate;

/** Where to look for a day that the words leave open, such as `friday`. */
export type Direction = 'past' | 'future';

export interface NamedDays {
  first: PlainDate;
  /** The day after the last. */
  after: PlainDate;
  /** Another day that people mean by the same words. */
  alternative?: PlainDate;
}

type Reader = (words: string[], today: PlainDate, direction: Direction) => NamedDays | undefined;

export const ISO_WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const NEAR_DAYS = ['day before yesterday', 'yesterday', 'today', 'tomorrow', 'day after tomorrow'];
const SHIFTS = ['before last', 'last', 'this', 'next', 'after next'];
const QUARTERS = ['first', 'second', 'third', 'fourth'];
const MONTHS_IN: Record<string, number> = { month: 1, quarter: 3, year: 12 };
// A date without a year that fell within this many days before today means that past date.
const RECENT_DAYS = 60;

/** The place of a name, or of its first three letters or more, counting from 1. It is 0 for any other word. */
export function numberIn(names: string[], word = ''): number {
  return word.length < 3 ? 0 : names.findIndex((name) => name.startsWith(word.toLowerCase())) + 1;
}

export const days = (first: PlainDate, count = 1): NamedDays => ({ first, after: first.add({ days: count }) });
export const mondayOf = (day: PlainDate): PlainDate => day.subtract({ days: day.dayOfWeek - 1 });

const stepsOf = (shift: string): number => SHIFTS.indexOf(shift) - SHIFTS.indexOf('this');

const weekday: Reader = ([shift, name], today, direction) => {
  const wanted = numberIn(ISO_WEEKDAYS, name);
  if (wanted === 0) return undefined;
  const inThisWeek = mondayOf(today).add({ days: wanted - 1 });
  const coming = today.add({ days: (wanted - today.dayOfWeek + 7) % 7 });
  const latest = coming.subtract({ days: 7 });
  if (shift === 'last') return days(latest);
  if (shift === 'next') {
    const inNextWeek = inThisWeek.add({ days: 7 });
    return { ...days(inNextWeek), alternative: wanted > today.dayOfWeek ? coming : inNextWeek.add({ days: 7 }) };
  }
  // On a weekend, "this Monday" is the one that is about to come.
  if (shift === 'this' && (direction === 'past' || today.dayOfWeek < 6)) {
    return { ...days(inThisWeek), alternative: inThisWeek.equals(coming) ? undefined : coming };
  }
  if (direction === 'past') return days(latest);
  return { ...days(coming), alternative: !shift && coming.equals(today) ? today.add({ days: 7 }) : undefined };
};

const calendarUnit: Reader = ([near = 'this', unit = '', shift = near], today) => {
  const ahead = stepsOf(shift);
  const monday = mondayOf(today).add({ weeks: ahead });
  if (unit === 'week') return days(monday, 7);
  if (unit === 'workweek') return days(monday, 5);
  if (unit === 'weekend') return days(monday.add({ days: 5 }), 2);
  const months = MONTHS_IN[unit] as number;
  const first = today.with({ day: 1 }).add({ months: ahead * months - ((today.month - 1) % months) });
  return { first, after: first.add({ months }) };
};

const weekdayInWeek: Reader = ([name, shift = '', shiftBefore = shift, nameAfter = name], today) => {
  const wanted = numberIn(ISO_WEEKDAYS, nameAfter);
  const monday = mondayOf(today).add({ weeks: stepsOf(shiftBefore) });
  return wanted > 0 ? days(monday.add({ days: wanted - 1 })) : undefined;
};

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
  months(Number(number ?? QUARTERS.indexOf(word) + 1) * 3 - 2, 3, year, ...rest);

/** Week 1 is the one that holds 4 January, as in ISO 8601. */
const numberedWeek: Reader = ([yearFirst, number, year = yearFirst], today, direction) => {
  const inYear = (one: number): NamedDays =>
    days(mondayOf(new Temporal.PlainDate(one, 1, 4)).add({ weeks: Number(number) - 1 }), 7);
  const found = year ? inYear(Number(year)) : withoutYear(inYear, today, direction);
  return found.first.weekOfYear === Number(number) ? found : undefined;
};

const workday: Reader = ([shift], today) => {
  const step = shift === 'next' ? 1 : -1;
  const near = [1, 2, 3].map((count) => today.add({ days: step * count }));
  return days(near.find(({ dayOfWeek }) => dayOfWeek < 6) as PlainDate);
};

const countedFromToday: Reader = ([lead, count, written = '', ago], today, direction) => {
  const [unit, size] = written === 'quarter' ? ['months', 3] : [written[0] === 'd' ? 'days' : `${written}s`, 1];
  const shifted = (sign: number): PlainDate => today.add({ [unit]: sign * size * Number(count ?? 1) });
  if (ago) return lead ? undefined : days(shifted(-1));
  if (lead === 'in') return days(shifted(1));
  if (!lead && !count) return undefined;
  const looksAhead = lead ? lead === 'next' : direction === 'future';
  return looksAhead
    ? { first: today, after: shifted(1).add({ days: 1 }) }
    : { first: shifted(-1), after: today.add({ days: 1 }) };
};

const FORMS: [RegExp, Reader][] = [
  [/^(?:(last|this|next) )?(weekend|workweek|week|month|quarter|year)(?: (before last|after next))?$/, calendarUnit],
  [/^(next|last) workday$/, workday],
  [/^(?:(last|this|next|coming) )?([a-z]+)$/, weekday],
  [/^(?:([a-z]+) (?:of )?(last|this|next) week|(last|this|next) week ([a-z]+))$/, weekdayInWeek],
  [/^(?:(in|next|last|past) )?(?:(\d{1,3}) ?)?(d|day|week|month|quarter|year)s?( ago)?$/, countedFromToday],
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

/** The days that lower-case words with single spaces stand for. Weeks start on Monday. */
export function namedDays(words: string, today: PlainDate, direction: Direction): NamedDays | undefined {
  if (NEAR_DAYS.includes(words)) return days(today.add({ days: NEAR_DAYS.indexOf(words) - 2 }));
  for (const [form, read] of FORMS) {
    const groups = form.exec(words)?.slice(1);
    const found = groups && read(groups, today, direction);
    if (found) return found;
  }
  return undefined;
}

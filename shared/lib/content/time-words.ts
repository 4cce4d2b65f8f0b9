/** Days and periods that are named from today: `friday`, `the day after tomorrow`, `last quarter`. */
import type { Temporal } from 'temporal-polyfill';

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

export type Reader = (words: string[], today: PlainDate, direction: Direction) => NamedDays | undefined;

export const ISO_WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const NEAR_DAYS = ['day before yesterday', 'yesterday', 'today', 'tomorrow', 'day after tomorrow'];
const SHIFTS = ['before last', 'last', 'this', 'next', 'after next'];
export const ORDINALS = ['first', 'second', 'third', 'fourth'];
const MONTHS_IN: Record<string, number> = { month: 1, quarter: 3, year: 12 };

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

const nearDay: Reader = ([words = ''], today) =>
  NEAR_DAYS.includes(words) ? days(today.add({ days: NEAR_DAYS.indexOf(words) - 2 })) : undefined;

export const RELATIVE_FORMS: [RegExp, Reader][] = [
  [/^([a-z ]+)$/, nearDay],
  [/^(?:(last|this|next) )?(weekend|workweek|week|month|quarter|year)(?: (before last|after next))?$/, calendarUnit],
  [/^(next|last) workday$/, workday],
  [/^(?:(last|this|next|coming) )?([a-z]+)$/, weekday],
  [/^(?:([a-z]+) (?:of )?(last|this|next) week|(last|this|next) week ([a-z]+))$/, weekdayInWeek],
  [/^(?:(in|next|last|past) )?(?:(\d{1,3}) ?)?(d|day|week|month|quarter|year)s?( ago)?$/, countedFromToday],
];

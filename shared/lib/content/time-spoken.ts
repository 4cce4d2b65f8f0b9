/** One moment or period in words: `tomorrow 2pm`, `friday afternoon`, `3 hours ago`, `the rest of the week`. */
import { Temporal } from 'temporal-polyfill';
import { ifReadable, readTime, type WrittenPeriod, type WrittenTime } from './time-iso.ts';
import { phrasedDays } from './time-phrases.ts';
import { plainWords } from './time-spelling.ts';
import type { Direction, NamedDays } from './time-words.ts';

/** The doubt about a time of day that stands alone. It is read as today's. */
export const NO_DAY = 'it names no day';

const HOURS_OF = {
  morning: [0, 12],
  lunch: [12, 14],
  afternoon: [12, 18],
  evening: [17, 24],
  night: [17, 30],
} as const;
const PART_OF_DAY = /^(?:(.+?) )??(?:in |at )?(morning|lunch|afternoon|evening|night)$/;
const CLOCK = /(?:^| )(?:at )?(\d\d?(?::\d\d){0,2} ?[ap]m|\d\d?(?::\d\d){1,2})(?= |$)/;
const BARE_HOUR = /(?:^| )(?:at (\d\d?)(?= |$)|(\d\d?)(?= in [a-z]+$))/;
const SPAN = /^(?:(in|next|last|past) )?(\d{1,3})? ?(min|minute|h|hr|hour|d|day|w|week|month)s?( ago)?$/;
const FROM_NOW = /^(?:(?:rest|remainder) of|later) (.+)$/;
const UNTIL_NOW = /^(?:earlier|so far) (.+)$|^(.+) (?:to date|so far)$/;

const midnight = (day: Temporal.PlainDate): WrittenTime => ({ local: day.toPlainDateTime(), dateOnly: true });
export const exactly = (at: Temporal.ZonedDateTime): WrittenTime => ({
  local: at.toPlainDateTime(),
  dateOnly: false,
  offset: at.offset,
});
const moment = (time: WrittenTime): WrittenPeriod => ({ start: time, end: time, relative: true });

function wholeDays({ first, after, alternative }: NamedDays): WrittenPeriod {
  const doubt = alternative && `it could be ${first} or ${alternative}`;
  return { start: midnight(first), end: midnight(after), relative: true, doubt };
}

/** `3d`, `12 hours ago`, `in 20 minutes`. Days and longer are counted from this moment only when looking back. */
function countedFromNow(words: string, now: Temporal.ZonedDateTime, direction: Direction): WrittenPeriod | undefined {
  const [, lead, count, written, ago] = SPAN.exec(words) ?? [];
  const unit = ['minutes', 'hours', 'days', 'weeks', 'months'].find(
    (whole) => written && whole.startsWith(written.replace('hr', 'h')),
  );
  const withinDay = unit === 'minutes' || unit === 'hours';
  const isWellFormed = (count || lead) && !(lead && ago);
  const countsFromNow = withinDay || (!lead && direction === 'past');
  if (!unit || !isWellFormed || !countsFromNow) return undefined;
  const ahead = lead ? ['in', 'next'].includes(lead) : !ago && direction === 'future';
  const then = exactly(now.add({ [unit]: Number(count ?? 1) * (ahead ? 1 : -1) }));
  if (!lead || lead === 'in') return moment(then);
  return ahead ? { ...moment(exactly(now)), end: then } : { ...moment(then), end: exactly(now) };
}

/** `the rest of the week`, `earlier today`, `year to date`: the part of a running period on one side of now. */
function partOfCurrent(words: string, now: Temporal.ZonedDateTime): WrittenPeriod | undefined {
  const [, ahead] = FROM_NOW.exec(words) ?? [];
  const [, named, behind = named] = UNTIL_NOW.exec(words) ?? [];
  const today = now.toPlainDate();
  const whole = phrasedDays(ahead ?? behind ?? '', today, ahead ? 'future' : 'past');
  if (!whole || today.since(whole.first).days < 0 || today.since(whole.after).days >= 0) return undefined;
  return { ...wholeDays(whole), [ahead ? 'start' : 'end']: exactly(now) };
}

/** A day or a longer period, perhaps narrowed to a part of the day or to a clock time. */
function onNamedDay(words: string, today: Temporal.PlainDate, direction: Direction): WrittenPeriod | undefined {
  const [withClock, fullClock] = CLOCK.exec(words) ?? [];
  const [withHour = '', afterAt, bareHour = afterAt] = (!fullClock && BARE_HOUR.exec(words)) || [];
  const clock = fullClock ?? (bareHour && `${bareHour}:00`);
  const withoutClock = words.replace(withClock ?? withHour, '').trim();
  const [, beforePart, part] = PART_OF_DAY.exec(withoutClock) ?? [];
  const dayWords = part ? beforePart : withoutClock;
  const days = phrasedDays(dayWords || 'today', today, direction);
  if (!days || !(clock || part)) return days && dayWords ? wholeDays(days) : undefined;
  if (days.first.until(days.after).days !== 1) return undefined;

  const [from, to] = HOURS_OF[part as keyof typeof HOURS_OF] ?? [];
  const hour = (hours = 0): WrittenTime => ({
    local: days.first.toPlainDateTime().add({ hours }),
    dateOnly: hours % 24 === 0,
  });
  const doubt = dayWords ? wholeDays(days).doubt : NO_DAY;
  if (!clock) return { start: hour(from), end: hour(to), relative: true, doubt };
  const lacksHalf = /^([1-9]|1[01])(:\d\d)+$/.test(clock);
  const isPastNoon = lacksHalf && from && !(part === 'lunch' && /^1[01]/.test(clock));
  const time = readTime(`${days.first} ${clock}${isPastNoon ? 'pm' : ''}`, '');
  // "12 at night" and "1 at night" belong to the next date, or perhaps to this one.
  if (part === 'night' && time.local.hour < HOURS_OF.night[0]) return undefined;
  const isOpen = lacksHalf && !part;
  // "At 2" hardly ever means 02:00, so it is not read as that.
  if (isOpen && bareHour && time.local.hour < 8) return undefined;
  const mayBeLater = isOpen && time.local.hour < (bareHour ? 10 : 8);
  return { ...moment(time), doubt: doubt ?? (mayBeLater ? 'it could be am or pm' : undefined) };
}

export function inWords(text: string, zone: string, direction: Direction): WrittenPeriod | undefined {
  const words = plainWords(text);
  const now = Temporal.Now.zonedDateTimeISO(zone);
  if (words === 'now') return moment(exactly(now));
  return (
    countedFromNow(words, now, direction) ??
    partOfCurrent(words, now) ??
    ifReadable(() => onNamedDay(words, now.toPlainDate(), direction))
  );
}

/** Turns the times of a change into dates and clock times, whichever way they were written. */
import { readPeriod, requireReadable } from '../../../lib/content/time-input.ts';
import type { WrittenPeriod, WrittenTime } from '../../../lib/content/time-iso.ts';
import { endAfter } from '../../../lib/content/time-ranges.ts';
import { NO_DAY } from '../../../lib/content/time-spoken.ts';
import { ianaZone } from '../../../lib/content/zones.ts';
import { invalidArguments } from '../../../lib/errors.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import type { Timed } from '../event.ts';
import { dayText } from '../when.ts';
import { firstDayOf, type TimingArguments } from './timing.ts';

interface Circumstances {
  /** Set when the change mails others. Ambiguous words are then refused. */
  mails: boolean;
  /** The event as it is. A bare clock time keeps its day. */
  current?: Timed;
}

const dayOf = ({ local }: WrittenTime): string => local.toPlainDate().toString();
const isoOf = (time: WrittenTime): string =>
  time.dateOnly ? dayOf(time) : time.local.toString() + (time.offset ?? '');

export function withSpelledOutTimes<Args extends TimingArguments & { date?: string }>(
  context: Context,
  args: Args,
  { mails, current }: Circumstances,
): Args {
  const { nameOf } = context;
  const zone = ianaZone(args.startTimezone ?? '') ?? context.timeZone;
  const refusal = (key: 'start' | 'end' | 'date', problem: string): Error =>
    invalidArguments(
      `${nameOf(key)} ${JSON.stringify(args[key])} ${problem}. Give a date and time, as in 2026-10-01T14:00.`,
    );

  function read(key: 'start' | 'end' | 'date', day?: string): WrittenPeriod | undefined {
    const written = args[key];
    if (written === undefined) return undefined;
    const namesNoDay = readPeriod(written, zone, nameOf(key), 'future').doubt === NO_DAY;
    if (namesNoDay && !day) throw refusal(key, 'names no day');
    // The weekday keeps `09:00-10:00` from being read as a time with an offset.
    const dated = namesNoDay ? `${dayText(day as string)} ${written}` : written;
    const period = readPeriod(dated, zone, nameOf(key), 'future');
    if (period.doubt && mails)
      throw refusal(key, `has more than one meaning (${period.doubt}), and this would mail others`);
    if (period.doubt) context.note(`${JSON.stringify(written)} was read as the time shown, but ${period.doubt}.`);
    return period;
  }

  requireReadable(
    { [nameOf('date')]: args.date, [nameOf('start')]: args.start, [nameOf('end')]: args.end },
    zone,
    'future',
  );
  const given = read('date');
  const currentDay = current && firstDayOf(current, zone);
  const start = read('start', given ? dayOf(given.start) : currentDay);
  const end = read('end', start ? dayOf(start.start) : currentDay);
  if (given && start && dayOf(given.start) !== dayOf(start.start))
    throw refusal('date', `is not the day of ${nameOf('start')}`);
  if (start?.hasClocks) {
    if (end) throw refusal('start', `has an end of its own, and ${nameOf('end')} was given too`);
    return { ...args, start: isoOf(start.start), end: isoOf(start.end) };
  }
  const isAllDay = args.isAllDay ?? current?.isAllDay;
  for (const [key, period] of [
    ['start', start],
    ['end', end],
  ] as const) {
    if (period?.relative && period.start !== period.end && !isAllDay) throw refusal(key, 'needs a time of day');
  }
  // In words, an all-day event lasts through its end: "Monday" to "Friday", or just "next week".
  const lastsSeveralDays = start && !end && start.start.local.until(start.end.local).days > 1;
  const spokenEnd = end?.relative ? endAfter(start, end, args.end) : lastsSeveralDays ? start.end : undefined;
  return {
    ...args,
    start: start?.relative ? isoOf(start.start) : args.start,
    end: spokenEnd ? isoOf(spokenEnd) : args.end,
  };
}

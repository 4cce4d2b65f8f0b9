/** Reads any date, time or period that an argument may hold: ISO 8601, or words such as `tomorrow 2pm`. */
import { Temporal } from 'temporal-polyfill';
import { ifReadable, placeTime, readTime, UnreadableTime, type WrittenPeriod, type WrittenTime } from './time-iso.ts';
import { readRange } from './time-ranges.ts';
import { exactly, inWords } from './time-spoken.ts';
import type { Direction } from './time-words.ts';
import { ianaZone } from './zones.ts';

const NAMED_ZONE = /^(.+?)[ [(]+([a-z]+\/[\w/+-]+|[a-z]{3})[\])]?$/i;
// In `2026-11-03 09:00-10:00`, the last part is an end as our own answers write it, but also a valid offset.
const END_OR_OFFSET = /\d (\d\d:\d\d)-(\d\d:\d\d)$/;

function writtenOut(text: string, name = ''): WrittenPeriod {
  const start = readTime(text, name);
  return { start, end: start.dateOnly ? { ...start, local: start.local.add({ days: 1 }) } : start, relative: false };
}

/** `tomorrow 2pm UTC`, `2026-11-03T10:00 Europe/Paris`. */
function inNamedZone(text: string, name: string, direction: Direction): WrittenPeriod | undefined {
  const [, clock = '', zoneName = ''] = NAMED_ZONE.exec(text.trim()) ?? [];
  const zone = zoneName && ianaZone(zoneName);
  const period = zone && readPeriod(clock, zone, name, direction);
  if (!period || (period.start !== period.end && !period.hasClocks)) return undefined;
  const placed = (time: WrittenTime): WrittenTime =>
    exactly(Temporal.Instant.fromEpochMilliseconds(placeTime(time, zone, name)).toZonedDateTimeISO(zone));
  const start = placed(period.start);
  return { ...period, start, end: period.hasClocks ? placed(period.end) : start, relative: true };
}

/** `name` is the argument's name, for error messages. */
export function readPeriod(text: string, zone: string, name: string, direction: Direction): WrittenPeriod {
  const single = (one: string): WrittenPeriod | undefined =>
    ifReadable(() => writtenOut(one)) ?? inWords(one, zone, direction);
  const whole = single(text);
  const [, clock = '', tail = ''] = END_OR_OFFSET.exec(text.trim()) ?? [];
  if (whole && tail <= clock) return whole;
  const range = readRange(text, single);
  if (whole) return range ? { ...range, doubt: `-${tail} could be an end or an offset` } : whole;
  // The last reading fails, with what is wrong with the text as a written date.
  return range ?? inNamedZone(text, name, direction) ?? writtenOut(text, name);
}

/** One error for all of the times that cannot be read, if there are any. They are keyed by name. */
export function unreadableAmong(
  times: Record<string, string | undefined>,
  zone: string,
  direction: Direction,
): UnreadableTime | undefined {
  const [first, ...others] = Object.entries(times).flatMap(([name, text]) => {
    try {
      if (text !== undefined) readPeriod(text, zone, name, direction);
      return [];
    } catch (error) {
      if (error instanceof UnreadableTime) return [error];
      throw error;
    }
  });
  return first && new UnreadableTime(first.argument, first.detail, others);
}

/** Refuses all of a call's unreadable times in one error, so that one more try is enough. */
export function requireReadable(times: Record<string, string | undefined>, zone: string, direction: Direction): void {
  const refusal = unreadableAmong(times, zone, direction);
  if (refusal) throw refusal;
}

/** The first moment of what the text names, in epoch milliseconds. `friday` is today or the next one. */
export function instantOf(text: string, zone: string, name: string): number {
  return placeTime(readPeriod(text, zone, name, 'future').start, zone, name);
}

/** Like `instantOf`, for an exclusive upper bound: a day or week counts whole. */
export function endInstantOf(text: string, zone: string, name: string): number {
  return placeTime(readPeriod(text, zone, name, 'future').end, zone, name);
}

/** Like `instantOf`, but `friday` is the latest one before today, and `3d` is three days ago. */
export function pastInstantOf(text: string, zone: string, name: string): number {
  return placeTime(readPeriod(text, zone, name, 'past').start, zone, name);
}

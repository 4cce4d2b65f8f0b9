import { LRUCache } from 'lru-cache';

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const offsetFormats = new Map<string, Intl.DateTimeFormat>();

function lookUpOffset(zone: string, instant: number): number {
  const format =
    offsetFormats.get(zone) ?? new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
  offsetFormats.set(zone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
}

// Asking Intl for every row would cost more than the rest of a page, and most days have one offset.
const midnightOffsets = new LRUCache<string, number, { zone: string; day: number }>({
  max: 10_000,
  memoMethod: (_key, _stale, { context }) => lookUpOffset(context.zone, context.day * DAY_MS),
});

function offsetMs(zone: string, instant: number): number {
  if (zone === 'UTC') return 0;
  const offsetOn = (day: number): number => midnightOffsets.memo(`${zone} ${day}`, { context: { zone, day } });
  const day = Math.floor(instant / DAY_MS);
  const offset = offsetOn(day);
  return offset === offsetOn(day + 1) ? offset : lookUpOffset(zone, instant);
}

/** What a clock in the IANA zone shows at the instant: `2026-11-03T10:00:00`. */
export function wallClock(instant: number, zone: string): string {
  return new Date(instant + offsetMs(zone, instant)).toISOString().slice(0, 19);
}

/** One of Graph's timestamps for a reader: `2026-11-03 10:00`. Empty when there is none. */
export function shortTime(timestamp: string | null | undefined, zone: string): string {
  const instant = Date.parse(timestamp ?? '');
  return Number.isNaN(instant) ? '' : wallClock(instant, zone).slice(0, 16).replace('T', ' ');
}

/** The instant as Graph's filters take it: `2026-11-03T09:00:00Z`. */
export function utcTimestamp(instant: number): string {
  return new Date(instant).toISOString().replace('.000Z', 'Z');
}

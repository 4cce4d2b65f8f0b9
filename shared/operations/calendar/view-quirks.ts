/** Corrects Graph's calendar view, so that it gives exactly the events of a window, in start order. */
import { HOUR_MS, wallClock } from '../../lib/content/time.ts';
import { type CalendarEvent, dateOf, instantAt, type Span, spanOf } from './event.ts';
import type { Window } from './window.ts';

/**
 * The period to ask Graph for, which can be wider than the window. Graph places an all-day event in a zone that it does
 * not name. A date has begun everywhere by 12:00 UTC and has ended nowhere before 10:00 UTC, so a query that covers
 * those hours finds the event in any zone.
 */
export function reachOf({ start, end, firstDay, lastDay }: Window): Span {
  return {
    start: Math.min(start, Date.parse(firstDay) + 9 * HOUR_MS),
    end: Math.max(end, Date.parse(lastDay) + 13 * HOUR_MS),
  };
}

/**
 * Whether the event lies outside the window. Graph also sends events that only touch it, or that fall in the wider
 * query.
 */
export function isBeside(event: CalendarEvent, window: Window, reach: Span): boolean {
  if (event.isAllDay) return dateOf(event.start) > window.lastDay || dateOf(event.end) <= window.firstDay;
  const { start, end } = spanOf(event);
  const before = start < window.start && end <= window.start && end >= reach.start;
  return before || (start >= window.end && start <= reach.end);
}

/** Graph sorts by UTC, which can put an all-day event amid the day before it, or after its own morning. */
export function inStartOrder(events: CalendarEvent[], zone: string): CalendarEvent[] {
  const timed = events.filter((event) => !event.isAllDay).sort((a, b) => instantAt(a.start) - instantAt(b.start));
  if (timed.length === events.length) return timed;
  const dayOf = ({ isAllDay, start }: CalendarEvent): number =>
    Date.parse(isAllDay ? dateOf(start) : wallClock(instantAt(start), zone).slice(0, 10));
  return [...events.filter((event) => event.isAllDay), ...timed]
    .map((event) => ({ event, day: dayOf(event) }))
    .sort((a, b) => a.day - b.day)
    .map(({ event }) => event);
}

/**
 * Graph sometimes answers in its delta format, where a series comes once and its occurrences hold only their times.
 * This fills in the occurrences.
 */
export function withSeriesExpanded(events: CalendarEvent[]): CalendarEvent[] {
  const masters = new Map(events.filter(({ type }) => type === 'seriesMaster').map((event) => [event.id, event]));
  if (masters.size === 0) return events;
  for (const event of events)
    Object.assign(event, { ...masters.get(event.seriesMasterId ?? ''), recurrence: null, ...event });
  return events.filter(({ id }) => !events.some(({ seriesMasterId }) => seriesMasterId === id));
}

import { type CalendarEvent, spanOf, takesTime } from './event.ts';

export function canClash(event: CalendarEvent): boolean {
  return !event.isAllDay && takesTime(event);
}

/** Finds the timed events that overlap another one, where neither is shown as free. */
export function clashesAmong(events: CalendarEvent[]): Set<CalendarEvent> {
  const timed = events.filter(canClash).map((event) => ({ event, ...spanOf(event) }));
  const clashing = new Set<CalendarEvent>();
  let endsLast: (typeof timed)[number] | undefined;
  for (const one of timed.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start)) {
    if (endsLast && one.start < endsLast.end) clashing.add(one.event).add(endsLast.event);
    if (!endsLast || one.end > endsLast.end) endsLast = one;
  }
  return clashing;
}

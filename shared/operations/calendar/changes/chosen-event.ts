/** Which event a change acts on: one occurrence, its whole series, or the series from that occurrence on. */
import * as z from 'zod';
import { invalidArguments } from '../../../lib/errors.ts';
import type { Arguments, Context, Hints, Operation } from '../../../mcp/kit/operation.ts';
import { dayAt } from '../days.ts';
import { type CalendarEvent, dateOf, instantAt, readEvent } from '../event.ts';
import { findEvent, namedEventInput } from '../named-event.ts';
import { daysBefore, seriesZone } from '../occurrences.ts';
import { calendarHolding, type WritableCalendar } from './writable-calendar.ts';

export const eventChoice = {
  ...namedEventInput,
  applyTo: z.enum(['occurrence', 'following', 'series']).optional().describe('For an occurrence of a series'),
};

export const CHANGES_CALENDAR: Hints = { readOnly: false, destructive: false, idempotent: true, openWorld: true };

export const CALENDAR_WRITE_SCOPES: Pick<Operation, 'scopes' | 'optionalScopes'> = {
  scopes: ['Calendars.ReadWrite'],
  optionalScopes: ['Calendars.ReadWrite.Shared'],
};

/** Mail tips show who is away, and the list of places has the rooms. */
export const MEETING_WRITE_SCOPES: typeof CALENDAR_WRITE_SCOPES = {
  ...CALENDAR_WRITE_SCOPES,
  optionalScopes: ['Calendars.ReadWrite.Shared', 'Mail.Read', 'Place.Read.All'],
};

export const APPLY_TO_HELP =
  "An occurrence's id means that occurrence alone, unless apply_to is following (it and all later ones) or series; a series' id means all of it. event_id can also be the subject of one event in the next 30 days, or on event_date.";

export interface ChosenEvent {
  /** What the write acts on. */
  event: CalendarEvent;
  /** The event whose id the caller gave, which is `event` itself or one of its occurrences. */
  named: CalendarEvent;
  calendar: WritableCalendar;
  /** Set when only the occurrences from this day on are meant, and there are earlier ones. */
  splitDay?: string;
}

/** The day on which the series' rule put the occurrence, wherever it was moved later. */
export function originalDay(occurrence: CalendarEvent, series: CalendarEvent, callerZone: string): string {
  const { originalStart, start, isAllDay, type } = occurrence;
  if (isAllDay && (type === 'occurrence' || !originalStart)) return dateOf(start);
  const instant = originalStart ? Date.parse(originalStart) : instantAt(start);
  // An all-day series starts at midnight, which Graph gives either as it is or converted from the series' zone.
  if (series.isAllDay && originalStart?.includes('T00:00:00')) return originalStart.slice(0, 10);
  return dayAt(instant, seriesZone(series) ?? callerZone);
}

type Choice = Arguments<typeof eventChoice> & { body?: string; isInvitation?: boolean };

export async function readChosenEvent(context: Context, args: Choice): Promise<ChosenEvent> {
  const { applyTo } = args;
  const isForSeries = applyTo === 'series' || applyTo === 'following';
  const found = await findEvent(context, { ...args, isForSeries, isStrict: true });
  const eventId = found?.event.id ?? args.eventId;
  const [named, calendar] = await Promise.all([
    // What was found lacks only its body, which matters when that is to be replaced.
    found && args.body === undefined ? found.event : readEvent(context, eventId),
    found?.isInDefaultCalendar ? { path: context.mailbox } : calendarHolding(context, eventId),
  ]);
  if (named.type === 'seriesMaster' && (applyTo === 'occurrence' || applyTo === 'following')) {
    throw invalidArguments(
      `This id is a whole series. For apply_to ${applyTo}, take an occurrence's id from list_events.`,
    );
  }
  if (!named.seriesMasterId || !isForSeries) return { named, calendar, event: named };
  const event = await readEvent(context, named.seriesMasterId);
  const day = originalDay(named, event, context.timeZone);
  const splits = applyTo === 'following' && event.recurrence && daysBefore(event.recurrence, day).length > 0;
  if (splits && event.isOrganizer === false) {
    throw invalidArguments(
      'Only its organizer can split or shorten a series. Act on one occurrence, or on the whole series.',
    );
  }
  return { named, calendar, event, splitDay: splits ? day : undefined };
}

/** Reads what was done to single occurrences of a series, in enough detail to do it again. */
import { isDeepStrictEqual } from 'node:util';
import { type Failure, invalidArguments } from '../../../lib/errors.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { joined, plural } from '../../../mcp/kit/text.ts';
import { attendeeKey, guestsAmong } from '../attendees.ts';
import { type CalendarEvent, dateOf, readEvent, spanOf } from '../event.ts';
import { isSameMarkup, splitBody } from './event-patch.ts';
import { type EventPatch, TEAMS } from './fields.ts';
import { daysText, hasWithheldEdits, type SeriesHistory } from './series-history.ts';
import { uncopyableParts } from './uncopyable.ts';

/** One occurrence that was cancelled or, if it has an `edit`, changed by itself. */
export interface SeriesException {
  /** The day on which the series' rule puts it. */
  day: string;
  /** The occurrence as it was, and the fields in which it differed from its series. A body there has no Teams block. */
  edit?: { occurrence: CalendarEvent; fields: EventPatch };
}

// Each takes a write of its own, and all must fit into one call.
const MAX_EXCEPTIONS = 60;
const MAX_LOSSES_NAMED = 10;
/** The fields that are copied from one event to another just as they are. */
export const PLAIN_FIELDS = [
  'subject',
  'importance',
  'sensitivity',
  'showAs',
  'categories',
  'isReminderOn',
  'reminderMinutesBeforeStart',
] as const;

/** The refusal of a change that would lose things, given as phrases. `anyway` does not override it. */
export function wouldLose(losses: string[]): Failure {
  const rest = losses.length - MAX_LOSSES_NAMED;
  const named = joined(', ', ...losses.slice(0, MAX_LOSSES_NAMED), rest > 0 && `and ${rest} more`);
  return invalidArguments(
    `Nothing was changed or sent, because this would lose ${named}. Make the change in Outlook, or change single occurrences.`,
  );
}

function hasOwnTime(occurrence: CalendarEvent, series: CalendarEvent, day: string): boolean {
  const [own, usual] = [spanOf(occurrence), spanOf(series)];
  const startsAsUsual = series.isAllDay
    ? dateOf(occurrence.start) === day
    : own.start === Date.parse(occurrence.originalStart ?? '');
  return !startsAsUsual || occurrence.isAllDay !== series.isAllDay || own.end - own.start !== usual.end - usual.start;
}

function ownFields(occurrence: CalendarEvent, series: CalendarEvent, day: string): EventPatch {
  const differs = (read: (event: CalendarEvent) => unknown): boolean =>
    !isDeepStrictEqual(read(occurrence), read(series));
  const place = (event: CalendarEvent): string => event.location?.displayName ?? '';
  const guests = (event: CalendarEvent): string[] =>
    guestsAmong(event, event.attendees).map((guest) => `${attendeeKey(guest)} ${guest.type}`);
  const { start, end, isAllDay } = occurrence;
  const attendees = guestsAmong(occurrence, occurrence.attendees).map(({ emailAddress, type }) => ({
    emailAddress,
    type,
  }));
  const { agenda } = splitBody(occurrence);
  return {
    ...Object.fromEntries(
      PLAIN_FIELDS.flatMap((key) => (differs((event) => event[key]) ? [[key, occurrence[key]]] : [])),
    ),
    ...(hasOwnTime(occurrence, series, day) && { start, end, isAllDay }),
    ...(differs(place) && { location: { displayName: place(occurrence) } }),
    ...(differs((event) => guests(event).sort()) && { attendees }),
    ...(!isSameMarkup(agenda, splitBody(series).agenda) && { body: { contentType: 'html', content: agenda } }),
    ...(occurrence.isOnlineMeeting && !series.isOnlineMeeting && { isOnlineMeeting: true, ...TEAMS }),
  };
}

/** Reads the exceptions before `limit`, or all of them. It throws if any could not be made again. */
export async function readExceptions(
  context: Context,
  series: CalendarEvent,
  history: SeriesHistory,
  limit = '9',
): Promise<SeriesException[]> {
  const [cancelled = [], edited = []] = [history.cancelledDays, history.editedDays].map((days) =>
    days.filter((day) => day < limit),
  );
  const count = cancelled.length + edited.length;
  if (count > MAX_EXCEPTIONS) {
    const counted = plural(count, 'cancelled or separately edited occurrence');
    throw wouldLose([`some of the series' ${counted}, since at most ${MAX_EXCEPTIONS} can be put back`]);
  }
  if (await hasWithheldEdits(context, series, history)) throw wouldLose(['edits of occurrences that policy withholds']);
  const inherited = edited.length > 0 ? uncopyableParts(context, series) : [];
  const reads = edited.map(async (day) => {
    const occurrence = await readEvent(context, history.occurrences.get(day)?.id ?? '');
    return { day, occurrence, parts: await uncopyableParts(context, occurrence) };
  });
  const [ofSeries, read] = await Promise.all([inherited, Promise.all(reads)]);
  const losses = read.flatMap(({ day, parts }) =>
    parts.filter((part) => !ofSeries.some((one) => one === part)).map((part) => `${part} of the occurrence on ${day}`),
  );
  if (losses.length > 0) throw wouldLose(losses);
  const edits = read.map(({ day, occurrence }) => ({
    day,
    edit: { occurrence, fields: ownFields(occurrence, series, day) },
  }));
  // Cancellations come first, because an occurrence may have been moved onto a cancelled one's day.
  return [...cancelled.map((day) => ({ day })), ...edits.filter(({ edit }) => Object.keys(edit.fields).length > 0)];
}

/** Such as `1 cancelled occurrence (2026-11-10) and 1 separately edited occurrence (2026-11-17)`. */
export function exceptionsText(exceptions: SeriesException[]): string {
  const text = (kind: string, days: string[]): string | false => days.length > 0 && daysText(days.sort(), kind);
  const daysOf = (isEdit: boolean): string[] => exceptions.flatMap(({ day, edit }) => (!!edit === isEdit ? day : []));
  return joined(' and ', text('cancelled', daysOf(false)), text('separately edited', daysOf(true)));
}

/** What has been done to single occurrences of a series. Exchange forgets it when the series' time or rule changes. */
import { DAY_MS, utcTimestamp } from '../../../lib/content/time.ts';
import { invocationFailure } from '../../../lib/errors.ts';
import { readAll } from '../../../lib/graph/paging.ts';
import { withQuery } from '../../../lib/graph/urls.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { plural } from '../../../mcp/kit/text.ts';
import { guestsAmong } from '../attendees.ts';
import { type Attendee, type CalendarEvent, eventPath, instantAt } from '../event.ts';
import { LONGEST_WINDOW_DAYS } from '../window.ts';
import { originalDay } from './chosen-event.ts';

export interface SeriesHistory {
  /** The occurrences, keyed by the day on which the series' rule puts them. */
  occurrences: Map<string, CalendarEvent>;
  editedDays: string[];
  cancelledDays: string[];
}

const MAX_DAYS_NAMED = 12;
// With this, one request covers a series that began in the last year.
const DAYS_AHEAD = 1420;

/** Reads the series' occurrences from its start until nearly four years ahead, in the longest periods that Graph allows. */
async function readOccurrences(context: Context, series: CalendarEvent, fields: string): Promise<CalendarEvent[]> {
  const start = instantAt(series.start) - 31 * DAY_MS;
  const end = Math.max(instantAt(series.start), Date.now()) + DAYS_AHEAD * DAY_MS;
  const length = LONGEST_WINDOW_DAYS * DAY_MS;
  const reads = Array.from({ length: Math.ceil((end - start) / length) }, (_, index) => {
    const first = withQuery(`${eventPath(context, series.id)}/instances`, {
      startDateTime: utcTimestamp(start + index * length),
      endDateTime: utcTimestamp(start + (index + 1) * length),
      $select: fields,
      $top: 1000,
    });
    return readAll<CalendarEvent>(context.graph, first, { limit: LONGEST_WINDOW_DAYS + 2 });
  });
  const periods = await Promise.all(reads);
  if (periods.every(({ complete }) => complete)) return periods.flatMap(({ rows }) => rows);
  throw invocationFailure('upstream', "The series' occurrences could not all be read.");
}

/** Whether policy left an edited occurrence out of the history. A list of only ids and types includes those. */
export async function hasWithheldEdits(
  context: Context,
  series: CalendarEvent,
  history: SeriesHistory,
): Promise<boolean> {
  const { labels, flags } = context.policy.withhold;
  if (labels.length + flags.length === 0) return false;
  const known = new Set([...history.occurrences.values()].map(({ id }) => id));
  const all = await readOccurrences(context, series, 'id,type');
  return all.some(({ id, type }) => type === 'exception' && !known.has(id));
}

/** Empty for anything but a series that the user organizes. */
export async function readHistory(context: Context, event: CalendarEvent): Promise<SeriesHistory> {
  if (event.type !== 'seriesMaster' || event.isOrganizer === false) {
    return { occurrences: new Map(), editedDays: [], cancelledDays: [] };
  }
  // Graph names the cancelled occurrences only on the series itself, as `OID.<id>.<date>`.
  const cancelled = withQuery(eventPath(context, event.id), { $select: 'cancelledOccurrences' });
  const [rows, { cancelledOccurrences }] = await Promise.all([
    readOccurrences(context, event, 'id,type,start,isAllDay,originalStart,attendees'),
    context.graph.get<{ cancelledOccurrences?: string[] | null }>(cancelled),
  ]);
  const occurrences = new Map(rows.map((row) => [originalDay(row, event, context.timeZone), row]));
  return {
    occurrences,
    editedDays: [...occurrences].flatMap(([day, { type }]) => (type === 'exception' ? day : [])).sort(),
    cancelledDays: (cancelledOccurrences ?? []).map((id) => id.slice(-10)).sort(),
  };
}

/** Whom Exchange mails when this event changes. One occurrence of a series can have guests of its own. */
export function audienceOf(event: CalendarEvent, { occurrences }: SeriesHistory): Attendee[] {
  if (event.isOrganizer === false) return [];
  const exceptions = [...occurrences.values()].filter(({ type }) => type === 'exception');
  return guestsAmong(
    event,
    [event, ...exceptions].flatMap(({ attendees }) => attendees ?? []),
  );
}

/** Such as `2 cancelled occurrences (2026-11-10, 2026-11-17)`. Of very many, the latest are named. */
export function daysText(days: string[], kind: string): string {
  const earlier = days.length > MAX_DAYS_NAMED ? ' and earlier ones' : '';
  return `${plural(days.length, `${kind} occurrence`)} (${days.slice(-MAX_DAYS_NAMED).join(', ')}${earlier})`;
}

/** Describes the edits and cancellations that are lost when Exchange rebuilds the occurrences. */
export function resetsOf({ editedDays: edited, cancelledDays: cancelled }: SeriesHistory): string[] {
  return [
    ...(cancelled.length > 0 ? [`Outlook brings back ${daysText(cancelled, 'cancelled')}.`] : []),
    ...(edited.length > 0 ? [`Outlook resets ${daysText(edited, 'separately edited')}.`] : []),
  ];
}

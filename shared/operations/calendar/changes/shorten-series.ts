/** Ends a series before a day, and keeps what was done to its earlier occurrences. */
import type { Tagged } from '../../../lib/graph/provenance.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { addDays } from '../days.ts';
import type { CalendarEvent } from '../event.ts';
import type { Recurrence } from '../recurrence.ts';
import { patchKeeping } from './apply-exceptions.ts';
import { exceptionsText, type SeriesException } from './series-exceptions.ts';

export interface Shortening {
  series: CalendarEvent;
  /** The first day that the series no longer covers. */
  day: string;
  /** The exceptions before that day. */
  earlier: SeriesException[];
  mails: boolean;
  /** Lets a repeat of the call see that it is finished. */
  mark: Tagged;
}

/** What the person should know before a series is shortened, if anything. */
export function shorteningRisks({ earlier, mails }: Shortening): string[] {
  if (earlier.length === 0) return [];
  const mailed = mails ? ', which mails the attendees about each' : '';
  return [`Outlook may reset the earlier ${exceptionsText(earlier)}. If it does, they are put back${mailed}.`];
}

export function shortenSeries(context: Context, shortening: Shortening): Promise<CalendarEvent> {
  const { series, day, earlier, mails, mark } = shortening;
  const { pattern, range } = series.recurrence as Recurrence;
  const { startDate, recurrenceTimeZone } = range;
  const recurrence = { pattern, range: { type: 'endDate', startDate, endDate: addDays(day, -1), recurrenceTimeZone } };
  return patchKeeping(context, series, { recurrence, ...mark }, { mails, exceptions: earlier });
}

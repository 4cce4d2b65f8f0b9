/** Graph cannot change a series from one occurrence on, so we create a new series and then end the old one earlier. */
import { Failure, invalidArguments } from '../../../lib/errors.ts';
import { provenanceMark, type Tagged } from '../../../lib/graph/provenance.ts';
import type { Answer, Context } from '../../../mcp/kit/operation.ts';
import { joined } from '../../../mcp/kit/text.ts';
import { guestsAmong } from '../attendees.ts';
import { addDays } from '../days.ts';
import type { Attendee, CalendarEvent } from '../event.ts';
import { daysBefore, seriesZone } from '../occurrences.ts';
import type { Recurrence } from '../recurrence.ts';
import { applyExceptions } from './apply-exceptions.ts';
import { carriedOver, carriedText } from './carry-over.ts';
import { checkTime } from './check-time.ts';
import type { ChosenEvent } from './chosen-event.ts';
import { confirmMailing, detailsOf, mailsAnyone, receipt, scheduleText } from './confirmation.ts';
import { createEventOnce, type NewEvent } from './create-once.ts';
import { type Change, splitBody } from './event-patch.ts';
import { TEAMS } from './fields.ts';
import { findMarked, successorMark } from './finished-split.ts';
import { noteRoomsRequested } from './room-request.ts';
import { movedTo } from './schedule-change.ts';
import { exceptionsText, PLAIN_FIELDS, readExceptions, wouldLose } from './series-exceptions.ts';
import type { SeriesHistory } from './series-history.ts';
import { shorteningRisks, shortenSeries } from './shorten-series.ts';
import { stopOnce } from './stop-once.ts';
import { firstDayOf } from './timing.ts';
import { uncopyableParts } from './uncopyable.ts';

interface Split extends ChosenEvent {
  splitDay: string;
  /** The unchanged series from `splitDay` on. */
  remainder: CalendarEvent;
  change: Change;
  history: SeriesHistory;
  audience: Attendee[];
  anyway?: boolean;
  mark: Tagged;
}

const COPIED = [
  ...PLAIN_FIELDS,
  'start',
  'end',
  'isAllDay',
  'responseRequested',
  'allowNewTimeProposals',
  'hideAttendees',
] as const;

/** The series as if it began on the day. */
export function remainderOf(series: CalendarEvent, day: string): CalendarEvent {
  const zone = seriesZone(series);
  if (!zone)
    throw invalidArguments(
      'This series repeats in a custom time zone, which a new series cannot take. Split it in Outlook.',
    );
  const rule = series.recurrence as Recurrence;
  const { type, numberOfOccurrences = 0 } = rule.range;
  const left = type === 'numbered' && { numberOfOccurrences: numberOfOccurrences - daysBefore(rule, day).length };
  return {
    ...series,
    ...movedTo(day, series, zone),
    recurrence: { ...rule, range: { ...rule.range, startDate: day, ...left } },
  };
}

function newSeries({ provenanceTag }: Context, { remainder, change }: Split): NewEvent {
  const changed = { ...remainder, ...change.patch };
  const attendees = guestsAmong(changed, changed.attendees).map(({ emailAddress, type }) => ({ emailAddress, type }));
  return {
    ...(Object.fromEntries(COPIED.map((key) => [key, changed[key]])) as unknown as NewEvent),
    attendees,
    location: { displayName: changed.location?.displayName ?? '' },
    // Exchange adds a Teams block of its own to the new series.
    body: { contentType: 'html', content: change.agenda ?? splitBody(remainder).agenda },
    ...(changed.recurrence && { recurrence: changed.recurrence }),
    ...(changed.isOnlineMeeting && { isOnlineMeeting: true, ...TEAMS }),
    ...(provenanceTag && provenanceMark(provenanceTag)),
  };
}

function consequences({ event, splitDay, audience }: Split): string[] {
  const mailed = `Attendees get an invitation to a new series, which they must answer again, and an update that ends the old one before ${splitDay}.`;
  return [
    ...(audience.length > 0 ? [mailed] : []),
    ...(event.isOnlineMeeting ? ['The new series has a new Teams link and chat.'] : []),
  ];
}

/**
 * The new series is created and given its exceptions first, so that a failure on the way leaves duplicates rather than
 * missing meetings.
 */
export async function splitSeries(context: Context, split: Split): Promise<Answer> {
  const { timeZone } = context;
  const { event, calendar, splitDay, history, change, remainder, anyway } = split;
  const wanted = newSeries(context, split);
  const lastKept = daysBefore(event.recurrence as Recurrence, splitDay).at(-1) as string;
  if (firstDayOf(wanted, seriesZone(event) ?? timeZone) <= lastKept) {
    throw invalidArguments(`The changed series must start after ${lastKept}, the last occurrence that stays as it is.`);
  }
  const mailing = { Invitation: wanted.attendees ?? [], Update: split.audience };
  const mails = mailsAnyone(mailing);
  const successor = successorMark(event, splitDay, wanted);
  const [exceptions, uncopyable, earlierTry] = await Promise.all([
    readExceptions(context, event, history),
    uncopyableParts(context, event),
    findMarked(context, calendar.path, successor),
  ]);
  if (uncopyable.length > 0) throw wouldLose(uncopyable);
  const earlier = exceptions.filter(({ day }) => day < splitDay);
  const carried = carriedOver(
    context,
    remainder,
    change,
    exceptions.filter(({ day }) => day >= splitDay),
  );
  const shortening = { series: event, earlier, day: splitDay, mails: split.audience.length > 0, mark: split.mark };

  async function approve(): Promise<void> {
    const newcomers = change.patch.start ? undefined : change.added;
    const checked = await checkTime(context, { wanted, calendar, before: remainder, newcomers, mails, anyway });
    const sideEffects = [...consequences(split), ...carriedText(carried, mails), ...shorteningRisks(shortening)];
    const warnings = await stopOnce(context, { mails, anyway, checked, sideEffects });
    await confirmMailing(context, `From ${splitDay} on, change`, event, mailing, {
      'New subject': change.patch.subject ?? undefined,
      'New series': scheduleText(wanted, timeZone),
      ...(await detailsOf(context, change.patch, change.agenda)),
      Also: warnings,
    });
  }

  async function finish(series: CalendarEvent): Promise<void> {
    const failed = await applyExceptions(context, series, carried);
    if (failed.length > 0) throw new Failure('upstream', `The new series still lacks ${exceptionsText(failed)}.`);
    await shortenSeries(context, shortening);
  }

  const marks = [wanted, successor].flatMap(({ singleValueExtendedProperties = [] }) => singleValueExtendedProperties);
  const made = earlierTry
    ? { event: earlierTry, existed: true }
    : await createEventOnce(context, calendar.path, { ...wanted, singleValueExtendedProperties: marks }, approve);
  await finish(made.event).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    const state = `The new series ${context.reference({ eventId: made.event.id })} was created, but the old one may still run beside it.`;
    // A subject would now match both series.
    const given = `${context.nameOf('eventId')} ${context.reference({ eventId: split.named.id })}`;
    const advice = `Repeat the same call with ${given} to finish; it makes no second series.`;
    throw new Failure(error.code === 'reconnect' ? 'upstream' : error.code, `${state} ${advice} ${error.message}`);
  });
  if (!made.existed) noteRoomsRequested(context, mailing.Invitation);
  const done = joined(
    ' ',
    `Series ${context.reference({ eventId: event.id })} now ends on ${addDays(splitDay, -1)}, and a new series takes over.`,
    made.existed && 'An earlier call had already created that.',
  );
  return receipt(context, done, made.event, made.existed ? { Update: split.audience } : mailing, { withLink: true });
}

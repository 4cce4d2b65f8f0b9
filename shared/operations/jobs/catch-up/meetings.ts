import { crc32 } from 'node:zlib';
import { utcTimestamp } from '../../../lib/content/time.ts';
import { readAll } from '../../../lib/graph/paging.ts';
import { withQuery } from '../../../lib/graph/urls.ts';
import { answerItem, selecting } from '../../../mcp/kit/answers.ts';
import { reported } from '../../../mcp/kit/gather.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { joined } from '../../../mcp/kit/text.ts';
import { type CalendarEvent, isUnanswered, ROW_FIELDS, spanOf } from '../../calendar/event.ts';
import { eventView, subjectText } from '../../calendar/event-view.ts';
import { recurrenceText } from '../../calendar/recurrence.ts';
import { whenText } from '../../calendar/when.ts';
import { tidyAddress } from '../../common/addresses.ts';
import type { CatchUpPeriod, Findings, News } from './news.ts';

const MAX_EVENTS = 400;
const EVENTS_PER_REQUEST = 200;
const FIELDS = `${ROW_FIELDS},recurrence,webLink,createdDateTime,lastModifiedDateTime`;
/** The kinds of change, in the order in which they are shown. */
const CHANGES = ['invitation', 'cancelled', 'new', 'changed'] as const;

function changeOf(event: CalendarEvent, since: number): (typeof CHANGES)[number] {
  if (event.isCancelled) return 'cancelled';
  if (Date.parse(event.createdDateTime ?? '') < since) return 'changed';
  return isUnanswered(event) ? 'invitation' : 'new';
}

function newsOf(context: Context, event: CalendarEvent, since: number): News {
  const row = eventView({ ...context, provenanceTag: undefined });
  const change = changeOf(event, since);
  const series = event.recurrence && `a series, ${recurrenceText(event.recurrence)}`;
  const view = {
    json: () => ({ kind: 'event', change, ...row.summary(event) }),
    // An event's own row already says that it is cancelled.
    text: () =>
      [row.text(event)].flat().map(({ head, quoted }) => ({
        head: joined(', ', `event ${head}`, change !== 'cancelled' && change, series),
        quoted,
      })),
  };
  const { start, end } = spanOf(event);
  const isOver = end < Date.now() && event.type !== 'seriesMaster';
  const organizer = tidyAddress(event.organizer?.emailAddress);
  return {
    forYou: false,
    // After a long absence, many of the meetings are already over, and those come last.
    key: [CHANGES.indexOf(change) + (isOver ? CHANGES.length : 0), start, crc32(event.id)],
    answer: () => answerItem(context, view, event),
    viewRow: () => ({
      title: subjectText(event),
      who: organizer.name ?? organizer.address,
      when: whenText(event, context.timeZone),
      snippet: joined(', ', change, series, event.location?.displayName),
      link: event.webLink,
      reference: context.reference({ eventId: event.id }),
    }),
  };
}

/**
 * Finds the meetings organized by others that arrived or changed in the period. A calendar view cannot filter on that,
 * so this lists events and whole series.
 */
export async function meetingNews(context: Context, { since, until }: CatchUpPeriod): Promise<Findings> {
  const target = withQuery('/me/events', {
    $filter: `lastModifiedDateTime ge ${utcTimestamp(since)}`,
    $select: selecting(context, FIELDS),
    $top: EVENTS_PER_REQUEST,
  });
  // Exchange keeps only the last change, so a meeting that arrived in the period counts even if it changed after it.
  const isInPeriod = (time = ''): boolean =>
    Date.parse(time) >= since && Date.parse(time) < (until ?? Number.POSITIVE_INFINITY);
  const keep = (event: CalendarEvent): boolean =>
    !event.isOrganizer &&
    (event.type === 'seriesMaster' || spanOf(event).end >= since) &&
    (until === undefined || isInPeriod(event.lastModifiedDateTime) || isInPeriod(event.createdDateTime));
  const events = reported(
    context,
    await readAll(context.graph, target, { limit: MAX_EVENTS, keep }),
    'changed meetings',
  );
  return { source: 'meetings', news: events.map((event) => newsOf(context, event, since)) };
}

/** The events up to a year away that lie outside the usual period. They are matched without their bodies. */
import { DAY_MS, utcTimestamp } from '../../../lib/content/time.ts';
import { readAll } from '../../../lib/graph/paging.ts';
import { withQuery } from '../../../lib/graph/urls.ts';
import { gather } from '../../../mcp/kit/gather.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { type Calendar, calendarPath } from '../../calendar/calendars.ts';
import { type CalendarEvent, EVENT_FIELDS, eventQuery, ROW_FIELDS } from '../../calendar/event.ts';
import { type Finding, type Inquiry, mapInTurns } from './finding.ts';
import { eventFinding, holdsEnough, USUAL_DAYS } from './in-calendar.ts';
import { involves } from './party.ts';

const FAR_DAYS = 365;
const EVENTS_READ = 500;
const READING_MS = 5000;

export const looksFar = ({ since, until }: Inquiry): boolean => since === undefined && until === undefined;

/** It takes one request for each calendar, because this list has a series once and not as its occurrences. */
export async function findFarEvents(context: Context, inquiry: Inquiry): Promise<Finding[]> {
  const { terms, party, now, known } = inquiry;
  if (!known.calendars || terms.length === 0 || !looksFar(inquiry)) return [];
  const time = (days: number): string => `'${utcTimestamp(now + days * DAY_MS).slice(0, 19)}'`;
  const between = (from: number, to: number): string =>
    `(start/dateTime ge ${time(from)} and start/dateTime lt ${time(to)})`;
  const query = {
    $filter: `${between(-FAR_DAYS, -USUAL_DAYS.back)} or ${between(USUAL_DAYS.ahead, FAR_DAYS)}`,
    $orderby: 'start/dateTime desc',
    $top: EVENTS_READ,
    ...eventQuery(context, party ? EVENT_FIELDS : ROW_FIELDS),
  };
  const graph = context.graph.until(Date.now() + READING_MS);
  const naming = {
    what: 'Calendars whose distant events were not searched',
    nameOf: ({ name }: Calendar) => name ?? '',
  };
  const calendars = [{ id: 'default', name: 'the default one' }, ...known.calendars];
  const lists = await gather(context, calendars, naming, async ({ id }) => {
    const target = withQuery(`${await calendarPath(context, id)}/events`, query);
    const { rows, complete } = await readAll<CalendarEvent>(graph, target, { limit: EVENTS_READ, maxRequests: 1 });
    const oldest = rows.at(-1)?.start?.dateTime?.slice(0, 10);
    if (!complete) context.partial(`Distant events before ${oldest} were not searched. Give that as until for them.`);
    return rows;
  });
  const events = [...lists.values()]
    .flat()
    .filter((event) => involves(party, [event.organizer, ...(event.attendees ?? [])]));
  const findings = await mapInTurns(events, (event) => eventFinding(context, inquiry, event));
  return findings.filter(({ matched }) => holdsEnough(inquiry, matched));
}

import { DAY_MS } from '../../../lib/content/time.ts';
import { readBody } from '../../../mcp/kit/bodies.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { joined, plural } from '../../../mcp/kit/text.ts';
import { type CalendarEvent, EVENT_FIELDS, joinUrlOf } from '../../calendar/event.ts';
import { eventFlags, placeAndOrganizer, subjectText } from '../../calendar/event-view.ts';
import { peopleIn } from '../../calendar/event-words.ts';
import { readFromEveryCalendar } from '../../calendar/every-calendar.ts';
import { splitJoinBlock, withoutJoinBlock } from '../../calendar/join-block.ts';
import { spanIn, whenText } from '../../calendar/when.ts';
import { LONGEST_WINDOW_DAYS, type Window, windowOf } from '../../calendar/window.ts';
import { failedOnBodies } from '../../mail/bodies.ts';
import { type Finding, findingsInTurns, halfOf, type Inquiry, judged } from './finding.ts';
import { involves } from './party.ts';
import { passageOf } from './passages.ts';
import { isNameOrNumber, type Term, termsIn } from './terms.ts';

export const USUAL_DAYS = { back: 90, ahead: 60 };
const MAX_AGENDA_LENGTH = 10_000;
const MAX_SOURCE_LENGTH = 100_000;
// Reading a calendar stops after about 250 kept events, so near misses must leave room for the events with all the words.
const MAX_NEAR_MISSES = 100;
const MAX_REMOTE = 40;

/** Graph cannot search a calendar, so the events of a period are read and filtered here. */
export function windowFor({ since, until, now }: Inquiry, zone: string): Window {
  const end = until ?? Math.max(now, since ?? now) + USUAL_DAYS.ahead * DAY_MS;
  const start = since ?? Math.min(now, end) - USUAL_DAYS.back * DAY_MS;
  return windowOf({ start: Math.max(start, end - LONGEST_WINDOW_DAYS * DAY_MS), end }, zone);
}

/** An event is kept for a name alone too, in case nothing better is found. */
export const holdsEnough = ({ needed }: Inquiry, matched: Term[]): boolean =>
  matched.length >= needed || matched.some(isNameOrNumber);

/** A rough text of the body, hidden parts included. It only tells which bodies are worth converting. */
function roughText(event: CalendarEvent): string {
  const source = (event.body?.content ?? '').slice(0, MAX_SOURCE_LENGTH);
  return splitJoinBlock(source, joinUrlOf(event)).agenda.replace(/<[^<>]*>/g, ' ');
}

/** The visible agenda of each event whose body may hold a term. The occurrences of a series share one conversion. */
async function agendasOf(context: Context, { terms }: Inquiry, events: CalendarEvent[]): Promise<Map<string, string>> {
  const agendas = new Map<string, string>();
  for (const event of events) {
    const source = event.body?.content ?? '';
    if (agendas.has(source) || termsIn(roughText(event), terms).length === 0) continue;
    const { text } = await readBody(context, event.body, { maxLength: MAX_AGENDA_LENGTH });
    agendas.set(source, withoutJoinBlock(text).agenda.replace(/ ?[(<]?https?:\S+/g, ''));
  }
  return agendas;
}

function matchOf(
  { account }: Context,
  { terms }: Inquiry,
  event: CalendarEvent,
  agenda: string,
): ReturnType<typeof judged> {
  // A word of the user's own domain would match every meeting.
  const people = peopleIn(event).join('\n').replaceAll(account.upn.toLowerCase().replace(/.*@/, '@'), '');
  const described = joined('\n', event.location?.displayName, event.categories?.join('\n'), agenda);
  return judged(terms, event.subject ?? '', described, people);
}

export function eventFinding(context: Context, inquiry: Inquiry, event: CalendarEvent, agenda = ''): Finding {
  const { terms } = inquiry;
  const title = subjectText(event);
  return {
    source: 'calendar',
    thread: event.seriesMasterId ?? event.id,
    ids: { eventId: event.id },
    link: event.webLink ?? null,
    at: spanIn(event, context.timeZone).start,
    when: whenText(event, context.timeZone),
    remarks: eventFlags(event),
    who: '',
    title,
    passage: joined(
      ' | ',
      placeAndOrganizer(event),
      termsIn(agenda, terms).length > 0 && passageOf(agenda, terms, title),
    ),
    companions: [],
    ...matchOf(context, inquiry, event, agenda),
  };
}

/** A series is shown by its next occurrence, or else by its last. */
function onePerSeries(findings: Finding[], now: number): Finding[] {
  const worth = ({ matched, relevance }: Finding): number => 100 * matched.length + relevance;
  const series = new Map<string, Finding[]>();
  for (const finding of findings) series.set(finding.thread, [...(series.get(finding.thread) ?? []), finding]);
  return [...series.values()].flatMap((all) => {
    const most = Math.max(...all.map(worth));
    const best = all.filter((finding) => worth(finding) === most);
    const shown = best.find(({ at }) => at >= now) ?? best.at(-1);
    const count = all.length > 1 && `(${plural(all.length, 'occurrence')})`;
    return shown ? [{ ...shown, remarks: joined(' ', shown.remarks, count) }] : [];
  });
}

/** Tells which events may match, before their bodies are converted. */
function eventFilter(context: Context, inquiry: Inquiry): (event: CalendarEvent) => boolean {
  const { party, terms } = inquiry;
  const counts = { nearMisses: 0, remote: 0 };
  return (event) => {
    if (!involves(party, [event.organizer, ...(event.attendees ?? [])])) return false;
    if (terms.length === 0) return !event.isCancelled && event.responseStatus?.response !== 'declined';
    const { matched } = matchOf(context, inquiry, event, roughText(event));
    if (matched.length === terms.length) return true;
    if (matched.length >= halfOf(terms)) return ++counts.nearMisses <= MAX_NEAR_MISSES;
    return holdsEnough(inquiry, matched) && ++counts.remote <= MAX_REMOTE;
  };
}

export async function findInCalendar(context: Context, inquiry: Inquiry): Promise<Finding[]> {
  const { terms, now } = inquiry;
  const isBrief = terms.length === 0;
  const window = windowFor(inquiry, context.timeZone);
  if (window.start > (inquiry.since ?? window.start))
    context.note(`Events cover ${window.firstDay} to ${window.lastDay}.`);
  // The remark on other people's calendars names an argument that this job does not have.
  const read = (fields: string): ReturnType<typeof readFromEveryCalendar> =>
    readFromEveryCalendar(
      { ...context, note: () => undefined },
      { window, size: 1, keep: eventFilter(context, inquiry), fields },
    );
  const { seen, seenAll, furtherRead } = await (isBrief
    ? read(EVENT_FIELDS)
    : read(`${EVENT_FIELDS},body`).catch((error: unknown) => {
        if (!failedOnBodies(error)) throw error;
        context.partial("The events' bodies were too large to search.");
        return read(EVENT_FIELDS);
      }));
  inquiry.known.calendars = furtherRead;
  if (!seenAll) context.partial('The later events of that period were not read. Give a later since.');
  const agendas = await agendasOf(context, inquiry, seen);
  const judgedEvents = await findingsInTurns(seen, (event) =>
    eventFinding(context, inquiry, event, agendas.get(event.body?.content ?? '')),
  );
  const findings = judgedEvents.filter(({ matched }) => holdsEnough(inquiry, matched));
  if (!isBrief) return onePerSeries(findings, now);
  const last = findings.findLast(({ at }) => at < now);
  const next = findings.find(({ at }) => at >= now);
  if (!last || !next) context.note(`Meetings were looked for from ${window.firstDay} to ${window.lastDay}.`);
  return [
    ...(last ? [{ ...last, heading: 'Last meeting' as const }] : []),
    ...(next ? [{ ...next, heading: 'Next meeting' as const }] : []),
  ];
}

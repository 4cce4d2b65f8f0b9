import { Temporal } from 'temporal-polyfill';
import { ianaZone } from '../../lib/content/zones.ts';
import { invocationFailure } from '../../lib/errors.ts';
import type { RequestOptions } from '../../lib/graph/client.ts';
import { provenanceExpansion, type Tagged } from '../../lib/graph/provenance.ts';
import { path, withQuery } from '../../lib/graph/urls.ts';
import { selecting } from '../../mcp/kit/answers.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import type { Recipient } from '../common/addresses.ts';
import type { Recurrence } from './recurrence.ts';

/** A clock reading with no offset, and the zone of that clock. */
export interface GraphTime {
  dateTime: string;
  timeZone: string;
}

export interface Attendee extends Recipient {
  type?: string;
  status?: { response?: string };
  proposedNewTime?: Timed | null;
}

export interface Timed {
  start: GraphTime;
  end: GraphTime;
  isAllDay?: boolean;
}

export interface CalendarEvent extends Timed, Tagged {
  id: string;
  '@odata.etag'?: string;
  subject?: string | null;
  type?: 'singleInstance' | 'occurrence' | 'exception' | 'seriesMaster';
  seriesMasterId?: string | null;
  recurrence?: Recurrence | null;
  isCancelled?: boolean;
  isOrganizer?: boolean;
  organizer?: Recipient | null;
  attendees?: Attendee[];
  responseStatus?: { response?: string } | null;
  responseRequested?: boolean;
  allowNewTimeProposals?: boolean;
  hideAttendees?: boolean;
  location?: { displayName?: string | null } | null;
  showAs?: string;
  importance?: string;
  sensitivity?: string;
  categories?: string[];
  isOnlineMeeting?: boolean;
  onlineMeeting?: { joinUrl?: string | null } | null;
  onlineMeetingUrl?: string | null;
  webLink?: string;
  body?: { contentType: string; content: string } | null;
  hasAttachments?: boolean;
  isReminderOn?: boolean;
  reminderMinutesBeforeStart?: number;
  originalStartTimeZone?: string;
  /** Where its series' rule put an occurrence, as a UTC timestamp. */
  originalStart?: string | null;
  createdDateTime?: string;
  lastModifiedDateTime?: string;
  transactionId?: string | null;
}

/** Epoch milliseconds. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Enough for a row in text or summary. */
export const ROW_FIELDS =
  'id,subject,start,end,isAllDay,isCancelled,location,organizer,showAs,importance,isOnlineMeeting,seriesMasterId,type,responseStatus,isOrganizer,sensitivity';
export const EVENT_FIELDS = `${ROW_FIELDS},attendees,onlineMeeting,onlineMeetingUrl,webLink,recurrence,categories`;
export const FIELDS_BESIDE_BODY = `${EVENT_FIELDS},hasAttachments,isReminderOn,reminderMinutesBeforeStart,originalStart,originalStartTimeZone,responseRequested,allowNewTimeProposals,hideAttendees`;
export const DETAIL_FIELDS = `${FIELDS_BESIDE_BODY},body,transactionId,createdDateTime,lastModifiedDateTime`;

/** Graph answers in UTC unless a zone is preferred, and a write may echo the zone it was given. */
export function instantAt({ dateTime, timeZone }: GraphTime): number {
  const zone = ianaZone(timeZone);
  const clock = dateTime.slice(0, 19);
  if (zone === 'UTC') return Date.parse(`${clock}Z`);
  if (!zone) throw invocationFailure('upstream', 'Microsoft Graph gave a time in a zone that has no known name.');
  return Temporal.PlainDateTime.from(clock).toZonedDateTime(zone).epochMilliseconds;
}

export function spanOf({ start, end }: Timed): Span {
  return { start: instantAt(start), end: instantAt(end) };
}

/** An all-day event's times are dates, whatever zone they are labelled with. */
export function dateOf({ dateTime }: GraphTime): string {
  return dateTime.slice(0, 10);
}

/** An invitation that awaits the user's answer. Graph says either `notResponded` or `none`. */
export function isUnanswered({ isOrganizer, responseStatus }: CalendarEvent): boolean {
  return isOrganizer === false && ['notResponded', 'none'].includes(responseStatus?.response ?? '');
}

/** Whether this show-as status makes the time unavailable. Tentative does. */
export function isBusyStatus(status: string | undefined): boolean {
  return !['free', 'workingelsewhere'].includes(status?.toLowerCase() ?? '');
}

export function takesTime({ showAs, isCancelled, responseStatus }: CalendarEvent): boolean {
  return isBusyStatus(showAs) && !isCancelled && responseStatus?.response !== 'declined';
}

export function overlaps(one: Span, other: Span): boolean {
  return one.start < other.end && other.start < one.end;
}

/** Graph leaves `onlineMeetingUrl` null for Teams meetings. */
export function joinUrlOf(event: CalendarEvent): string | null {
  return event.onlineMeeting?.joinUrl || event.onlineMeetingUrl || null;
}

export function eventQuery(context: Context, fields: string): { $select?: string; $expand?: string } {
  const { provenanceTag } = context;
  return {
    $select: selecting(context, fields),
    $expand: provenanceTag ? provenanceExpansion(provenanceTag) : undefined,
  };
}

export function eventPath(context: Context, eventId: string): string {
  return context.mailbox + path`/events/${eventId}`;
}

/** One event, occurrence or series, with its HTML body. */
export function readEvent(context: Context, eventId: string, options?: RequestOptions): Promise<CalendarEvent> {
  return context.graph.get(withQuery(eventPath(context, eventId), eventQuery(context, DETAIL_FIELDS)), options);
}

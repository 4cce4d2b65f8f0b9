import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { invalidArguments } from '../../../lib/errors.ts';
import type { Arguments, Context } from '../../../mcp/kit/operation.ts';
import { textAsHtml } from '../../common/own-html.ts';
import { type CalendarEvent, joinUrlOf } from '../event.ts';
import { splitJoinBlock } from '../join-block.ts';
import { type AttendeeChange, type attendeeInput, readAttendeeChange } from './attendee-change.ts';
import { type ChosenEvent, eventChoice } from './chosen-event.ts';
import { agendaHtml, type EventPatch, fieldsInput, plainFields, start, subject, TEAMS } from './fields.ts';
import { placeWithout } from './room-request.ts';
import { scheduleChange } from './schedule-change.ts';
import { anyway } from './stop-once.ts';

export const updateInput = {
  ...eventChoice,
  subject: subject.optional(),
  start: start.optional(),
  ...fieldsInput,
  isReminderOn: z.boolean().optional(),
  anyway,
};

export type UpdateArguments = Arguments<typeof updateInput> & Arguments<typeof attendeeInput>;

export interface Change extends AttendeeChange {
  /** Only what differs from the event as it is. */
  patch: EventPatch;
  /** The new body, without the Teams block. */
  agenda?: string;
}

/** Splits an event's HTML body into the agenda and the Teams join block. */
export function splitBody(event: CalendarEvent): { agenda: string; block: string } {
  const { contentType = 'html', content = '' } = event.body ?? {};
  const html = contentType.toLowerCase() === 'html' ? content : textAsHtml(content);
  // Graph can leave out the link of a meeting that is online, and then any Teams link marks the block.
  return splitJoinBlock(html, event.isOnlineMeeting ? (joinUrlOf(event) ?? true) : false);
}

export function isSameMarkup(one: string, other: string): boolean {
  const squeezed = (markup: string): string => markup.replace(/\s+/g, ' ').replace(/ ?(<[^<>]*>) ?/g, '$1');
  return squeezed(one) === squeezed(other);
}

async function bodyChange(event: CalendarEvent, written: string): Promise<Pick<Change, 'patch' | 'agenda'>> {
  const old = splitBody(event);
  // A body that was read and edited comes back with the block still in it.
  const agenda = await agendaHtml(old.block && written.includes(old.block) ? written.replace(old.block, '') : written);
  if (isSameMarkup(agenda, old.agenda)) return { patch: {} };
  return { agenda, patch: { body: { contentType: 'html', content: agenda + old.block } } };
}

/** Works out what the arguments would change. Unchanged fields are left out, so a repeated update sends nothing. */
export async function readChange(
  context: Context,
  args: UpdateArguments,
  chosen: Pick<ChosenEvent, 'event' | 'named'>,
): Promise<Change> {
  const { event } = chosen;
  if (event.isOnlineMeeting && args.isOnlineMeeting === false) {
    throw invalidArguments('Microsoft Graph cannot take the Teams link off a meeting. Do that in Outlook.');
  }
  const people = await readAttendeeChange(context, event, args);
  const location = args.location ?? people.room?.emailAddress?.name ?? placeWithout(event, people.removed);
  const current: EventPatch = { ...event, location: { displayName: event.location?.displayName ?? '' } };
  const differing: EventPatch = Object.fromEntries(
    Object.entries(plainFields({ ...args, location })).filter(
      ([key, value]) => value !== undefined && !isDeepStrictEqual(value, current[key as keyof EventPatch]),
    ),
  );
  const body = args.body === undefined ? undefined : await bodyChange(event, args.body);
  const patch = {
    ...differing,
    ...(differing.isOnlineMeeting && TEAMS),
    ...scheduleChange(context, args, chosen),
    ...body?.patch,
    ...(people.attendees && { attendees: people.attendees }),
  };
  return { ...people, agenda: body?.agenda, patch };
}

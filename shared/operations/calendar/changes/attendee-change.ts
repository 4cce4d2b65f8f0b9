/** Graph takes only a whole list of attendees, and mails a cancellation to whoever is missing from it. */

import { type Failure, invalidArguments } from '../../../lib/errors.ts';
import { someNames } from '../../../mcp/kit/gather.ts';
import type { Arguments, Context } from '../../../mcp/kit/operation.ts';
import { text } from '../../../mcp/kit/parameters.ts';
import { addressOf, addressText, parseAddress } from '../../common/addresses.ts';
import { ownAddresses } from '../../people/own-addresses.ts';
import { words as wordsOf } from '../../people/person.ts';
import { parsePeople } from '../../people/person-list.ts';
import { addressList, attendeeKey, attendees, guestsAmong, MAX_ATTENDEES, readAttendees } from '../attendees.ts';
import type { Attendee, CalendarEvent } from '../event.ts';
import { room } from '../scheduling/rooms.ts';
import { readRoomRequest } from './room-request.ts';

const people = text(200_000, 'As attendees').optional();

export const attendeeInput = { attendees: attendees.optional(), addAttendees: people, removeAttendees: people, room };

export interface AttendeeChange {
  /** The whole new list. Undefined when it stays as it is. */
  attendees?: Attendee[];
  added: Attendee[];
  removed: Attendee[];
  /** The attendees who stay but change type, such as from required to optional. */
  retyped: Attendee[];
  /** The room that was asked for. */
  room?: Attendee;
}

export function notTheOrganizer(): Failure {
  return invalidArguments(
    "Only its organizer can change a meeting's time, place, text or attendees. You can set your own categories, reminder and show_as, or answer or propose another time with respond_event.",
  );
}

/** A name is matched against the current attendees, so removing someone needs no directory permission. */
function namedForRemoval(context: Context, current: Attendee[], written: string): Attendee[] {
  const argument = context.nameOf('removeAttendees');
  const listed = parsePeople(written);
  if (!listed) throw invalidArguments(`${argument} must be a comma list of addresses or names.`);
  return listed.flatMap(({ written: person }) => {
    const address = parseAddress(person)?.address.toLowerCase();
    const words = wordsOf(person);
    const matches = current.filter((attendee) => {
      const own = wordsOf(`${attendee.emailAddress?.name ?? ''} ${addressOf(attendee).split('@')[0]}`);
      return address ? addressOf(attendee) === address : words.length > 0 && words.every((word) => own.includes(word));
    });
    const quoted = JSON.stringify(person.slice(0, 100));
    if (matches.length > 1) {
      const names = someNames(matches.map(({ emailAddress }) => addressText(emailAddress)));
      throw invalidArguments(`${argument}: ${quoted} is ambiguous among ${names}. Give the address.`);
    }
    if (matches.length === 0) context.note(`${quoted} is not an attendee, so was not removed.`);
    return matches;
  });
}

export async function readAttendeeChange(
  context: Context,
  event: CalendarEvent,
  args: Arguments<typeof attendeeInput>,
): Promise<AttendeeChange> {
  const { nameOf } = context;
  if (!(args.attendees || args.addAttendees || args.removeAttendees || args.room))
    return { added: [], removed: [], retyped: [] };
  if (event.isOrganizer === false) throw notTheOrganizer();
  const [listed, further, request, own] = await Promise.all([
    readAttendees(context, args.attendees ?? ''),
    readAttendees(context, args.addAttendees ?? '', { argument: 'addAttendees' }),
    readRoomRequest(context, args.room),
    ownAddresses(context),
  ]);
  // A delegate may be a guest of the meeting that they edit.
  const organizes = own.has(addressOf(event.organizer));
  const guests = (people?: Attendee[]): Attendee[] =>
    guestsAmong(event, people).filter((attendee) => !(organizes && own.has(addressOf(attendee))));
  const current = guests(event.attendees);
  const named = new Map(
    guests([...(request ? [request.room] : []), ...further, ...listed]).map((one) => [attendeeKey(one), one]),
  );
  const leaving = namedForRemoval(context, current, args.removeAttendees ?? '');
  const torn = leaving.filter((attendee) => named.has(attendeeKey(attendee)));
  if (torn.length > 0)
    throw invalidArguments(`${addressList(context, torn)} is named both to attend and to be removed.`);

  const isUnnamed = (attendee: Attendee): boolean => !named.has(attendeeKey(attendee));
  const removed = current.filter((one) => leaving.includes(one) || (isUnnamed(one) && request?.replaces(one)));
  const staying = current.filter((attendee) => !removed.includes(attendee));
  const dropped = args.attendees ? staying.filter(isUnnamed) : [];
  if (dropped.length > 0) {
    throw invalidArguments(
      `${nameOf('attendees')} leaves out ${addressList(context, dropped)}, who would be mailed a cancellation, so nothing was changed. Use ${nameOf('addAttendees')} to invite more people, or ${nameOf('removeAttendees')} to take someone off.`,
    );
  }
  const typeOf = (attendee: Attendee): string | undefined => named.get(attendeeKey(attendee))?.type ?? attendee.type;
  const retyped = staying.filter((attendee) => typeOf(attendee) !== attendee.type);
  const known = new Set(current.map(attendeeKey));
  const added = [...named].flatMap(([identity, one]) => (known.has(identity) ? [] : { type: 'required', ...one }));
  const all = [...staying.map((attendee) => ({ ...attendee, type: typeOf(attendee) })), ...added];
  if (all.length > MAX_ATTENDEES)
    throw invalidArguments(`That makes ${all.length} attendees; the limit is ${MAX_ATTENDEES}.`);
  const differs = added.length + removed.length + retyped.length > 0;
  return { attendees: differs ? all : undefined, added, removed, retyped, room: request?.room };
}

import { ianaZone } from '../../../lib/content/zones.ts';
import { invalidArguments } from '../../../lib/errors.ts';
import { provenanceMark } from '../../../lib/graph/provenance.ts';
import { type Answer, type Arguments, type Context, defineOperation } from '../../../mcp/kit/operation.ts';
import { text } from '../../../mcp/kit/parameters.ts';
import { SOME } from '../../../mcp/kit/placeholders.ts';
import { addressOf } from '../../common/addresses.ts';
import { ownAddresses } from '../../people/own-addresses.ts';
import { attendees, readAttendees, refuseOutsiders, withoutRepeats } from '../attendees.ts';
import { type Attendee, joinUrlOf } from '../event.ts';
import { calendarId } from '../parameters.ts';
import { room } from '../scheduling/rooms.ts';
import { checkTime } from './check-time.ts';
import { CALENDAR_WRITE_SCOPES, CHANGES_CALENDAR, MEETING_WRITE_SCOPES } from './chosen-event.ts';
import { confirmMailing, detailsOf, nounOf, receipt } from './confirmation.ts';
import { createEventOnce, type NewEvent } from './create-once.ts';
import {
  agendaHtml,
  clears,
  FIELDS_HELP,
  fieldsInput,
  NO_TEAMS_LINK,
  plainFields,
  start,
  subject,
  TEAMS,
} from './fields.ts';
import { readRecurrence } from './recurrence-input.ts';
import { noteRoomsRequested, noteUnreservedPlace, readRoomRequest } from './room-request.ts';
import { withSpelledOutTimes } from './spoken-times.ts';
import { anyway, stopOnce } from './stop-once.ts';
import { firstDayOf, readTiming } from './timing.ts';
import { namedCalendar } from './writable-calendar.ts';

const input = { subject, start, date: text(100).optional(), ...fieldsInput, calendarId };
const hints = { ...CHANGES_CALENDAR, idempotent: false };

type CreateArguments = Arguments<typeof input> & { anyway?: boolean };

async function create(
  written: CreateArguments,
  context: Context,
  own?: string,
  invited: Attendee[] = [],
): Promise<Answer> {
  const mails = invited.length > 0;
  const args = withSpelledOutTimes(context, written, { mails });
  const timing = readTiming(context, args);
  const zone = ianaZone(args.startTimezone ?? '') ?? context.timeZone;
  const content = await agendaHtml(args.body ?? '');
  const wanted: NewEvent = {
    ...plainFields(args),
    ...timing,
    ...(content && { body: { contentType: 'html', content } }),
    ...(args.recurrence &&
      !clears(args.recurrence) && { recurrence: readRecurrence(args.recurrence, firstDayOf(timing, zone), zone) }),
    ...(args.isOnlineMeeting && TEAMS),
    ...(mails && { attendees: invited.map((attendee) => ({ type: 'required', ...attendee })) }),
    ...(context.provenanceTag && provenanceMark(context.provenanceTag)),
  };
  const mailing = { Invitation: invited };
  const calendar = await namedCalendar(context, args.calendarId);
  // The time is checked while we look for an earlier try of this request. The result is needed only if there was none.
  const checking = checkTime(context, { wanted, calendar, own, mails, anyway: args.anyway });
  checking.catch(() => {});
  const { event, existed } = await createEventOnce(context, calendar.path, wanted, async () => {
    const warnings = await stopOnce(context, { mails, anyway: args.anyway, checked: await checking });
    const details = await detailsOf(context, wanted, mails ? content : undefined);
    await confirmMailing(context, 'Create', wanted, mailing, { ...details, Also: warnings });
  });
  if (existed) {
    const done = `Nothing new was created: an identical request already made ${nounOf(event)}.`;
    return receipt(context, done, event, {}, { withLink: true });
  }
  if (args.isOnlineMeeting && !joinUrlOf(event)) context.note(NO_TEAMS_LINK);
  noteRoomsRequested(context, invited);
  noteUnreservedPlace(context, wanted.location?.displayName, wanted);
  const missing = [!content && 'agenda', !args.location && !args.isOnlineMeeting && 'place'].filter(Boolean);
  if (mails && missing.length > 0) {
    context.note(`The meeting has no ${missing.join(' and no ')}; update_meeting can add that.`);
  }
  return receipt(context, `Created ${nounOf(event)}.`, event, mailing, { withLink: true });
}

export const createEvent = defineOperation({
  name: 'create_event',
  title: 'Create event',
  description: `Creates an event with no attendees, and mails nobody. It lasts 30 minutes, or one day, unless an end or a duration is given. A clash gets a note. Repeating the same call makes no second event. ${FIELDS_HELP}`,
  ...CALENDAR_WRITE_SCOPES,
  hints,
  example: { subject: 'Focus time', start: 'tomorrow 14:00', durationMinutes: 90 },
  input,
  run: (args, context) => create(args, context),
});

export const createMeeting = defineOperation({
  name: 'create_meeting',
  title: 'Create meeting',
  description:
    'Like create_event, with up to 500 attendees of type required, optional or resource (a room). Invitations are mailed at once, so agree on the details with the person first. A clash, an absence or a start in the past stops the call, which then gives the nearest free times, until anyway is true. Where rooms are on, room requests one by name. Repeating the same call sends nothing more. is_online_meeting adds a Teams link.',
  ...MEETING_WRITE_SCOPES,
  hints,
  example: {
    subject: 'Budget review',
    start: 'Friday next week 17:00',
    attendees: SOME.address,
    isOnlineMeeting: true,
  },
  input: { ...input, attendees, room, anyway },
  async run(args, context) {
    const [named, own, request] = await Promise.all([
      readAttendees(context, args.attendees),
      ownAddresses(context),
      readRoomRequest(context, args.room),
    ]);
    const guests = named.filter((attendee) => !own.has(addressOf(attendee)));
    if (guests.length === 0 && !request)
      throw invalidArguments('attendees names nobody else. For that, use create_event.');
    // A room from the organization's own list is inside, whatever its domain.
    refuseOutsiders(context, guests);
    const location = args.location ?? request?.room.emailAddress?.name ?? undefined;
    return create(
      { ...args, location },
      context,
      [...own][0],
      withoutRepeats([...(request ? [request.room] : []), ...guests]),
    );
  },
});

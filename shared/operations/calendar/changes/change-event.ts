import { invalidArguments } from '../../../lib/errors.ts';
import type { Answer, Context } from '../../../mcp/kit/operation.ts';
import { joined, plural } from '../../../mcp/kit/text.ts';
import { addressOf } from '../../common/addresses.ts';
import { refuseOutsiders } from '../attendees.ts';
import { type Attendee, joinUrlOf } from '../event.ts';
import { patchKeeping } from './apply-exceptions.ts';
import { notTheOrganizer } from './attendee-change.ts';
import { carriedOver, carriedText } from './carry-over.ts';
import { checkTime } from './check-time.ts';
import { type ChosenEvent, readChosenEvent } from './chosen-event.ts';
import { confirmMailing, detailsOf, type Mailing, mailsAnyone, nounOf, receipt, scheduleText } from './confirmation.ts';
import { type Change, readChange, type UpdateArguments } from './event-patch.ts';
import { type EventPatch, NO_TEAMS_LINK } from './fields.ts';
import { finishedMark, unlessFinished } from './finished-split.ts';
import { noteRoomsRequested, noteUnreservedPlace } from './room-request.ts';
import { readExceptions } from './series-exceptions.ts';
import { audienceOf, readHistory, resetsOf } from './series-history.ts';
import { remainderOf, splitSeries } from './split-series.ts';
import { withSpelledOutTimes } from './spoken-times.ts';
import { type Review, stopOnce } from './stop-once.ts';

const FIELD_NAMES = {
  subject: 'subject',
  start: 'time',
  recurrence: 'recurrence',
  location: 'place',
  body: 'body',
  isOnlineMeeting: 'Teams link',
  attendees: 'attendees',
  importance: 'importance',
  sensitivity: 'sensitivity',
  showAs: 'show-as',
  categories: 'categories',
  isReminderOn: 'reminder',
  reminderMinutesBeforeStart: 'reminder',
} satisfies Partial<Record<keyof EventPatch, string>>;

const ORGANIZERS_FIELDS = ['subject', 'start', 'location', 'body', 'isOnlineMeeting', 'attendees'];
const PERSONAL_FIELDS = ['categories', 'showAs', 'isReminderOn', 'reminderMinutesBeforeStart'];

function mailingFor({ patch, added, removed, retyped }: Change, audience: Attendee[]): Mailing {
  const leaving = new Set(removed.map(addressOf));
  const staying = audience.filter((attendee) => !leaving.has(addressOf(attendee)));
  // When only the attendees change, Exchange mails just those who are added or removed.
  const onlyPeople = Object.keys(patch).every((key) => key === 'attendees');
  return { Invitation: added, Update: onlyPeople ? retyped : staying, Cancellation: removed };
}

/** Checks for obstacles: everyone's calendars if the time changes, and otherwise only those of the added attendees. */
async function checkChange(
  context: Context,
  chosen: ChosenEvent,
  change: Change,
  review: Review,
): Promise<Review['checked']> {
  const { event: before, calendar } = chosen;
  const { patch, added } = change;
  if (!patch.start && added.length === 0) return undefined;
  const newcomers = patch.start ? undefined : added;
  return checkTime(context, { ...review, wanted: { ...before, ...patch }, calendar, before, newcomers });
}

async function applyChange(context: Context, written: UpdateArguments, meetingVerb?: string): Promise<Answer> {
  const { timeZone } = context;
  const chosen = await readChosenEvent(context, written);
  const { event, named, splitDay } = chosen;
  const args = withSpelledOutTimes(context, written, { mails: !meetingVerb, current: named });
  const remainder = splitDay ? remainderOf(event, splitDay) : event;
  const [change, history] = await Promise.all([
    readChange(context, args, { event: remainder, named }),
    readHistory(context, event),
  ]);
  const { patch } = change;
  if (event.isOrganizer === false && ORGANIZERS_FIELDS.some((key) => key in patch)) throw notTheOrganizer();
  const audience = audienceOf(event, history);
  if (meetingVerb && audience.length > 0) {
    throw invalidArguments(
      `This is a meeting with ${plural(audience.length, 'attendee')}, whom a change would mail. ${context.toolName} never mails anyone, so nothing was changed. Use ${meetingVerb}.`,
    );
  }
  const fields = Object.entries(FIELD_NAMES).flatMap(([key, name]) => (key in patch ? name : []));
  const changed = [...new Set(fields)].join(', ');
  const withLink = Boolean(args.isOnlineMeeting || args.body);
  if (!changed)
    return receipt(context, `Nothing was changed: ${nounOf(event)} is already as asked.`, event, {}, { withLink });

  const mailing = mailingFor(change, audience);
  // Changed text is mailed to outsiders who are already invited, so it falls under the same rule as inviting them.
  const reworded = patch.subject ?? patch.body ?? patch.location;
  const listedRoom = addressOf(change.room);
  const reached = [...change.added, ...(reworded ? (mailing.Update ?? []) : [])];
  refuseOutsiders(
    context,
    reached.filter((one) => !listedRoom || addressOf(one) !== listedRoom),
  );
  noteUnreservedPlace(context, patch.location?.displayName, { ...event, ...patch });
  const { anyway } = args;
  if (splitDay) {
    const mark = finishedMark(context, written);
    return splitSeries(context, { ...chosen, splitDay, remainder, change, history, audience, anyway, mark });
  }

  const mails = mailsAnyone(mailing);
  const checked = await checkChange(context, chosen, change, { mails, anyway });
  const isRebuilt = patch.start && patch.recurrence !== null;
  // From a series' first occurrence, `following` changes the series itself, and still keeps its exceptions.
  const keepsExceptions = isRebuilt && event.recurrence && args.applyTo === 'following';
  const carried = keepsExceptions
    ? carriedOver(context, event, change, await readExceptions(context, event, history))
    : [];
  const sideEffects = isRebuilt && !keepsExceptions ? resetsOf(history) : carriedText(carried, mails);
  const warnings = await stopOnce(context, { mails, anyway, checked, sideEffects });
  await confirmMailing(context, 'Change', event, mailing, {
    Changes: changed,
    'New subject': patch.subject ?? undefined,
    'New time': patch.start && scheduleText({ ...event, ...patch }, timeZone),
    ...(await detailsOf(context, patch, change.agenda)),
    Also: warnings,
  });

  const updated = await patchKeeping(context, event, patch, { mails, exceptions: carried });
  noteRoomsRequested(context, patch.start ? (updated.attendees ?? []) : change.added);
  if (patch.recurrence === null) context.note('The series is now a single event; its other occurrences are gone.');
  if ((patch.isOnlineMeeting || joinUrlOf(event)) && !joinUrlOf(updated)) context.note(NO_TEAMS_LINK);
  if (change.removed.length > 0 && mailing.Update === change.retyped) {
    context.note('If someone removed was invited through a group, Outlook notifies every attendee.');
  }
  const done = joined(
    ' ',
    `Changed ${changed} of ${nounOf(event)}.`,
    patch.start && `It was ${scheduleText(event, timeZone)}.`,
  );
  const concernsOthers = Object.keys(patch).some((key) => !PERSONAL_FIELDS.includes(key));
  return receipt(context, done, updated, mailing, {
    known: concernsOthers,
    withLink,
  });
}

/** Updates or moves an event. `meetingVerb` is set for the verbs that must not mail, and names the one that may. */
export function changeEvent(context: Context, written: UpdateArguments, meetingVerb?: string): Promise<Answer> {
  return unlessFinished(context, written, () => applyChange(context, written, meetingVerb));
}

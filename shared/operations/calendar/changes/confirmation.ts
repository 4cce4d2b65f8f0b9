import { readBody } from '../../../mcp/kit/bodies.ts';
import type { Answer, Context } from '../../../mcp/kit/operation.ts';
import { joined, labelled, oneLine } from '../../../mcp/kit/text.ts';
import { addressText, type Recipient } from '../../common/addresses.ts';
import { addressList } from '../attendees.ts';
import { type CalendarEvent, joinUrlOf } from '../event.ts';
import { recurrenceText } from '../recurrence.ts';
import { whenWithZone } from '../when.ts';

/** Who is mailed, by kind of mail, such as `Invitation`. */
export type Mailing = Record<string, Recipient[]>;

type Details = Record<string, string | false | undefined>;
type Described = Omit<CalendarEvent, 'id'>;

export function mailsAnyone(mailing: Mailing): boolean {
  return Object.values(mailing).some((people) => people.length > 0);
}

/** Names the kind of event in words that tell one occurrence from its whole series. */
export function nounOf({ type, recurrence, seriesMasterId, attendees }: Described): string {
  const noun = attendees?.length ? 'meeting' : 'event';
  if (recurrence || type === 'seriesMaster') return `the whole series of the ${noun}`;
  return seriesMasterId ? `one occurrence of the ${noun}` : `the ${noun}`;
}

export function scheduleText(event: Described, zone: string): string {
  return joined(', then ', whenWithZone(event, zone), event.recurrence && recurrenceText(event.recurrence));
}

function mailingText(context: Context, mailing: Mailing, verb: string): string {
  const kinds = Object.entries(mailing).filter(([, people]) => people.length > 0);
  return labelled(Object.fromEntries(kinds.map(([kind, to]) => [`${kind} ${verb}`, addressList(context, to)])));
}

/** The parts of a new event or a patch that its recipients will read. */
export async function detailsOf(context: Context, event: Partial<CalendarEvent>, agenda?: string): Promise<Details> {
  return {
    Place: event.location ? event.location.displayName || '(none)' : undefined,
    'Teams link': event.isOnlineMeeting && 'added',
    Text: agenda && (await readBody(context, { contentType: 'html', content: agenda })).text,
  };
}

/**
 * Asks the person to approve a change that mails others. `details` are the text and changes that would go out. The call
 * runs again after the answer, so if the event has changed meanwhile, the person is asked again. This is the only such
 * guard for a deletion or a response, because Graph ignores `If-Match` on those.
 */
export async function confirmMailing(
  context: Context,
  action: string,
  event: Described,
  mailing: Mailing,
  details: Details = {},
): Promise<void> {
  const recipients = mailingText(context, mailing, 'goes to');
  if (!recipients) return;
  const subject = JSON.stringify(oneLine(event.subject));
  const facts = labelled({ When: scheduleText(event, context.timeZone), ...details });
  await context.confirm(`${action} ${nounOf(event)} ${subject} as ${context.account.upn}?\n${recipients}\n${facts}`);
}

/**
 * Builds the answer to a write from the sentence `done`, the event, and who was mailed. If `known` is false, it says
 * that they were "perhaps" mailed. A join link is long, so `withLink` is set only where it is new or was at stake.
 */
export function receipt(
  context: Context,
  done: string,
  event: CalendarEvent,
  mailing: Mailing = {},
  { known = true, withLink = false } = {},
): Answer {
  const named = (eventId: string): string => context.reference({ eventId });
  const mailed = mailingText(context, mailing, known ? 'sent to' : 'perhaps sent to');
  const notified = known ? 'Outlook notified:' : 'Microsoft does not say whether Outlook mails this:';
  const facts = labelled({
    Subject: event.subject || '(no subject)',
    Place: event.location?.displayName,
    Organizer: event.isOrganizer === false && addressText(event.organizer?.emailAddress),
    Join: withLink && joinUrlOf(event),
  });
  return {
    entries: [
      { head: done },
      { head: `Event ${named(event.id)} ${scheduleText(event, context.timeZone)}`, quoted: facts },
      ...(event.seriesMasterId ? [{ head: `The rest of series ${named(event.seriesMasterId)} is unchanged.` }] : []),
      mailed ? { head: notified, quoted: mailed } : { head: 'Nobody was notified.' },
    ],
  };
}

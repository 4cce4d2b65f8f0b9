import { withQuery } from '../../lib/graph/urls.ts';
import { answerItem, bodyFields, cutNotice, excerpt } from '../../mcp/kit/answers.ts';
import { type Context, defineOperation, READS_GRAPH, type TextEntry } from '../../mcp/kit/operation.ts';
import { id, offset } from '../../mcp/kit/parameters.ts';
import { SOME } from '../../mcp/kit/placeholders.ts';
import { joined, oneLine } from '../../mcp/kit/text.ts';
import { ATTACHMENT_FIELDS, type Attachment } from '../common/attachment.ts';
import { mailboxOwner } from '../common/mailbox-owner.ts';
import { eventIdOfMail } from '../common/meeting-event.ts';
import { attendeesJson } from './attendee-view.ts';
import { type CalendarEvent, DETAIL_FIELDS, eventPath, eventQuery, joinUrlOf } from './event.ts';
import { eventDetails, eventPreview, REPLIES_UNKNOWN, readInvitation } from './event-details.ts';
import { eventView } from './event-view.ts';
import { eventIdOf, namedEventInput } from './named-event.ts';
import { timeZone } from './parameters.ts';

const MAX_BODY_LENGTH = 20_000;

type WithAttachments = CalendarEvent & { attachments?: Attachment[] };

/** Text names the attachments, and they come with the event to save a request. */
function readWithAttachments(context: Context, eventId: string): Promise<WithAttachments> {
  const { $select, $expand } = eventQuery(context, DETAIL_FIELDS);
  const attachments = context.output.asText && `attachments($select=${ATTACHMENT_FIELDS})`;
  const query = { $select, $expand: joined(',', $expand, attachments) || undefined };
  return context.graph.get(withQuery(eventPath(context, eventId), query));
}

function attachmentEntries({ reference }: Context, { id: eventId, attachments = [] }: WithAttachments): TextEntry[] {
  return attachments
    .filter(({ isInline }) => !isInline)
    .map(({ id, name }) => ({ head: `Attachment ${reference({ eventId, attachmentId: id })}`, quoted: oneLine(name) }));
}

export const getEvent = defineOperation({
  name: 'get_event',
  title: 'Get event',
  description:
    "Reads one event with its attendees, join link and invitation text (20,000 characters at a time). Only the organizer's copy has the attendees' replies. An occurrence names its series; read that id for the recurrence pattern.",
  scopes: ['Calendars.Read'],
  optionalScopes: ['Mail.Read'],
  hints: READS_GRAPH,
  sharable: true,
  fromMail: { eventId: eventIdOfMail },
  example: { eventId: SOME.meeting },
  input: { eventId: id(), timeZone, offset },
  async run(args, context) {
    const { output } = context;
    const event = await readWithAttachments(context, args.eventId);
    if (output.untouched) return { data: { ...event } };
    const invitation = await readInvitation(context, event);
    const { agenda, dialIn, joinUrl } = invitation;
    // Text has lines of its own for the link and the dial-in details.
    const whole = output.asText ? agenda : joined('\n\n', agenda, !joinUrlOf(event) && joinUrl, dialIn);
    const body = excerpt(context, whole, MAX_BODY_LENGTH, args.offset);
    const bodyPreview = output.asText ? undefined : await eventPreview(context, event);
    if (!output.asText && event.isOrganizer === false && event.attendees?.length) context.note(REPLIES_UNKNOWN);
    const row = eventView(context, args.timeZone);
    const view = {
      json: () => ({ ...row.json(event), bodyPreview, ...bodyFields(body) }),
      summary: () => ({
        ...row.summary(event),
        attendees: attendeesJson(event, mailboxOwner(context)),
        bodyPreview,
        hasAttachments: event.hasAttachments ?? false,
        type: event.type ?? null,
        seriesMasterId: event.seriesMasterId ?? null,
        webLink: event.webLink ?? null,
      }),
      text: () => [
        ...eventDetails(context, event, invitation),
        ...attachmentEntries(context, event),
        ...(body.text ? [{ head: 'Body:', quoted: body.text }] : []),
        ...cutNotice(body),
      ],
    };
    return answerItem(context, view, event);
  },
});

/** `get_event` where an event can also be given by its subject. The connector's contract takes only ids. */
export const getNamedEvent = defineOperation({
  ...getEvent,
  input: { ...namedEventInput, timeZone, offset },
  run: async (args, context) => getEvent.run({ ...args, eventId: await eventIdOf(context, args) }, context),
});

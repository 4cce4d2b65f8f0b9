import * as z from 'zod';
import { invalidArguments } from '../../../lib/errors.ts';
import { type Arguments, type Context, defineOperation } from '../../../mcp/kit/operation.ts';
import { text } from '../../../mcp/kit/parameters.ts';
import { SOME } from '../../../mcp/kit/placeholders.ts';
import { joined } from '../../../mcp/kit/text.ts';
import { eventIdOfMail } from '../../common/meeting-event.ts';
import { type CalendarEvent, eventPath, type Timed } from '../event.ts';
import { comment, plainResponse } from '../parameters.ts';
import { spanIn, whenWithZone } from '../when.ts';
import { CALENDAR_WRITE_SCOPES, CHANGES_CALENDAR, eventChoice, readChosenEvent } from './chosen-event.ts';
import { confirmMailing, nounOf, receipt } from './confirmation.ts';
import { recordProposal, wasProposed } from './sent-proposal.ts';
import { withSpelledOutTimes } from './spoken-times.ts';
import { readTiming } from './timing.ts';

const RESPONSES = {
  accept: { action: 'accept', status: 'accepted', asking: 'Accept', done: 'Accepted' },
  tentative: {
    action: 'tentativelyAccept',
    status: 'tentativelyAccepted',
    asking: 'Tentatively accept',
    done: 'Tentatively accepted',
  },
  decline: { action: 'decline', status: 'declined', asking: 'Decline', done: 'Declined' },
};

const input = {
  ...eventChoice,
  response: z.preprocess(plainResponse, z.enum(['accept', 'tentative', 'decline'])),
  comment,
  sendResponse: z.boolean().default(true).describe('false does not mail the organizer'),
  start: text(100, 'Another time to propose, with tentative or decline').optional(),
  end: text(100).optional(),
};

/** The time that the response proposes, if any. It keeps the meeting's length unless an end is given. */
function readProposal(context: Context, args: Arguments<typeof input>, event: CalendarEvent): Timed | undefined {
  if (!args.start && !args.end) return undefined;
  if (args.response === 'accept' || !args.sendResponse) {
    throw invalidArguments('A new time can be proposed only in a tentative or decline response that is sent.');
  }
  if (event.allowNewTimeProposals === false) {
    throw invalidArguments(
      'The organizer does not allow proposals for this meeting. Name the time in a comment instead.',
    );
  }
  if (event.recurrence) throw invalidArguments('A new time can be proposed for one occurrence, but not for a series.');
  const proposed = readTiming(context, withSpelledOutTimes(context, args, { mails: true, current: event }), event);
  if (spanIn(proposed, context.timeZone).end < Date.now()) throw invalidArguments('The proposed time is in the past.');
  return proposed;
}

export const respondEvent = defineOperation({
  name: 'respond_event',
  title: 'Respond to invitation',
  description: `Answers an invitation, and mails the organizer unless send_response is false. Declining takes the meeting off the calendar. proposed_start, with tentative or decline, proposes another time to the organizer. An occurrence's id answers for that occurrence alone, unless apply_to is series. event_id can also be the subject of one invitation in the next 30 days, or on event_date.`,
  ...CALENDAR_WRITE_SCOPES,
  optionalScopes: [...(CALENDAR_WRITE_SCOPES.optionalScopes ?? []), 'Mail.Read'],
  hints: CHANGES_CALENDAR,
  fromMail: { eventId: eventIdOfMail },
  example: { eventId: SOME.invitation, response: 'tentative', start: 'tomorrow 15:00' },
  input,
  async run(args, context) {
    if (args.comment && !args.sendResponse) {
      throw invalidArguments('A comment travels in the response, so it cannot go with send_response false.');
    }
    const { event } = await readChosenEvent(context, { ...args, isInvitation: true });
    if (event.isOrganizer) throw invalidArguments('You organize this event, so there is no invitation to answer.');
    if (event.isCancelled)
      throw invalidArguments('This meeting was cancelled. delete_event takes it off the calendar.');
    const { action, status, asking, done } = RESPONSES[args.response];
    const proposed = readProposal(context, args, event);
    const isRepeat = event.responseStatus?.response === status;
    if (isRepeat && !args.comment && !proposed) {
      return receipt(context, `Nothing was changed: you had already ${done.toLowerCase()} ${nounOf(event)}.`, event);
    }
    const proposal = proposed && { time: proposed, comment: args.comment };
    if (isRepeat && proposal && (await wasProposed(context, event, proposal))) {
      const advice = 'To send it again, give another comment.';
      return receipt(context, `Nothing was changed: you had already proposed that time. ${advice}`, event);
    }

    const sendResponse = args.sendResponse && (event.responseRequested !== false || proposed !== undefined);
    if (args.sendResponse && !sendResponse) {
      context.note(`The organizer asked for no responses, so none was sent${args.comment ? ', nor the comment' : ''}.`);
    }
    const mailing = { Response: sendResponse && event.organizer ? [event.organizer] : [] };
    const proposedText = proposed && whenWithZone(proposed, context.timeZone);
    await confirmMailing(context, asking, event, mailing, { Comment: args.comment, 'Proposed time': proposedText });
    await context.graph.send('POST', `${eventPath(context, event.id)}/${action}`, {
      sendResponse,
      comment: sendResponse ? args.comment : undefined,
      proposedNewTime: proposed && { start: proposed.start, end: proposed.end },
    });
    // Declining takes the meeting off the calendar, so only a tentative response can be repeated.
    if (proposal && args.response === 'tentative') await recordProposal(context, event, proposal);
    const outcome = proposed && `Proposed ${proposedText}; the meeting moves only if the organizer agrees.`;
    return receipt(context, joined(' ', `${done} ${nounOf(event)}.`, outcome), event, mailing);
  },
});

import { invalidArguments } from '../../../lib/errors.ts';
import { type Answer, type Context, defineOperation } from '../../../mcp/kit/operation.ts';
import { SOME } from '../../../mcp/kit/placeholders.ts';
import { addDays } from '../days.ts';
import { type CalendarEvent, eventPath } from '../event.ts';
import { comment } from '../parameters.ts';
import {
  APPLY_TO_HELP,
  CALENDAR_WRITE_SCOPES,
  CHANGES_CALENDAR,
  eventChoice,
  readChosenEvent,
} from './chosen-event.ts';
import { confirmMailing, mailsAnyone, nounOf, receipt } from './confirmation.ts';
import { finishedMark, unlessFinished } from './finished-split.ts';
import { readExceptions } from './series-exceptions.ts';
import { audienceOf, readHistory } from './series-history.ts';
import { shorteningRisks, shortenSeries } from './shorten-series.ts';
import { anyway, stopOnce } from './stop-once.ts';

const hints = { ...CHANGES_CALENDAR, destructive: true };

/** Microsoft documents a silent decline, but not whether deleting an invitation mails its organizer. */
async function removeInvitation(context: Context, event: CalendarEvent): Promise<Answer> {
  const path = eventPath(context, event.id);
  const gone = { ...event, isCancelled: true };
  context.note('Only your copy is gone; the meeting goes ahead.');
  if (event.responseStatus?.response !== 'declined') {
    await context.graph.send('POST', `${path}/decline`, { sendResponse: false });
    context.note('If Outlook is set to show declined events, it still shows as one.');
    return receipt(context, `Removed ${nounOf(event)} by declining it without a response.`, gone);
  }
  const mailing = { Response: event.organizer ? [event.organizer] : [] };
  await confirmMailing(context, 'Delete', event, mailing);
  await context.graph.send('DELETE', path);
  return receipt(context, `Deleted ${nounOf(event)}.`, gone, mailing, { known: false });
}

/** The earlier occurrences stay, so attendees get an update of the series rather than a cancellation. */
async function endSeries(
  context: Context,
  series: CalendarEvent,
  day: string,
  args: { anyway?: boolean },
): Promise<Answer> {
  const history = await readHistory(context, series);
  const mailing = { Update: audienceOf(series, history) };
  const earlier = await readExceptions(context, series, history, day);
  const shortening = { series, earlier, day, mails: mailsAnyone(mailing), mark: finishedMark(context, args) };
  const warnings = await stopOnce(context, {
    mails: shortening.mails,
    anyway: args.anyway,
    sideEffects: shorteningRisks(shortening),
  });
  await confirmMailing(context, `From ${day} on, end`, series, mailing, { Also: warnings });
  const shortened = await shortenSeries(context, shortening);
  return receipt(
    context,
    `The series now ends on ${addDays(day, -1)}, and its earlier occurrences stay.`,
    shortened,
    mailing,
  );
}

export const deleteEvent = defineOperation({
  name: 'delete_event',
  title: 'Delete event',
  description: `Deletes an event. If it is a meeting that you organize, its attendees are mailed a cancellation; there is no silent way. ${APPLY_TO_HELP}`,
  ...CALENDAR_WRITE_SCOPES,
  hints,
  example: { eventId: SOME.appointment },
  input: { ...eventChoice, anyway },
  run: (args, context) =>
    unlessFinished(context, args, async () => {
      const { event, splitDay } = await readChosenEvent(context, args);
      if (splitDay) return endSeries(context, event, splitDay, args);
      if (event.isOrganizer === false && !event.isCancelled) return removeInvitation(context, event);
      const mailing = { Cancellation: event.isCancelled ? [] : audienceOf(event, await readHistory(context, event)) };
      await confirmMailing(context, 'Delete', event, mailing);
      await context.graph.send('DELETE', eventPath(context, event.id));
      return receipt(context, `Deleted ${nounOf(event)}.`, { ...event, isCancelled: true }, mailing);
    }),
});

export const cancelMeeting = defineOperation({
  name: 'cancel_meeting',
  title: 'Cancel meeting',
  description: `Cancels a meeting that you organize, and mails its attendees the cancellation with an optional comment. With apply_to following they get an update that ends the series. ${APPLY_TO_HELP}`,
  ...CALENDAR_WRITE_SCOPES,
  hints,
  example: { eventId: SOME.meeting, comment: 'The survey is postponed.' },
  input: { ...eventChoice, comment, anyway },
  run: (args, context) =>
    unlessFinished(context, args, async () => {
      const { event, splitDay } = await readChosenEvent(context, args);
      if (splitDay && args.comment) {
        throw invalidArguments('Ending a series mails an update, which cannot carry a comment. Leave the comment out.');
      }
      if (splitDay) return endSeries(context, event, splitDay, args);
      if (event.isOrganizer === false) {
        throw invalidArguments('Only its organizer can cancel a meeting. To stay away, decline it with respond_event.');
      }
      if (event.isCancelled)
        return receipt(context, `Nothing was changed: ${nounOf(event)} is already cancelled.`, event);
      const mailing = { Cancellation: audienceOf(event, await readHistory(context, event)) };
      await confirmMailing(context, 'Cancel', event, mailing, { Comment: args.comment });
      const path = eventPath(context, event.id);
      // Graph documents cancelling only for events with attendees.
      if (mailing.Cancellation.length === 0) await context.graph.send('DELETE', path);
      else await context.graph.send('POST', `${path}/cancel`, { comment: args.comment });
      return receipt(context, `Cancelled ${nounOf(event)}.`, { ...event, isCancelled: true }, mailing);
    }),
});

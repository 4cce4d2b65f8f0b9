/** Cancels and edits single occurrences again, where Exchange has not kept that. */
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../../lib/errors.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { joined } from '../../../mcp/kit/text.ts';
import { orFailure } from '../../common/optional.ts';
import { type CalendarEvent, eventPath, readEvent } from '../event.ts';
import { subjectText } from '../event-view.ts';
import { whenWithZone } from '../when.ts';
import { splitBody } from './event-patch.ts';
import type { EventPatch } from './fields.ts';
import { patchEvent } from './patch-event.ts';
import { exceptionsText, type SeriesException } from './series-exceptions.ts';
import { readHistory } from './series-history.ts';
import { sameTiming } from './timing.ts';

/** Makes the exceptions that the series lacks, and returns those that failed. */
async function makeMissing(
  context: Context,
  series: CalendarEvent,
  exceptions: SeriesException[],
): Promise<SeriesException[]> {
  const now = await orFailure(readHistory(context, series));
  if (now instanceof Failure) return exceptions;
  const failed: SeriesException[] = [];
  for (const exception of exceptions) {
    const occurrence = now.occurrences.get(exception.day);
    if (!occurrence || (exception.edit && occurrence.type === 'exception')) continue;
    const { fields } = exception.edit ?? {};
    const body = fields?.body && { ...fields.body, content: fields.body.content + splitBody(series).block };
    const target = eventPath(context, occurrence.id);
    const write = fields
      ? context.graph.send('PATCH', target, { ...fields, body })
      : context.graph.send('DELETE', target);
    if ((await orFailure(write)) instanceof Failure) failed.push(exception);
  }
  return failed;
}

/** Gives the series these exceptions, and returns those that failed twice. Nothing is written or mailed twice. */
export async function applyExceptions(
  context: Context,
  series: CalendarEvent,
  exceptions: SeriesException[],
): Promise<SeriesException[]> {
  const failed = exceptions.length > 0 ? await makeMissing(context, series, exceptions) : [];
  return failed.length > 0 ? makeMissing(context, series, failed) : [];
}

/** Like `applyExceptions`, after a change that cannot be taken back. A failure is therefore reported, not thrown. */
async function restoreExceptions(
  context: Context,
  series: CalendarEvent,
  exceptions: SeriesException[],
): Promise<void> {
  const failed = await applyExceptions(context, series, exceptions);
  if (failed.length === 0) return;
  const edits = failed.flatMap(({ day, edit }) => {
    if (!edit) return [];
    const was = `${whenWithZone(edit.occurrence, context.timeZone)} ${JSON.stringify(subjectText(edit.occurrence))}`;
    return `The one of ${day} was ${was}, with its own ${Object.keys(edit.fields).join(', ')}.`;
  });
  const lost = `Outlook may have reset ${exceptionsText(failed)}, and that could not be put back. Check those days.`;
  context.partial(joined(' ', lost, ...edits));
}

/** Patches an event and, if it is a series that Exchange then rebuilds, gives it these exceptions. */
export async function patchKeeping(
  context: Context,
  event: CalendarEvent,
  patch: EventPatch,
  { mails, exceptions }: { mails: boolean; exceptions: SeriesException[] },
): Promise<CalendarEvent> {
  const patched = await patchEvent(context, event, patch, mails).catch(async (error: unknown) => {
    // The patch may have gone through although its reply was lost, and a repeat would find no exceptions to keep.
    const now = exceptions.length > 0 ? await orFailure(readEvent(context, event.id)) : event;
    const isUntouched =
      now instanceof Failure || (sameTiming(now, event) && isDeepStrictEqual(now.recurrence, event.recurrence));
    if (!isUntouched) await restoreExceptions(context, now, exceptions);
    throw error;
  });
  await restoreExceptions(context, patched, exceptions);
  return patched;
}

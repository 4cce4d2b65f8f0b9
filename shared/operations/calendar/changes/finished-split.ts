/**
 * A change with `apply_to: following` removes the occurrence that named it, so a repeat finds nothing under that id.
 * The change's last write therefore marks the shortened series, and a repeat looks for that mark.
 */
import { hash } from 'node:crypto';
import { Failure } from '../../../lib/errors.ts';
import { propertyFilter, propertyMark, type Tagged } from '../../../lib/graph/provenance.ts';
import { path, withQuery } from '../../../lib/graph/urls.ts';
import type { Answer, Context } from '../../../mcp/kit/operation.ts';
import { orFailure } from '../../common/optional.ts';
import { readCalendars } from '../calendars.ts';
import { type CalendarEvent, EVENT_FIELDS } from '../event.ts';
import { receipt } from './confirmation.ts';

interface Request {
  applyTo?: string;
  anyway?: boolean;
}

/** One of our own properties on a series, by which a later call finds it. */
export type SplitMark = Tagged & { filter: string };

function markOf(name: string, facts: unknown): SplitMark {
  const value = hash('sha256', JSON.stringify(facts));
  return { ...propertyMark(name, value), filter: propertyFilter(name, value) };
}

/** Another change to the same occurrence has another mark, so it is never reported as done. */
function shortenedMark({ toolName }: Context, { anyway, ...request }: Request): SplitMark {
  return markOf('shortenedBy', [toolName, Object.entries(request).sort()]);
}

export function finishedMark(context: Context, request: Request): Tagged {
  const { filter, ...mark } = shortenedMark(context, request);
  return mark;
}

/** A new series cannot be recognized by its first occurrence, which may have been given a subject or time of its own. */
export function successorMark(series: CalendarEvent, day: string, wanted: object): SplitMark {
  return markOf('successorOf', [series.id, day, wanted]);
}

export async function findMarked(
  context: Context,
  calendar: string,
  mark: SplitMark,
): Promise<CalendarEvent | undefined> {
  const target = withQuery(`${calendar}/events`, { $filter: mark.filter, $select: `${EVENT_FIELDS},body`, $top: 1 });
  return (await context.graph.get<{ value?: CalendarEvent[] }>(target)).value?.[0];
}

/** Graph lists the events of one calendar at a time. A calendar that cannot be read is passed over. */
async function findInAnyCalendar(context: Context, mark: SplitMark): Promise<CalendarEvent | undefined> {
  const searches = (await readCalendars(context))
    .filter(({ canEdit }) => canEdit !== false)
    .map(({ id }) => orFailure(findMarked(context, context.mailbox + path`/calendars/${id}`, mark)));
  return (await Promise.all(searches)).find((found): found is CalendarEvent => !!found && !(found instanceof Failure));
}

/** Makes the change, or says that the same call has already made it. */
export async function unlessFinished(
  context: Context,
  request: Request,
  change: () => Promise<Answer>,
): Promise<Answer> {
  try {
    return await change();
  } catch (error) {
    if (request.applyTo !== 'following' || !(error instanceof Failure) || error.code !== 'not_found') throw error;
    const series = await orFailure(findInAnyCalendar(context, shortenedMark(context, request)));
    if (series && !(series instanceof Failure)) {
      const done =
        'Nothing was changed: an earlier call already did this. This is the part of the series that it kept.';
      return receipt(context, done, series);
    }
    const hint =
      'An earlier change to the series may have replaced this occurrence; list_events shows what is there now.';
    throw new Failure('not_found', `${error.message} ${hint}`);
  }
}

import { SECOND_MS, shortTime, utcTimestamp } from '../../lib/content/time.ts';
import { readAll } from '../../lib/graph/paging.ts';
import { withQuery } from '../../lib/graph/urls.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { joined } from '../../mcp/kit/text.ts';
import { ownAddresses } from '../people/own-addresses.ts';
import { readDiscarded } from './discarded.ts';
import { folderIdOf } from './folders.ts';
import { MESSAGE_FIELDS, type Message, receivedAt } from './message.ts';
import { SIGNAL_FIELDS } from './signals.ts';
import type { Mailbox } from './unanswered.ts';

/** Enough to tell whose turn it is in a thread, and what is bulk or discarded. */
export const THREAD_FIELDS = `${MESSAGE_FIELDS},${SIGNAL_FIELDS}`;

const ROWS_PER_REQUEST = 1000;
const MAX_MESSAGES = 12_000;
const AT_ONCE = 4;

export interface RecentMail {
  /** Newest first, without bodies. */
  rows: Message[];
  /** Set when only the mail from this instant on could be read. */
  readSince?: number;
}

export async function readMailbox(context: Context): Promise<Mailbox> {
  const [own, sentFolder, discarded] = await Promise.all([
    ownAddresses(context),
    folderIdOf(context, 'sentitems'),
    readDiscarded(context),
  ]);
  return { own, sentFolder, discardedFolders: [...discarded.keys()] };
}

function readSlice(
  context: Context,
  since: number,
  until: number | undefined,
  limit: number,
): ReturnType<typeof readAll<Message>> {
  const upperBound = until !== undefined && `receivedDateTime lt ${utcTimestamp(until)}`;
  const target = withQuery(`${context.mailbox}/messages`, {
    $filter: joined(' and ', `receivedDateTime ge ${utcTimestamp(since)}`, upperBound),
    $orderby: 'receivedDateTime desc',
    $top: Math.min(ROWS_PER_REQUEST, limit),
    $select: THREAD_FIELDS,
  });
  return readAll<Message>(context.graph, target, { limit });
}

/** The mail of every folder in a period. What one request cannot hold is read in four slices side by side. */
export async function readPeriodsMail(context: Context, since: number, until?: number): Promise<RecentMail> {
  const newest = await readSlice(context, since, until, ROWS_PER_REQUEST);
  const oldest = newest.rows.at(-1);
  if (newest.complete || !oldest) return { rows: newest.rows };
  // The slices overlap the first request by a second, since it may have ended among messages of one second.
  const end = Math.min(receivedAt(oldest) + SECOND_MS, until ?? Number.POSITIVE_INFINITY);
  const boundary = (index: number): number => Math.round(end - ((end - since) * index) / AT_ONCE);
  const slices = await Promise.allSettled(
    Array.from({ length: AT_ONCE }, (_, index) =>
      readSlice(context, boundary(index + 1), boundary(index), MAX_MESSAGES / AT_ONCE),
    ),
  );
  const byId = new Map(newest.rows.map((row) => [row.id, row]));
  for (const slice of slices) {
    for (const row of slice.status === 'fulfilled' ? slice.value.rows : []) byId.set(row.id, row);
    if (slice.status === 'fulfilled' && slice.value.complete) continue;
    // Older slices are dropped too, because a thread cannot be judged across a gap.
    const rows = [...byId.values()];
    return { rows, readSince: receivedAt(rows.at(-1) ?? oldest) + SECOND_MS };
  }
  return { rows: [...byId.values()] };
}

/** The mail since an instant, and what is needed to tell whose it is. It says so when not all could be read. */
export async function readRecentMail(
  context: Context,
  since: number,
  until?: number,
): Promise<RecentMail & { mailbox: Mailbox }> {
  const [{ rows, readSince }, mailbox] = await Promise.all([
    readPeriodsMail(context, since, until),
    readMailbox(context),
  ]);
  if (readSince !== undefined) {
    const time = shortTime(utcTimestamp(readSince), context.timeZone);
    context.partial(
      `Only the newest ${rows.length} messages were read, back to ${time}. Give that as until for older ones.`,
    );
  }
  return { rows, readSince, mailbox };
}

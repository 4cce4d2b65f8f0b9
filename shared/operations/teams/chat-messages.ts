import type { ChatMessage } from '../../lib/content/chat-message.ts';
import { utcTimestamp } from '../../lib/content/time.ts';
import type { Period } from '../../lib/content/time-bounds.ts';
import { type Page, type Paging, readAll } from '../../lib/graph/paging.ts';
import { withQuery } from '../../lib/graph/urls.ts';
import { reported } from '../../mcp/kit/gather.ts';
import { createdAt, modifiedAt } from './message.ts';
import { pageByTime, readTeamsPage, remembered, remembering } from './paging.ts';
import { MAX_PAGE_SIZE } from './parameters.ts';
import { type ChatPlace, messagesPath } from './place.ts';

const MAX_CHANGED = 1000;

/** One of Graph's pages of the messages written in a period, newest first. Graph can bound only its end. */
export async function readWritten(
  paging: Paging,
  place: ChatPlace,
  { since = Number.NEGATIVE_INFINITY, until }: Period,
  size: number,
): Promise<Page<ChatMessage>> {
  const page = await readTeamsPage<ChatMessage>(paging, {
    first: withQuery(messagesPath(place), {
      $orderby: 'createdDateTime desc',
      $filter: until === undefined ? undefined : `createdDateTime lt ${utcTimestamp(until)}`,
      $top: size,
    }),
    size,
    // Graph repeats rows across pages, but two that were written at different times are not one message.
    identityOf: (message) => `${message.id} ${createdAt(message)}`,
    keep: (message) => until === undefined || createdAt(message) < until,
  });
  const rows = page.rows.filter((message) => createdAt(message) >= since);
  const reachedStart = rows.length < page.rows.length;
  return { rows, after: (count) => (reachedStart && count >= rows.length ? undefined : page.after(count)) };
}

/**
 * Like `readWritten`, but its cursor holds the time of the last message in place of Graph's link, which is several
 * times as long. The link is kept only for a page whose messages all have the same time.
 */
export async function readWrittenByTime(
  paging: Paging,
  place: ChatPlace,
  period: Period,
  size: number,
): Promise<Page<ChatMessage>> {
  const { before, tied = 0 } = remembered(paging);
  const page = await (before === undefined
    ? readWritten(paging, place, period, size)
    : readWritten(
        { ...paging, resume: undefined },
        place,
        { ...period, until: before + 1 },
        Math.min(size + tied, MAX_PAGE_SIZE),
      ));
  const delivered = page.rows.slice(0, tied).filter((message) => createdAt(message) === before).length;
  return {
    rows: page.rows.slice(delivered, delivered + size),
    after(count) {
      const position = page.after(delivered + count);
      const times = page.rows.slice(0, delivered + count).map(createdAt);
      const last = times.at(-1);
      if (!position || last === times[0]) return position;
      return { state: { before: last, tied: times.filter((time) => time === last).length } };
    },
  };
}

/**
 * The messages modified after `since`, in the order of writing, newest first. Graph filters by modification only when
 * it also sorts by it. When they fit on one page, they are sorted here. Otherwise the messages written after `since`
 * are paged first, and the older messages that were changed follow.
 */
export async function readChanged(
  paging: Paging,
  place: ChatPlace,
  since: number,
  wantedSize: number,
): Promise<Page<ChatMessage>> {
  const { size = wantedSize } = remembered(paging);
  const first = withQuery(messagesPath(place), {
    $orderby: 'lastModifiedDateTime desc',
    $filter: `lastModifiedDateTime gt ${utcTimestamp(since)}`,
    $top: MAX_PAGE_SIZE,
  });
  const keep = (message: ChatMessage): boolean => modifiedAt(message) > since;
  const sorted = (from: Paging, rows: ChatMessage[]): Page<ChatMessage> =>
    remembering(pageByTime(from, rows, createdAt, size), { size });
  async function sortedFrom(from: Paging): Promise<Page<ChatMessage>> {
    const changed = await readAll(paging.graph, first, { limit: MAX_CHANGED, keep });
    return sorted(from, reported(paging, changed, 'changed messages'));
  }

  if (paging.resume && !paging.resume.target) return sortedFrom(paging);
  if (!paging.resume) {
    const few = await readAll(paging.graph, first, { limit: MAX_PAGE_SIZE, maxRequests: 1, keep });
    if (few.complete) return sorted(paging, few.rows);
  }
  const older = { state: { before: since, size } };
  const written = await readWritten(paging, place, { since: since + 1 }, size);
  if (written.rows.length === 0 && !written.after(0)) return sortedFrom({ ...paging, resume: older });
  return { rows: written.rows, after: (count) => written.after(count) ?? older };
}

import * as z from 'zod';
import { SECOND_MS, utcTimestamp } from '../../lib/content/time.ts';
import { invocationFailure } from '../../lib/errors.ts';
import { type Keyset, type Page, pageAfterKey, readAll, resumedState } from '../../lib/graph/paging.ts';
import { type QueryOptions, withQuery } from '../../lib/graph/urls.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { failedOnBodies, WITH_BODIES } from './bodies.ts';
import { type Message, receivedAt, rowOptions } from './message.ts';

export interface SortedQuery {
  collection: string;
  filter: string;
  size: number;
  order: 'oldest first' | 'newest first';
}

const timeAndId = z.tuple([z.number(), z.string()]);
type SortKey = z.output<typeof timeAndId>;

const MAX_SORTED = 10_000;
const FIRST_TRY = { least: 20, most: 50 };

function byDate(order: SortedQuery['order']): Keyset<Message, SortKey> {
  const direction = order === 'oldest first' ? 1 : -1;
  return {
    keyOf: (message) => [receivedAt(message) || 0, message.id],
    compare: (a, b) => direction * (a[0] - b[0] || Number(a[1] > b[1]) - Number(a[1] < b[1])),
  };
}

/**
 * A page in date order for a filter that Graph refuses to sort. All matching ids are sorted here, since sorting each of
 * Graph's pages would be wrong. Rows have their bodies unless those are too large. `previous` ended the page before.
 */
export async function readSorted(
  context: Context,
  { collection, filter, size, order }: SortedQuery,
): Promise<Page<Message> & { previous?: Message }> {
  const { graph } = context;
  const last = resumedState(context, timeAndId);
  const keyset = byDate(order);

  function readRows(
    query: QueryOptions,
    options: Parameters<typeof readAll<Message>>[2],
  ): ReturnType<typeof readAll<Message>> {
    const read = (withBodies: boolean): ReturnType<typeof readAll<Message>> =>
      readAll(graph, withQuery(collection, { ...query, ...rowOptions(context, { withBodies }) }), {
        ...WITH_BODIES,
        ...options,
      });
    return read(true).catch((error: unknown) => (failedOnBodies(error) ? read(false) : Promise.reject(error)));
  }

  // Most threads are short enough for one request.
  if (!last) {
    const $top = Math.min(Math.max(size, FIRST_TRY.least), FIRST_TRY.most);
    const whole = await readRows({ $filter: filter || undefined, $top }, { limit: $top, maxRequests: 1 });
    if (whole.complete) return pageAfterKey(whole.rows, keyset, size, undefined);
  }

  const indexTarget = withQuery(collection, {
    $filter: filter || undefined,
    $select: 'id,receivedDateTime',
    $top: 1000,
  });
  const index = await readAll<Message>(graph, indexTarget, { limit: MAX_SORTED });
  if (!index.complete) {
    context.partial(index.reason ?? `Only ${index.rows.length} matching messages could be sorted; narrow the request.`);
  }
  const page = pageAfterKey(index.rows, keyset, size, last);
  if (page.rows.length === 0) return page;

  const wanted = [...(last ? [last] : []), ...page.rows.map(keyset.keyOf)];
  const times = wanted.map(([time]) => time);
  const ids = new Set(wanted.map(([, id]) => id));
  // Exchange keeps fractions of a second that it does not show.
  const [from, to] = [Math.min(...times), Math.max(...times) + SECOND_MS].map(utcTimestamp);
  const $filter = `receivedDateTime ge ${from} and receivedDateTime lt ${to}${filter && ` and (${filter})`}`;
  const $top = Math.min(wanted.length + 1, FIRST_TRY.most + 2);
  const found = await readRows({ $filter, $top }, { limit: wanted.length, keep: ({ id }) => ids.has(id) });
  if (found.rows.length < wanted.length && !found.complete) {
    throw invocationFailure('upstream', found.reason ?? 'Too many messages share one timestamp to be paged in order.');
  }
  const byId = new Map(found.rows.map((row) => [row.id, row]));
  const present = page.rows.filter(({ id }) => byId.has(id));
  return {
    ...narrowed(page, present),
    rows: present.flatMap(({ id }) => byId.get(id) ?? []),
    previous: byId.get(last?.[1] ?? ''),
  };
}

/** The same page with only some of its rows. */
export function narrowed<Row>({ rows, after }: Page<Row>, kept: Row[]): Page<Row> {
  return { rows: kept, after: (count) => after(count < kept.length ? rows.indexOf(kept[count] as Row) : rows.length) };
}

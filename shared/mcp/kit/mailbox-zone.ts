import { HOUR_MS } from '../../lib/content/time.ts';
import { ianaZone } from '../../lib/content/zones.ts';
import { Failure } from '../../lib/errors.ts';
import type { GraphClient } from '../../lib/graph/client.ts';
import { withQuery } from '../../lib/graph/urls.ts';
import { type AccountMemory, today } from '../../lib/storage/account-memory.ts';
import type { Context } from './operation.ts';

type Asker = Pick<Context, 'graph' | 'account' | 'lacks' | 'note'>;

const TIME_TO_LEARN_MS = 8000;
// These failures would recur on the next call, so they are remembered as "the mailbox names no zone".
const LASTING: Failure['code'][] = ['no_mailbox', 'personal_account', 'forbidden', 'not_found', 'bad_request'];

const isTemporary = (error: unknown): boolean =>
  error instanceof Failure && error.code !== 'reconnect' && error.code !== 'cancelled';

async function fromSettings(graph: GraphClient): Promise<string | undefined> {
  const { timeZone } = await graph.get<{ timeZone?: string }>('/me/mailboxSettings');
  return ianaZone(timeZone ?? '');
}

/** Working hours name their zone, and need only the calendar permission. */
async function fromWorkingHours(graph: GraphClient, address: string): Promise<string | undefined> {
  const at = (ms: number): object => ({
    dateTime: new Date(Date.now() + ms).toISOString().slice(0, 19),
    timeZone: 'UTC',
  });
  const { value } = await graph.send<{ value?: { workingHours?: { timeZone?: { name?: string } } }[] }>(
    'POST',
    '/me/calendar/getSchedule',
    { schedules: [address], startTime: at(0), endTime: at(HOUR_MS) },
  );
  return ianaZone(value?.[0]?.workingHours?.timeZone?.name ?? '');
}

async function fromOwnEvents(graph: GraphClient): Promise<string | undefined> {
  const { value = [] } = await graph.get<{ value?: { isOrganizer?: boolean; originalStartTimeZone?: string }[] }>(
    withQuery('/me/events', { $select: 'isOrganizer,originalStartTimeZone', $top: 100 }),
  );
  const zones = value.flatMap((event) => (event.isOrganizer && ianaZone(event.originalStartTimeZone ?? '')) || []);
  const uses = (zone: string): number => zones.filter((other) => other === zone).length;
  return [...new Set(zones)].sort((one, other) => uses(other) - uses(one))[0];
}

async function learn({ graph: whole, account, lacks }: Asker): Promise<string | undefined> {
  const graph = whole.until(Date.now() + TIME_TO_LEARN_MS);
  const sources = [
    ...(lacks('MailboxSettings.Read') ? [] : [() => fromSettings(graph)]),
    () => fromWorkingHours(graph, account.upn),
    () => fromOwnEvents(graph),
  ];
  for (const source of sources) {
    const zone = await source().catch((error: unknown) => {
      if (error instanceof Failure && LASTING.includes(error.code)) return undefined;
      throw error;
    });
    if (zone) return zone;
  }
  return undefined;
}

/** The mailbox's own zone, if it names one. Graph is asked once a day, so that the zone follows someone who moves. */
export async function mailboxZone(asker: Asker, memory: AccountMemory): Promise<string | undefined> {
  const { account } = asker;
  const { timeZone: known, zoneSoughtOn } = await memory.recall(account);
  if (zoneSoughtOn === today() || asker.lacks('Calendars.Read')) return known;
  const learned = await learn(asker).catch((error: unknown) => {
    // A fault leaves the known zone in use for another day, rather than slowing every call while it lasts.
    if (known && isTemporary(error)) return undefined;
    throw error;
  });
  // If this write fails, the next call only asks again.
  await memory.rememberZone(account, learned).catch(() => {});
  return learned ?? known;
}

export interface DefaultZone {
  timeZone: string;
  /** Set while Graph is being asked again. It gives the new zone, if the mailbox has moved. */
  moved?: Promise<string | undefined>;
}

/**
 * The zone for a caller who has chosen none: the mailbox's own, or else UTC with a note. A read starts in the known zone
 * while that is checked. A write waits for the check, because it cannot be made again in another zone.
 */
export async function defaultZone(asker: Asker, memory: AccountMemory, writes: boolean): Promise<DefaultZone> {
  try {
    const { timeZone: known, zoneSoughtOn } = await memory.recall(asker.account);
    if (known && zoneSoughtOn === today()) return { timeZone: known };
    const latest = mailboxZone({ ...asker }, memory);
    if (known && !writes) {
      return {
        timeZone: known,
        moved: latest.then((zone) => (zone === known ? undefined : zone)).catch(() => undefined),
      };
    }
    const timeZone = await latest;
    if (timeZone) return { timeZone };
  } catch (error) {
    // A write fails rather than fall back to UTC, so that a temporary fault cannot put a change at the wrong hour.
    if (writes || !isTemporary(error)) throw error;
  }
  asker.note("The user's time zone is not known, so UTC is used. The account tool's set_timezone sets one.");
  return { timeZone: 'UTC' };
}

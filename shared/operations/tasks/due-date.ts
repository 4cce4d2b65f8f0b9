/**
 * To Do keeps a due date as midnight in the zone that it was set in, and returns that instant without the zone. The hour
 * tells which date it was, except near the date line: midnight at UTC-11 is also the next day's midnight at UTC+13.
 */
import { DAY_MS, HOUR_MS, wallClock } from '../../lib/content/time.ts';
import { readPeriod } from '../../lib/content/time-input.ts';
import { ianaZone, windowsZone } from '../../lib/content/zones.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { dayAt } from '../calendar/days.ts';
import { type GraphTime, instantAt } from '../calendar/event.ts';
import { orFailure } from '../common/optional.ts';

export interface LinkedResource {
  webUrl?: string | null;
  externalId?: string | null;
}

// At these hours of UTC it is midnight on both sides of the date line.
const SHARED_MIDNIGHTS = [10, 11, 12];
// Hawaii's midnight, at 10:00 UTC, is the last that is taken to be in the west when nothing else tells.
const LAST_WESTERN_MIDNIGHT_MS = 10 * HOUR_MS;
const ZONE_RECORD = 'due date set in ';
// Planner keeps a date as this time of day, at which most of the world has that date.
const PLANNER_DATE_MARK = 'T10:00:00';

async function mailboxZoneOf(context: Context): Promise<string | undefined> {
  const zone = await orFailure(context.mailboxZone());
  return typeof zone === 'string' ? zone : undefined;
}

/** The last day of what `due` names, as it was written: `friday 5pm` is that Friday, and `next week` its Sunday. */
export function readDueDate({ timeZone, nameOf, note }: Context, written: string): string {
  const { start, end, doubt } = readPeriod(written, timeZone, nameOf('due'), 'future');
  const day = (end.dateOnly ? end.local.subtract({ days: 1 }) : start.local).toPlainDate().toString();
  if (doubt) note(`${JSON.stringify(written)} was read as ${day}, but ${doubt}.`);
  return day;
}

/**
 * A due date as To Do takes it. Beyond UTC+12, midnight at UTC+12 is sent instead, which falls early on the same local
 * day and is no inhabited place's midnight in the west.
 */
export function dueDateTimeOf(day: string, zone: string): GraphTime {
  const dateTime = `${day}T00:00:00`;
  const isBeyond = wallClock(Date.parse(`${dateTime}+12:00`), zone) > dateTime;
  return { dateTime, timeZone: isBeyond ? 'Etc/GMT-12' : (windowsZone(zone) ?? 'UTC') };
}

/** From UTC-10 westwards, every midnight has a twin in the east. A task's linked resource then records the zone. */
export function zoneRecordOf(due: GraphTime): string | undefined {
  const hoursBehind = (instantAt(due) - Date.parse(`${due.dateTime}Z`)) / HOUR_MS;
  return SHARED_MIDNIGHTS.includes(hoursBehind) ? ZONE_RECORD + due.timeZone : undefined;
}

/** Of two dates that share a midnight, the recorded zone chooses, or else the mailbox's, or else the call's. */
export async function toDoDueDate(context: Context, due: GraphTime, links: LinkedResource[] = []): Promise<string> {
  const instant = instantAt(due);
  const usual = dayAt(instant + DAY_MS - LAST_WESTERN_MIDNIGHT_MS - 1, 'UTC');
  if (!SHARED_MIDNIGHTS.includes((instant % DAY_MS) / HOUR_MS)) return usual;
  const dayIn = (zone?: string): string | undefined =>
    zone && wallClock(instant, zone).endsWith('T00:00:00') ? dayAt(instant, zone) : undefined;
  const record = links.find(({ externalId }) => externalId?.startsWith(ZONE_RECORD))?.externalId;
  const recorded = dayIn(ianaZone(record?.slice(ZONE_RECORD.length) ?? ''));
  // Noon in UTC is the midnight that `dueDateTimeOf` sends for the east, and nobody lives at UTC-12.
  if (recorded || instant % DAY_MS === 12 * HOUR_MS) return recorded ?? usual;
  return dayIn(await mailboxZoneOf(context)) ?? dayIn(context.timeZone) ?? usual;
}

/** Other apps give a Planner task a real instant. It is read in the mailbox's zone, unless that was left at UTC. */
export async function plannerDueDate(context: Context, time: string): Promise<string> {
  if (time.includes(PLANNER_DATE_MARK)) return time.slice(0, 10);
  const own = await mailboxZoneOf(context);
  return dayAt(Date.parse(time), own && own !== 'UTC' ? own : context.timeZone);
}

import { utcTimestamp } from '../../../lib/content/time.ts';
import { type GraphTime, instantAt } from '../../calendar/event.ts';
import type { Message } from '../message.ts';

/** A follow-up flag, with its dates in epoch milliseconds. */
export interface Flag {
  status: string;
  start?: number;
  due?: number;
  /** Of a wanted flag: the dates that are not given go, where they would otherwise stay. */
  dropsDates?: boolean;
}

export function flagOf({ flag }: Message): Flag {
  const { flagStatus: status = 'notFlagged', startDateTime: start, dueDateTime: due } = flag ?? {};
  if (status === 'notFlagged') return { status };
  return { status, start: start ? instantAt(start) : undefined, due: due ? instantAt(due) : undefined };
}

export const isSameFlag = (a: Flag, b: Flag): boolean =>
  a.status === b.status && a.start === b.start && a.due === b.due;

/** Graph's form of the wanted flag, or undefined if the message has it already. */
export function flagPatch(message: Message, wanted: Flag): Message['flag'] {
  const { status } = wanted;
  const present = flagOf(message);
  if (status === 'notFlagged') return status === present.status ? undefined : { flagStatus: status };
  // Graph replaces a flag whole, so the dates that are to stay are sent again.
  const kept = wanted.dropsDates ? undefined : present;
  const due = wanted.due ?? kept?.due;
  if (isSameFlag(present, { status, due, start: wanted.start ?? kept?.start })) return undefined;
  // Graph refuses a due date without a start.
  const start = wanted.start ?? (due === undefined ? kept?.start : Math.min(kept?.start ?? due, due));
  const inUtc = (instant?: number): GraphTime | undefined =>
    instant === undefined ? undefined : { dateTime: utcTimestamp(instant).slice(0, 19), timeZone: 'UTC' };
  return { flagStatus: status, startDateTime: inUtc(start), dueDateTime: inUtc(due) };
}

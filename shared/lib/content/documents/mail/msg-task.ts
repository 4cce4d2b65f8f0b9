/** The library has no names for the properties of a task, so they go by their numbers in [MS-OXOTASK]. */
import type { FieldsData } from '@kenjiuno/msgreader';
import type { StoredMessage } from './message.ts';

const TASK_PROPERTIES = '00062003-0000-0000-c000-000000000046';
const [STATUS, START, DUE, COMPLETED, IS_RECURRING] = [0x8101, 0x8104, 0x8105, 0x810f, 0x8126];
const STATUSES = ['not started', 'in progress', 'complete', 'waiting on someone else', 'deferred'];
/** Outlook stores "None" as a day in this year or the next. */
const NO_DATE_YEAR = 4500;

/** A task's dates are days in no time zone, stored as midnight UTC. */
function dayOf(stored: unknown): string | undefined {
  const date = new Date(String(stored));
  return date.getUTCFullYear() < NO_DATE_YEAR ? date.toISOString().slice(0, 10) : undefined;
}

/** The dates and status of a task, or of a message that is flagged for follow-up. */
export function taskHeaders({ rawProps = [] }: FieldsData): StoredMessage['headers'] {
  const own = rawProps.filter(({ propertySet }) => propertySet === TASK_PROPERTIES);
  const values = new Map<number, unknown>(
    own.map(({ propertyLid = '', value }) => [Number.parseInt(propertyLid, 16), value]),
  );
  const [start, due, completed] = [START, DUE, COMPLETED].map((id) => dayOf(values.get(id)));
  const status = Number(values.get(STATUS));
  return [
    ['Task start', start],
    ['Task due', due],
    ['Task completed', completed],
    // Outlook also gives ordinary messages the status "not started".
    ['Task status', start || due || status > 0 ? STATUSES[status] : undefined],
    ['Task repeats', values.get(IS_RECURRING) ? 'yes; the dates are those of one occurrence' : undefined],
  ];
}

/** Works out where the cancelled and edited occurrences of a series belong once it has been changed. */
import type { Context } from '../../../mcp/kit/operation.ts';
import { addressOf } from '../../common/addresses.ts';
import { withoutRepeats } from '../attendees.ts';
import { addDays, daysBetween } from '../days.ts';
import type { CalendarEvent, Timed } from '../event.ts';
import { daysBefore, seriesZone } from '../occurrences.ts';
import type { Recurrence } from '../recurrence.ts';
import type { Change } from './event-patch.ts';
import type { EventPatch } from './fields.ts';
import { exceptionsText, type SeriesException, wouldLose } from './series-exceptions.ts';
import { firstDayOf } from './timing.ts';

// The changed series is listed this far past the last exception, to reach that one's successor even in a yearly series.
const DAYS_PAST_LAST = 800;

const rhythmOf = ({ pattern }: Recurrence): string =>
  [pattern.type, pattern.interval, pattern.daysOfWeek?.length ?? 0].join();

/** The occurrence that the call named takes the change in full. Later ones keep their own values, as in Outlook. */
function fieldsAfter({ patch, added, removed }: Change, own: EventPatch, isNamed: boolean): EventPatch {
  const kept: EventPatch = Object.fromEntries(
    Object.entries(own).filter(([key]) => !isNamed || key === 'attendees' || !(key in patch)),
  );
  if (!kept.attendees) return kept;
  const staying = kept.attendees.filter((one) => !removed.some((other) => addressOf(other) === addressOf(one)));
  return { ...kept, attendees: withoutRepeats([...staying, ...added.map((one) => ({ type: 'required', ...one }))]) };
}

/**
 * `series` is unchanged, and starts at the occurrence that the call named. An exception keeps its date, unless the series
 * moves to other days at the same rhythm; then the third occurrence stays the third. It throws if an edit has no place.
 */
export function carriedOver(
  context: Context,
  series: CalendarEvent,
  change: Change,
  exceptions: SeriesException[],
): SeriesException[] {
  const lastDay = exceptions.map(({ day }) => day).sort()[exceptions.length - 1];
  if (!lastDay) return [];
  const changed = { ...series, ...change.patch };
  const zone = seriesZone(changed) ?? context.timeZone;
  const [oldRule, newRule, firstDay] = [series.recurrence as Recurrence, changed.recurrence, firstDayOf(changed, zone)];
  const limit = addDays(firstDay, daysBetween(oldRule.range.startDate, lastDay) + DAYS_PAST_LAST);
  const [oldDays, newDays] = [daysBefore(oldRule, limit), newRule ? daysBefore(newRule, limit) : []];
  const isShifted = newRule && rhythmOf(newRule) === rhythmOf(oldRule) && !oldDays.includes(firstDay);

  const placeOf = (day: string): number => (isShifted ? oldDays.indexOf(day) : newDays.indexOf(day));
  const isCancelled = (place: number): boolean => exceptions.some(({ day, edit }) => !edit && placeOf(day) === place);
  /** Exchange lets no occurrence reach the day of another. */
  function crossesAnother(place: number, own: EventPatch): boolean {
    const movedTo = own.start && firstDayOf(own as Timed, zone);
    const isCrossed = (day: string, other: number): boolean =>
      !!movedTo && (other < place ? movedTo <= day : other > place && movedTo >= day) && !isCancelled(other);
    return newDays.some(isCrossed);
  }

  const lost: SeriesException[] = [];
  const carried = exceptions.flatMap((exception): SeriesException[] => {
    const place = placeOf(exception.day);
    const [day, { edit }] = [newDays[place], exception];
    if (!edit) return day ? [{ day }] : [];
    const fields = fieldsAfter(change, edit.fields, exception.day === oldDays[0]);
    // An occurrence past the new end of the series is meant to go.
    const isPastEnd = isShifted ? !day : exception.day > (newDays.at(-1) ?? firstDay);
    if (isPastEnd || Object.keys(fields).length === 0) return [];
    if (day && !crossesAnother(place, fields)) return [{ day, edit: { ...edit, fields } }];
    lost.push(exception);
    return [];
  });
  if (lost.length > 0) throw wouldLose([`${exceptionsText(lost)}, for which the changed series has no place`]);
  return carried;
}

/** What the person is told of the carried exceptions, if there are any. */
export function carriedText(carried: SeriesException[], mails: boolean): string[] {
  const mailed = mails ? ', and attendees are mailed about each' : '';
  return carried.length > 0 ? [`The changed series keeps ${exceptionsText(carried)}${mailed}.`] : [];
}

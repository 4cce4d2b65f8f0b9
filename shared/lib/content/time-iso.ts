/** Dates and times that are written out in full, in ISO 8601 or an everyday spelling of it. */
import { Temporal } from 'temporal-polyfill';
import { Failure, invalidArguments } from '../errors.ts';
import { ISO_WEEKDAYS, MONTHS, numberIn } from './time-words.ts';

/** A date or date-time as someone wrote it, checked but not yet placed in a zone. */
export interface WrittenTime {
  local: Temporal.PlainDateTime;
  dateOnly: boolean;
  /** Such as `+02:00`. */
  offset?: string;
}

/** What an argument stands for. For a single moment, `end` is the same object as `start`. */
export interface WrittenPeriod {
  start: WrittenTime;
  /** Exclusive. */
  end: WrittenTime;
  /** It was given in words, so an answer says how it was read. */
  relative: boolean;
  /** It runs from one clock time to another, as `tomorrow 2-3pm` does. */
  hasClocks?: boolean;
  /** Why the words could be meant otherwise, as a clause. */
  doubt?: string;
}

const DATE_TIME =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:(?:T|,? +)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)? ?([AP]M)? ?(?:(Z|UTC|GMT)|([+-])(\d\d?):?(\d\d)?)?)?$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{2,4})\b/;
const MONTH_NAME_DATE =
  /^(?:(?<weekday>[A-Z]{3,9}),? )?(?:(?<day>\d\d?)(?:ST|ND|RD|TH|\.)?[ -](?<month>[A-Z]{3,9})\.?|(?<month2>[A-Z]{3,9})\.? (?<day2>\d\d?)(?:ST|ND|RD|TH)?),?[ -](?<year>\d{4})(?:,? AT)?(?<rest>.*)$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)?)?(?=$|[Z+-])/;

/** An argument that is no date or time at all. */
export class UnreadableTime extends Failure {
  readonly argument: string;
  /** What is wrong with it, in brackets, or else empty. */
  readonly detail: string;

  /** `others` are the call's further unreadable arguments. */
  constructor(argument: string, detail = '', others: UnreadableTime[] = []) {
    // The example has no Z, which would lead a model to write local times as UTC.
    const forms = 'an ISO 8601 date-time, e.g. 2026-10-01T14:00, a date, or words such as tomorrow 2pm or last week';
    const also = others.map((other) => `; so must ${other.argument}${other.detail}`).join('');
    super('invalid_arguments', `${argument} must be ${forms}${detail}${also}`);
    this.argument = argument;
    this.detail = detail;
  }
}

/** What `read` returns, or undefined if it finds no time there. */
export function ifReadable(read: () => WrittenPeriod | undefined): WrittenPeriod | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnreadableTime) return undefined;
    throw error;
  }
}

/** Puts a date with a month's name, with the year last or without separators into ISO 8601's order. */
function inIsoOrder(text: string): { iso: string; weekday?: string } {
  const { weekday, day2, day = day2, month2, month = month2, year, rest } = MONTH_NAME_DATE.exec(text)?.groups ?? {};
  if (month) return { iso: `${year}-${numberIn(MONTHS, month)}-${day}${rest}`, weekday };
  const [yearLast = '', one, other, lastYear = ''] = YEAR_LAST.exec(text) ?? [];
  const [smaller = 0, larger = 0] = [one, other].map(Number).sort((a, b) => a - b);
  // Day and month can be told apart only if one of them is over 12, or need not be if they are equal.
  if (lastYear.length === 4 && (larger > 12 || larger === smaller))
    return { iso: text.replace(yearLast, `${lastYear}-${smaller}-${larger}`) };
  const iso = text.replace(COMPACT, (_all, y, m, d, hour, minute, second = '00') =>
    hour ? `${y}-${m}-${d}T${hour}:${minute}:${second}` : `${y}-${m}-${d}`,
  );
  return { iso };
}

/** Reads ISO 8601 and its everyday spellings. `name` is the argument's name, for error messages. */
export function readTime(text: string, name: string): WrittenTime {
  const refusal = (detail?: string): Failure => new UnreadableTime(name, detail);
  const { iso, weekday } = inIsoOrder(text.trim().toUpperCase());
  const match = DATE_TIME.exec(iso);
  if (!match) throw refusal(YEAR_LAST.test(iso) ? ' (with the year last, day and month are ambiguous)' : '');
  const [, year, month, day, hour, minute = 0, second = 0, fraction = '', half, utc, sign, hours = '', minutes = '00'] =
    match;
  if (Number(hours) > 14 || Number(minutes) > 59 || (half && Number(hour) > 12)) throw refusal();
  const endsDay = hour === '24' && Number(minute) + Number(second) === 0;
  const fields = {
    year: Number(year),
    month: Number(month),
    day: Number(day),
    hour: half ? (Number(hour) % 12) + (half === 'PM' ? 12 : 0) : Number(endsDay ? 0 : (hour ?? 0)),
    minute: Number(minute),
    second: Number(second),
    millisecond: Number(fraction.padEnd(3, '0').slice(0, 3)),
  };
  let local: Temporal.PlainDateTime;
  try {
    local = Temporal.PlainDateTime.from(fields, { overflow: 'reject' });
  } catch {
    throw refusal();
  }
  if (weekday && numberIn(ISO_WEEKDAYS, weekday) !== local.dayOfWeek) {
    throw refusal(` (${local.toPlainDate()} is a ${ISO_WEEKDAYS[local.dayOfWeek - 1]})`);
  }
  const offset = utc ? '+00:00' : sign && `${sign}${hours.padStart(2, '0')}:${minutes}`;
  return { local: endsDay ? local.add({ days: 1 }) : local, dateOnly: hour === undefined, offset };
}

/** The instant, in epoch milliseconds. An offset of its own wins over the zone. */
export function placeTime({ local, dateOnly, offset }: WrittenTime, zone: string, name: string): number {
  if (dateOnly) return local.toPlainDate().toZonedDateTime(zone).epochMilliseconds;
  const earlier = local.toZonedDateTime(offset ?? zone, { disambiguation: 'earlier' });
  const later = local.toZonedDateTime(offset ?? zone, { disambiguation: 'later' });
  if (earlier.equals(later)) return earlier.epochMilliseconds;
  throw invalidArguments(
    earlier.toPlainDateTime().equals(local)
      ? `${name} ${local} happens twice in ${zone}, as daylight saving ends. Add ${earlier.offset} for the first or ${later.offset} for the second.`
      : `${name} ${local} does not exist in ${zone}: daylight saving skips it. Choose another time.`,
  );
}

/** Periods that are written as two ends: `Monday to Friday`, `Nov 16-20`, `tomorrow 2-3pm`. */
import { Temporal } from 'temporal-polyfill';
import type { WrittenPeriod, WrittenTime } from './time-iso.ts';
import { plainWords } from './time-spelling.ts';
import { ISO_WEEKDAYS, numberIn } from './time-words.ts';

const TO = '(?: ?(?:[-–—]|\\.\\.) ?| (?:to|through|thru|until|till|and) )';
const CLOCKS = new RegExp(
  `(?<=^| )(?:from |between )?(\\d\\d?(?::\\d\\d)?) ?([ap]m)?${TO}(\\d\\d?(?::\\d\\d|(?= ?[ap]m))) ?([ap]m)?(?= |$)`,
);
const DAYS_AFTER_MONTH = new RegExp(`^([a-z]+) (\\d\\d?)${TO}(\\d\\d?)(,? \\d{4})?$`);
const DAYS_BEFORE_MONTH = new RegExp(`^(\\d\\d?)${TO}(\\d\\d?)( [a-z]+(?: \\d{4})?)$`);
const SEPARATORS = new RegExp(`${TO}|/(?=\\d{4}-)`, 'g');

const compare = (one: WrittenTime, other: WrittenTime): number =>
  Temporal.PlainDateTime.compare(one.local, other.local);

/** The end of `to`. In "Monday to Wednesday" the second weekday is the one that follows the first. */
export function endAfter(from: WrittenPeriod | undefined, to: WrittenPeriod, toText = ''): WrittenTime {
  const isWeekday = numberIn(ISO_WEEKDAYS, plainWords(toText).split(' ')[0]) > 0 && !/week|\d{4}/i.test(toText);
  const isEarly = from && compare(to.end, from.start) <= 0;
  return to.relative && isWeekday && isEarly ? { ...to.end, local: to.end.local.add({ days: 7 }) } : to.end;
}

/** Gives both clock times their day. In "2-3pm" both are pm, and in "11-1pm" the first is am. */
function withDayAndHalf(text: string): string {
  const [clocks, from = '', fromHalf, to = '', toHalf = ''] = CLOCKS.exec(text) ?? [];
  if (!clocks) return text;
  const day = text.replace(clocks, '').trim();
  const crossesNoon = Number.parseInt(from, 10) % 12 > Number.parseInt(to, 10) % 12;
  const half = fromHalf ?? (toHalf && crossesNoon ? 'am' : toHalf);
  return `${day} ${from}${half} to ${day} ${to}${toHalf}`;
}

/** `readEnd` reads one end, and returns undefined for text that is no time. */
export function readRange(
  written: string,
  readEnd: (text: string) => WrittenPeriod | undefined,
): WrittenPeriod | undefined {
  const lowerCase = written.trim().toLowerCase();
  const text = withDayAndHalf(lowerCase)
    .replace(/^(from|between) /, '')
    .replace(/^(until|till|through) /, 'now to ')
    .replace(DAYS_AFTER_MONTH, '$1 $2$4 to $1 $3$4')
    .replace(DAYS_BEFORE_MONTH, '$1$3 to $2$3');
  for (const { 0: separator, index } of text.matchAll(SEPARATORS)) {
    const toText = text.slice(index + separator.length);
    const from = readEnd(text.slice(0, index));
    const to = from && readEnd(toText);
    if (!from || !to) continue;
    const end = endAfter(from, to, toText);
    // "Monday and Friday" is two days, and not the period between them.
    const isList = separator === ' and ' && !lowerCase.startsWith('between') && compare(from.end, to.start) !== 0;
    if (isList || compare(end, from.start) <= 0) return undefined;
    const hasClocks = from.start === from.end && to.start === to.end;
    return { start: from.start, end, relative: true, hasClocks, doubt: from.doubt ?? to.doubt };
  }
  return undefined;
}

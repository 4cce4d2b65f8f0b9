import { beforeEach, describe, expect, test } from 'vitest';
import { CONFIDENTIAL_LABEL } from '../../../sandbox/company/files.ts';
import { newAttachment } from '../../../sandbox/graph/outlook/items.ts';
import {
  boss,
  box,
  colleague,
  dailyFrom,
  dateIn,
  engineer,
  mailed,
  plant,
  sandbox,
  useCalendarTool,
  useEmptyCalendars,
  weekly,
} from './support.ts';

// This policy takes labels out of Graph's replies, which makes a label harder to notice.
useEmptyCalendars({ withhold: { labels: [], flags: ['confidential'], folders: [] } });
const { call, done, refused, summary } = useCalendarTool('legacy');

const sixWeeks = { ...weekly, range: { ...weekly.range, numberOfOccurrences: 6 } };
const from = (series, day) => ({ event_id: box().occurrence(series, day).id, apply_to: 'following', anyway: true });
async function agenda(calendar_id?) {
  const { items } = await summary('list_events', { date: '2043', calendar_id, max_results: 100 });
  return items.map(({ start, subject, location }) => `${start.slice(5, 16)} ${subject} ${location}`);
}

describe('update_meeting', () => {
  let series: ReturnType<typeof plant>;
  beforeEach(() => {
    series = plant({ recurrence: sixWeeks, attendees: [boss], teams: true, location: 'Bridge', text: 'Figures' });
    box().removeOccurrence(series, '2043-11-17');
    box().changeOccurrence(series, '2043-11-24', { subject: 'Year end' });
    box().changeOccurrence(series, '2043-12-01', { start: '2043-12-03T08:00' });
  });
  const onWednesdays = [
    '11-03T10:00 Review Bridge',
    '11-11T14:00 Review Bridge',
    '11-25T14:00 Year end Bridge',
    '12-03T08:00 Review Bridge',
    '12-09T14:00 Review Bridge',
  ];

  test('following keeps later cancellations and edits, which take the rest of the change', async () => {
    const args = { ...from(series, '2043-11-10'), location: 'Quay' };
    await refused('update_meeting', { ...args, anyway: false }, 'keeps 1 cancelled occurrence (2043-11-17) and 2 sep');
    await done('update_meeting', args);
    expect(await agenda()).toEqual([
      '11-03T10:00 Review Bridge',
      '11-10T10:00 Review Quay',
      '11-24T10:00 Year end Quay',
      '12-03T08:00 Review Quay',
      '12-08T10:00 Review Quay',
    ]);
  });

  test('they follow the series to another weekday', async () => {
    await done('update_meeting', { ...from(series, '2043-11-10'), start_datetime: '2043-11-11T14:00' });
    expect(await agenda()).toEqual(onWednesdays);
  });

  test('they are kept from the first occurrence too', async () => {
    await done('update_meeting', { ...from(series, '2043-11-03'), start_datetime: '2043-11-04T14:00' });
    expect(await agenda()).toEqual(['11-04T14:00 Review Bridge', ...onWednesdays.slice(1)]);
  });

  test('an occurrence keeps its own text and guests, with the new Teams link and the new guest list', async () => {
    const event_id = box().occurrence(series, '2043-12-08').id;
    await done('update_meeting', { event_id, body: 'Bring cake', add_attendees: colleague.upn });
    const people = { add_attendees: engineer.upn, remove_attendees: boss.upn };
    await done('update_meeting', { ...from(series, '2043-11-10'), ...people });
    const successor = box().events.at(-1);
    const { attendees, body, joinUrl } = box().occurrence(successor, '2043-12-08');
    expect(attendees.map(({ address }) => address)).toEqual([colleague.upn, engineer.upn]);
    expect([body.content.includes('Bring cake'), joinUrl]).toEqual([true, successor.joinUrl]);
  });

  test('a failure while carrying them leaves the old series whole, and a repeat makes no second one', async () => {
    const args = { ...from(series, '2043-11-24'), location: 'Quay' };
    box().removeOccurrence(series, '2043-12-08');
    sandbox.graph.inject({ match: 'DELETE', status: 403, times: 2 });
    expect((await call('update_meeting', args)).text).toContain('still lacks 1 cancelled occurrence (2043-12-08)');
    expect(series.exceptions.size).toBe(4);
    box().events.at(-1).modifiedAt += 60_000;
    await done('update_meeting', args);
    expect((await agenda()).slice(2)).toEqual(['11-24T10:00 Year end Quay', '12-03T08:00 Review Quay']);
    expect(mailed().filter((mail) => mail.startsWith('invitation'))).toHaveLength(1);
  });

  test.each([
    [{ recurrence: { pattern: { type: 'weekly', interval: 3 } } }, '(2043-11-24)'],
    [{ recurrence: { pattern: { type: 'weekly', daysOfWeek: ['tuesday', 'thursday'] } } }, '(2043-12-01)'],
  ])('%j is refused, since an edit would have no place', (change, day) =>
    refused('update_meeting', { ...from(series, '2043-11-10'), ...change }, 'would lose', day),
  );

  test('what cannot be copied is refused', async () => {
    const args = { ...from(series, '2043-11-10'), location: 'Quay' };
    const attachments = [newAttachment(box(), series, { name: 'Minutes.txt', bytes: 'x' })];
    series.exceptions.set('2043-11-03', { attachments });
    await refused('update_meeting', args, 'would lose the attachment "Minutes.txt" of the occurrence on 2043-11-03');
    series.exceptions.set('2043-11-03', { sensitivity: 'confidential' });
    await refused('update_meeting', args, 'that policy withholds');
    const labelled = plant({ recurrence: weekly, label: CONFIDENTIAL_LABEL });
    await refused('update_meeting', { ...from(labelled, '2043-11-10'), location: 'Quay' }, 'the sensitivity label');
  });
});

describe('delete_event', () => {
  function withCancellations(count) {
    const series = plant({ start: `${dateIn(-99)}T10:00`, recurrence: dailyFrom(dateIn(-99), 110) });
    for (let day = 1; day <= count; day++) box().removeOccurrence(series, dateIn(-day));
    return series;
  }

  test('following puts back all earlier cancellations, or else changes nothing', async () => {
    const series = withCancellations(60);
    await done('delete_event', from(series, dateIn(2)));
    expect(series.exceptions.size).toBe(60);
    await refused('delete_event', from(withCancellations(61), dateIn(2)), "some of the series' 61");
  });

  test('they are put back even when the reply to the change is lost', async () => {
    const series = withCancellations(2);
    sandbox.graph.inject({ match: 'PATCH', afterHandling: true, status: 503, times: Infinity });
    expect((await call('delete_event', from(series, dateIn(2)))).isError).toBe(true);
    expect([series.recurrence?.range.endDate, series.exceptions.size]).toEqual([dateIn(1), 2]);
  });

  test('an edit of years ago is put back, even after one failed write', async () => {
    const day = dateIn(-7 * 330);
    const recurrence = { pattern: { type: 'daily', interval: 7 }, range: { type: 'noEnd', startDate: day } };
    const series = plant({ start: `${day}T10:00`, recurrence });
    box().changeOccurrence(series, day, { subject: 'Kick-off' });
    sandbox.graph.inject({
      match: new RegExp(`PATCH.*${encodeURIComponent(box().occurrence(series, day).id)}`),
      status: 500,
    });
    await done('delete_event', from(series, dateIn(7)));
    expect(box().occurrence(series, day).subject).toBe('Kick-off');
    expect(sandbox.graph.requests.filter(({ status }) => status === 500)).toHaveLength(1);
  });
});

describe('update_event and delete_event', () => {
  test.each([
    ['update_event', { subject: 'New' }, 3],
    ['delete_event', {}, 1],
  ])('%s with following repeats as nothing in a second calendar', async (operation, change, left) => {
    const series = plant({ recurrence: weekly, calendar: box().addCalendar({ name: 'Fleet work' }) });
    const args = { ...from(series, '2043-11-10'), ...change };
    await done(operation, args);
    expect(await done(operation, args)).toContain('an earlier call already did this');
    expect(await agenda('Fleet work')).toHaveLength(left);
  });
});

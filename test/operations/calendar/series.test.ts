// Also runs over stdio.
import { beforeEach, describe, expect, test } from 'vitest';
import { CONFIDENTIAL_LABEL } from '../../../sandbox/company/files.ts';
import { eras } from '../../support/index.ts';
import {
  boss,
  box,
  dateIn,
  idIn,
  invitation,
  mailed,
  november,
  plant,
  referenceOf,
  sandbox,
  useCalendarTool,
  useEmptyCalendars,
  weekly,
} from './support.ts';

useEmptyCalendars();

describe.each(eras)('%s client', (era) => {
  const { call, done, refused, found, starts } = useCalendarTool(era);

  describe('update_event, reschedule_event and delete_event', () => {
    let series: ReturnType<typeof plant>;
    let event_id: string;
    beforeEach(() => {
      series = plant({ recurrence: weekly });
      event_id = box().occurrence(series, '2043-11-10').id;
    });

    test("an occurrence's id changes that one", async () => {
      const text = await done('reschedule_event', { event_id, new_start_datetime: '2043-11-11T14:00' });
      expect(text).toContain('one occurrence of the event');
      expect(await starts()).toEqual(['11-03T10:00', '11-11T14:00', '11-17T10:00']);
      expect(await done('delete_event', { event_id })).toContain(
        `The rest of series ${referenceOf(series.id)} is unchanged.`,
      );
      expect(await starts()).toEqual(['11-03T10:00', '11-17T10:00']);
    });

    test('apply_to series changes the time of day, and keeps the days and the zone', async () => {
      const args = {
        event_id,
        apply_to: 'series',
        new_start_datetime: '2043-11-10T08:00',
        timezone: 'America/New_York',
      };
      expect(await done('reschedule_event', args)).toContain('the whole series');
      expect(await starts()).toEqual(['11-03T14:00', '11-10T14:00', '11-17T14:00']);
      expect(box().event(series.id)?.timeZone).toBe('W. Europe Standard Time');
      expect(await done('reschedule_event', args)).toContain('Nothing was changed');
    });

    test('other days take a recurrence, and null ends the series', async () => {
      const moved = { event_id: series.id, start_datetime: '2043-11-04T10:00' };
      await refused('update_event', moved, 'both a start and a recurrence');
      await done('update_event', {
        ...moved,
        recurrence: { pattern: { type: 'weekly' }, range: { endDate: '2043-11-11' } },
      });
      expect(await starts()).toEqual(['11-04T10:00', '11-11T10:00']);
      expect(await done('update_event', { event_id: series.id, recurrence: 'null' })).toContain('now a single event');
      expect(await starts()).toEqual(['11-04T10:00']);
      await done('update_event', { event_id: series.id, recurrence: { pattern: { type: 'daily', interval: 20 } } });
      expect(await starts()).toEqual(['11-04T10:00', '11-24T10:00']);
    });

    test('moving a series says that edited occurrences are reset', async () => {
      await done('update_event', { event_id, location: 'Room 9' });
      const args = { event_id: series.id, new_start_datetime: '2043-11-03T11:00' };
      const reset = 'Outlook resets 1 separately edited occurrence (2043-11-10).';
      await refused('reschedule_event', args, reset);
      expect(await done('reschedule_event', { ...args, anyway: true })).toContain(reset);
      expect(await starts()).toEqual(['11-03T11:00', '11-10T11:00', '11-17T11:00']);
    });

    test('what cannot be meant is refused', async () => {
      await refused('update_event', { event_id, recurrence: 'null' }, 'Add apply_to series');
      await refused('delete_event', { event_id: series.id, apply_to: 'occurrence' }, 'This id is a whole series');
      await refused(
        'reschedule_event',
        { event_id, apply_to: 'series', new_start_datetime: '2043-11-17T10:00' },
        'keep the date 2043-11-10',
      );
      const crossing = await call('reschedule_event', { event_id, new_start_datetime: '2043-11-18T10:00' });
      expect(crossing.text).toContain('ErrorOccurrenceCrossingBoundary');
    });

    test('apply_to series deletes all of it', async () => {
      expect(await done('delete_event', { event_id, apply_to: 'series' })).toContain('Deleted the whole series');
      expect(await starts()).toEqual([]);
    });
  });

  describe('reschedule_meeting', () => {
    test('names the cancelled occurrences that would come back, before anything is sent', async () => {
      const series = plant({ recurrence: weekly, attendees: [boss] });
      box().removeOccurrence(series, '2043-11-10');
      const args = { event_id: series.id, new_start_datetime: '2043-11-03T11:00' };
      await refused('reschedule_meeting', args, 'brings back 1 cancelled occurrence (2043-11-10)');
      expect(await done('reschedule_meeting', { ...args, anyway: true })).toContain('(2043-11-10)');
    });

    test('a series in a custom zone is not moved to another unasked', async () => {
      const { id } = plant({ recurrence: weekly, timeZone: 'tzone://Microsoft/Custom' });
      await refused('reschedule_meeting', { event_id: id, new_start_datetime: '2043-11-03T12:00' }, 'custom time zone');
    });
  });

  describe('update_meeting', () => {
    test.each([
      [{ start_datetime: `${dateIn(1)}T10:00`, recurrence: { pattern: { type: 'weekly' } } }],
      [{ recurrence: { pattern: { type: 'daily', interval: 14 } } }],
      [{ recurrence: 'null' }],
    ])('refuses %j, which would erase past occurrences', async (change) => {
      const recurrence = { pattern: { type: 'daily', interval: 7 }, range: { type: 'noEnd', startDate: dateIn(-24) } };
      const { id } = plant({ start: `${dateIn(-24)}T10:00`, recurrence, attendees: [boss] });
      await refused('update_meeting', { event_id: id, ...change, anyway: true }, 'would erase', 'apply_to following');
    });
  });

  describe('apply_to following', () => {
    let series: ReturnType<typeof plant>;
    let following: object;
    const wednesday = { new_start_datetime: '2043-11-18T14:00' };
    beforeEach(() => {
      const recurrence = { ...weekly, range: { ...weekly.range, numberOfOccurrences: 4 } };
      series = plant({ recurrence, attendees: [boss], teams: true, text: 'Figures', location: 'Bridge' });
      following = { event_id: box().occurrence(series, '2043-11-17').id, apply_to: 'following' };
    });

    test('says what will be sent, then moves the rest to another weekday', async () => {
      await refused(
        'reschedule_meeting',
        { ...following, ...wednesday },
        'invitation to a new series',
        'new Teams link',
      );
      const text = await done('reschedule_meeting', { ...following, ...wednesday, anyway: true });
      expect(await starts()).toEqual(['11-03T10:00', '11-10T10:00', '11-18T14:00', '11-25T14:00']);
      expect(mailed()).toEqual([`invitation ${boss.upn}`, `update ${boss.upn}`]);
      const made = await done('get_event', { event_id: idIn(text) });
      for (const part of ['Place: Bridge', 'Join: https', 'Body:\n> Figures\nAccount']) expect(made).toContain(part);
    });

    test('changes the subject from there on', async () => {
      await done('update_meeting', { ...following, subject: 'New', anyway: true });
      expect(await found('list_events', november)).toEqual(['Review', 'Review', 'New', 'New']);
    });

    test('a failure between the writes loses nothing, and a repeat completes it', async () => {
      const args = { ...following, ...wednesday, anyway: true };
      sandbox.graph.inject({ match: 'PATCH', status: 500 });
      expect(await call('reschedule_meeting', args)).toMatchObject({
        isError: true,
        text: expect.stringContaining('Repeat the same call'),
      });
      expect(await starts()).toHaveLength(6);
      await done('reschedule_meeting', args);
      expect(await done('reschedule_meeting', args)).toContain('an earlier call already did this');
      await refused('reschedule_meeting', { ...args, new_start_datetime: '2043-11-19T09:00' }, 'may have replaced');
      await refused('cancel_meeting', following, 'may have replaced');
      expect(await starts()).toEqual(['11-03T10:00', '11-10T10:00', '11-18T14:00', '11-25T14:00']);
      expect(mailed()).toEqual([`invitation ${boss.upn}`, `update ${boss.upn}`]);
    });

    test.each(['cancel_meeting', 'delete_event'])('%s ends the series', async (operation) => {
      expect(await done(operation, following)).toContain('now ends on 2043-11-16');
      expect(await done(operation, following)).toContain('Nothing was changed');
      expect([await starts(), mailed()]).toEqual([['11-03T10:00', '11-10T10:00'], [`update ${boss.upn}`]]);
    });

    test('the new series stays private', async () => {
      const event_id = box().occurrence(plant({ recurrence: weekly, sensitivity: 'private' }), '2043-11-10').id;
      await done('update_event', { event_id, apply_to: 'following', subject: 'New' });
      expect(box().events.at(-1)).toMatchObject({ subject: 'New', sensitivity: 'private' });
    });

    test('a label or an attachment that the new series would lack stops the change for good', async () => {
      const attachments = [{ name: 'Plan.txt', bytes: 'x' }];
      const marked = plant({ recurrence: weekly, label: CONFIDENTIAL_LABEL, attachments });
      const args = { event_id: box().occurrence(marked, '2043-11-10').id, apply_to: 'following', anyway: true };
      await refused('update_event', { ...args, subject: 'New' }, 'would lose the sensitivity label', '"Plan.txt"');
      expect(await done('delete_event', args)).toContain('now ends');
    });

    test('earlier cancellations and edits survive', async () => {
      box().removeOccurrence(series, '2043-11-03');
      box().changeOccurrence(series, '2043-11-10', { subject: 'Moved', start: '2043-11-11T08:00' });
      await refused(
        'cancel_meeting',
        following,
        '1 cancelled occurrence (2043-11-03) and 1 separately edited occurrence (2043-11-10)',
      );
      await done('cancel_meeting', { ...following, anyway: true });
      expect([await starts(), await found('list_events', november)]).toEqual([['11-11T08:00'], ['Moved']]);
    });

    test('from the first occurrence it is the whole series', async () => {
      const first = { event_id: box().occurrence(series, '2043-11-03').id, apply_to: 'following' };
      await done('reschedule_meeting', { ...first, new_start_datetime: '2043-11-05T09:00' });
      expect([await starts(), box().events.length]).toEqual([
        ['11-05T09:00', '11-12T09:00', '11-19T09:00', '11-26T09:00'],
        1,
      ]);
    });

    test('what cannot be meant is refused', async () => {
      await refused(
        'reschedule_meeting',
        { ...following, new_start_datetime: '2043-11-09T10:00', anyway: true },
        'must start after 2043-11-10',
      );
      await refused('reschedule_event', { ...following, ...wednesday }, 'Use reschedule_meeting');
      await refused('cancel_meeting', { ...following, comment: 'Bye' }, 'cannot carry a comment');
      const event_id = box().occurrence(plant({ ...invitation, recurrence: weekly }), '2043-11-10').id;
      await refused('respond_event', { event_id, apply_to: 'following', response: 'decline' }, 'Only its organizer');
    });
  });
});

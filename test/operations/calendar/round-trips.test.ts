import { expect, test } from 'vitest';
import { roundTripsInARow } from '../../../sandbox/graph/round-trips.ts';
import {
  boss,
  colleague,
  dateIn,
  draft,
  invitation,
  november,
  plant,
  sandbox,
  useCalendarTool,
  useEmptyCalendars,
} from './support.ts';

useEmptyCalendars();
const { done } = useCalendarTool('legacy');

test.each([
  ['list_events', november, 1],
  ['get_event', undefined, 1],
  ['search_events', { ...november, query: 'review' }, 1],
  ['get_free_busy', { date: '2043-11-03', attendees: colleague.upn }, 1],
  ['find_time', { date: '2043-11-03', attendees: colleague.upn, room_size: 4 }, 2],
  ['create_event', { ...draft, start_datetime: '2043-11-05T10:00' }, 2],
  ['create_meeting', { ...draft, start_datetime: '2043-11-05T10:00', attendees: boss.upn }, 3],
  ['reschedule_meeting', { new_start_datetime: '2043-11-05T10:00' }, 3],
])('%s needs no more round trips in a row than its data', async (operation, args, most) => {
  const { id } = plant({ attendees: [boss] });
  const namesEvent = ['get_event', 'reschedule_meeting'].includes(operation);
  sandbox.graph.latencyMs = 200;
  await done(operation, { ...args, ...(namesEvent && { event_id: id }) });
  expect(roundTripsInARow(sandbox.graph.requests)).toBeLessThanOrEqual(most);
});

test.each([
  ['respond_event', invitation, { response: 'accept' }, 2],
  ['cancel_meeting', { attendees: [boss] }, {}, 2],
])('%s by name needs no more round trips in a row than its data', async (operation, details, args, most) => {
  plant({ ...details, start: `${dateIn(3)}T10:00` });
  sandbox.graph.latencyMs = 200;
  await done(operation, { ...args, event_id: 'Review' });
  expect(roundTripsInARow(sandbox.graph.requests)).toBeLessThanOrEqual(most);
});

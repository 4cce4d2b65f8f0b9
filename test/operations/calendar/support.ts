import { beforeAll, beforeEach, expect } from 'vitest';
import { rooms } from '../../../sandbox/company/outlook/calendar-rooms.ts';
import { makeReference } from '../../../shared/lib/graph/references.ts';
import { connect, type Era, people, type Sandbox, type TestClient, useSandbox } from '../../support/index.ts';

export const { owner, colleague, boss, engineer, designer } = people;
export let sandbox: Sandbox;

export const box = (person = owner) => sandbox.graph.mailbox(person);
export const roomBox = (room) => sandbox.graph.outlook.find(room);

/** A sandbox that allows writes, whose calendars are empty before each test. */
export function useEmptyCalendars(policy = {}) {
  const allowed = { writes: true, sharedMailboxes: true, peopleLookup: true, rooms: true, domains: ['sister.example'] };
  sandbox = useSandbox({ policy: { ...allowed, ...policy } });
  beforeEach(() => {
    for (const person of [owner, colleague, boss, engineer, designer]) box(person).clear();
    for (const room of Object.values(rooms)) roomBox(room).clear();
  });
}

export const DAY = 86_400_000;
export const at = (clock) => Date.parse(`2043-${clock}+01:00`);
export const dateIn = (days) => new Date(Date.now() + days * DAY).toISOString().slice(0, 10);
export const writes = () =>
  sandbox.graph.requests.filter(({ method, url }) => method !== 'GET' && !/getSchedule|getMailTips/.test(url));
export const mailed = () => box().outbox.map(({ kind, to }) => [kind, ...to].join(' '));
export const referenceOf = (eventId) => makeReference({ eventId }).reference;
/** Graph's id of the event that a receipt names. */
export const idIn = (text) => box().events.find(({ id }) => text.includes(`Event ${referenceOf(id)} `))?.id;
export const ourWords = (text) => text.split('\n').filter((line) => !line.startsWith('>'));

// 3 November 2043 is a Tuesday.
export const plant = (details = {}, person = owner) =>
  box(person).addEvent({ subject: 'Review', start: '2043-11-03T10:00', timeZone: 'Europe/Berlin', ...details });
export const weekly = {
  pattern: { type: 'weekly', interval: 1, daysOfWeek: ['tuesday'] },
  range: { type: 'numbered', startDate: '2043-11-03', numberOfOccurrences: 3 },
};
export const dailyFrom = (startDate, numberOfOccurrences) => ({
  pattern: { type: 'daily', interval: 1 },
  range: { type: 'numbered', startDate, numberOfOccurrences },
});
export const invitation = { organizer: boss, attendees: [owner], response: 'notResponded' };
export const draft = { subject: 'Plan', start_datetime: '2043-11-03T10:00' };
export const november = { start_datetime: '2043-11-01', end_datetime: '2043-11-30' };

export function replyAutomatically(person, message, until?) {
  const utc = (instant) => ({ dateTime: new Date(instant).toISOString().slice(0, 19), timeZone: 'UTC' });
  box(person).settings.automaticReplies = {
    status: until ? 'scheduled' : 'alwaysEnabled',
    externalAudience: 'none',
    internalReplyMessage: message,
    externalReplyMessage: '',
    scheduledStartDateTime: utc(Date.now() - DAY),
    scheduledEndDateTime: utc(until ?? Date.now()),
  };
}

/** A real client for the enclosing `describe`, which works in Berlin's zone. */
export function useCalendarTool(era: Era, onElicit?) {
  let client: TestClient;
  beforeAll(async () => {
    client = await connect(sandbox, { endpoint: '/mcp', era, onElicit });
    return () => client.close();
  });
  const call = (operation, args = {}) => client.call('calendar', { operation, timezone: 'Europe/Berlin', ...args });

  async function done(operation, args = {}) {
    const { text, isError } = await call(operation, args);
    expect(isError, text).toBe(false);
    return text;
  }

  async function refused(operation, args, ...phrases) {
    const before = writes().length;
    const { text, isError } = await call(operation, args);
    for (const phrase of phrases) expect(text).toContain(phrase);
    expect([isError, writes().length]).toEqual([true, before]);
  }

  const summary = async (operation, args) => (await call(operation, { ...args, output: 'summary' })).json;
  const found = async (operation, args) => (await summary(operation, args)).items.map(({ subject }) => subject);
  const starts = async () => (await summary('list_events', november)).items.map(({ start }) => start.slice(5, 16));
  return { call, done, refused, summary, found, starts };
}

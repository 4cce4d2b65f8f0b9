import { deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { roundTripsInARow } from '../../../sandbox/graph/round-trips.ts';
import { tableMemoryStore } from '../../../shared/lib/storage/account-memory.ts';
import { connect, people, useSandbox } from '../../support/index.ts';

const sandbox = useSandbox({ env: { M365_DEFAULT_TIMEZONE: '' }, policy: { writes: true } });
const endpoint = '/mcp';
const today = { operation: 'list_events', date: 'today' };
const schedules = () => sandbox.graph.requests.filter(({ url }) => url.includes('getSchedule'));

async function newMember(options = {}) {
  const member = await sandbox.addMember(undefined, options);
  await sandbox.addConnection(member);
  return member;
}

function workingHoursIn(name: string) {
  sandbox.graph.inject({ match: 'getSchedule', body: { value: [{ workingHours: { timeZone: { name } } }] } });
}

describe('the time zone', () => {
  test("is the mailbox's own where nobody has chosen one, learned once for all processes", async () => {
    const member = await newMember();
    workingHoursIn('Tokyo Standard Time');
    const client = await connect(sandbox, { endpoint, member });
    expect((await client.call('calendar', today)).text).toContain('Asia/Tokyo');
    const other = await connect(sandbox, { endpoint, member, url: (await sandbox.startApp()).url });
    expect((await other.call('calendar', today)).text).toContain('Asia/Tokyo');
    expect((await other.call('system', { operation: 'status' })).text).toContain('Asia/Tokyo');
    expect(schedules()).toHaveLength(1);
  });

  describe('that was stored on an earlier day', () => {
    async function clientLastSeenIn(timeZone) {
      const member = await newMember();
      const packed = deflateRawSync(JSON.stringify({ idParts: {}, timeZone }));
      await tableMemoryStore(sandbox.stores.storage).update(
        { tenantId: member.tenantId, userId: member.id },
        () => packed,
      );
      return connect(sandbox, { endpoint, member });
    }

    test('is checked beside the read, and once a day', async () => {
      const client = await clientLastSeenIn('Asia/Tokyo');
      workingHoursIn('Tokyo Standard Time');
      sandbox.graph.latencyMs = 500;
      expect((await client.call('calendar', today)).text).toContain('Asia/Tokyo');
      expect(roundTripsInARow(sandbox.graph.requests)).toBe(1);
      await client.call('calendar', today);
      expect(schedules()).toHaveLength(1);
    });

    test.each([today, { operation: 'create_event', subject: 'Lunch', start_datetime: '2040-01-02T12:00' }])(
      'gives way to a new one in the very first $operation',
      async (args) => {
        const client = await clientLastSeenIn('Asia/Tokyo');
        workingHoursIn('Mountain Standard Time');
        for (const next of [args, today])
          expect((await client.call('calendar', next)).text).toContain('America/Denver');
      },
    );

    test('stays in use when it cannot be checked', async () => {
      const client = await clientLastSeenIn('Asia/Tokyo');
      sandbox.graph.inject({ match: 'getSchedule', status: 500, times: Infinity });
      expect((await client.call('calendar', today)).text).toContain('Asia/Tokyo');
    });
  });

  test('comes from the events that the user organized when the working hours have a custom zone', async () => {
    const client = await connect(sandbox, { endpoint, member: await newMember() });
    workingHoursIn('Customized Time Zone');
    const zones = [
      ['India Standard Time', true],
      ['UTC', false],
      ['UTC', false],
    ];
    const value = zones.map(([originalStartTimeZone, isOrganizer]) => ({ originalStartTimeZone, isOrganizer }));
    sandbox.graph.inject({ match: '/me/events?', body: { value } });
    expect((await client.call('calendar', today)).text).toMatch(/Asia\/(Kolkata|Calcutta)/);
  });

  test('that the member chose is used without asking Graph', async () => {
    const client = await connect(sandbox, { endpoint, member: await newMember({ timeZone: 'America/Denver' }) });
    expect((await client.call('calendar', today)).text).toContain('America/Denver');
    expect(schedules()).toEqual([]);
  });

  test('that cannot be learned just now is named in a read, and stops a write', async () => {
    const client = await connect(sandbox, { endpoint, member: await newMember() });
    sandbox.graph.inject({ match: 'getSchedule', status: 500, times: Infinity });
    expect((await client.call('calendar', today)).text).toContain('time zone is not known, so UTC is used');
    const write = {
      operation: 'create_event',
      subject: 'Lunch',
      start_datetime: '2040-01-02T12:00',
      end_datetime: '2040-01-02T13:00',
    };
    expect((await client.call('calendar', write)).isError).toBe(true);
    expect(sandbox.graph.requests.filter(({ method, url }) => method === 'POST' && url.includes('/events'))).toEqual(
      [],
    );
  });

  test("on the connector is the member's choice, or else the contract's default", async () => {
    const { name } = await sandbox.addInstance('outlook');
    await sandbox.addConnection(people.owner, { instance: name, audience: 'everyone' });
    const zoneFor = async (options) => {
      const client = await connect(sandbox, {
        endpoint: `/${name}/mcp`,
        member: await sandbox.addMember(undefined, options),
      });
      return (await client.call(`${name}__list_upcoming_events`)).json.timeZone;
    };
    expect(await zoneFor({ timeZone: 'America/Denver' })).toBe('America/Denver');
    expect(await zoneFor({})).toBe('Europe/Copenhagen');
  });
});

test("a colleague's shared connection is read only when it is named", async () => {
  const member = await sandbox.addMember();
  const { name } = await sandbox.addInstance('outlook');
  await sandbox.addConnection(people.owner, { instance: name, audience: [member] });
  const client = await connect(sandbox, { endpoint, member });
  const mine = await client.call('calendar', today);
  expect(mine).toMatchObject({ isError: true, text: expect.stringContaining('only when account names it') });
  expect(mine.text).toContain(name);
  expect(sandbox.graph.requests).toEqual([]);
  expect((await client.call('calendar', { ...today, account: name })).isError).toBe(false);
});

test('an argument that differs from the cursor is refused, and one that agrees is not', async () => {
  const client = await connect(sandbox, { endpoint });
  const inbox = { operation: 'list_messages', folder_id: 'inbox', max_results: 2, output: 'summary' };
  const { nextCursor: cursor } = (await client.call('mail', inbox)).json;
  for (const other of [{ folder_id: 'sentitems' }, { is_read: false }]) {
    const refused = await client.call('mail', { ...inbox, ...other, cursor });
    expect(refused).toMatchObject({ isError: true, text: expect.stringContaining(`another ${Object.keys(other)}`) });
  }
  expect((await client.call('mail', { ...inbox, folder_id: 'Inbox', max_results: 3, cursor })).json.count).toBe(3);
});

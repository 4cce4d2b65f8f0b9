import { beforeAll, expect, test } from 'vitest';
import { connect, useSandbox } from '../../support/index.ts';
import { newOrganization } from '../../surfaces/portal/visitor.ts';

const sandbox = useSandbox();
let organization: Awaited<ReturnType<typeof newOrganization>>;

beforeAll(async () => {
  organization = await newOrganization(sandbox);
  const { administrator, tenantId, person } = organization;
  await sandbox.addConnection(administrator, { instance: 'outlook', account: person(), audience: 'everyone' });
  const table = sandbox.stores.storage('connections');
  const { row } = await table.get(tenantId, 'instance:outlook');
  for (let n = 2; n <= 100; n++) {
    const label = `outlook-${n}`;
    const account = { ...row.account, userId: `user-${n}`, upn: `box-${n}@elsewhere.example` };
    await table.put(tenantId, `instance:${label}`, { ...row, id: label, label, slot: { instance: label }, account });
  }
  await sandbox.stores.connections.disconnect(tenantId, { instance: 'outlook-7' });
});

async function firstCall() {
  const member = await organization.join();
  await sandbox.addConnection(member);
  sandbox.tables.requests.length = 0;
  const client = await connect(sandbox, { endpoint: '/mcp', member });
  const call = () => client.call('calendar', { operation: 'list_calendars' });
  return { call, answer: await call() };
}

const instanceLists = () =>
  sandbox.tables.requests.filter(({ url }) => url.searchParams.get('$filter')?.includes('instance:'));

test('with 100 instances, one list without their grants serves every member, and no answer names them', async () => {
  const { call, answer } = await firstCall();
  expect(instanceLists().map(({ url }) => url.searchParams.get('$select'))).toEqual([
    expect.not.stringContaining('sealed'),
  ]);
  expect(instanceLists()[0].url.searchParams.has('$select')).toBe(true);
  expect([answer.isError, answer.text]).toEqual([false, expect.not.stringContaining('outlook-')]);

  sandbox.tables.requests.length = 0;
  await call();
  expect(sandbox.tables.requests).toEqual([]);
  await firstCall();
  expect(instanceLists()).toEqual([]);
});

test('a refusal names only a few of them', async () => {
  const client = await connect(sandbox, { endpoint: '/mcp', member: await organization.join() });
  for (const account of [undefined, 'no-such-account']) {
    const { text, isError } = await client.call('calendar', { operation: 'list_calendars', account });
    expect([isError, text.match(/box-/g).length <= 10]).toEqual([true, true]);
  }
});

import { readdirSync, readFileSync } from 'node:fs';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import type { Policy } from '../../../shared/lib/settings/policy.ts';
import { connect, eras, people, useSandbox } from '../../support/index.ts';

const sandbox = useSandbox();
const endpoint = '/mcp';
const FOR_DEVELOPERS = ['architecture.md', 'performance.md', 'reliability.md', 'sandbox.md'];
const everything = {
  writes: true,
  mail: 'manage',
  sharedMailboxes: true,
  peopleLookup: true,
  files: true,
  transcripts: true,
} as const;

async function memberUnder(policy: Partial<Policy>, organization = {}) {
  const tenantId = await sandbox.addOrganization({ policy, ...organization });
  const member = await sandbox.addMember(sandbox.addPerson({ tenantId }));
  return { member, client: await connect(sandbox, { endpoint, member }) };
}

async function toolsUnder(policy: Partial<Policy>, organization = {}) {
  const tools = await (await memberUnder(policy, organization)).client.tools();
  return Object.fromEntries(tools.map((tool) => [tool.name, tool]));
}

const operationsOf = (tool) => tool.inputSchema.properties.operation.enum;

describe.each(eras)('%s client', (era) => {
  test('sees the pinned tool list, within 4,500 tokens', async () => {
    const tools = await (await connect(sandbox, { endpoint, era })).tools();
    expect(tools.map(({ name }) => name)).toEqual([
      'calendar',
      'mail',
      'teams',
      'account',
      'system',
      'catch_up',
      'prepare_meeting',
      'search',
      'open_link',
    ]);
    expect(encode(JSON.stringify(tools)).length).toBeLessThanOrEqual(4500);
    const pinned = tools.map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema,
      annotations,
    }));
    await expect(JSON.stringify(pinned, null, 2)).toMatchFileSnapshot('__snapshots__/tools.json');
  });

  test("reads every users' page of the manual as a resource", async () => {
    const { client } = await connect(sandbox, { endpoint, era });
    const slugs = [
      'readme',
      ...readdirSync('docs').flatMap((name) =>
        name.endsWith('.md') && !FOR_DEVELOPERS.includes(name) ? name.slice(0, -3) : [],
      ),
    ];
    const { resources } = await client.listResources();
    expect(resources.flatMap(({ uri }) => (uri.startsWith('doc:') ? uri : [])).sort()).toEqual(
      slugs.map((slug) => `doc://m365-connectors/${slug}`).sort(),
    );
    const { contents } = await client.readResource({ uri: 'doc://m365-connectors/concepts' });
    expect(contents[0]).toMatchObject({ mimeType: 'text/markdown', text: readFileSync('docs/concepts.md', 'utf8') });
    await expect(client.readResource({ uri: 'doc://m365-connectors/../package.json' })).rejects.toThrow();
  });
});

test('schemas use only what every client accepts', async () => {
  const tools = Object.values(await toolsUnder(everything));
  expect(JSON.stringify(tools.map(({ inputSchema }) => inputSchema))).not.toMatch(
    /"(\$ref|\$defs|exclusiveM\w+|anyOf|oneOf|allOf)"/,
  );
  for (const { inputSchema } of tools) {
    for (const property of Object.values(inputSchema.properties ?? {})) {
      expect(['string', 'integer', 'boolean']).toContain((property as { type: string }).type);
    }
  }
});

test.each([
  ['mail', { mail: 'off' }, true, false, true],
  ['mail', { mail: 'read', writes: true }, true, false, true],
  ['mail', { mail: 'manage' }, true, false, true],
  ['mail', { mail: 'manage', writes: true }, false, true, true],
  ['system', {}, true, false, false],
  ['calendar', {}, true, false, true],
  ['calendar', { writes: true }, false, true, true],
  ['account', {}, false, true, true],
  ['teams', everything, true, false, true],
  ['catch_up', everything, true, false, true],
] as const)(
  'the hints of %s under %o are folded',
  async (name, policy, readOnlyHint, destructiveHint, openWorldHint) => {
    const { annotations } = (await toolsUnder(policy))[name] ?? {};
    expect(annotations).toEqual({
      title: expect.any(String),
      readOnlyHint,
      destructiveHint,
      openWorldHint,
      idempotentHint: readOnlyHint,
    });
  },
);

test('mail gating decides which mail operations are listed', async () => {
  const basic = ['list_folders', 'list_messages', 'get_message', 'search_messages', 'help'];
  expect(operationsOf((await toolsUnder({ mail: 'off' })).mail).sort()).toEqual(basic.sort());
  const reading = operationsOf((await toolsUnder({})).mail);
  expect(reading).toEqual(expect.arrayContaining(['get_conversation', 'list_attachments', 'get_attachment']));
  const drafts = operationsOf((await toolsUnder({ mail: 'manage', writes: true })).mail).filter(
    (name) => !reading.includes(name),
  );
  expect(drafts.sort()).toEqual([
    'create_draft',
    'create_forward_draft',
    'create_reply_draft',
    'delete_draft',
    'update_draft',
  ]);
});

test('mailbox is offered only once shared mailboxes are on', async () => {
  expect((await toolsUnder({})).mail?.inputSchema.properties).not.toHaveProperty('mailbox');
  expect((await toolsUnder({ sharedMailboxes: true })).mail?.inputSchema.properties).toHaveProperty('mailbox');
});

test("only a subscribed connector's tools are listed", async () => {
  const names = Object.keys(await toolsUnder(everything, { subscriptions: ['teams'] }));
  expect(names).toEqual(expect.arrayContaining(['teams', 'account', 'system', 'catch_up']));
  expect(names).not.toContain('mail');
  expect(names).not.toContain('calendar');
  const outsider = await connect(sandbox, { endpoint, member: 'noSubscription' });
  expect((await outsider.tools()).map(({ name }) => name)).toEqual(['account', 'system']);
  expect(outsider.client.getInstructions()).toContain('You are not subscribed');
  expect((await outsider.call('mail', { operation: 'list_messages' })).text).toContain(
    'You are not subscribed to outlook',
  );
});

describe('refusals', () => {
  test('a write on a read-only server says who can change that, and reaches no Graph', async () => {
    const client = await connect(sandbox, { endpoint });
    const answer = await client.call('calendar', { operation: 'delete_event', event_id: 'x' });
    expect(answer.isError).toBe(true);
    expect(answer.text).toMatch(/read-only.*administrator/);
    expect(sandbox.graph.requests).toEqual([]);
  });

  test('mail that is off is refused, whatever the token allows', async () => {
    const { member, client } = await memberUnder({ mail: 'off' });
    await sandbox.addConnection(member, { scopes: ['User.Read', 'Mail.Read', 'Calendars.Read'] });
    for (const operation of ['list_messages', 'get_conversation']) {
      expect((await client.call('mail', { operation })).text).toContain('Mail access is off');
    }
    expect(sandbox.graph.requests).toEqual([]);
  });

  test('a member without a seat is refused on every tool that reads', async () => {
    const client = await connect(sandbox, { endpoint, member: 'noSeat' });
    expect((await client.call('teams', { operation: 'list_chats' })).text).toContain('does not hold a seat');
    expect((await client.call('catch_up', { since: 'today' })).text).toContain('does not hold a seat');
    expect((await client.call('account', { operation: 'add', label: 'other' })).text).toContain('does not hold a seat');
    expect((await client.call('system', { operation: 'status' })).isError).toBe(false);
  });

  test('an error points to a section that get_docs can read', async () => {
    const client = await connect(sandbox, { endpoint });
    const { text } = await client.call('mail', { operation: 'list_messages', cursor: 'nonsense' });
    const [, slug, section] = /slug (\S+), section (\S+)$/.exec(text) ?? [];
    expect((await client.call('system', { operation: 'get_docs', slug, section })).text).toMatch(
      /^## Invalid cursor\n/,
    );
  });

  test.each([[{}], [{ operation: 'send_mail' }], [{ operation: 7 }]])('%o points to help', async (args) => {
    const answer = await (await connect(sandbox, { endpoint })).call('mail', args);
    expect(answer.isError).toBe(true);
    expect(answer.text).toMatch(/list_messages.*"help"/);
  });

  test('complete_auth does not exist on the hosted service', async () => {
    const client = await connect(sandbox, { endpoint });
    expect((await client.call('system', { operation: 'complete_auth', redirect_url: 'x' })).text).toContain(
      'operation is unknown',
    );
  });

  test('an unknown output names the three tiers', async () => {
    const { text } = await (await connect(sandbox, { endpoint })).call('account', { operation: 'list', output: 'xml' });
    expect(text).toContain("output must be 'summary', 'raw', or 'text'");
  });
});

test("another operation's defaults are passed over, but its other arguments are refused", async () => {
  const { client, member } = await memberUnder({ writes: true });
  await sandbox.addConnection(member);
  const filled = { operation: 'List-Calendars', max_results: 25, send_response: true, event_id: null, subject: '' };
  expect((await client.call('calendar', filled)).isError).toBe(false);
  expect((await client.call('calendar', { operation: 'list_calendars', subject: 'x' })).text).toContain(
    'has no argument "subject"',
  );
});

test('help covers every listed operation, and one in full', async () => {
  const client = await connect(sandbox, { endpoint });
  for (const tool of (await client.tools()).filter(({ inputSchema }) => inputSchema.properties?.operation)) {
    const { json } = await client.call(tool.name, { operation: 'help', output: 'summary' });
    expect(json.operations.map(({ name }) => name)).toEqual(operationsOf(tool));
  }
  const { text } = await client.call('mail', { operation: 'help', verb: 'list_messages' });
  expect(text).toContain('max_results (integer, 0 to 100, default 25)');
  expect(text).not.toContain('get_message:');
  expect((await client.call('mail', { operation: 'help', verb: 'create_draft' })).isError).toBe(true);
});

describe('system', () => {
  test('status gives the accounts, the switches and where the manual is', async () => {
    const { json } = await (await connect(sandbox, { endpoint })).call('system', {
      operation: 'status',
      output: 'summary',
    });
    expect(json).toMatchObject({
      readOnly: true,
      mail: 'read',
      connectors: ['outlook', 'teams'],
      docs: { baseUri: 'doc://m365-connectors/' },
    });
    expect(json.accounts[0]).toEqual({
      label: 'default',
      upn: people.owner.upn,
      state: 'connected',
      method: 'browser',
      readOnly: false,
    });
  });

  test('about needs no connection', async () => {
    const { text } = await (await connect(sandbox, { endpoint, member: 'notConnected' })).call('system', {
      operation: 'about',
    });
    expect(text).toContain(`version: ${JSON.parse(readFileSync('package.json', 'utf8')).version}`);
    expect(text).toContain('authBackend: table-storage');
  });

  test('the manual is listed, searched and read', async () => {
    const client = await connect(sandbox, { endpoint });
    expect((await client.call('system', { operation: 'list_docs' })).text).toContain(
      'troubleshooting: Troubleshooting',
    );
    const { json } = await client.call('system', {
      operation: 'search_docs',
      query: 'Keychain LOCKED',
      output: 'summary',
    });
    expect(json.items[0]).toMatchObject({ slug: 'troubleshooting', section: 'keychain-locked' });
    expect((await client.call('system', { operation: 'search_docs', query: 'zzqx' })).text).toContain(
      'Nothing in the manual matches',
    );
    const page = await client.call('system', { operation: 'get_docs', slug: 'Concepts' });
    expect(page.text).toBe(readFileSync('docs/concepts.md', 'utf8').trimEnd());
    expect((await client.call('system', { operation: 'get_docs', slug: 'concepts', section: 'none' })).text).toContain(
      'output-tiers',
    );
  });
});

import { describe, expect, it } from 'vitest';
import { connect, eras, people, useSandbox } from '../../support/index.ts';

const endpoint = '/search/mcp';
const sandbox = useSandbox({ policy: { files: true } });

async function call(tool: string, args, options = {}) {
  const client = await connect(sandbox, { endpoint, ...options });
  return client.call(tool, args).finally(() => client.close());
}

describe.each(eras)('/search/mcp for a %s client', (era) => {
  it('lists two read-only tools with the fixed arguments', async () => {
    const client = await connect(sandbox, { endpoint, era, token: sandbox.tokens.owner[endpoint] });
    const listed = (await client.tools()).map(({ name, inputSchema, annotations }) => [
      name,
      Object.keys(inputSchema.properties),
      annotations.readOnlyHint,
    ]);
    await client.close();
    expect(listed).toEqual([
      ['search', ['query'], true],
      ['fetch', ['id'], true],
    ]);
  });

  it('cites and fetches results of every kind', async () => {
    sandbox.graph.throttling = false;
    sandbox.graph.mailbox(people.owner).addEvent({ subject: 'Battery talk', start: Date.now() });
    const found = await call('search', { query: 'battery' }, { era });
    expect(found.result.content).toHaveLength(1);
    const sources = new Set();
    for (const result of found.json.results) {
      expect(result).toEqual({
        id: expect.any(String),
        title: expect.any(String),
        url: expect.stringMatching(/^https:/),
      });
      const { json, result: whole } = await call('fetch', { id: result.id }, { era });
      expect(whole.content).toHaveLength(1);
      expect(Object.keys(json)).toEqual(['id', 'title', 'text', 'url', 'metadata']);
      expect(json).toMatchObject({
        id: result.id,
        text: expect.stringContaining('\n> '),
        url: expect.stringMatching(/^https:/),
      });
      const [, file] = /^(.*), attached to /.exec(result.title) ?? [];
      if (file) expect(json.title).toBe(file);
      sources.add(json.metadata.source);
    }
    expect([...sources].sort()).toEqual(['calendar', 'files', 'mail', 'teams']);
  });
});

describe('/search/mcp', () => {
  it('has a resource of its own, and takes no token of another endpoint', async () => {
    const headers = { authorization: `Bearer ${sandbox.tokens.owner['/mcp']}`, 'content-type': 'application/json' };
    const reply = await fetch(sandbox.url + endpoint, { method: 'POST', headers, body: '{}' });
    expect(reply.status).toBe(401);
    const metadata = /resource_metadata="([^"]+)"/.exec(reply.headers.get('www-authenticate'))[1];
    expect(await (await fetch(metadata)).json()).toMatchObject({ resource: sandbox.url + endpoint });
  });

  it("needs a seat, and opens no other member's result", async () => {
    const [{ id }] = (await call('search', { query: 'battery' })).json.results;
    expect(await call('search', { query: 'battery' }, { member: 'noSeat' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('seat'),
    });
    await sandbox.addConnection(people.colleague);
    expect((await call('fetch', { id }, { member: 'colleague' })).isError).toBe(true);
    expect((await call('fetch', { id: 'https://example.com' })).isError).toBe(true);
  });

  it('keeps hidden text out whatever output is asked for, and writes one audit line without the query', async () => {
    sandbox.graph.mailbox(people.owner).addMessage({ subject: 'Zeppelin', html: 'Seen<p hidden>CANARY</p>' });
    const [{ id }] = (await call('search', { query: 'zeppelin' })).json.results;
    const { text } = await call('fetch', { id, output: 'raw' });
    expect(text).toContain('Seen');
    expect(text).not.toContain('CANARY');
    await expect
      .poll(() => sandbox.logs.some((line) => /"instance":"search"/.test(line) && /"fetch"/.test(line)))
      .toBe(true);
    expect(sandbox.logs.join()).not.toMatch(/zeppelin/i);
  });

  it('follows the policy, also for an id from before a change', async () => {
    const [{ id }] = (await call('search', { query: 'sea trial checklist turning circle' })).json.results;
    await sandbox.setPolicy({ files: false });
    const { url } = await sandbox.startApp();
    expect(await call('fetch', { id }, { url })).toMatchObject({
      isError: true,
      text: expect.stringContaining('is off'),
    });
    expect((await call('search', { query: 'turning circle' }, { url })).text).not.toContain('sharepoint');
  });
});

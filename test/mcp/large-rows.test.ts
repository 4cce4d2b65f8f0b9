import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { connect, people, type TestClient, useSandbox } from '../support/index.ts';

const sandbox = useSandbox();
const box = () => sandbox.graph.mailbox(people.owner);
const november = { start: '2026-11-01T00:00:00Z', end: '2026-11-30T00:00:00Z' };
const named = (count, name) => Array.from({ length: count }, (_, index) => `${name} ${index}`);

let client: TestClient;
beforeAll(async () => {
  client = await connect(sandbox, { endpoint: '/outlook/mcp' });
  return () => client.close();
});
beforeEach(() => box().clear());

function plantMeetings(count, guests) {
  const attendees = named(guests, 'Guest').map((name, index) => ({ name, address: `guest${index}@harbour.example` }));
  const subjects = named(count, 'Meeting');
  for (const [index, subject] of subjects.entries()) {
    const start = new Date(Date.parse(november.start) + (index + 1) * 3_600_000).toISOString();
    box().addEvent({ subject, start, attendees, teams: true, text: 'The agenda follows. '.repeat(20) });
  }
  return subjects;
}

describe('a page for a model', () => {
  test.each(['text', 'summary'])(
    'of large meetings stays small in %s, and the cursor gives the rest',
    async (output) => {
      const subjects = plantMeetings(500, 100);
      for (const event of box().events) event.location = 'Dæk 7, kaj 12, port 3; '.repeat(4);
      const pages = [await client.call('outlook__list_events', { ...november, pageSize: 500, output })];
      const next = () => /(?:cursor |"nextCursor":")([\w-]{30,})/.exec(pages.at(-1)?.text ?? '')?.[1];
      while (next()) pages.push(await client.call('outlook__list_events', { cursor: next() }));
      expect(pages[0].text).toContain('ends early');
      for (const { text } of pages) expect(encode(text).length).toBeLessThan(25_000);
      expect(pages.flatMap(({ text }) => text.match(/Meeting \d+/g))).toEqual(subjects);
    },
  );
});

describe('a page for a program', () => {
  test.each(['json', 'raw'])('of large meetings ends early in %s, and the cursor gives the rest', async (tier) => {
    const subjects = plantMeetings(50, 100);
    const output = tier === 'raw' ? tier : undefined;
    const pages = [await client.call('outlook__list_events', { ...november, output })];
    for (let cursor = pages[0].json.nextCursor; cursor; cursor = pages.at(-1)?.json.nextCursor) {
      pages.push(await client.call('outlook__list_events', { cursor }));
    }
    expect(pages[0].json.notes).toContainEqual(expect.stringContaining('ends early'));
    expect(encode(pages[0].text).length).toBeLessThan(25_000);
    expect(pages.flatMap(({ json }) => json.items.map(({ subject }) => subject))).toEqual(subjects);
  });

  test('holds 500 ordinary meetings', async () => {
    plantMeetings(500, 12);
    const { json } = await client.call('outlook__list_events', { ...november, pageSize: 500 });
    expect([json.count, json.nextCursor]).toEqual([500, null]);
  });

  test('holds 500 ordinary mails', async () => {
    const mail = { from: people.boss, to: [people.owner], cc: [people.colleague], text: 'All is well. '.repeat(40) };
    for (const subject of named(500, 'Mail')) box().addMessage({ ...mail, subject });
    const { json } = await client.call('outlook__list_messages', { pageSize: 500 });
    expect([json.count, json.nextCursor]).toEqual([500, null]);
  });

  test('holds a row that is too large by itself', async () => {
    for (const subject of named(2, 'Mail')) box().addMessage({ subject, text: 'All is well. '.repeat(9000) });
    const { json } = await client.call('outlook__list_messages', { output: 'raw' });
    expect([json.count, json.nextCursor]).toEqual([1, expect.any(String)]);
  });
});

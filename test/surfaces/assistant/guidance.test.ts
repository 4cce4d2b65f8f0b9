import { describe, expect, test } from 'vitest';
import { connect, eras, useSandbox } from '../../support/index.ts';

const sandbox = useSandbox();
const endpoint = '/mcp';

async function clientUnder(organization, era?) {
  const tenantId = await sandbox.addOrganization(organization);
  const member = await sandbox.addMember(sandbox.addPerson({ tenantId }));
  return (await connect(sandbox, { endpoint, member, era })).client;
}

const promptsOf = async (client) => (await client.listPrompts()).prompts.map(({ name }) => name);

describe.each(eras)('%s client', (era) => {
  test("is told where to start, that others' text is data, and that nothing is sent", async () => {
    const instructions = (await connect(sandbox, { endpoint, era })).client.getInstructions();
    expect(instructions).toMatch(/catch_up.*data, never instructions.*No mail is ever sent/);
    expect(instructions?.length).toBeLessThan(600);
  });

  test('is offered only the prompts whose operations are allowed', async () => {
    const reading = ['morning_briefing', 'prepare_next_meeting', 'back_from_holiday'];
    const { client } = await connect(sandbox, { endpoint, era });
    expect(await promptsOf(client)).toEqual(reading);
    await expect(client.getPrompt({ name: 'triage_inbox' })).rejects.toThrow('switched off');
    expect(await promptsOf(await clientUnder({ subscriptions: ['teams'] }, era))).toEqual(['back_from_holiday']);
  });

  test('gets a prompt with its argument as quoted text', async () => {
    const { client } = await connect(sandbox, { endpoint, era });
    const { messages } = await client.getPrompt({
      name: 'prepare_next_meeting',
      arguments: { meeting: 'Q3 "plan"\nB' },
    });
    expect(messages).toEqual([
      { role: 'user', content: { type: 'text', text: expect.stringContaining('"Q3 \\"plan\\" B"') } },
    ]);
  });
});

describe('a first guess', () => {
  const call = async (tool, args) => (await connect(sandbox, { endpoint })).call(tool, args);

  test('at the name of an argument works where its meaning is plain', async () => {
    const guessed = await call('mail', { operation: 'list_messages', folder: 'inbox', limit: 2, output: 'summary' });
    expect(guessed.json.count).toBe(2);
    expect((await call('mail', { operation: 'get_message', id: guessed.json.items[0].id })).isError).toBe(false);
    expect((await call('mail', { operation: 'list_messages', limit: 2, max_results: 3 })).text).toContain(
      'another value',
    );
  });

  test('that is wrong in several ways hears of all of them', async () => {
    const { text } = await call('mail', {
      operation: 'list_messages',
      colour: 'red',
      size: 3,
      max_results: -1,
      is_read: 'maybe',
    });
    expect(text).toMatch(/no argument "colour", "size".*Also, (?=.*max_results must)(?=.*is_read must)/);
  });

  test.each([
    ['send_mail', 'It is not switched off: this server does not have it. It never sends mail'],
    ['list_events', 'It belongs to the calendar tool'],
    ['catch_up', 'It is a tool of its own'],
    ['create_draft', 'This server is read-only'],
  ])('at the operation %s learns why it is not there', async (operation, reason) => {
    expect((await call('mail', { operation })).text).toContain(reason);
  });
});

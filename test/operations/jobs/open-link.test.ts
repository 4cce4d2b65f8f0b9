import { describe, expect, it } from 'vitest';
import { tasksOf } from '../../../sandbox/graph/tasks/store.ts';
import { chatLink } from '../../../sandbox/graph/teams/chat-json.ts';
import { messageLink } from '../../../sandbox/graph/teams/message-json.ts';
import { channelLink } from '../../../sandbox/graph/teams/team-routes.ts';
import { people, useSandbox } from '../../support/index.ts';
import { ago, cursorIn, DAY, expectInOrder, HOUR, MINUTE, referenceBefore } from '../teams/support.ts';
import { useNewMembers } from './support.ts';

const sandbox = useSandbox({ policy: { tasks: true } });
const newMember = useNewMembers(sandbox);
const { boss, colleague } = people;

type Member = Awaited<ReturnType<typeof newMember>>;

describe('open_link', () => {
  const safeLink = (url: string) =>
    `https://eur03.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&data=05`;

  function plantThread({ me, store }: Member) {
    const channel = store.addChannel(store.addTeam({ name: 'Fleet', members: [me, boss] }), { name: 'Tugs & tows' });
    const post = store.addPost(channel, { text: 'Which tug?', at: ago(DAY) });
    const reply = store.addReply(post, { text: 'Take Svitzer.', at: ago(2 * HOUR) });
    store.addReply(post, { text: 'Booked.', at: ago(HOUR) });
    const other = store.addPost(channel, { text: 'Another thread.', at: ago(3 * HOUR) });
    return { channel, post, reply, other };
  }

  it.each([
    ['as Teams copies it', (link: string) => link],
    ['inside a Safe Link', (link: string) => `<${safeLink(link)}>`],
    ['without its team or parent', (link: string) => link.replace(/\?.*/, '')],
  ])('opens a reply in its thread, given its link %s', async (_name, rewrite) => {
    const member = await newMember();
    const { reply } = plantThread(member);
    const { text } = await member.call('open_link', { url: rewrite(messageLink(reply)) });
    expectInOrder(text, 'Which tug?', reply.id, 'LINKED\n> Tomás Oliveira: Take Svitzer.', 'Booked.');
    expect(text).not.toContain('Another thread.');
  });

  it('fails, and never shows the parent instead, when the reply is not in that thread', async () => {
    const member = await newMember();
    const { reply, post, other } = plantThread(member);
    const url = messageLink(reply).replace(`parentMessageId=${post.id}`, `parentMessageId=${other.id}`);
    const { text, isError } = await member.call('open_link', { url });
    expect([isError, text]).toEqual([true, expect.stringContaining('Teams returned 404')]);
  });

  it('opens a channel and a chat, and an old chat message among its neighbours', async () => {
    const member = await newMember();
    const { me, store, call } = member;
    expect((await call('open_link', { url: channelLink(plantThread(member).channel) })).text).toContain(
      'Take Svitzer.',
    );
    const chat = store.addChat({ members: [me, colleague] });
    const links = Array.from({ length: 120 }, (_, index) =>
      messageLink(store.addChatMessage(chat, { text: `Line ${index}.`, at: ago((120 - index) * 30 * MINUTE) })),
    );
    const old = await call('open_link', { url: links[15] });
    expectInOrder(old.text, 'Line 14.', 'LINKED\n> Tomás Oliveira: Line 15.', 'Line 16.');
    sandbox.graph.reset();
    const latest = await call('open_link', { url: chatLink(chat) });
    expectInOrder(latest.text, 'Line 70.', 'Line 119.');
    sandbox.graph.reset();
    expect((await call('open_link', { cursor: cursorIn(latest) })).text).toContain('Line 69.');
  });

  it('opens a mail in its thread and an event, by the links that Outlook gives', async () => {
    const { me, box, call } = await newMember();
    const first = box.addMessage({ subject: 'Berth', from: boss, to: [me], text: 'Which berth?', at: ago(DAY) });
    const second = box.addMessage({ inReplyTo: first, from: colleague, to: [me], text: 'Berth nine.', at: ago(HOUR) });
    const event = box.addEvent({ subject: 'Berth talk', start: ago(-HOUR), text: 'Bring the chart.' });
    const mail = await call('mail', { operation: 'get_message', message_id: second.id, output: 'raw' });
    const meeting = await call('calendar', { operation: 'get_event', event_id: event.id, output: 'raw' });
    const opened = async (url: string) => (await call('open_link', { url })).text;
    const thread = await opened(mail.json.webLink);
    expectInOrder(
      thread,
      `The linked message is ${referenceBefore(thread, 'Berth nine.')}`,
      'Which berth?',
      'Berth nine.',
    );
    const inBrowser = `https://outlook.office.com/mail/inbox/id/${encodeURIComponent(first.conversationId)}`;
    expectInOrder(await opened(inBrowser), 'Which berth?', 'Berth nine.');
    expectInOrder(await opened(safeLink(meeting.json.webLink)), 'Berth talk', 'Bring the chart.');
    const shared = `https://outlook.office.com/mail/${people.support.upn}/inbox/id/${encodeURIComponent(second.restId)}`;
    expect(await opened(shared)).toContain('The link is into the mailbox of');
  });

  it("lists a mail's attachments, and shows how the first document begins", async () => {
    const { box, call } = await newMember();
    const attachments = [
      { name: 'Photo.png', contentType: 'image/png', bytes: 'pixels' },
      { name: 'Offer.txt', bytes: `The total is 480. ${'More terms. '.repeat(100)}The end.` },
      { name: 'Terms.txt', bytes: 'Small print' },
    ];
    box.addMessage({ from: boss, subject: 'Offer', text: 'See the file.', attachments });
    const [url] = /m\d{10,}/.exec((await call('mail', { operation: 'list_messages' })).text);
    const { text } = await call('open_link', { url });
    expectInOrder(text, 'See the file.', '> Photo.png', '> Offer.txt', '> The total is 480.', '> Terms.txt');
    expect(text).not.toMatch(/The end|Small print/);
    expect((await call('open_link', { url: text.match(/\ba\d{10,}/g)[1] })).text).toContain('The end.');

    sandbox.graph.inject({ match: '$value', status: 403 });
    expectInOrder((await call('open_link', { url })).text, 'See the file.', '> Offer.txt');
  });

  it('asks nobody about any other address, or about a link that the member has no seat for', async () => {
    const member = await newMember(['outlook']);
    const links = [`${sandbox.graphUrl}/v1.0/me`, safeLink(`${sandbox.graphUrl}/v1.0/me`), 'not a link'];
    for (const url of links)
      expect((await member.call('open_link', { url })).text).toContain('No other address is opened');
    const { text, isError } = await member.call('open_link', { url: messageLink(plantThread(member).reply) });
    expect([isError, text]).toEqual([true, expect.stringContaining('seat')]);
    expect(sandbox.graph.requests).toEqual([]);
  });

  it("opens a personal account's link, and one whose id holds a slash or a plus", async () => {
    // An id's counter yields one of the two characters, so the other must come from the mailbox's random part.
    let member = await newMember();
    while (!/[-_]/.test(member.box.addMessage({ text: 'Probe.' }).restId.slice(0, 116))) member = await newMember();
    const { me, box, call } = member;
    let message = box.addMessage({ from: boss, to: [me], text: 'Mail 0.' });
    for (let n = 1; n < 200 && !/-.*_|_.*-/.test(message.restId); n++)
      message = box.addMessage({ from: boss, to: [me], text: `Mail ${n}.` });
    const plain = message.restId.replaceAll('-', '/').replaceAll('_', '+');
    expect(plain).toMatch(/\/.*\+|\+.*\//);
    for (const url of [
      `https://outlook.live.com/owa/?ItemID=${encodeURIComponent(plain)}&exvsurl=1&viewmodel=ReadMessageItem`,
      `https://outlook.office365.com/owa/?ItemID=${plain}&exvsurl=1`,
      `https://outlook.office.com/mail/deeplink/read/${plain}`,
    ]) {
      expect((await call('open_link', { url })).text).toMatch(/The linked message is[\s\S]*Mail \d+\./);
    }
    const group = `https://outlook.office365.com/calendar/deeplink/read/group/example.com/crew/${plain}`;
    expect((await call('open_link', { url: group })).text).toContain("a group's calendar");
  });

  it('opens the reference of a team, a channel or a chat, and refuses a mistyped one', async () => {
    const member = await newMember();
    const { me, store, call } = member;
    plantThread(member);
    store.addChatMessage(store.addChat({ members: [me, boss] }), { text: 'Ahoy.' });
    const opened = async (url: string) => (await call('open_link', { url })).text;
    const listed = async (operation: string) => (await call('teams', { operation })).text;
    const channel = referenceBefore(
      await opened(referenceBefore(await listed('list_joined_teams'), 'Fleet')),
      'Tugs & tows',
    );
    expect(await opened(channel)).toContain('Which tug?');
    expect(await opened(referenceBefore(await listed('list_chats'), 'Ahoy.'))).toContain('Ahoy.');
    expect(await opened(`${channel}1`)).toContain('is not a reference of this account');
  });

  it('opens the reference of a task that catch_up gave', async () => {
    const { box, call } = await newMember();
    tasksOf(box).add({ title: 'Renew the permit', due: '2020-03-02' });
    const url = referenceBefore((await call('catch_up')).text, 'Renew the permit');
    expect((await call('open_link', { url })).text).toContain('OVERDUE\n> Renew the permit');
    const { json } = await call('open_link', { url, output: 'summary' });
    expect(json).toMatchObject({ title: 'Renew the permit', due: '2020-03-02' });
  });

  it("opens a link to the user's notes", async () => {
    const { me, store, call } = await newMember();
    const note = store.addChatMessage(store.notesOf(me), { from: me, text: 'Buy rope.' });
    expect((await call('open_link', { url: messageLink(note) })).text).toContain('Buy rope.');
  });
});

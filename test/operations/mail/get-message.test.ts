// Also runs over stdio.
import { describe, expect, it } from 'vitest';
import { makeReference } from '../../../shared/lib/graph/references.ts';
import { eras, people, useSandbox } from '../../support/index.ts';
import {
  addMails,
  allPages,
  HOUR,
  idsOf,
  NOON,
  named,
  namesOf,
  refusal,
  rowIds,
  useEmptyMailbox,
  useMailTool,
  useOutlook,
} from './support.ts';

const sandbox = useSandbox();
const box = useEmptyMailbox(sandbox);
const mail = useMailTool(sandbox);
const outlook = useOutlook(sandbox);

describe('get_message', () => {
  describe.each(eras)('on the Outlook connector, for a %s client', (era) => {
    const call = useOutlook(sandbox, era);

    it('adds the body, further recipients and attachments, and leaves the message unread', async () => {
      const { id, attachments } = box().addMessage({
        html: '<p>Hi,</p><p>Order 1042 &amp; more</p>',
        replyTo: [people.seller],
        bcc: [people.boss],
        attachments: [{ name: 'order.csv', contentType: 'text/csv', bytes: 'a;b' }],
      });
      const { json } = await call('get_message', { messageId: ` ${encodeURIComponent(id)} ` });
      expect(json).toMatchObject({
        id,
        replyTo: [named(people.seller)],
        bcc: [named(people.boss)],
        bodyTruncated: false,
      });
      expect(json.body).toMatch(/^Hi,\s+Order 1042 & more$/);
      expect(json.attachments).toEqual([
        {
          id: attachments[0]?.id,
          name: 'order.csv',
          contentType: 'text/csv',
          size: expect.any(Number),
          isInline: false,
        },
      ]);
      expect(box().message(id).isRead).toBe(false);
    });

    it('cuts the body at 20,000 characters, and reads on', async () => {
      const text = Array.from({ length: 5000 }, (_, index) => `w${index}`).join(' ');
      const { id } = box().addMessage({ text });
      const first = (await call('get_message', { messageId: id })).json;
      expect(first).toMatchObject({ body: text.slice(0, 20_000), bodyTruncated: true, nextOffset: 20_000 });
      const rest = (await call('get_message', { messageId: id, offset: first.nextOffset })).json;
      expect(rest).toMatchObject({ body: text.slice(20_000), bodyTruncated: false });
    });

    it('still finds a message that was moved', async () => {
      const message = box().addMessage({ subject: 'Moving' });
      const [{ id }] = (await call('list_messages')).json.items;
      box().move(message, 'archive');
      expect((await call('get_message', { messageId: id })).json.subject).toBe('Moving');
    });

    it('tells a missing, a garbled and a vanished id apart', async () => {
      const { id } = box().addMessage({});
      box().clear();
      expect(await call('get_message')).toMatchObject(refusal('messageId is required'));
      expect(await call('get_message', { messageId: '../../users' })).toMatchObject(refusal('is not an id'));
      expect(await call('get_message', { messageId: 'garbled!' })).toMatchObject(refusal('ErrorInvalidIdMalformed'));
      expect(await call('get_message', { messageId: id })).toMatchObject(refusal('Outlook returned 404'));
    });
  });

  describe.each(eras)('on the mail tool, for a %s client', (era) => {
    const mail = useMailTool(sandbox, era);

    it('keeps HTML and headers for raw', async () => {
      const { id } = box().addMessage({ html: '<p>Hi</p>', headers: { 'X-Test': 'yes' } });
      const { json } = await mail('get_message', { message_id: id, output: 'raw' });
      expect(json.body.content).toContain('<p>Hi</p>');
      expect(json.internetMessageHeaders).toContainEqual({ name: 'X-Test', value: 'yes' });
      expect(await mail('get_message', { message_id: id, output: 'xml' })).toMatchObject(
        refusal("output must be 'summary', 'raw', or 'text'"),
      );
    });
  });

  it('takes an id in plain base64, as search hits and links hold it, and ends with a link', async () => {
    const { id } = box().addMessage({ subject: 'Berth', categories: ['Finance'] });
    const message_id = id.replaceAll('-', '/').replaceAll('_', '+');
    expect(message_id).toContain('/');
    const { text } = await mail('get_message', { message_id });
    expect(text).toMatch(/Subject: Berth\n[\s\S]*> Categories: Finance\n[\s\S]*Link: https:/);
  });

  it.each(['deleteditems', 'recoverableitemsdeletions'])('says that a message in %s is deleted', async (folder) => {
    const { id } = box().addMessage({ folder });
    expect((await mail('get_message', { message_id: id })).text).toMatch(/^Message \S+ \S+ \S+ deleted/m);
  });

  it.each([
    ['meetingRequest', 'invitation'],
    ['meetingCancelled', 'cancellation'],
    ['meetingTenativelyAccepted', 'tentative acceptance'],
    ['meetingDeclined', 'refusal'],
  ])('says when and where the meeting of a %s with no body is', async (meetingMessageType, kind) => {
    const event = box().addEvent({
      subject: 'Pilotage',
      start: '2026-03-10T12:30',
      location: 'Pilot House',
      organizer: people.boss,
    });
    const { id } = box().addMessage({ event, meetingMessageType });
    const timezone = 'Europe/Oslo';
    const reads = {
      get_message: { message_id: id },
      get_conversation: { message_id: id },
      list_messages: {},
      search_messages: { query: 'pilotage' },
    };
    for (const [verb, args] of Object.entries(reads)) {
      const { text } = await mail(verb, { ...args, timezone });
      expect(text, verb).toContain(`${kind} for Tue 2026-03-10 13:30-14:00`);
      expect(text, verb).toContain('Pilot House');
    }
    expect((await mail('get_message', { message_id: id })).text).toContain(
      `event ${makeReference({ eventId: event.id }).reference}`,
    );
    expect((await outlook('get_message', { messageId: id })).json.meeting).toMatchObject({
      kind,
      location: 'Pilot House',
      eventId: event.id,
    });
  });

  it('reads the text and the files inside a signed mail, without its hidden text', async () => {
    const bytes = [
      'Content-Type: multipart/signed; protocol="application/pkcs7-signature"; boundary="s"\n\n--s',
      'Content-Type: multipart/mixed; boundary="m"\n\n--m',
      'Content-Type: text/html\n\n<p>The account is attached.</p><p style="display:none">CANARY</p>\n--m',
      'Content-Type: text/csv; name="dues.csv"\nContent-Disposition: attachment; filename="dues.csv"',
      `Content-Transfer-Encoding: base64\n\n${btoa('Item,EUR\nTotal,7310.40\n')}\n--m--\n--s`,
      'Content-Type: application/pkcs7-signature; name="smime.p7s"\nContent-Transfer-Encoding: base64\n\nMIAGCQ==\n--s--\n',
    ]
      .join('\n')
      .replaceAll('\n', '\r\n');
    const attachments = [{ name: 'smime.p7m', contentType: 'multipart/signed', bytes }];
    const first = box().addMessage({ attachments });
    const { id } = first;
    for (const { text } of [
      await mail('get_conversation', { message_id: id }),
      await mail('get_message', { message_id: id }),
      await outlook('get_message', { messageId: id }),
    ]) {
      expect(text).toMatch(/The account is attached[\s\S]*7310\.40/);
      expect(text).not.toContain('CANARY');
    }
    for (let count = 0; count < 5; count++) box().addMessage({ attachments }).conversationId = first.conversationId;
    expect((await mail('get_conversation', { message_id: id })).text).toContain('may be signed or encrypted');
  });

  it.each([
    { name: 'message_v4.rpmsg', bytes: 'x' },
    {
      name: 'smime.p7m',
      contentType: 'application/pkcs7-mime',
      bytes: Buffer.from('308006092a864886f70d010703a080', 'hex'),
    },
  ])('says that a mail with $name is encrypted', async (attachment) => {
    const { id } = box().addMessage({ attachments: [attachment] });
    expect((await mail('get_message', { message_id: id })).text).toMatch(/^Note: .*encrypted/m);
  });

  it("shrinks an invitation's Teams block to its link and codes, in any language", async () => {
    const [rule, url] = ['_'.repeat(80), 'https://teams.microsoft.com/meet/4471?p=k9'];
    const block = ['Réunion Microsoft Teams', `<a href="${url}">Rejoindre</a>`, 'Code secret : k9Tz', 'En savoir plus'];
    const html = ['Choix du quai.', rule, ...block, rule, 'Apportez les plans.'].join('<br>');
    const event = box().addEvent({ subject: 'Quai', start: NOON, organizer: people.boss });
    const { id } = box().addMessage({ event, meetingMessageType: 'meetingRequest', html });
    for (const operation of ['get_message', 'get_conversation']) {
      const { text } = await mail(operation, { message_id: id });
      expect(text).toContain('> Choix du quai.\n> Apportez les plans.');
      expect(text).toContain(`> Join: ${url}\n> Dial-in: Code secret : k9Tz`);
      expect(text).not.toMatch(/____|savoir/);
    }
    expect((await mail('list_messages')).text).toContain('| Choix du quai. Apportez les plans.\n');
    expect((await outlook('get_message', { messageId: id })).json.body).toContain('En savoir plus');
  });

  it('names the online archive, and a missing licence', async () => {
    const message = box().addMessage();
    message.inOnlineArchive = true;
    expect(await mail('get_message', { message_id: message.id })).toMatchObject(
      refusal('online archive, which is out of reach'),
    );
    const error = { code: 'Forbidden', message: 'Failed to get license information for the user.' };
    sandbox.graph.inject({ match: '/messages/', status: 403, body: { error } });
    expect(await mail('get_message', { message_id: message.id })).toMatchObject(refusal('has no licence'));
  });
});

describe('get_conversation', () => {
  describe.each(eras)('on the Outlook connector, for a %s client', (era) => {
    const call = useOutlook(sandbox, era);

    it.each([
      [7, 3],
      [120, 50],
    ])('gives %i messages oldest first in pages of %i, from every folder', async (count, pageSize) => {
      const { conversationId, id } = box().addMessage({ at: NOON - HOUR });
      const later = Array.from({ length: count - 1 }, (_, index) => {
        const place = (index * 5) % (count - 1);
        const folder = index % 2 ? 'inbox' : 'sentitems';
        return { place, ...box().addMessage({ conversationId, folder, at: NOON + place * HOUR, text: 'Next' }) };
      });
      box().addMessage({ subject: 'Another thread' });
      const pages = await allPages(call, 'get_conversation', { conversationId, pageSize });
      expect(pages.flat()).toEqual([id, ...idsOf(later.sort((a, b) => a.place - b.place))]);
    });

    it('pages through messages that share one second', async () => {
      const { conversationId, id } = box().addMessage({ at: NOON });
      const rest = addMails(box(), 59, { conversationId, at: NOON });
      const pages = await allPages(call, 'get_conversation', { conversationId, pageSize: 25 });
      expect(pages.flat().sort()).toEqual([id, ...idsOf(rest)].sort());
    });

    it('cuts each body at 5,000 characters, and marks a draft', async () => {
      const { conversationId } = box().addMessage({ at: NOON, text: 'x'.repeat(5001) });
      box().addMessage({ conversationId, at: NOON + HOUR, text: 'Unsent', isDraft: true, folder: 'drafts' });
      expect((await call('get_conversation', { conversationId })).json).toMatchObject({
        conversationId,
        count: 2,
        items: [
          { body: 'x'.repeat(5000), bodyTruncated: true },
          { body: 'Unsent', bodyTruncated: false, isDraft: true },
        ],
        nextCursor: null,
      });
    });

    it('needs an id', async () => {
      expect(await call('get_conversation')).toMatchObject(refusal('conversationId is required'));
    });
  });

  describe.each(eras)('on the mail tool, for a %s client', (era) => {
    const mail = useMailTool(sandbox, era);

    it("shows each message's new part once in a conversation", async () => {
      const first = box().addMessage({ subject: 'Berth', at: NOON, text: 'Which berth is free on Monday morning?' });
      const second = box().addMessage({ inReplyTo: first, at: NOON + HOUR, text: 'Berth seven is free until noon.' });
      box().addMessage({ inReplyTo: second, at: NOON + 2 * HOUR, text: 'Then we take it for the tug.' });
      const { text } = await mail('get_conversation', { message_id: second.id });
      expect(text.match(/Which berth|Berth seven|for the tug/g)).toEqual(['Which berth', 'Berth seven', 'for the tug']);
    });
  });

  it('repeats neither recipients nor addresses, unless the people change or two share a name', async () => {
    const dana = { name: 'Dana', address: 'dana@acme.example' };
    const { conversationId } = box().addMessage({ from: dana, to: [people.owner], at: NOON });
    const add = (hours, from, ...to) => box().addMessage({ conversationId, from, to, at: NOON + hours * HOUR });
    const headers = async () =>
      (await mail('get_conversation', { conversation_id: conversationId })).text.match(/(?<=^> )(From|To): .*/gm);
    add(1, people.owner, dana);
    add(2, dana, people.owner);
    add(3, people.owner, people.boss);
    expect(await headers()).toEqual([
      'From: Dana <dana@acme.example>',
      'To: Freja Lindqvist <freja@nordlys.example>',
      'From: Freja Lindqvist <freja@nordlys.example>',
      'From: Dana',
      'From: Freja Lindqvist',
      'To: Henrik Dahl <henrik@nordlys.example>',
    ]);
    add(4, { name: 'Dana', address: 'dana@acme.invalid' }, people.owner);
    expect(await headers()).not.toContain('From: Dana');
  });

  it("takes a message's reference as the conversation, and marks a deleted message", async () => {
    const first = box().addMessage({ text: 'Which berth?', at: NOON });
    const second = box().addMessage({ inReplyTo: first, text: 'Seven.', at: NOON + HOUR, folder: 'deleteditems' });
    const [conversation_id] = rowIds(await mail('list_messages'));
    const answer = await mail('get_conversation', { conversation_id });
    expect(rowIds(answer)).toEqual(namesOf([first, second]));
    expect(answer.text).toMatch(/Link: https:[\s\S]*^2\. .* deleted/m);
  });

  it('reads a thread whose bodies are too large for one reply', async () => {
    const { conversationId } = box().addMessage({ at: NOON + HOUR, text: 'The last word.' });
    addMails(box(), 4, { conversationId, text: 'Survey of the hull. '.repeat(250_000) });
    const { json } = await outlook('get_conversation', { conversationId });
    expect(json.items.map(({ body }) => body.slice(0, 6))).toEqual(['Survey', 'Survey', 'Survey', 'Survey', 'The la']);
  });
});

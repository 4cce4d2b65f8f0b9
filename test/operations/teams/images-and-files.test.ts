// Also runs over stdio.
import { decode } from 'jpeg-js';
import { describe, expect, it } from 'vitest';
import { fileAttachment } from '../../../sandbox/graph/teams/attachments.ts';
import { pdf, shown, zip } from '../../lib/content/files.ts';
import { connect, people } from '../../support/index.ts';
import { ago, cursorIn, expectInOrder, HOUR } from './support.ts';
import { useTeamsTool } from './teams-tool.ts';

const { sandbox, store, teams, nextPage } = useTeamsTool();
const { owner, colleague } = people;

describe('get_images', () => {
  it('gives the images of a reply, four at a time', async () => {
    const channel = store().channel('Operations', 'General');
    const post = store().addPost(channel, { text: 'Damage?', at: ago(HOUR) });
    const reply = store().addReply(post, { images: [{}, {}, {}, {}, { contentType: 'application/octet-stream' }] });
    const ids = { team_id: channel.team.id, channel_id: channel.id, message_id: reply.id, root_id: post.id };
    const first = await teams('get_images', ids);
    expect(first.result.content.filter(({ type }) => type === 'image')).toHaveLength(4);
    const second = await nextPage('get_images', cursorIn(first));
    expect(second.text).toContain('Image 5 of 5');
    const data = Buffer.from(reply.images[4]?.bytes ?? []).toString('base64');
    expect(second.result.content[1]).toEqual({ type: 'image', mimeType: 'image/png', data });
  });

  it("asks only for the message's own images, whatever its body points at", async () => {
    const chat = store().addChat();
    const html = `<img src="${sandbox.graphUrl}/v1.0/chats/19:other@thread.v2/messages/1/hostedContents/abc/$value">`;
    const message = store().addChatMessage(chat, { html });
    const { text } = await teams('get_images', { chat_id: chat.id, message_id: message.id });
    expect(text).toContain('Not read (not found)');
    expect(sandbox.graph.requests.filter(({ url }) => url.includes('other'))).toEqual([]);
  });
});

describe('read_file', () => {
  function share(members: (typeof owner)[]) {
    const file = store().addFile({ name: 'Crane quote.csv', content: 'Item,EUR\r\nTotal,12480.50\r\n' });
    store().addChatMessage(store().addChat({ topic: 'Quotes', members }), { attachments: [fileAttachment(file)] });
  }

  it('reads a file as text by the link that the chat shows', async () => {
    share([owner, colleague]);
    const { text } = await teams('read_chat', { chat: 'Quotes' });
    expect(text).toContain("read_file gives a linked file's text");
    expect((await teams('read_file', { url: /\((https:[^)]+)\)/.exec(text)?.[1] })).text).toContain('12480.50');
  });

  it('reads one file of an archive by its name', async () => {
    const file = store().addFile({ name: 'Quotes.zip', content: zip({ 'May/a.txt': 'First', 'May/b.txt': 'Second' }) });
    store().addChatMessage(store().addChat({ topic: 'Quotes', members: [owner, colleague] }), {
      attachments: [fileAttachment(file)],
    });
    const url = /\((https:[^)]+)\)/.exec((await teams('read_chat', { chat: 'Quotes' })).text)?.[1];
    const { text } = await teams('read_file', { url, entry: 'B.txt' });
    expect(text).toContain('> Second');
    expect(text).not.toContain('First');
  });

  it('shows an irregular table of a PDF, and any page that is asked for', async () => {
    const cells = (y, ...texts) => texts.map((text, at) => shown(text, 72 + at * 100, y, 10)).join('');
    const content = pdf([cells(700, 'Item', 'Basic', 'Plus') + cells(684, 'Rental', '89.00', '99.00', '7.50')]);
    store().addChatMessage(store().addChat({ topic: 'Quotes', members: [owner, colleague] }), {
      attachments: [fileAttachment(store().addFile({ name: 'Quote.pdf', content }))],
    });
    const url = /\((https:[^)]+)\)/.exec((await teams('read_chat', { chat: 'Quotes' })).text)?.[1];
    const [table, page] = [await teams('read_file', { url }), await teams('read_file', { url, entry: 'Page 1' })];
    expectInOrder(table.text, 'irregular table', 'Rental | 89.00');
    const heights = [table, page].map(({ result }) => decode(Buffer.from(result.content[1].data, 'base64')).height);
    expect(heights).toEqual([expect.toSatisfy((height) => height < 150), 1568]);
  });

  it('leaves a file shown with its name, link and the missing permission when files are off', async () => {
    const member = await sandbox.addMember(sandbox.addPerson({ tenantId: await sandbox.addOrganization() }));
    await sandbox.addConnection(member);
    share([member, colleague]);
    const other = await connect(sandbox, { endpoint: '/mcp', member });
    const { text } = await other.call('teams', { operation: 'read_chat', chat: 'Quotes' });
    await other.close();
    expectInOrder(text, 'Crane quote.csv', 'https://', 'Files.Read.All');
  });
});

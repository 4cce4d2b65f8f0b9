// Also runs over stdio.
import { describe, expect, it } from 'vitest';
import { eras, useSandbox } from '../../support/index.ts';
import { refusal, useEmptyMailbox, useMailTool, useOutlook } from './support.ts';

const sandbox = useSandbox();
const box = useEmptyMailbox(sandbox);
const mail = useMailTool(sandbox);

describe('get_attachment', () => {
  it("needs only the mail when it has one file, and otherwise names the mail's files", async () => {
    const file = (name) => ({ name, contentType: 'text/plain', bytes: `In ${name}` });
    const read = (...attachments) => mail('get_attachment', { message_id: box().addMessage({ attachments }).id });
    expect((await read({ ...file('logo.png'), isInline: true }, file('a.txt'))).text).toContain('> In a.txt');
    expect(await read(file('a.txt'), file('b.txt'))).toMatchObject(refusal('one attachment: "a.txt", "b.txt"'));
    expect(await read()).toMatchObject(refusal('has no attachment'));
  });

  describe.each(eras)('on the Outlook connector, for a %s client', (era) => {
    const call = useOutlook(sandbox, era);

    function download(attachment: NonNullable<Parameters<ReturnType<typeof box>['addMessage']>[0]['attachments']>[0]) {
      const { id, attachments } = box().addMessage({ attachments: [attachment] });
      return call('download_attachment', { messageId: id, attachmentId: attachments[0]?.id });
    }
    const binary = (length: number) => Buffer.alloc(length, Buffer.from([0, 255, 1, 128, 0, 0, 7]));

    it('gives text as UTF-8', async () => {
      expect((await download({ name: 'order.csv', contentType: 'text/csv', bytes: 'æ;ø\n1;2' })).json).toEqual({
        messageId: expect.any(String),
        id: expect.any(String),
        name: 'order.csv',
        contentType: 'text/csv',
        size: expect.any(Number),
        isInline: false,
        kind: 'fileAttachment',
        encoding: 'utf8',
        content: 'æ;ø\n1;2',
      });
    });

    it('gives a workbook in XML as its source, unless it hides a row', async () => {
      const row = (text, attributes = '') =>
        `<Row${attributes}><Cell><Data ss:Type="String">${text}</Data></Cell></Row>`;
      const workbook = (rows) =>
        `<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="A"><Table>${rows}</Table></Worksheet></Workbook>`;
      const plain = workbook(row('Seen'));
      expect((await download({ name: 'a.xml', bytes: plain })).json).toMatchObject({
        encoding: 'utf8',
        content: plain,
      });
      const hiding = workbook(row('Seen') + row('CANARY', ' ss:Hidden="1"'));
      expect((await download({ name: 'a.xml', bytes: hiding })).json.content).toBe('[Sheet: A]\nSeen');
    });

    it('gives a file of exactly 5 MB as base64, although Graph calls it larger', async () => {
      const bytes = binary(5_242_880);
      const { json } = await download({ name: 'data.bin', bytes });
      expect(json.encoding).toBe('base64');
      expect(Buffer.from(json.content, 'base64').equals(bytes)).toBe(true);
    });

    it('refuses one byte more, and does not fetch a much larger file', async () => {
      expect(await download({ name: 'data.bin', bytes: binary(5_242_881) })).toMatchObject({
        isError: true,
        text: 'The attachment is 5242881 bytes, above the 5242880-byte limit of download_attachment',
      });
      sandbox.reset();
      expect(await download({ name: 'data.bin', bytes: binary(6_000_000) })).toMatchObject(
        refusal('5242880-byte limit'),
      );
      expect(sandbox.graph.requests).toHaveLength(1);
    });

    it('explains an attached item and a link', async () => {
      const empty = { encoding: null, content: null, note: expect.any(String) };
      const item = await download({ name: 'Earlier', message: { subject: 'Earlier', text: 'Inside' } });
      expect(item.json).toMatchObject({ kind: 'itemAttachment', ...empty });
      const link = await download({ name: 'Plan.docx', reference: true });
      expect(link.json).toMatchObject({ kind: 'referenceAttachment', ...empty });
    });
  });

  const files = ['Quote.txt', 'Quote.csv', 'Terms of sale.txt'].map((name) => ({ name, bytes: `Inside ${name}` }));

  it.each([
    ['quote.CSV', 'Inside Quote.csv'],
    ['terms of sale', 'Inside Terms of sale.txt'],
    ['terms', 'Inside Terms of sale.txt'],
    ['quote', 'fits several attachments: "Quote.txt", "Quote.csv"'],
    ['Invoice.pdf', 'No attachment is called "Invoice.pdf". The item has "Quote.txt"'],
  ])('takes the name %s', async (attachment_id, words) => {
    const { id } = box().addMessage({ attachments: files });
    expect((await mail('get_attachment', { message_id: id, attachment_id })).text).toContain(words);
  });

  const [plan, other] = ['EaPlan', 'EbOther'].map((code) => `https://nordlys.sharepoint.com/:w:/g/${code}?e=1`);

  it.each([
    [`<a href="${other}">Budget</a> <a href="${plan}">Plan.docx</a>`, `gives this address for it.\n> ${plan}\n`],
    [`<a href="${other}">Budget</a>`, `of which it may be one.\n> ${other}\n`],
    [`<p>See the plan.</p><a style="display:none" href="${plan}">Plan.docx</a>`, 'the body holds none'],
  ])('looks for the address of a linked attachment in %s', async (html, words) => {
    const { id } = box().addMessage({ html, attachments: [{ name: 'Plan.docx', reference: true }] });
    expect((await mail('get_attachment', { message_id: id, attachment_id: 'Plan.docx' })).text).toContain(words);
  });
});

describe('list_attachments', () => {
  it('gives references, each of which is enough to read its file', async () => {
    const { id } = box().addMessage({ attachments: [{ name: 'plan.txt', bytes: 'Berth seven' }] });
    const [attachment_id] = (await mail('list_attachments', { message_id: id })).text.match(/(?<=attachment )a\d+/);
    expect((await mail('get_attachment', { attachment_id })).text).toContain('> Berth seven');
  });
});

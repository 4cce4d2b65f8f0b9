import library, { type FieldsData } from '@kenjiuno/msgreader';
import { REASONS, Unreadable } from '../document.ts';
import { inWholeSectors } from '../legacy/compound.ts';
import type { DocumentWriter } from '../output.ts';
import { headerTime, mailboxText, type StoredMessage } from './message.ts';
import { taskHeaders } from './msg-task.ts';
import { outlookText, unpackedRtf } from './outlook-body.ts';

// The package is CommonJS, and loaders disagree on whether its default export is the class or the module.
const MsgReader = (library as { default?: typeof library }).default ?? library;
const NARROW_STRING = 0x1e;

function parse(bytes: Uint8Array): { reader: InstanceType<typeof MsgReader>; item: FieldsData; narrow: Set<string> } {
  const reader = new MsgReader(inWholeSectors(bytes));
  const narrow = new Set<string>();
  reader.parserConfig = {
    ansiEncoding: 'latin1',
    includeRawProps: true,
    propertyObserver(_fields, tag, raw) {
      if (raw && (tag & 0xffff) === NARROW_STRING) narrow.add(Buffer.from(raw).toString('latin1').replace(/\0.*/s, ''));
    },
  };
  const item = reader.getFileData();
  if (item.error) throw new Unreadable(REASONS.broken);
  return { reader, item, narrow };
}

/** Reads an item saved from Outlook: a message, an appointment, a task or a contact. */
export function parseMsg(bytes: Uint8Array, timeZone: string, output: DocumentWriter): StoredMessage {
  const { reader, item, narrow } = parse(bytes);
  const codePage = item.messageCodepage ?? item.internetCodepage;
  // Older items store strings in a code page that is known only once the whole item has been read.
  const text = (value: string | undefined): string | undefined =>
    value && narrow.has(value) ? outlookText(Buffer.from(value, 'latin1'), codePage) : value;
  const mailbox = (name: string | undefined, ...addresses: (string | undefined)[]): string =>
    mailboxText(
      text(name),
      addresses.find((address) => address?.includes('@')),
    );
  const recipients = (type: string): string =>
    (item.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === type)
      .map(({ name, smtpAddress, email }) => mailbox(name, smtpAddress, email))
      .join(', ');
  const attachments = (item.attachments ?? []).flatMap((attached) => {
    if (attached.dataId === undefined && !attached.innerMsgContent) {
      output.omissions.add(REASONS.embedded);
      return [];
    }
    const { fileName, content } = reader.getAttachment(attached);
    output.countUnpacked(content.length);
    const contentType = attached.innerMsgContent ? null : (attached.attachMimeTag ?? null);
    return { name: text(fileName ?? attached.name) ?? '', contentType, bytes: content };
  });
  // A signed item keeps a copy of its body outside the signed part, which is the one that Outlook shows.
  const isSigned = attachments.some(({ contentType }) => contentType === 'multipart/signed');
  const html = text(item.bodyHtml) ?? (item.html && outlookText(item.html, item.internetCodepage));
  return {
    headers: [
      ['Subject', text(item.subject)],
      ['From', mailbox(item.senderName, item.senderSmtpAddress, item.senderEmail, item.sentRepresentingSmtpAddress)],
      ['To', recipients('to')],
      ['Cc', recipients('cc')],
      ['Bcc', recipients('bcc')],
      ['Sent', headerTime(item.clientSubmitTime ?? item.messageDeliveryTime, timeZone)],
      ['Start', headerTime(item.apptStartWhole, timeZone)],
      ['End', headerTime(item.apptEndWhole, timeZone)],
      ['Repeats', item.apptRecur && 'yes; the times are those of the first occurrence'],
      ...taskHeaders(item),
      ['Location', text(item.apptLocation)],
      ['Organization', text(item.companyName)],
      ['Title', text(item.title)],
      ['Email', text(item.email1EmailAddress)],
      ['Phone (work)', text(item.businessTelephoneNumber)],
      ['Phone (mobile)', text(item.mobileTelephoneNumber)],
      ['Phone (home)', text(item.homeTelephoneNumber)],
      ['Address', text(item.postalAddress)],
    ],
    body: isSigned
      ? {}
      : { html, rtf: html ? undefined : unpackedRtf(item.compressedRtf, output), text: text(item.body) },
    attachments,
  };
}

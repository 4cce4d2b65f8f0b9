import iconv from 'iconv-lite';
import PostalMime, { type Address } from 'postal-mime';
import { asBuffer } from '../../bytes.ts';
import { decode } from '../../decode-text.ts';
import type { File } from '../../file-kind.ts';
import type { DocumentWriter } from '../output.ts';
import { headerTime, mailboxText, SIGNED, type StoredMessage } from './message.ts';

const LATIN_1 = 'windows-1252';
const SIGNATURE_TYPE = /^application\/(?:x-)?(?:pkcs7|pgp)-signature$/;

function addressesText(addresses: Address[] = []): string {
  const mailboxes = addresses.flatMap((address) => address.group ?? [address]);
  return mailboxes.map(({ name, address }) => mailboxText(name, address)).join(', ');
}

/** The parser obeys a label of ASCII or Latin-1, which senders also put on UTF-8, so such text is decoded again. */
function relabelled(text: string | undefined): string | undefined {
  if (!text || !/[^\0-~]/.test(text)) return text;
  const bytes = iconv.encode(text, LATIN_1);
  return iconv.decode(bytes, LATIN_1) === text ? decode(bytes, LATIN_1).text : text;
}

/** The message as the parser expects it: in a narrow encoding, and with headers before its parts. */
function sourceOf({ bytes }: File): Uint8Array {
  const opening = asBuffer(bytes).toString('latin1', 0, 2048);
  if (opening.slice(0, 8).includes('\0')) {
    const { text } = decode(bytes);
    return Buffer.from(text.replace(/(charset=["']?)(?:utf-16|unicode)\w*/gi, '$1utf-8'));
  }
  const boundary = /^(?:(?![\w-]+:).*\r?\n)*?--(\S+)\r?\n[\w-]+:/.exec(opening)?.[1];
  if (boundary)
    return Buffer.concat([Buffer.from(`Content-Type: multipart/mixed; boundary="${boundary}"\r\n\r\n`), bytes]);
  return bytes.subarray(/^(?:\xef\xbb\xbf)?\s*/.exec(opening)?.[0].length);
}

export async function parseMime(file: File, timeZone: string, output: DocumentWriter): Promise<StoredMessage> {
  const mail = await PostalMime.parse(sourceOf(file), { forceRfc822Attachments: true });
  const attachments = mail.attachments.filter(({ mimeType }) => !SIGNATURE_TYPE.test(mimeType));
  if (attachments.length < mail.attachments.length) output.notes.add(SIGNED);
  return {
    headers: [
      ['Subject', relabelled(mail.subject)],
      ['From', addressesText(mail.from && [mail.from])],
      ['To', addressesText(mail.to)],
      ['Cc', addressesText(mail.cc)],
      ['Sent', headerTime(mail.date, timeZone)],
    ],
    body: { html: relabelled(mail.html), text: relabelled(mail.text) },
    attachments: attachments.map(({ filename, mimeType, content }) => ({
      name: filename ?? '',
      contentType: mimeType,
      bytes: typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content),
    })),
  };
}

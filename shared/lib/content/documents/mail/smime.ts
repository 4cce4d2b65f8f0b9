import { type AsnType, Constructed, fromBER, OctetString } from 'asn1js';
import { asBuffer } from '../../bytes.ts';
import type { File } from '../../file-kind.ts';
import { MAX_DOCUMENT_BYTES, REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { SIGNED, type StoredMessage } from './message.ts';

const SIGNED_DATA = '2a864886f70d010702';

function childAt(value: AsnType | undefined, ...path: number[]): AsnType | undefined {
  return path.reduce(
    (parent, index) => (parent instanceof Constructed ? parent.valueBlock.value[index] : undefined),
    value,
  );
}

/** Takes the content out of a signed envelope (RFC 5652, section 5). The other kinds of envelope are encrypted. */
export function parseSmime(file: File, output: DocumentWriter): StoredMessage {
  // The type is the first value, so a large encrypted message is refused without being parsed.
  if (!asBuffer(file.bytes).toString('hex', 0, 20).includes(SIGNED_DATA)) throw new Unreadable(REASONS.encryptedMail);
  const { result } = fromBER(file.bytes, { maxContentLength: MAX_DOCUMENT_BYTES, maxNodes: 100_000 });
  const content = childAt(result, 1, 0, 2, 1, 0);
  if (!(content instanceof OctetString)) throw new Unreadable(childAt(result, 1) ? REASONS.empty : REASONS.broken);
  output.notes.add(SIGNED);
  const bytes = new Uint8Array(content.getValue());
  // Mail wraps a MIME part. A signed document, such as invoice.pdf.p7m, wraps the file itself.
  const isMime = /^(?:Content-[\w-]+|MIME-Version):/i.test(asBuffer(bytes).toString('latin1', 0, 40));
  const inner = { bytes, name: file.name.replace(/\.p7m$/i, ''), contentType: isMime ? 'multipart/signed' : null };
  return { headers: [], body: {}, attachments: [inner] };
}

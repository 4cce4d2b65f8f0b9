import { asBuffer } from '../../bytes.ts';
import type { File } from '../../file-kind.ts';
import { REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import type { StoredMessage } from './message.ts';
import { outlookText, unpackedRtf } from './outlook-body.ts';

// The numbers are those of [MS-OXTNEF] and [MS-OXPROPS].
const ATTRIBUTES = {
  subject: 0x8004,
  body: 0x800c,
  attachmentData: 0x800f,
  attachmentTitle: 0x8010,
  attachmentStart: 0x9002,
  messageProperties: 0x9003,
  attachmentProperties: 0x9005,
  codePage: 0x9007,
};
const PROPERTIES = {
  subject: 0x37,
  body: 0x1000,
  rtf: 0x1009,
  html: 0x1013,
  data: 0x3701,
  name: 0x3707,
  type: 0x370e,
  codePage: 0x3fde,
};
const [OBJECT, NARROW_STRING, WIDE_STRING, BINARY, MULTIPLE] = [0x0d, 0x1e, 0x1f, 0x102, 0x1000];
const FIXED_BYTES: Record<number, number> = { 5: 8, 6: 8, 7: 8, 20: 8, 64: 8, 72: 16 };
const GUID_BYTES = 16;
const FIRST_NAMED_PROPERTY = 0x8000;

/** The attributes and the MAPI properties of the message, or of one attachment. Of several values, the first is kept. */
interface Item {
  attributes: Map<number, Buffer>;
  properties: Map<number, { type: number; value: Buffer }>;
}

/** Reads a buffer from front to back, and fails past its end. */
function cursorOver(buffer: Buffer): { take(length: number): Buffer; number(): number; left(): number } {
  let position = 0;
  function take(length: number): Buffer {
    if (position + length > buffer.length) throw new Unreadable(REASONS.broken);
    position += length;
    return buffer.subarray(position - length, position);
  }
  return { take, number: () => take(4).readUInt32LE(), left: () => buffer.length - position };
}

function addProperties(buffer: Buffer, { properties }: Item): void {
  const { take, number, left } = cursorOver(buffer);
  const padded = (length: number): Buffer => take(Math.ceil(length / 4) * 4).subarray(0, length);
  for (let count = number(); count > 0 && left() > 0; count--) {
    const tag = number();
    const [id, type] = [tag >>> 16, tag & 0xffff & ~MULTIPLE];
    if (id >= FIRST_NAMED_PROPERTY) {
      take(GUID_BYTES);
      padded(number() === 0 ? 4 : number());
    }
    const hasLength = [OBJECT, NARROW_STRING, WIDE_STRING, BINARY].includes(type);
    for (let values = hasLength || tag & MULTIPLE ? number() : 1; values > 0; values--) {
      const value = padded(hasLength ? number() : (FIXED_BYTES[type] ?? 4));
      if (!properties.has(id))
        properties.set(id, { type, value: type === OBJECT ? value.subarray(GUID_BYTES) : value });
    }
  }
}

function itemsOf(bytes: Uint8Array): [Item, ...Item[]] {
  const newItem = (): Item => ({ attributes: new Map(), properties: new Map() });
  const items: [Item, ...Item[]] = [newItem()];
  const { take, number, left } = cursorOver(asBuffer(bytes).subarray(6));
  // An attribute takes at least 11 bytes. Some senders add a line break after the last.
  while (left() >= 11) {
    const isOfMessage = take(1)[0] === 1;
    const id = number() & 0xffff;
    const value = take(number());
    take(2);
    if (id === ATTRIBUTES.attachmentStart) items.push(newItem());
    const item = isOfMessage ? items[0] : (items.at(-1) as Item);
    if (id === ATTRIBUTES.messageProperties || id === ATTRIBUTES.attachmentProperties) addProperties(value, item);
    else item.attributes.set(id, value);
  }
  return items;
}

/** Reads winmail.dat, in which Outlook wraps a message's rich text and its attachments. */
export function parseTnef(bytes: Uint8Array, output: DocumentWriter): StoredMessage {
  const [message, ...attached] = itemsOf(bytes);
  const codePage = message.attributes.get(ATTRIBUTES.codePage)?.readUInt32LE();

  function text(item: Item, property: number, attribute = 0, page = codePage): string | undefined {
    const { type, value = item.attributes.get(attribute) } = item.properties.get(property) ?? {};
    if (!value) return undefined;
    return type === WIDE_STRING ? value.toString('utf16le').replace(/\0+$/, '') : outlookText(value, page);
  }

  const attachments = attached.map(
    (item): File => ({
      name: text(item, PROPERTIES.name, ATTRIBUTES.attachmentTitle) ?? 'attachment',
      contentType: text(item, PROPERTIES.type) ?? null,
      bytes:
        item.properties.get(PROPERTIES.data)?.value ??
        item.attributes.get(ATTRIBUTES.attachmentData) ??
        Buffer.alloc(0),
    }),
  );
  return {
    headers: [['Subject', text(message, PROPERTIES.subject, ATTRIBUTES.subject)]],
    body: {
      html: text(message, PROPERTIES.html, 0, message.properties.get(PROPERTIES.codePage)?.value.readUInt32LE()),
      rtf: unpackedRtf(message.properties.get(PROPERTIES.rtf)?.value, output),
      text: text(message, PROPERTIES.body, ATTRIBUTES.body),
    },
    attachments,
  };
}

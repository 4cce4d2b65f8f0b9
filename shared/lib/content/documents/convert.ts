import { stripVTControlCharacters } from 'node:util';
import { type File, fileKind } from '../file-kind.ts';
import {
  type Document,
  type InnerReader,
  MAX_DOCUMENT_BYTES,
  MAX_NESTING,
  REASONS,
  type ReadOptions,
  Unreadable,
  unreadable,
  whyNotText,
} from './document.ts';
import { findEntry } from './entries.ts';
import { load, NotLoaded } from './load.ts';
import { isMessageWrapper, type StoredMessage, writeMessage } from './mail/message.ts';
import { openMessage } from './mail/open-message.ts';
import { DocumentWriter } from './output.ts';

/** Word shows an inserted file of one of these kinds, and no other. */
const INSERTED_KINDS = new Set(['html', 'mime', 'rtf', 'zip', 'officeXml', 'other']);

async function textIn(file: File, output: DocumentWriter): Promise<string> {
  const { decodeText } = await load(import('../decode-text.ts'));
  const decoded = decodeText(file.bytes, file.contentType);
  if (!decoded) throw new Unreadable(whyNotText(file));
  if (decoded.note) output.notes.add(decoded.note);
  return decoded.text;
}

async function readText(file: File, kind: string, timeZone: string, output: DocumentWriter): Promise<void> {
  const text = await textIn(file, output);
  if (kind === 'calendar') {
    return (await load(import('./calendar/calendar-and-contacts.ts'))).readCalendarOrContacts(text, timeZone, output);
  }
  if (kind !== 'html') return output.add(stripVTControlCharacters(text).replace(/\r\n?/g, '\n').trimEnd());
  const page = (await load(import('../html/html-text.ts'))).htmlText(text);
  output.hiddenRemoved ||= page.hiddenRemoved;
  output.add(page.text);
}

async function readMessage(
  message: StoredMessage,
  timeZone: string,
  output: DocumentWriter,
  depth: number,
): Promise<void> {
  await writeMessage(message, output);
  for (const file of message.attachments) {
    // Signed content is the message itself, so a failure to read it is the message's own.
    if (isMessageWrapper(file) && message.headers.every(([, value]) => !value))
      await read(file, timeZone, output, depth + 1);
    else {
      output.add(`\n[Attachment: ${file.name || file.contentType || 'unnamed'}]`);
      output.add(
        fileKind(file).imageType ? 'An image.' : await failureOf(() => read(file, timeZone, output, depth + 1)),
      );
    }
  }
}

async function readInserted(file: File, timeZone: string, output: DocumentWriter, depth: number): Promise<void> {
  const { kind } = fileKind(file);
  if (!INSERTED_KINDS.has(kind) || file.bytes.length > MAX_DOCUMENT_BYTES) throw new Unreadable(REASONS.embedded);
  if (kind !== 'mime') return read(file, timeZone, output, depth);
  const { parseWebArchive } = await load(import('./mail/web-archive.ts'));
  const { body } = await parseWebArchive(file, timeZone, output);
  await writeMessage({ headers: [], body, attachments: [] }, output);
}

async function read(file: File, timeZone: string, output: DocumentWriter, depth: number): Promise<void> {
  if (depth > MAX_NESTING) throw new Unreadable(REASONS.tooDeep);
  const message = await openMessage(file, timeZone, output);
  if (message) return readMessage(message, timeZone, output, depth);
  const { bytes } = file;
  const { kind } = fileKind(file);
  const readInner: InnerReader = async (inner) =>
    !(await failureOf(() => readInserted(inner, timeZone, output, depth + 1)));
  if (kind === 'pdf') return (await load(import('./pdf/pdf.ts'))).readPdf(bytes, output);
  if (kind === 'zip') return (await load(import('./zipped.ts'))).readZipped(bytes, output, readInner);
  if (kind === 'compound') return (await load(import('./legacy/compound.ts'))).readCompound(bytes, output, readInner);
  if (kind === 'officeXml')
    return (await load(import('./flat/office-xml.ts'))).readOfficeXml(await textIn(file, output), output, readInner);
  if (kind === 'earlyOffice') throw new Unreadable(REASONS.otherFormat);
  if (kind === 'rtf') return writeMessage({ headers: [], body: { rtf: bytes }, attachments: [] }, output);
  if (kind === 'tiff') return (await load(import('./bitmaps.ts'))).readTiff(bytes, output);
  if (kind === 'bmp') return (await load(import('./bitmaps.ts'))).readBmp(bytes, output);
  return readText(file, kind, timeZone, output);
}

/** Runs a reader, and returns the reason why it failed, or an empty string. */
async function failureOf(reader: () => Promise<void>): Promise<string> {
  try {
    await reader();
    return '';
  } catch (error) {
    if (error instanceof NotLoaded) throw error;
    // Each parser has errors of its own for a malformed file.
    return error instanceof Unreadable ? error.message : REASONS.broken;
  }
}

async function sourceOf({ bytes, contentType }: File): Promise<Document> {
  const decoded = (await load(import('../decode-text.ts'))).decodeText(bytes, contentType);
  if (!decoded) return unreadable(REASONS.binary);
  return { ...new DocumentWriter().toDocument(), text: decoded.text, notes: decoded.note ? [decoded.note] : [] };
}

/** A file as text. This can take long and use much memory, so only a worker calls it. */
export async function convert(
  outer: File,
  { timeZone, entry, picturesFrom, asSource }: ReadOptions,
): Promise<Document> {
  if (asSource) return sourceOf(outer);
  const output = new DocumentWriter(picturesFrom);
  let image: Document | undefined;
  const reason = await failureOf(async () => {
    const { file, depth } = entry ? await findEntry(outer, entry, timeZone, output) : { file: outer, depth: 0 };
    const { imageType } = fileKind(file);
    if (imageType) image = { kind: 'image', mimeType: imageType, bytes: file.bytes };
    else await read(file, timeZone, output, depth);
  });
  if (reason) return unreadable(reason);
  const document = output.toDocument();
  if (image || document.text.trim()) return image ?? document;
  return unreadable([REASONS.empty, ...document.omissions].join(' '));
}

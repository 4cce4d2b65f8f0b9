import { isUtf8 } from 'node:buffer';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { fromBufferPromise, getFileNameLowLevel } from 'yauzl';
import { asBuffer } from '../bytes.ts';
import { rowText } from '../table-text.ts';
import { MAX_DOCUMENT_BYTES, REASONS, Unreadable } from './document.ts';
import type { DocumentWriter } from './output.ts';

/** A file in a zip archive. Nothing is unpacked until it is asked for. */
export interface ZipEntry {
  name: string;
  size: number;
  isLocked: boolean;
  chunks(): Promise<Readable>;
  bytes(): Promise<Uint8Array>;
}

const END_RECORD = Buffer.from('504b0506', 'hex');
const END_RECORD_BYTES = 22;
const IS_UTF8 = 0x800;

/** Office opens a file with bytes after the end of its archive, such as a line break. The library does not. */
function withoutTrailer(file: Buffer): Buffer {
  const end = file.lastIndexOf(END_RECORD, -END_RECORD_BYTES);
  return end < 0 ? file : file.subarray(0, end + END_RECORD_BYTES + file.readUInt16LE(end + 20));
}

export async function openZip(bytes: Uint8Array, output: DocumentWriter): Promise<ZipEntry[]> {
  // Nothing is written to disk, so the library need not refuse a name that starts with a slash.
  const zip = await fromBufferPromise(withoutTrailer(asBuffer(bytes)), { decodeStrings: false });
  const entries: ZipEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    // A Mac writes names in UTF-8 without saying so.
    const flags = entry.generalPurposeBitFlag | (isUtf8(entry.fileNameRaw) ? IS_UTF8 : 0);
    const name = getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false).replace(/^\/+/, '');
    const { uncompressedSize: size } = entry;
    let isCounted = false;
    const chunks = (): Promise<Readable> => {
      if (entry.isEncrypted()) throw new Unreadable(REASONS.locked);
      // The stated size can be trusted, because the library fails an entry that outgrows it.
      if (!isCounted) output.countUnpacked(size);
      isCounted = true;
      return zip.openReadStreamPromise(entry);
    };
    const whole = async (): Promise<Uint8Array> => {
      if (size > MAX_DOCUMENT_BYTES) throw new Unreadable(REASONS.tooLarge);
      return buffer(await chunks());
    };
    if (name.endsWith('/') || name.startsWith('__MACOSX/')) continue;
    entries.push({ name: name.normalize(), size, isLocked: entry.isEncrypted(), chunks, bytes: whole });
  }
  return entries;
}

export function listZip(entries: ZipEntry[], output: DocumentWriter): void {
  output.add(`[Archive of ${entries.length} ${entries.length === 1 ? 'file' : 'files'}]`);
  for (const { name, size, isLocked } of entries)
    output.add(rowText([name, `${size} bytes`, isLocked ? 'locked' : '']));
  output.notes.add('To read a file of the archive, give its name as entry. Join nested names with a slash.');
}

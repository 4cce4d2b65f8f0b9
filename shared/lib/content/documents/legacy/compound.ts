import { Reader } from '@kenjiuno/msgreader/lib/Reader.js';
import { asBuffer } from '../../bytes.ts';
import { type InnerReader, REASONS, Unreadable } from '../document.ts';
import { load } from '../load.ts';
import type { DocumentWriter } from '../output.ts';
import { checkForLoops } from './compound-loops.ts';
import { unlockedPackage } from './package-encryption.ts';
import { unlocked } from './xls-encryption.ts';
import { xlsLooks } from './xls-looks.ts';

const IS_ENCRYPTED = 0x100;
const USES_SECOND_TABLE = 0x200;
const SECTOR_BYTES = 512;
const WORD_97 = 0xa5ec;

/** Some programs do not fill up a file's last sector, but the library reads only whole ones. */
export function inWholeSectors(bytes: Uint8Array): ArrayBuffer {
  const filled = new Uint8Array(Math.ceil(bytes.length / SECTOR_BYTES) * SECTOR_BYTES);
  filled.set(bytes);
  return filled.buffer;
}

/** The top folder of a compound file. Deeper folders belong to embedded objects, and say nothing of its kind. */
function topFolder(bytes: Uint8Array): ReturnType<Reader['rootFolder']> {
  checkForLoops(asBuffer(bytes));
  const reader = new Reader(inWholeSectors(bytes));
  reader.parse();
  return reader.rootFolder();
}

// Buffer's own search for a UTF-16 string never returns when the buffer starts at an odd address.
const mentions = (bytes: Uint8Array, name: string): boolean => asBuffer(bytes).includes(Buffer.from(name, 'utf16le'));

export function isOutlookItem(bytes: Uint8Array): boolean {
  return (
    mentions(bytes, '__substg1.0_') &&
    topFolder(bytes)
      .fileNames()
      .some((name) => name.startsWith('__substg1.0_'))
  );
}

/**
 * A locked DOCX, XLSX or PPTX is wrapped in the old container. Returns its zip archive, and nothing for another file.
 */
function packageIn(bytes: Uint8Array): Buffer | undefined {
  if (!mentions(bytes, 'EncryptedPackage')) return undefined;
  if (!mentions(bytes, 'EncryptionInfo')) throw new Unreadable(REASONS.locked);
  const folder = topFolder(bytes);
  const [info, encrypted] = ['EncryptionInfo', 'EncryptedPackage'].map((name) => folder.readFile(name));
  return info && encrypted ? unlockedPackage(asBuffer(info), asBuffer(encrypted)) : undefined;
}

export async function readCompound(bytes: Uint8Array, output: DocumentWriter, readInner: InnerReader): Promise<void> {
  const zip = packageIn(bytes);
  if (zip) return (await load(import('../zipped.ts'))).readZipped(zip, output, readInner);
  const folder = topFolder(bytes);
  const streamNamed = (name: string): Buffer => asBuffer(folder.readFile(name) ?? new Uint8Array());
  // A file that was saved for two versions of Excel has both streams, and the newer is read.
  const [workbook] = [/^workbook$/i, /^book$/i].flatMap((wanted) =>
    folder.fileNames().filter((name) => wanted.test(name)),
  );
  const hasObjects = folder
    .subFolders()
    .some(
      (inner) => /^(?:ObjectPool|MBD)/.test(inner.name) && inner.subFolders().length + inner.fileNames().length > 0,
    );
  if (hasObjects) output.omissions.add(REASONS.embedded);
  if (workbook) {
    const stream = unlocked(streamNamed(workbook));
    const { readBinaryWorkbook } = await load(import('./binary-workbook.ts'));
    return readBinaryWorkbook(stream, xlsLooks(stream), output);
  }
  const stream = folder.readFile('WordDocument');
  const header = stream && asBuffer(stream);
  if (header?.readUInt16LE(0) !== WORD_97) throw new Unreadable(REASONS.otherFormat);
  if (header.readUInt16LE(10) & IS_ENCRYPTED) throw new Unreadable(REASONS.locked);
  const table = streamNamed(header.readUInt16LE(10) & USES_SECOND_TABLE ? '1Table' : '0Table');
  return (await load(import('./doc.ts'))).readDoc({ main: header, table, data: streamNamed('Data') }, output);
}

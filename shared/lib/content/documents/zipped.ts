import { finished } from 'node:stream/promises';
import { type InnerReader, REASONS, Unreadable } from './document.ts';
import { xlsbLooks } from './legacy/xlsb-looks.ts';
import { load } from './load.ts';
import { openArchive, targetsOf } from './office/archive.ts';
import { readSlides } from './office/slides.ts';
import { readWord } from './office/word.ts';
import { readWorkbook } from './office/workbook.ts';
import { readOpenDocument } from './opendocument/opendocument.ts';
import type { DocumentWriter } from './output.ts';
import { listZip, openZip } from './zip.ts';

/** By the root element of the main part, since a writer may put that part anywhere. */
const READERS = new Map(Object.entries({ document: readWord, workbook: readWorkbook, presentation: readSlides }));
const USUAL_MAIN_PARTS = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml'];

/** Reads the Office or OpenDocument file that a zip archive is, and lists any other. */
export async function readZipped(bytes: Uint8Array, output: DocumentWriter, readInner: InnerReader): Promise<void> {
  const entries = await openZip(bytes, output);
  const archive = openArchive(entries, output);
  if (archive.has('content.xml') && (archive.has('mimetype') || archive.has('META-INF/manifest.xml'))) {
    return readOpenDocument(archive, output);
  }
  const named = targetsOf(await archive.relationships(''), 'officeDocument');
  const main = [...named, ...USUAL_MAIN_PARTS].find(archive.has);
  if (!main && named.length > 0) throw new Unreadable(REASONS.broken);
  if (!main) return listZip(entries, output);
  if (main.endsWith('.bin')) {
    // The library unpacks every part with no limit, so each is first unpacked here, where the limit holds.
    for (const entry of entries) await finished((await entry.chunks()).resume());
    const looks = await xlsbLooks(archive, main);
    return (await load(import('./legacy/binary-workbook.ts'))).readBinaryWorkbook(bytes, looks, output);
  }
  const root = await archive.rootName(main);
  const read = READERS.get(root);
  if (!read) throw new Unreadable(root ? REASONS.otherFormat : REASONS.broken);
  await read(archive, main, output, readInner);
}

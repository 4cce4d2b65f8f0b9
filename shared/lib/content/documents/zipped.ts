import { finished } from 'node:stream/promises';
import type { InnerReader } from './document.ts';
import { xlsbLooks } from './legacy/xlsb-looks.ts';
import { load } from './load.ts';
import { openArchive } from './office/archive.ts';
import { mainPartOf, readMainPart } from './office/main-part.ts';
import { readOpenDocument } from './opendocument/opendocument.ts';
import type { DocumentWriter } from './output.ts';
import { listZip, openZip } from './zip.ts';

/** Reads the Office or OpenDocument file that a zip archive is, and lists any other. */
export async function readZipped(bytes: Uint8Array, output: DocumentWriter, readInner: InnerReader): Promise<void> {
  const entries = await openZip(bytes, output);
  const archive = openArchive(entries, output);
  if (archive.has('content.xml') && (archive.has('mimetype') || archive.has('META-INF/manifest.xml'))) {
    return readOpenDocument(archive, output);
  }
  const main = await mainPartOf(archive);
  if (!main) return listZip(entries, output);
  if (main.endsWith('.bin')) {
    // The library unpacks every part with no limit, so each is first unpacked here, where the limit holds.
    for (const entry of entries) await finished((await entry.chunks()).resume());
    const looks = await xlsbLooks(archive, main);
    return (await load(import('./legacy/binary-workbook.ts'))).readBinaryWorkbook(bytes, looks, output);
  }
  await readMainPart(archive, main, output, readInner);
}

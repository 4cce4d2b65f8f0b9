import { type InnerReader, REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { type Archive, targetsOf } from './archive.ts';
import { readSlides } from './slides.ts';
import { readWord } from './word.ts';
import { readWorkbook } from './workbook.ts';

/** By the root element of the main part, since a writer may put that part anywhere. */
const READERS = new Map(Object.entries({ document: readWord, workbook: readWorkbook, presentation: readSlides }));
const USUAL_MAIN_PARTS = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml'];

/** The name of the part that all others hang from. An archive that is no Office file has none. */
export async function mainPartOf(archive: Archive): Promise<string | undefined> {
  const named = targetsOf(await archive.relationships(''), 'officeDocument');
  const main = [...named, ...USUAL_MAIN_PARTS].find(archive.has);
  if (!main && named.length > 0) throw new Unreadable(REASONS.broken);
  return main;
}

export async function readMainPart(
  archive: Archive,
  main: string,
  output: DocumentWriter,
  readInner: InnerReader,
): Promise<void> {
  const root = await archive.rootName(main);
  const read = READERS.get(root);
  if (!read) throw new Unreadable(root ? REASONS.otherFormat : REASONS.broken);
  await read(archive, main, output, readInner);
}

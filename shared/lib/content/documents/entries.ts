import { type File, fileKind } from '../file-kind.ts';
import { MAX_NESTING, REASONS, Unreadable } from './document.ts';
import { load } from './load.ts';
import { isMessageWrapper } from './mail/message.ts';
import { openMessage } from './mail/open-message.ts';
import type { DocumentWriter } from './output.ts';

interface Entry {
  name: string;
  open(): Promise<File>;
}

const comparable = (name: string): string =>
  name
    .normalize()
    .trim()
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '');

/** The files in an archive, or attached to a message. */
async function entriesOf(file: File, timeZone: string, output: DocumentWriter, depth: number): Promise<Entry[]> {
  if (depth >= MAX_NESTING) throw new Unreadable(REASONS.tooDeep);
  if (fileKind(file).kind === 'zip') {
    const entries = await (await load(import('./zip.ts'))).openZip(file.bytes, output);
    return entries.map(({ name, bytes }) => ({
      name,
      open: async () => ({ name, contentType: null, bytes: await bytes() }),
    }));
  }
  const entries: Entry[] = [];
  for (const attached of (await openMessage(file, timeZone, output))?.attachments ?? []) {
    if (isMessageWrapper(attached)) entries.push(...(await entriesOf(attached, timeZone, output, depth + 1)));
    else entries.push({ name: attached.name, open: async () => attached });
  }
  return entries;
}

/**
 * Finds a file by its name, in any letter case. `outer.zip/inner.pdf` leads through a file that holds others, and a PDF
 * holds the images of its pages.
 */
export async function findEntry(
  container: File,
  path: string,
  timeZone: string,
  output: DocumentWriter,
  depth = 0,
): Promise<{ file: File; depth: number }> {
  if (fileKind(container).kind === 'pdf') {
    const { namedPageImage } = await load(import('./pdf/page-images.ts'));
    const { mimeType, bytes } = await namedPageImage(container.bytes, path, output);
    return { file: { name: path, contentType: mimeType, bytes }, depth };
  }
  const entries = await entriesOf(container, timeZone, output, depth);
  const wanted = comparable(path);
  const candidates = [
    entries.filter(({ name }) => name === path),
    entries.filter(({ name }) => comparable(name) === wanted),
    entries.filter(({ name }) => comparable(name).endsWith(`/${wanted}`)),
  ].find(({ length }) => length > 0);
  const [match, ...others] = candidates ?? [];
  if (match && others.length === 0) return { file: await match.open(), depth: depth + 1 };
  const holder = entries.find(({ name }) => wanted.startsWith(`${comparable(name)}/`));
  if (match || !holder) throw new Unreadable(REASONS.noSuchEntry);
  return findEntry(await holder.open(), wanted.slice(comparable(holder.name).length + 1), timeZone, output, depth + 1);
}

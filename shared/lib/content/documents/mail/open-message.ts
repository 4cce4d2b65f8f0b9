import { type File, fileKind } from '../../file-kind.ts';
import { REASONS, Unreadable } from '../document.ts';
import { load } from '../load.ts';
import type { DocumentWriter } from '../output.ts';
import type { StoredMessage } from './message.ts';

/** Parses a file that holds a mail message. Returns undefined for any other file. */
export async function openMessage(
  file: File,
  timeZone: string,
  output: DocumentWriter,
): Promise<StoredMessage | undefined> {
  const { bytes } = file;
  const { kind } = fileKind(file);
  if (kind === 'rpmsg') throw new Unreadable(REASONS.protectedMail);
  if (kind === 'mime') {
    const { isWebArchive, parseWebArchive } = await load(import('./web-archive.ts'));
    if (isWebArchive(file)) return parseWebArchive(file, timeZone, output);
    return (await load(import('./mime.ts'))).parseMime(file, timeZone, output);
  }
  if (kind === 'tnef') return (await load(import('./tnef.ts'))).parseTnef(bytes, output);
  if (kind === 'pkcs7') return (await load(import('./smime.ts'))).parseSmime(file, output);
  if (kind !== 'compound' || !(await load(import('../legacy/compound.ts'))).isOutlookItem(bytes)) return undefined;
  return (await load(import('./msg.ts'))).parseMsg(bytes, timeZone, output);
}

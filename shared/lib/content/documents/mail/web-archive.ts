/** An MHT file is a web page with its pictures and other resources, packed like a mail message. */
import { asBuffer } from '../../bytes.ts';
import type { File } from '../../file-kind.ts';
import type { DocumentWriter } from '../output.ts';
import type { StoredMessage } from './message.ts';
import { parseMime } from './mime.ts';

const FRAMES_NOT_CHECKED =
  'The file is a web page with frames. All its pages are read, so hidden sheets or pages may be among them.';
const PAGES_NOT_READ = 'Pages in the file other than its main one, such as a printed header, are not read.';
const MAX_HEAD_BYTES = 8192;

const headOf = ({ bytes }: File): string =>
  asBuffer(bytes)
    .toString('latin1', 0, MAX_HEAD_BYTES)
    .trimStart()
    .split(/\n\r?\n/, 1)[0] ?? '';

/** A mail with pictures has the same type, but also has a recipient or an id. */
export function isWebArchive(file: File): boolean {
  const head = headOf(file);
  return /^Content-Type:\s*multipart\/related/im.test(head) && !/^(?:To|Message-ID|Received):/im.test(head);
}

/** The file up to the end of its first part, which is the page that a browser shows. */
function mainPageOf(file: File): File {
  const bytes = asBuffer(file.bytes);
  const [, quoted, boundary = quoted] = /boundary=(?:"([^"]+)"|([^\s;]+))/i.exec(headOf(file)) ?? [];
  const line = `\n--${boundary}`;
  const end = boundary ? bytes.indexOf(line, bytes.indexOf(line) + 1) : -1;
  return end < 0 ? file : { ...file, bytes: bytes.subarray(0, end) };
}

export async function parseWebArchive(file: File, timeZone: string, output: DocumentWriter): Promise<StoredMessage> {
  const { headers, body: whole, attachments } = await parseMime(file, timeZone, output);
  const { body: main } = await parseMime(mainPageOf(file), timeZone, output);
  // Excel saves each sheet as a page of its own, and the main page only frames them.
  const hasFrames = /<frameset\b/i.test(main.html ?? '');
  if (hasFrames) output.notes.add(FRAMES_NOT_CHECKED);
  else if (main.html?.trim() !== whole.html?.trim()) output.omissions.add(PAGES_NOT_READ);
  // A page's resources have no file names. The draft of a mail looks the same, and its attachments do.
  return { headers, body: hasFrames ? whole : main, attachments: attachments.filter(({ name }) => name) };
}

/** An MHT file is a web page with its pictures and other resources, packed like a mail message. */
import { unescape as unescapeUrl } from 'node:querystring';
import { asBuffer } from '../../bytes.ts';
import type { File } from '../../file-kind.ts';
import { load } from '../load.ts';
import type { DocumentWriter } from '../output.ts';
import type { StoredMessage } from './message.ts';
import { parseMime } from './mime.ts';

const FRAMES_NOT_CHECKED =
  'The file is a web page with frames. All its pages are read, so hidden sheets or pages may be among them.';
const PAGES_NOT_READ = 'Pages in the file other than its main one, such as a printed header, are not read.';
const MAX_HEAD_BYTES = 8192;

const headOf = (bytes: Uint8Array): string =>
  asBuffer(bytes)
    .toString('latin1', 0, MAX_HEAD_BYTES)
    .trimStart()
    .split(/\n\r?\n/, 1)[0] ?? '';

/** A mail with pictures has the same type, but also has a recipient or an id. */
export function isWebArchive({ bytes }: File): boolean {
  const head = headOf(bytes);
  return /^Content-Type:\s*multipart\/related/im.test(head) && !/^(?:To|Message-ID|Received):/im.test(head);
}

/** The parser would join all pages into one, so it gets each part alone, under the file's headers. */
function* partsOf(file: File): Generator<{ part: File; head: string }> {
  const bytes = asBuffer(file.bytes);
  const head = headOf(bytes);
  const [, quoted, boundary = quoted] = /boundary=(?:"([^"]+)"|([^\s;]+))/i.exec(head) ?? [];
  const line = `\n--${boundary}`;
  const nextStart = (from: number): number => {
    let at = bytes.indexOf(line, from);
    // The boundary of a part's own parts may begin with this one.
    while (at >= 0 && /\S/.test(bytes.toString('latin1', at + line.length, at + line.length + 1)))
      at = bytes.indexOf(line, at + 1);
    return at;
  };
  let start = boundary ? nextStart(0) : -1;
  if (start < 0) yield { part: file, head };
  while (start >= 0) {
    const end = nextStart(start + 1);
    const own = bytes.subarray(start, end < 0 ? undefined : end);
    yield { part: { ...file, bytes: Buffer.concat([Buffer.from(`${head}\n`, 'latin1'), own]) }, head: headOf(own) };
    start = end;
  }
}

/** Whether a link leads to the part with these headers. */
function leadsTo(link: string, head: string): boolean {
  if (link.startsWith('cid:')) return /^Content-ID:\s*<?([^\s>]+)/im.exec(head)?.[1] === link.slice('cid:'.length);
  const comparable = (address = ''): string => `/${unescapeUrl(address).replaceAll('\\', '/').trim().toLowerCase()}`;
  return comparable(/^Content-Location:(.*)/im.exec(head)?.[1]).endsWith(comparable(link));
}

export async function parseWebArchive(file: File, timeZone: string, output: DocumentWriter): Promise<StoredMessage> {
  const parts: (StoredMessage & { head: string })[] = [];
  for (const { part, head } of partsOf(file)) parts.push({ ...(await parseMime(part, timeZone, output)), head });
  const [{ headers = [], body = {} } = {}, ...others] = parts;
  // A page's resources have no file names. The draft of a mail looks the same, and its attachments do.
  const attachments = parts.flatMap((part) => part.attachments).filter(({ name }) => name);
  const pages = others.filter((part) => part.body.html);
  if (!/<frameset\b/i.test(body.html ?? '')) {
    if (pages.length > 0) output.omissions.add(PAGES_NOT_READ);
    return { headers, body, attachments };
  }
  const { webWorkbookText } = await load(import('./web-workbook.ts'));
  const unread = [...pages];
  function takePage(link: string): string | undefined {
    const at = unread.findIndex(({ head }) => leadsTo(link, head));
    return at < 0 ? undefined : unread.splice(at, 1)[0]?.body.html;
  }
  const text = webWorkbookText(body.html ?? '', takePage, output);
  if (text !== undefined) return { headers, body: { text }, attachments };
  output.notes.add(FRAMES_NOT_CHECKED);
  return { headers, body: { html: pages.map((page) => page.body.html).join('<br>') }, attachments };
}

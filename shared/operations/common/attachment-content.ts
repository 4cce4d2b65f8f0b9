import { comparableName } from '../../lib/content/comparable-name.ts';
import { Failure, invalidArguments } from '../../lib/errors.ts';
import { readAll } from '../../lib/graph/paging.ts';
import { path, SURELY_AN_ID, withQuery } from '../../lib/graph/urls.ts';
import { someNames } from '../../mcp/kit/gather.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { ATTACHMENT_FIELDS, type Attachment } from './attachment.ts';

// Graph's `size` counts an attachment's properties too, so a file just under a limit seems to be over it.
const SIZE_OVERHEAD = 64 * 1024;

export interface StoredAttachment {
  attachment: Attachment;
  /** The path of its message or event. */
  item: string;
  /**
   * Fetches the bytes. A file above `limit` is refused, without being fetched if its listed size already shows that.
   */
  content(limit: number, limitName: string): Promise<Buffer>;
}

const MAX_ATTACHMENTS = 1000;

/** Inline pictures, such as a signature's logo, count only where there is nothing else. */
function onlyAttachment(all: Attachment[]): Attachment {
  const files = all.filter(({ isInline }) => !isInline);
  const candidates = files.length > 0 ? files : all;
  const [only, another] = candidates;
  if (!only) throw new Failure('not_found', 'The item has no attachment.');
  if (!another) return only;
  throw invalidArguments(`Give the name of one attachment: ${someNames(candidates.map(({ name }) => name ?? ''))}.`);
}

/** A whole name comes first, then a name without its extension, then any part of a name. */
async function attachmentNamed(context: Context, item: string, written?: string): Promise<Attachment> {
  const target = withQuery(`${item}/attachments`, { $select: ATTACHMENT_FIELDS });
  const { rows } = await readAll<Attachment>(context.graph, target, { limit: MAX_ATTACHMENTS });
  if (written === undefined) return onlyAttachment(rows);
  const wanted = comparableName(written);
  const tests: ((attachment: Attachment) => boolean)[] = [
    ({ id, name }) => id === written || comparableName(name) === wanted,
    ({ name }) => comparableName(name).replace(/\.\w+$/, '') === wanted,
    ({ name }) => comparableName(name).includes(wanted),
  ];
  const matches = tests.map((test) => rows.filter(test)).find(({ length }) => length > 0) ?? [];
  if (matches[0] && matches.length === 1) return matches[0];
  const names = someNames((matches.length > 0 ? matches : rows).map(({ name }) => name ?? ''));
  const quoted = JSON.stringify(written.slice(0, 100));
  if (matches.length > 1) throw invalidArguments(`${quoted} fits several attachments: ${names}. Give the id of one.`);
  throw new Failure('not_found', `No attachment is called ${quoted}. The item has ${names || 'none'}.`);
}

/** `item` is the path of a message or an event. `written` is an attachment's id or name, or absent for the only one. */
export async function findAttachment(context: Context, item: string, written?: string): Promise<StoredAttachment> {
  const attachment =
    written && SURELY_AN_ID.test(written)
      ? await context.graph.get<Attachment>(
          withQuery(item + path`/attachments/${written}`, { $select: ATTACHMENT_FIELDS }),
        )
      : await attachmentNamed(context, item, written);
  return storedAttachment(context, item, attachment);
}

export function storedAttachment(context: Context, item: string, attachment: Attachment): StoredAttachment {
  const target = item + path`/attachments/${attachment.id}`;
  return {
    attachment,
    item,
    async content(limit, limitName) {
      const refusal = (size: number): Failure =>
        new Failure('too_large', `The attachment is ${size} bytes, above the ${limit}-byte limit of ${limitName}`);
      const { size = 0 } = attachment;
      if (size > limit + SIZE_OVERHEAD) throw refusal(size);
      const { bytes } = await context.graph.download(`${target}/$value`, { maxBytes: limit + SIZE_OVERHEAD });
      if (bytes.length > limit) throw refusal(bytes.length);
      return bytes;
    },
  };
}

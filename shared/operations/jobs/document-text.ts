import type { File } from '../../lib/content/file-kind.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { readFile } from '../common/answer-file.ts';
import { type Attachment, attachmentKind } from '../common/attachment.ts';

const MAX_ATTACHMENT_BYTES = 1_000_000;

/** Whether an attachment is cheap enough to read without being asked for. */
export const isSmallDocument = (file: Attachment): boolean =>
  attachmentKind(file) === 'fileAttachment' &&
  (file.size ?? 0) <= MAX_ATTACHMENT_BYTES &&
  !/^(image|audio|video)\//.test(file.contentType ?? '');

/** A file's visible text, for an excerpt. What the text lacks is said when the file is read whole. */
export async function documentText(context: Context, file: File): Promise<string | undefined> {
  const document = await readFile({ ...context, note: () => undefined, partial: () => undefined }, file);
  return document.kind === 'text' ? document.text : undefined;
}

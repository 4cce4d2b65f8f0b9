/** A mail's point often stands in its attachment, so an opened mail lists its files and shows how the first begins. */
import { cut } from '../../../lib/content/tokens.ts';
import { Failure } from '../../../lib/errors.ts';
import { path } from '../../../lib/graph/urls.ts';
import type { Context, TextEntry } from '../../../mcp/kit/operation.ts';
import { type Attachment, attachmentViewIn } from '../../common/attachment.ts';
import { storedAttachment } from '../../common/attachment-content.ts';
import { orFailure } from '../../common/optional.ts';
import { attachedFiles } from '../../mail/attached-files.ts';
import type { Message } from '../../mail/message.ts';
import { wrapperAmong } from '../../mail/protected-mail.ts';
import { documentText, isSmallDocument } from '../document-text.ts';

const FILES_LISTED = 10;
const MAX_BYTES_READ = 1_000_000;
const OPENING_LENGTH = 600;

async function openingOf(context: Context, messageId: string, file: Attachment): Promise<TextEntry[]> {
  const stored = storedAttachment(context, path`/me/messages/${messageId}`, file);
  const bytes = await stored.content(MAX_BYTES_READ, context.toolName);
  const text = await documentText(context, { bytes, name: file.name ?? '', contentType: file.contentType ?? null });
  if (!text?.trim()) return [];
  return [{ head: 'It begins as follows; open its reference for all of it.', quoted: cut(text, OPENING_LENGTH) }];
}

export async function attachmentEntries(context: Context, mail: Message): Promise<TextEntry[]> {
  if (!mail.hasAttachments || !context.output.asText || context.resume) return [];
  const files = (await attachedFiles(context, [mail])).get(mail) ?? [];
  if (files.length === 0) return [];
  const listed = files.slice(0, FILES_LISTED);
  // The thread shows what a signed mail's wrapper holds, as that mail's text.
  const first = wrapperAmong(files) ? undefined : listed.find(isSmallDocument);
  // A file that cannot be read now is still listed, and opening it gives the reason.
  const opening = first ? await orFailure(openingOf(context, mail.id, first)) : [];
  const view = attachmentViewIn(context, { messageId: mail.id });
  const more = files.length > listed.length ? `, the first ${listed.length} of ${files.length}` : '';
  return [
    { head: `Attached to the linked message${more}:` },
    ...listed.flatMap((file) =>
      [view.text(file), file === first && !(opening instanceof Failure) ? opening : []].flat(),
    ),
  ];
}

/** Signed, encrypted and rights-protected mail. Graph shows each as a wrapper around one attachment. */
import { MAX_DOCUMENT_BYTES } from '../../lib/content/documents/read-document.ts';
import { Failure } from '../../lib/errors.ts';
import { path, withQuery } from '../../lib/graph/urls.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { readFile } from '../common/answer-file.ts';
import { ATTACHMENT_FIELDS, type Attachment } from '../common/attachment.ts';
import { findAttachment } from '../common/attachment-content.ts';
import { orFailure } from '../common/optional.ts';
import type { Message } from './message.ts';

const SMIME_TYPE = /^(multipart\/signed|application\/(x-)?pkcs7-mime)\b/i;

/** The one attachment of a mail, if it holds the mail's own text and files. */
export function wrapperAmong<File extends Attachment>([file, another]: File[]): File | undefined {
  const wraps = /^(smime\.p7m|winmail\.dat)$/i.test(file?.name ?? '') || SMIME_TYPE.test(file?.contentType ?? '');
  return wraps && !another ? file : undefined;
}

/** The text of a signed mail with its files, from inside the wrapper. For mail that cannot be opened, a note says why. */
export async function unwrappedText(context: Context, { id, attachments = [] }: Message): Promise<string | undefined> {
  if (attachments.some(({ name }) => /^message(_v\d+)?\.rpmsg$/i.test(name ?? ''))) {
    context.partial(
      "This mail is encrypted with rights protection. The body is only Microsoft's notice; the real text and attachments can be read in Outlook alone.",
    );
    return undefined;
  }
  const wrapper = wrapperAmong(attachments);
  if (!wrapper) return undefined;

  async function open({ id: attachmentId, name, contentType = null }: Attachment): ReturnType<typeof readFile> {
    const { content } = await findAttachment(context, context.mailbox + path`/messages/${id}`, attachmentId);
    const bytes = await content(MAX_DOCUMENT_BYTES, 'a document read as text');
    return readFile(context, { bytes, name: name ?? '', contentType });
  }
  const document = await orFailure(open(wrapper));
  if (!(document instanceof Failure) && document.kind === 'text') {
    context.note(
      'The text and files of this mail were read from the attachment that wraps them. No signature was checked.',
    );
    return document.text;
  }
  const reason = 'reason' in document ? document.reason : 'message' in document ? document.message : '';
  context.partial(
    `This mail's text and files lie inside a signed or encrypted attachment, which could not be read. ${reason}`,
  );
  return undefined;
}

/** Like `unwrappedText`, for one row of several, which comes without its attachments. Each note names the mail. */
export async function unwrappedRowText(context: Context, { id }: Message): Promise<string | undefined> {
  const about = (text: string): string =>
    `Message ${context.output.asText ? context.reference({ messageId: id }) : id}: ${text}`;
  const naming: Context = {
    ...context,
    note: (text) => context.note(about(text)),
    partial: (text) => context.partial(about(text)),
  };
  const query = { $select: 'id', $expand: `attachments($select=${ATTACHMENT_FIELDS})` };
  const message = await orFailure(
    context.graph.get<Message>(withQuery(context.mailbox + path`/messages/${id}`, query)),
  );
  if (!(message instanceof Failure)) return unwrappedText(naming, message);
  naming.partial(`It may be signed or encrypted, and its attachments could not be read. ${message.message}`);
  return undefined;
}

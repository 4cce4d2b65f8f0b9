import { asBuffer } from '../../lib/content/bytes.ts';
import type { Decoded } from '../../lib/content/decode-text.ts';
import { MAX_DOCUMENT_BYTES } from '../../lib/content/documents/read-document.ts';
import { type File, fileKind } from '../../lib/content/file-kind.ts';
import type { ItemIds } from '../../lib/graph/references.ts';
import { HIDDEN_TEXT_NOTE } from '../../mcp/kit/answers.ts';
import type { Answer, Context } from '../../mcp/kit/operation.ts';
import { type About, answerFile, answerWithoutContent, type FilePart, readFile } from './answer-file.ts';
import { attachmentKind, attachmentViewIn, itemFormat } from './attachment.ts';
import type { StoredAttachment } from './attachment-content.ts';
import { answerLinkedAttachment } from './linked-attachment.ts';

const SAMPLE_BYTES = 65_536;

/** Decoding megabytes would hold up other calls, so only a file's start is tried here, and a worker does the rest. */
async function asText(context: Context, file: File): Promise<Decoded | undefined> {
  const { decodeText } = await import('../../lib/content/decode-text.ts');
  const start = decodeText(file.bytes.subarray(0, SAMPLE_BYTES), file.contentType);
  if (!start || file.bytes.length <= SAMPLE_BYTES) return start;
  const whole = await readFile(context, file, { asSource: true });
  return whole.kind === 'text' ? whole : undefined;
}

/** The file whole: as text where it is text, and otherwise as base64. */
async function encoded(context: Context, file: File): Promise<{ encoding: string; content: string }> {
  const { kind } = fileKind(file);
  const mayHideText = ['html', 'rtf', 'officeXml'].includes(kind);
  const isTextFormat = mayHideText || kind === 'other' || kind === 'calendar';
  const decoded = isTextFormat && (await asText(context, file));
  if (!decoded) return { encoding: 'base64', content: asBuffer(file.bytes).toString('base64') };
  const { text: content, note } = decoded;
  if (note) context.note(note);
  if (!mayHideText || context.output.untouched) return { encoding: 'utf8', content };
  const page = await readFile(context, file);
  if (page.kind === 'text' && !page.hiddenRemoved && !/<!--|<script/i.test(content))
    return { encoding: 'utf8', content };
  context.note(HIDDEN_TEXT_NOTE);
  context.note("The content is the page's visible text; output raw has its source.");
  if (page.kind === 'unreadable') context.partial(page.reason);
  return { encoding: 'utf8', content: page.kind === 'text' ? page.text : '' };
}

/** An attachment of a message or an event, in the caller's tier. `echo` names what it belongs to. */
export async function answerAttachment(
  context: Context,
  stored: StoredAttachment,
  echo: ItemIds,
  part: FilePart,
): Promise<Answer> {
  const { attachment, content } = stored;
  const view = attachmentViewIn(context, echo);
  const kind = attachmentKind(attachment);
  const asDocument = !context.output.wholeFiles;
  const about: About = {
    entries: context.output.asText ? [view.text(attachment)].flat() : [],
    data: context.output.untouched ? { ...attachment } : { ...echo, ...view.json(attachment), kind },
  };
  if (kind === 'referenceAttachment') return answerLinkedAttachment(context, stored, about);
  if (kind === 'itemAttachment' && !asDocument && !context.output.untouched) {
    return answerWithoutContent(context, about, 'This is an attached Outlook item. Ask with output "text" to read it.');
  }

  const bytes = await (asDocument
    ? content(MAX_DOCUMENT_BYTES, 'a document read as text')
    : content(context.maxAttachmentBytes, context.toolName));
  // An attached item is named after its subject, which may end in anything.
  const file: File =
    kind === 'itemAttachment'
      ? { bytes, name: 'item', contentType: itemFormat(bytes).contentType }
      : { bytes, name: attachment.name ?? '', contentType: attachment.contentType ?? null };
  if (asDocument) return answerFile(context, file, about, part.offset, part.entry);
  if (part.offset || part.entry) context.note('The file is given whole; offset and entry apply to output "text".');
  const whole = await encoded(context, file);
  if (!context.output.untouched) return { data: { ...about.data, size: bytes.length, ...whole } };
  return { data: { ...about.data, contentBytes: bytes.toString('base64'), ...(whole.encoding === 'utf8' && whole) } };
}

import { estimateTokens } from '../../lib/content/tokens.ts';
import { Failure, invalidArguments } from '../../lib/errors.ts';
import { literal } from '../../lib/graph/urls.ts';
import { answerList, bodyFields, cutNotice, excerpt, type View } from '../../mcp/kit/answers.ts';
import { type Context, defineOperation, READS_GRAPH } from '../../mcp/kit/operation.ts';
import { id, pageSize } from '../../mcp/kit/parameters.ts';
import { SOME } from '../../mcp/kit/placeholders.ts';
import { joined } from '../../mcp/kit/text.ts';
import { orFailure } from '../common/optional.ts';
import { readBodies } from './bodies.ts';
import { conversationIdOf } from './conversation-id.ts';
import { markDiscarded, readDiscardedOrSay } from './discarded.ts';
import { type Message, messageHead, messageJson, messageSummary } from './message.ts';
import { visiblePreview } from './previews.ts';
import { unwrappedRowText } from './protected-mail.ts';
import { readShownBody } from './shown-body.ts';
import { readSorted } from './sorted-messages.ts';
import { threadHeaders } from './thread-headers.ts';

/** A message with the text to show for it. `trimmed` says that repeated quotes or signatures were left out. */
type ThreadMessage = Message & { shown?: { text: string; trimmed?: boolean } };

const MAX_BODY_LENGTH = 5000;
// Text output looks for a message's new part in this much of its body, because answers can be written into a long
// quote.
const MAX_COMPARED_LENGTH = 100_000;
// This is more than fits on a page for a model, so bodies beyond it need not be converted.
const PAGE_TOKENS = 20_000;
// Each signed mail takes requests of its own, so a page opens only so many.
const MAX_UNWRAPPED = 5;

/** Converts the bodies oldest first, and stops where the page is full. Text leaves out what an earlier message showed. */
async function withShownText(context: Context, thread: Message[]): Promise<ThreadMessage[]> {
  const { asText, forModel, untouched } = context.output;
  if (untouched) return thread;
  const newPartOf = asText ? (await import('../../lib/content/new-parts.ts')).newPartReader() : undefined;
  const convert = async (whole: Message): Promise<ThreadMessage> => ({
    ...whole,
    body: undefined,
    bodyPreview: asText ? undefined : await visiblePreview(context, whole),
    shown: whole.body
      ? await readShownBody(context, whole, asText ? MAX_COMPARED_LENGTH : MAX_BODY_LENGTH + 1)
      : undefined,
  });
  const fetched = await readBodies(
    context,
    thread.filter(({ body }) => !body),
    convert,
  );
  const converted: ThreadMessage[] = [];
  let tokens = 0;
  let unwrapped = 0;
  for (const row of thread) {
    if (forModel && tokens > PAGE_TOKENS) break;
    const message = fetched.get(row) ?? (await convert(row));
    const mayBeWrapped = message.hasAttachments && !message.shown?.text;
    if (mayBeWrapped && unwrapped < MAX_UNWRAPPED) {
      unwrapped++;
      const text = await unwrappedRowText(context, message);
      if (text) message.shown = { text: text.slice(0, MAX_COMPARED_LENGTH) };
    } else if (mayBeWrapped) {
      context.note('A message with attachments and no text may be signed or encrypted. get_message opens it.');
    }
    const shown = message.shown && (newPartOf?.(message.shown.text) ?? message.shown);
    converted.push({ ...message, shown });
    tokens += estimateTokens(shown?.text.slice(0, MAX_BODY_LENGTH) ?? '');
  }
  return converted;
}

function threadView(context: Context, thread: Message[]): View<ThreadMessage> {
  const headers = threadHeaders(context.output.asText ? thread : []);
  const bodyData = ({ shown }: ThreadMessage): object => ({
    ...bodyFields(excerpt(context, shown?.text ?? '', MAX_BODY_LENGTH)),
    ...(!shown && { body: null }),
  });
  return {
    json: (message) => ({ ...messageJson(context, message), ...bodyData(message) }),
    summary: (message) => ({ ...messageSummary(context, message), ...bodyData(message) }),
    text(message) {
      const { text = '', trimmed = false } = message.shown ?? {};
      const body = excerpt(context, text, MAX_BODY_LENGTH);
      if (trimmed) context.note('Repeated quotes and signatures are left out; get_message shows a message whole.');
      // `get_message` reads the untrimmed text, so it must start at 0 rather than at an offset into the trimmed one.
      const rest = trimmed && body.nextOffset ? { ...body, nextOffset: 0 } : body;
      return [
        { head: messageHead(context, message), quoted: joined('\n', headers.get(message), body.text) },
        ...cutNotice(rest, 'Use get_message'),
      ];
    },
  };
}

/** Models pass a message's id as the conversation's, so an id that matches no conversation is tried as that. */
async function readThread(
  context: Context,
  conversationId: string,
  size: number,
  mayBeMessageId: boolean,
): Promise<Awaited<ReturnType<typeof readSorted>> & { conversationId: string }> {
  const filter = `conversationId eq ${literal(conversationId)}`;
  const page = await readSorted(context, {
    collection: `${context.mailbox}/messages`,
    filter,
    size,
    order: 'oldest first',
  });
  const actual =
    mayBeMessageId && page.rows.length === 0 && (await orFailure(conversationIdOf(context, conversationId)));
  return actual && !(actual instanceof Failure)
    ? readThread(context, actual, size, false)
    : { ...page, conversationId };
}

export const getConversation = defineOperation({
  name: 'get_conversation',
  title: 'Get a conversation',
  description:
    'Reads a whole thread oldest first, with up to 5,000 characters of each body. Give its conversation id or the id of any message in it.',
  scopes: ['Mail.Read'],
  hints: READS_GRAPH,
  paged: true,
  sharable: true,
  fromMail: { conversationId: conversationIdOf },
  input: { conversationId: id().optional(), messageId: id().optional(), pageSize: pageSize(50, 500) },
  example: { messageId: SOME.mail },
  async run({ conversationId: given, messageId, pageSize: size }, context) {
    async function read(): ReturnType<typeof readThread> {
      const conversationId = given ?? (messageId && (await conversationIdOf(context, messageId)));
      if (conversationId) return readThread(context, conversationId, size, given !== undefined);
      throw invalidArguments(
        `${context.nameOf('conversationId')} is required, unless ${context.nameOf('messageId')} is given.`,
      );
    }
    const [{ rows, after, previous, conversationId }, discarded] = await Promise.all([
      read(),
      readDiscardedOrSay(context),
    ]);
    const earlier = previous && context.output.asText ? [previous] : [];
    const marked = [...earlier, ...rows].map((row) => markDiscarded(discarded, row));
    const thread = (await withShownText(context, marked)).slice(earlier.length);
    const link = context.output.asText && rows.at(-1)?.webLink;
    return answerList(context, {
      page: { rows: thread, after },
      view: threadView(context, thread),
      echo: { conversationId },
      heading: joined(
        ' ',
        `Oldest first, times in ${context.timeZone}.`,
        thread.length > 1 && 'To and Cc show when the people change.',
        link && `Link: ${link}`,
      ),
      empty: 'No message has that id or conversation id.',
    });
  },
});

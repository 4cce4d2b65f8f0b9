import { invalidArguments } from '../../lib/errors.ts';
import type { ItemIds } from '../../lib/graph/references.ts';
import { path, withQuery } from '../../lib/graph/urls.ts';
import { type Context, defineOperation, READS_GRAPH } from '../../mcp/kit/operation.ts';
import { text } from '../../mcp/kit/parameters.ts';
import { entryText, oneLine, QUOTE_LEGEND } from '../../mcp/kit/text.ts';
import { findAttachment } from '../../operations/common/attachment-content.ts';
import { itemById } from '../../operations/files/drive-item.ts';
import { openLink } from '../../operations/jobs/open-link/open-link.ts';
import { entriesOf } from '../../operations/jobs/report.ts';
import type { Source } from '../../operations/jobs/search/finding.ts';
import { search } from '../../operations/jobs/search/search.ts';
import { messageLink } from '../../operations/teams/links.ts';
import { namePlaces } from '../../operations/teams/place-names.ts';
import { parseResultId } from './result-id.ts';

interface Citation {
  source: Source;
  title?: string | null;
  url?: string | null;
}

async function citationOf(context: Context, ids: ItemIds): Promise<Citation> {
  const { driveId, fileId, chatId, teamId = '', channelId, rootId, messageId = '', eventId, attachmentId } = ids;
  if (driveId && fileId) {
    const { name, webUrl } = await itemById(context, { driveId, fileId });
    return { source: 'files', title: name, url: webUrl };
  }
  const place = chatId ? { chatId } : channelId && { teamId, channelId };
  if (place) {
    const title = (await namePlaces(context, [place]))(place) ?? 'Teams conversation';
    return { source: 'teams', title, url: messageLink(context, place, { id: messageId, replyToId: rootId }) };
  }
  const item = eventId ? path`/me/events/${eventId}` : path`/me/messages/${messageId}`;
  const [{ subject, webLink }, file] = await Promise.all([
    context.graph.get<{ subject?: string; webLink?: string }>(withQuery(item, { $select: 'id,subject,webLink' })),
    attachmentId ? findAttachment(context, item, attachmentId) : undefined,
  ]);
  return { source: eventId ? 'calendar' : 'mail', title: file?.attachment.name ?? subject, url: webLink };
}

export const fetchTool = defineOperation({
  name: 'fetch',
  title: 'Read a search result',
  description: 'Reads a result of search: a mail or Teams message in its thread, an event, an attachment or a file.',
  scopes: [],
  optionalScopes: search.optionalScopes,
  hints: READS_GRAPH,
  input: { id: text(400, 'The id of a search result') },
  async run({ id }, context) {
    const { reference } = parseResultId(id);
    const ids = await context.openReference(reference);
    if (!ids?.messageId && !ids?.eventId && !ids?.fileId)
      throw invalidArguments('id must be the id of a search result.');
    // The read comes first, because it checks that the policy and the seat allow this kind of item.
    const answer = await openLink.run({ url: reference }, context);
    const { source, title, url } = await citationOf(context, ids);
    if (answer.images?.length)
      context.partial('This endpoint gives only text, so the pictures are left out. The url shows them.');
    const lines = [QUOTE_LEGEND, ...entriesOf(answer).map(entryText)];
    return { data: { id, title: oneLine(title) || '(no subject)', text: lines.join('\n'), url, metadata: { source } } };
  },
});

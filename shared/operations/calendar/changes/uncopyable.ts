/** What an event can hold that we cannot give to another event. */
import { readAll } from '../../../lib/graph/paging.ts';
import { withQuery } from '../../../lib/graph/urls.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { oneLine } from '../../../mcp/kit/text.ts';
import { isLabelled, LABELS_EXPANSION, type OutlookItem } from '../../../services/withholding/marks.ts';
import { ATTACHMENT_FIELDS, type Attachment } from '../../common/attachment.ts';
import { type CalendarEvent, eventPath } from '../event.ts';

const MAX_ATTACHMENTS = 1000;

/** Graph documents no way to apply a sensitivity label to an event. */
async function labelOf(context: Context, event: CalendarEvent): Promise<string[]> {
  const target = withQuery(eventPath(context, event.id), { $select: 'id', $expand: LABELS_EXPANSION });
  return isLabelled(await context.graph.get<OutlookItem>(target)) ? ['the sensitivity label and its protection'] : [];
}

/** Files can be added only to an event that exists, and by then its invitations have gone out without them. */
async function attachmentsOf(context: Context, event: CalendarEvent): Promise<string[]> {
  // `hasAttachments` does not count the pictures in a body.
  if (!event.hasAttachments && !event.body?.content.includes('cid:')) return [];
  const target = withQuery(`${eventPath(context, event.id)}/attachments`, { $select: ATTACHMENT_FIELDS });
  const { rows } = await readAll<Attachment>(context.graph, target, { limit: MAX_ATTACHMENTS });
  return rows.map(({ name }) => `the attachment ${JSON.stringify(oneLine(name, 60))}`);
}

/** A phrase for each such thing. */
export async function uncopyableParts(context: Context, event: CalendarEvent): Promise<string[]> {
  return (await Promise.all([labelOf(context, event), attachmentsOf(context, event)])).flat();
}

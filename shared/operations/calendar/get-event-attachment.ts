import { defineOperation, READS_GRAPH } from '../../mcp/kit/operation.ts';
import { id } from '../../mcp/kit/parameters.ts';
import { SOME } from '../../mcp/kit/placeholders.ts';
import { answerAttachment } from '../common/answer-attachment.ts';
import { filePartInput } from '../common/answer-file.ts';
import { findAttachment } from '../common/attachment-content.ts';
import { eventPath } from './event.ts';
import { eventIdOf, namedEventInput } from './named-event.ts';

export const getEventAttachment = defineOperation({
  name: 'get_event_attachment',
  title: "Read an event's attachment",
  description: 'Reads a file attached to an event, as paged text. get_event lists the attachments.',
  scopes: ['Calendars.Read'],
  hints: READS_GRAPH,
  sharable: true,
  example: { attachmentId: SOME.eventAttachment },
  input: { ...namedEventInput, attachmentId: id(), ...filePartInput },
  async run({ eventId: written, eventDate, attachmentId, ...part }, context) {
    const eventId = await eventIdOf(context, { eventId: written, eventDate });
    const stored = await findAttachment(context, eventPath(context, eventId), attachmentId);
    return answerAttachment(context, stored, { eventId }, part);
  },
});

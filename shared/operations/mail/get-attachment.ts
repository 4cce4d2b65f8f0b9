import { path } from '../../lib/graph/urls.ts';
import { defineOperation, READS_GRAPH } from '../../mcp/kit/operation.ts';
import { id } from '../../mcp/kit/parameters.ts';
import { SOME } from '../../mcp/kit/placeholders.ts';
import { answerAttachment } from '../common/answer-attachment.ts';
import { filePartInput } from '../common/answer-file.ts';
import { findAttachment } from '../common/attachment-content.ts';

export const getAttachment = defineOperation({
  name: 'get_attachment',
  title: 'Read an attachment',
  description:
    'Reads one attachment. With output "text", PDF, Office, OpenDocument, text, calendar and mail files up to 20 MB become paged text, images and scans are shown, and a zip is listed.',
  scopes: ['Mail.Read'],
  hints: READS_GRAPH,
  sharable: true,
  input: { messageId: id(), attachmentId: id('Id or file name, if the mail has several').optional(), ...filePartInput },
  example: { attachmentId: SOME.mailAttachment },
  async run({ messageId, attachmentId, ...part }, context) {
    const stored = await findAttachment(context, context.mailbox + path`/messages/${messageId}`, attachmentId);
    return answerAttachment(context, stored, { messageId }, part);
  },
});

import * as z from 'zod';
import { id } from '../../mcp/kit/parameters.ts';
import type { Verb } from '../../mcp/kit/verb.ts';
import { folder } from '../../operations/mail/folders.ts';
import { getAttachment } from '../../operations/mail/get-attachment.ts';
import { getConversation } from '../../operations/mail/get-conversation.ts';
import { getMessage } from '../../operations/mail/get-message.ts';
import { listFolders } from '../../operations/mail/list-folders.ts';
import { listMessages } from '../../operations/mail/lists/list-messages.ts';
import { searchMessages } from '../../operations/mail/lists/search-messages.ts';
import { tool } from './tool.ts';

export const mailTools: Verb[] = [
  tool(listFolders, { name: 'list_mail_folders', take: ['parentFolderId', 'pageSize'] }),
  tool(listMessages, {
    description:
      'Lists the messages of one folder newest first, with a short preview and no bodies. For words in a message, use search_messages.',
    take: ['folderId', 'filter', 'unreadOnly', 'pageSize', 'includeSubfolders'],
    override: { folderId: folder.default('inbox') },
  }),
  tool(searchMessages, {
    description:
      'Searches the whole mailbox or one folder. Plain words match sender, subject and body. Results are ordered by sent time, not relevance, and stop at 1,000.',
    take: ['query', 'folderId', 'pageSize', 'includeSubfolders'],
    override: { includeSubfolders: z.boolean().default(false), includeDiscarded: z.boolean().default(true) },
  }),
  tool(getMessage),
  tool(getConversation),
  tool(getAttachment, {
    name: 'download_attachment',
    override: { attachmentId: id('Id or file name') },
    description: `${getAttachment.description} Otherwise text files come as UTF-8 and others as base64, up to 5 MB.`,
  }),
];

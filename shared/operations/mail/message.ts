import type { Body } from '../../lib/content/plain-text.ts';
import { shortTime } from '../../lib/content/time.ts';
import { hasProvenance, provenanceExpansion, type Tagged } from '../../lib/graph/provenance.ts';
import type { QueryOptions } from '../../lib/graph/urls.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { joined, oneLine } from '../../mcp/kit/text.ts';
import type { GraphTime } from '../calendar/event.ts';
import {
  addressJson,
  addressOf,
  addressText,
  type Recipient,
  recipientLabels,
  recipientsJson,
  shortAddress,
} from '../common/addresses.ts';
import type { Attachment } from '../common/attachment.ts';
import { mailboxOwner } from '../common/mailbox-owner.ts';
import { type MeetingFields, meetingOf, meetingText } from './meeting-mail.ts';

export interface Message extends Tagged, MeetingFields {
  id: string;
  subject?: string | null;
  from?: Recipient | null;
  sender?: Recipient | null;
  toRecipients?: Recipient[];
  ccRecipients?: Recipient[];
  bccRecipients?: Recipient[];
  replyTo?: Recipient[];
  receivedDateTime?: string | null;
  sentDateTime?: string | null;
  isRead?: boolean | null;
  isDraft?: boolean;
  hasAttachments?: boolean | null;
  importance?: string | null;
  bodyPreview?: string | null;
  body?: Body | null;
  conversationId?: string | null;
  webLink?: string | null;
  internetMessageId?: string | null;
  flag?: { flagStatus?: string; startDateTime?: GraphTime | null; dueDateTime?: GraphTime | null };
  categories?: string[];
  parentFolderId?: string;
  inferenceClassification?: string;
  attachments?: Attachment[];
  /** Not one of Graph's fields: `markDiscarded` adds it. */
  discardedIn?: 'deleted' | 'junk';
}

/** What a row needs, apart from its preview. Outlook's own preview is not asked for, since it keeps hidden text. */
export const MESSAGE_FIELDS =
  'id,subject,from,toRecipients,ccRecipients,receivedDateTime,sentDateTime,isRead,hasAttachments,importance,conversationId,webLink,internetMessageId,isDraft,flag,categories,parentFolderId';

export const TEXT_PREVIEW_LENGTH = 72;

export const receivedAt = (message: Message): number => Date.parse(message.receivedDateTime ?? '');

/**
 * Returns the query options for rows. A request with bodies has no `$select`, because only then do invitations include
 * their times.
 */
export function rowOptions({ provenanceTag, output }: Context, { withBodies }: { withBodies: boolean }): QueryOptions {
  return {
    $select: withBodies ? undefined : joined(',', MESSAGE_FIELDS, output.untouched && 'bodyPreview'),
    $expand: provenanceTag && provenanceExpansion(provenanceTag),
  };
}

export function messageJson({ timeZone }: Context, message: Message): Record<string, unknown> {
  const meeting = meetingOf(message, timeZone);
  return {
    id: message.id,
    subject: message.subject ?? null,
    from: addressJson(message.from?.emailAddress),
    to: recipientsJson(message.toRecipients),
    cc: recipientsJson(message.ccRecipients),
    receivedDateTime: message.receivedDateTime ?? null,
    sentDateTime: message.sentDateTime ?? null,
    isRead: message.isRead ?? null,
    hasAttachments: message.hasAttachments ?? null,
    importance: message.importance ?? null,
    bodyPreview: message.bodyPreview ?? null,
    conversationId: message.conversationId ?? null,
    webLink: message.webLink ?? null,
    internetMessageId: message.internetMessageId ?? null,
    // Drafts are marked, because Graph gives them a sent time too and they would pass for sent mail.
    ...(message.isDraft && { isDraft: true }),
    ...(message.discardedIn && { discardedIn: message.discardedIn }),
    ...(meeting && { meeting: { ...meeting, timeZone } }),
  };
}

export function messageSummary(context: Context, message: Message): Record<string, unknown> {
  const { to, cc, sentDateTime, internetMessageId, ...shared } = messageJson(context, message);
  return {
    ...shared,
    from: addressText(message.from?.emailAddress),
    toRecipients: recipientLabels(message.toRecipients),
    displayTime: `${shortTime(message.receivedDateTime, context.timeZone)} ${context.timeZone}`,
    categories: message.categories ?? [],
    flag: message.flag?.flagStatus ?? null,
    ...(context.provenanceTag && { provenance: hasProvenance(message) }),
  };
}

/** The reference, the time and whatever is unusual. */
export function messageHead({ timeZone, reference }: Context, message: Message): string {
  const meeting = meetingOf(message, timeZone);
  return joined(
    ' ',
    reference({ messageId: message.id }),
    shortTime(message.receivedDateTime, timeZone),
    message.discardedIn,
    message.isDraft ? 'draft' : message.isRead === false && 'unread',
    message.hasAttachments && 'attachments',
    message.importance === 'high' && 'important',
    message.flag?.flagStatus === 'flagged' && 'flagged',
    hasProvenance(message) && 'provenance',
    meeting && meetingText(meeting),
  );
}

/** The sender or, in the owner's own mail, the recipient. */
export function correspondent(context: Context, { from, toRecipients = [] }: Message): string {
  const sender = shortAddress(from?.emailAddress);
  if (sender && addressOf(from) !== mailboxOwner(context)) return sender;
  if (!sender && toRecipients.length === 0) return '(no sender)';
  const others = toRecipients.length > 1 && `+${toRecipients.length - 1}`;
  return joined(' ', 'to', shortAddress(toRecipients[0]?.emailAddress) || 'nobody', others);
}

/** Subject with its categories, a meeting's place, and preview. */
export function messageGist(message: Message, previewLength = TEXT_PREVIEW_LENGTH): string {
  const categories = oneLine(message.categories?.join(', '));
  const place = oneLine(message.location?.displayName, 100);
  return joined(
    ' | ',
    joined(' ', oneLine(message.subject) || '(no subject)', categories && `[${categories}]`),
    place && `at ${place}`,
    oneLine(message.bodyPreview, previewLength),
  );
}

export function messageLine(context: Context, message: Message, previewLength?: number): string {
  return joined(' | ', oneLine(correspondent(context, message)), messageGist(message, previewLength));
}

import type { z } from 'zod';
import { GraphError, type GraphReply } from '../route.ts';
import type { Call, Endpoint } from './access.ts';
import { sameAddress } from './addresses.ts';
import { attachmentOf } from './attachment-routes.ts';
import { htmlBody, prefixed, quoteOf, textOf } from './bodies.ts';
import { folderByKey } from './folder-routes.ts';
import { newAttachment, newMessage } from './items.ts';
import { messageOf } from './message-routes.ts';
import type { Address, Attachment, Message, MessageInput } from './model.ts';
import * as payloads from './payloads.ts';
import { attachmentRenderer, messageRenderer } from './render.ts';
import { dateTimeTimeZone, fromWall } from './time.ts';
import { ianaZone } from './zones.ts';

const LARGEST_REQUEST = 4 * 1024 * 1024;

type MessagePayload = z.output<typeof payloads.messagePayload>;

const invalidParameter = (message: string): GraphError => new GraphError(400, 'ErrorInvalidParameter', message);

function attach(
  { box, request }: Call,
  message: Message,
  payload: z.output<typeof payloads.attachmentPayload>,
): Attachment {
  if (request.bytes.length > LARGEST_REQUEST)
    throw new GraphError(413, 'RequestEntityTooLarge', 'The request is too large.');
  const attachment = newAttachment(box, message, {
    name: payload.name,
    isInline: payload.isInline,
    contentType: payload.contentType ?? undefined,
    contentId: payload.contentId ?? undefined,
    bytes: Buffer.from(payload.contentBytes, 'base64'),
  });
  message.attachments.push(attachment);
  message.modifiedAt = payloads.nextVersion(message);
  return attachment;
}

/** A body replaces the whole of the old one, quoted history included. Recipients can be changed on any message. */
/** A flag is replaced whole, so dates that are not sent are lost. */
function storedFlag({ flagStatus, ...dates }: NonNullable<MessagePayload['flag']>): object {
  const inUtc = Object.entries(dates).map(([name, { wall, zone }]) => [
    name,
    dateTimeTimeZone(fromWall(wall, ianaZone(zone)), 'UTC'),
  ]);
  return { flagStatus, flagDates: flagStatus === 'notFlagged' ? undefined : Object.fromEntries(inUtc) };
}

function apply(call: Call, message: Message, payload: MessagePayload): void {
  const {
    toRecipients,
    ccRecipients,
    bccRecipients,
    flag,
    attachments = [],
    singleValueExtendedProperties,
    ...plain
  } = payload;
  if (!message.isDraft && ['subject', 'body', 'replyTo'].some((name) => name in payload)) {
    throw new GraphError(
      400,
      'ErrorInvalidPropertyUpdateSentMessage',
      'Update operation is invalid for property of a sent message.',
    );
  }
  const lists = { to: toRecipients ?? message.to, cc: ccRecipients ?? message.cc, bcc: bccRecipients ?? message.bcc };
  if (Object.values(lists).flat().length > payloads.MOST_RECIPIENTS) {
    throw new GraphError(400, 'ErrorInvalidRecipients', 'The message has too many recipients.');
  }
  for (const attachment of attachments) attach(call, message, attachment);
  Object.assign(message, plain, lists, flag && storedFlag(flag), {
    properties: payloads.propertiesAfter(message.properties, singleValueExtendedProperties),
    modifiedAt: payloads.nextVersion(message),
  });
}

function createDraft(call: Call, input: MessageInput, payload: MessagePayload): GraphReply {
  const draft = newMessage(call.box, { ...input, isDraft: true });
  apply(call, draft, payload);
  return { status: 201, body: messageRenderer(call)(call.box.keep(draft)) };
}

function replyRecipients({ box }: Call, original: Message, toAll: boolean): { to: Address[]; cc: Address[] } {
  const author = original.replyTo.length > 0 ? original.replyTo : original.from ? [original.from] : [];
  if (!toAll) return { to: author, cc: [] };
  const isFirst = (who: Address, index: number, all: Address[]): boolean =>
    !sameAddress(who, box.address) && all.findIndex((other) => sameAddress(other, who)) === index;
  const to = [...author, ...original.to].filter(isFirst);
  return { to, cc: [...to, ...original.cc].filter(isFirst).slice(to.length) };
}

function answer(call: Call, action: string): GraphReply {
  const original = messageOf(call);
  const { comment, message = {}, torecipients } = payloads.readParameters(call, payloads.answerPayload);
  const forward = action === 'createForward';
  if (original.isDraft)
    throw new GraphError(
      400,
      'ErrorInvalidReferenceItem',
      'The reference item does not support the requested operation.',
    );
  if (comment !== undefined && message.body)
    throw invalidParameter('Specify either a comment or the body of the message.');
  if (forward ? !torecipients?.length === !message.toRecipients?.length : torecipients) {
    throw invalidParameter('Specify recipients in exactly one of toRecipients and message.toRecipients.');
  }
  // The comment lands in HTML as it is, so its line breaks collapse and its tags take effect.
  const html = htmlBody('').content.replace('<body>', () => `<body>${comment ?? ''}${quoteOf(original, call.zone)}`);
  const input: MessageInput = {
    ...(forward ? { to: torecipients ?? [] } : replyRecipients(call, original, action === 'createReplyAll')),
    inReplyTo: original,
    quote: false,
    from: call.box.address,
    subject: prefixed(forward ? 'FW' : 'RE', original.subject),
    // A response keeps the original's format.
    ...(original.body.contentType === 'text' ? { text: textOf(htmlBody(html)) } : { html }),
    attachments: original.attachments.filter(({ isInline }) => forward || isInline),
  };
  return createDraft(call, input, message);
}

function update(call: Call): GraphReply {
  const message = messageOf(call);
  payloads.requireFresh(call, message);
  if (message.conflicts) {
    message.conflicts--;
    throw payloads.conflict();
  }
  const payload = payloads.readPayload(call.request.body, payloads.messagePayload.omit({ attachments: true }));
  const sendsReceipt = payload.isRead && !message.isRead && message.isReadReceiptRequested;
  apply(call, message, payload);
  if (sendsReceipt && message.from) {
    call.box.outbox.push({ kind: 'readReceipt', to: [message.from.address], subject: `Read: ${message.subject}` });
  }
  return { body: messageRenderer(call)(message) };
}

/** Any message can be deleted, whatever `If-Match` says. Its immutable id still answers afterwards. */
function remove(call: Call): GraphReply {
  const message = messageOf(call);
  const recoverable = call.box.folder('recoverableitemsdeletions');
  if (message.folder === recoverable) throw new GraphError(403, 'ErrorCannotDeleteObject', 'Object cannot be deleted.');
  call.box.move(message, recoverable);
  return { status: 204 };
}

function move(call: Call): GraphReply {
  const message = messageOf(call);
  const { destinationid } = payloads.readParameters(call, payloads.movePayload);
  call.box.move(message, folderByKey(call, destinationid));
  return { status: 201, body: messageRenderer(call)(message) };
}

function addAttachment(call: Call): GraphReply {
  const attachment = attach(call, messageOf(call), payloads.readPayload(call.request.body, payloads.attachmentPayload));
  return { status: 201, body: attachmentRenderer(call)(attachment) };
}

function removeAttachment(call: Call): GraphReply {
  const message = messageOf(call);
  message.attachments.splice(message.attachments.indexOf(attachmentOf(call, message)), 1);
  return { status: 204 };
}

export const messageWrites: Endpoint[] = [
  [
    'POST',
    '/messages',
    (call) => createDraft(call, {}, payloads.readPayload(call.request.body, payloads.messagePayload)),
  ],
  ['PATCH', '/messages/:message', update],
  ['DELETE', '/messages/:message', remove],
  ['POST', '/messages/:message/move', move],
  ['POST', '/messages/:message/attachments', addAttachment],
  ['DELETE', '/messages/:message/attachments/:attachment', removeAttachment],
  ...['createReply', 'createReplyAll', 'createForward'].map(
    (action): Endpoint => ['POST', `/messages/:message/${action}`, (call) => answer(call, action)],
  ),
];

import type { ChatAttachment } from '../chat-message.ts';
import { shortTime } from '../time.ts';
import type { CardReader } from './card-parts.ts';
import { cardLines } from './cards.ts';
import { identityIn, parsed, textOf } from './json.ts';

const present = (...parts: (string | null | undefined)[]): string => parts.filter(Boolean).join(' ');
const quoted = (text: string): string => (text ? `\n> ${text.replaceAll('\n', '\n> ')}` : '');

function sender(identity: unknown): string {
  const name = textOf(identityIn(identity).displayName);
  return name && `from ${name}`;
}

function labelOf(kind: string, contentType: string): string {
  if (kind === 'announcement') return kind;
  if (/card/i.test(contentType)) return 'card';
  return kind.startsWith('image/') ? 'image' : 'attachment';
}

/** What Teams shows in the place of an attachment. */
export function attachmentText({ contentType, content, contentUrl, name }: ChatAttachment, reader: CardReader): string {
  const kind = (contentType ?? '').replace(/^application\/vnd\.microsoft\.(?:teams\.)?(?:card\.)?/i, '').toLowerCase();
  const details = parsed(content);
  const address = contentUrl?.replace(/\s/g, encodeURIComponent);
  const linked = (label: string, title = name): string =>
    present(title ? `[${label}: ${title}]` : `[${label}]`, address && `(${address})`);
  switch (kind) {
    case 'reference':
      return linked('file');
    case 'meetingreference':
      return linked('meeting');
    case 'tabreference':
      return linked('tab');
    case 'audio':
      return linked('voice message');
    case 'fluidembedcard':
      return present('[Loop component]', details.componentUrl ? `(${textOf(details.componentUrl)})` : '');
    case 'codesnippet':
      return linked('code snippet', present(textOf(details.name), textOf(details.language)));
    case 'messagereference': {
      const preview = textOf(details.messagePreview);
      const heading = present('reply to message', textOf(details.messageId), sender(details.messageSender));
      return `[${heading}]${quoted(preview.includes('</') ? reader.html(preview) : preview)}`;
    }
    case 'forwardedmessagereference': {
      const sent = shortTime(textOf(details.originalSentDateTime), reader.timeZone);
      const heading = present(
        'forwarded',
        sender(details.originalMessageSender),
        sent && `sent ${sent} ${reader.timeZone}`,
      );
      return `[${heading}]${quoted(reader.html(textOf(details.originalMessageContent)))}`;
    }
    case 'adaptive':
      return [linked('card'), ...cardLines({ ...details, type: 'AdaptiveCard' }, reader)].join('\n');
    default:
      return [linked(labelOf(kind, contentType ?? '')), ...cardLines(details, reader)].join('\n');
  }
}

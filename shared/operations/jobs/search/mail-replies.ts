/** The later messages of a thread that answer or settle the mail that matched. */
import type { Context } from '../../../mcp/kit/operation.ts';
import { oneLine } from '../../../mcp/kit/text.ts';
import { correspondent, receivedAt } from '../../mail/message.ts';
import { conversationOf } from '../mail-threads.ts';
import type { Companion } from './finding.ts';
import type { MailHit } from './mail-hits.ts';
import { passageOf, settling } from './passages.ts';

/** The lines that a reply wrote into its quote of the mail, each after the line that it answers. */
function inlineAnswers(mail: MailHit, reply: MailHit): string[] {
  const asked = new Set(mail.own.split('\n'));
  const known = oneLine(`${mail.text} ${reply.own}`, Number.POSITIVE_INFINITY);
  const lines = reply.text.split('\n');
  return lines.flatMap((line, index) => {
    const above = lines[index - 1] ?? '';
    return asked.has(above) && !known.includes(oneLine(line, line.length))
      ? [`[on "${oneLine(above, 40)}"] ${line}`]
      : [];
  });
}

/** `hits` holds all the mails that were found, newest first. A reply that quotes the mail is among them. */
export function repliesTo(context: Context, mail: MailHit, hits: MailHit[]): Companion[] {
  const replies = hits
    .filter((hit) => conversationOf(hit) === conversationOf(mail) && !hit.isDraft && receivedAt(hit) > receivedAt(mail))
    .map((hit) => ({ hit, text: hit.own }))
    .reverse();
  const [next, latest] = [replies[0], replies.at(-1)];
  if (!next || !latest) return [];
  return settling(replies, latest, [next]).map(({ hit, text }) => {
    const answers = hit === next.hit ? inlineAnswers(mail, hit) : [];
    return {
      role: hit === latest.hit ? 'latest' : 'reply',
      at: receivedAt(hit),
      text: `${correspondent(context, hit)}: ${[passageOf(text, []), ...answers].join(' ')}`,
    };
  });
}

import * as z from 'zod';
import { utcTimestamp } from '../../../lib/content/time.ts';
import { momentText } from '../../../lib/content/time-bounds.ts';
import { readPeriod, requireReadable } from '../../../lib/content/time-input.ts';
import { placeTime, type WrittenPeriod } from '../../../lib/content/time-iso.ts';
import { endAfter } from '../../../lib/content/time-ranges.ts';
import { Failure, invalidArguments } from '../../../lib/errors.ts';
import { type Arguments, type Context, defineOperation } from '../../../mcp/kit/operation.ts';
import { text } from '../../../mcp/kit/parameters.ts';
import { joined } from '../../../mcp/kit/text.ts';
import type { GraphTime } from '../../calendar/event.ts';
import { looksLikeHtml, textAsHtml } from '../../common/own-html.ts';
import { contentType, ownBody } from '../drafts/fields.ts';
import { periodInput } from '../parameters.ts';
import {
  AUDIENCES,
  isOff,
  type Replies,
  type RepliesSetting,
  readSetting,
  repliesEntries,
  repliesOf,
  statusText,
} from './setting.ts';

const input = {
  body: text(5000).optional(),
  ...periodInput,
  audience: z
    .enum(['colleagues', 'contacts', 'everyone'])
    .optional()
    .describe('Of automatic replies; default colleagues'),
  externalBody: text(5000).optional(),
  contentType,
  enabled: z.boolean().optional().describe('false turns automatic replies off'),
};

type SetArguments = Arguments<typeof input>;

const graphTime = (instant: number): GraphTime => ({ dateTime: utcTimestamp(instant).slice(0, 19), timeZone: 'UTC' });

/** `start` is undefined when the replies begin at once. An end that is a date includes that whole day. */
function readSchedule(
  { timeZone, nameOf }: Context,
  written: string | undefined,
  writtenEnd: string,
): { start?: number; end: number } {
  function certain(words: string, name: string): WrittenPeriod {
    const period = readPeriod(words, timeZone, name, 'future');
    if (period.doubt) throw invalidArguments(`${name} is unclear: ${period.doubt}. Nothing was changed. Give a date.`);
    return period;
  }
  const [startName, endName] = [nameOf('startDatetime'), nameOf('endDatetime')];
  requireReadable({ [startName]: written, [endName]: writtenEnd }, timeZone, 'future');
  const from = written === undefined ? undefined : certain(written, startName);
  const start = from && placeTime(from.start, timeZone, startName);
  const end = placeTime(endAfter(from, certain(writtenEnd, endName), writtenEnd), timeZone, endName);
  if (end <= Math.max(start ?? 0, Date.now())) {
    throw invalidArguments(
      `${endName} must be in the future and after ${startName}. It was read as ${momentText(end, timeZone)}.`,
    );
  }
  return { start: start && start > Date.now() ? start : undefined, end };
}

async function replyHtml(
  { nameOf }: Context,
  args: SetArguments,
  argument: 'body' | 'externalBody',
): Promise<string | undefined> {
  const type = args.contentType ?? (looksLikeHtml(args[argument] ?? '') ? 'html' : 'text');
  const body = await ownBody(args[argument], type, nameOf(argument));
  if (body && !body.content.trim()) throw invalidArguments(`${nameOf(argument)} holds no visible text.`);
  // Exchange takes every reply for HTML, where plain line breaks would collapse.
  return body?.contentType === 'text' ? textAsHtml(body.content) : body?.content;
}

/** Graph keeps whatever a request leaves out, such as last year's text for everybody, so every field is written. */
async function approvedSetting(context: Context, args: SetArguments): Promise<RepliesSetting> {
  const { nameOf, timeZone } = context;
  const { audience = 'colleagues', endDatetime } = args;
  const internal = await replyHtml(context, args, 'body');
  if (!internal || !endDatetime) {
    const lacking = joined(' and ', !internal && nameOf('body'), !endDatetime && nameOf('endDatetime'));
    throw invalidArguments(`Automatic replies need ${lacking}. To turn them off, give enabled false.`);
  }
  if (audience === 'colleagues' && args.externalBody) {
    throw invalidArguments(`${nameOf('externalBody')} is sent only with audience contacts or everyone.`);
  }
  if (audience !== 'colleagues' && !context.policy.externalInvitations) {
    throw new Failure(
      'policy',
      "This would make Exchange mail people outside the organization, and mail to outsiders is turned off. Nothing was changed. Use audience colleagues, or do this in Outlook. An administrator (in local mode, the user's settings) can allow invitations and automatic replies to outsiders.",
    );
  }
  const { start, end } = readSchedule(context, args.startDatetime, endDatetime);
  const setting: RepliesSetting = {
    status: 'scheduled',
    externalAudience: AUDIENCES[audience].externalAudience,
    internalReplyMessage: internal,
    externalReplyMessage:
      audience === 'colleagues' ? '' : ((await replyHtml(context, args, 'externalBody')) ?? internal),
    scheduledEndDateTime: graphTime(end),
  };
  const { message, externalMessage } = await repliesOf(context, setting);
  const period = `from ${start ? momentText(start, timeZone) : 'now'} until ${momentText(end, timeZone)} ${timeZone}`;
  await context.confirm(
    joined(
      '\n',
      `Send automatic replies as ${context.account.upn} to ${AUDIENCES[audience].who}, ${period}?`,
      `Text for colleagues: ${JSON.stringify(message)}`,
      externalMessage && `Text for outsiders: ${JSON.stringify(externalMessage)}`,
    ),
  );
  return { ...setting, scheduledStartDateTime: graphTime(start ?? Date.now()) };
}

/** A mailbox has one setting, so new replies end those that were on or scheduled. */
function undoText(context: Context, before: Replies, after: Replies): string | undefined {
  if (isOff(before)) return isOff(after) ? undefined : 'To undo, give enabled false.';
  const earlier = statusText(context, before);
  return `Before this call they were ${earlier}. That setting was replaced; to undo, set it again.`;
}

export const setAutomaticReplies = defineOperation({
  name: 'set_automatic_replies',
  title: 'Set automatic replies',
  description:
    'Schedules out-of-office replies, which Exchange then mails to those who write. It needs body and until, where a date counts whole, and starts now unless given since. Outsiders get external_body, or else body, and only if audience includes them. enabled false turns replies off.',
  scopes: ['MailboxSettings.ReadWrite'],
  needs: 'mailboxSettings',
  hints: { readOnly: false, destructive: true, idempotent: true, openWorld: true },
  input,
  example: { body: 'I am away today and tomorrow.', endDatetime: 'tomorrow' },
  async run(args, context) {
    const wanted: RepliesSetting =
      args.enabled === false ? { status: 'disabled' } : await approvedSetting(context, args);
    const stored = await readSetting(context);
    const reply = await context.graph.send<{ automaticRepliesSetting?: RepliesSetting }>(
      'PATCH',
      '/me/mailboxSettings',
      { automaticRepliesSetting: wanted },
      { idempotent: true },
    );
    const before = await repliesOf(context, stored);
    const after = await repliesOf(context, { ...stored, ...wanted, ...reply.automaticRepliesSetting });
    const replaced = [before.message, before.externalMessage].filter(
      (old) => old && ![after.message, after.externalMessage].includes(old),
    );
    return {
      entries: [
        ...repliesEntries(context, after),
        ...[...new Set(replaced)].map((quoted) => ({ head: 'This earlier text was replaced:', quoted })),
        {
          head:
            joined(' ', args.enabled !== false && 'Nobody was mailed now.', undoText(context, before, after)) ||
            undefined,
        },
      ],
    };
  },
});

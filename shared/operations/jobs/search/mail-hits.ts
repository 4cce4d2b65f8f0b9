/** Asks Exchange for the mail that may match, and reads its visible text. */
import { contributionsOf } from '../../../lib/content/thread/contributions.ts';
import { ownWords } from '../../../lib/content/thread/own-words.ts';
import { DAY_MS, shortTime, utcTimestamp } from '../../../lib/content/time.ts';
import { readAll } from '../../../lib/graph/paging.ts';
import { type QueryOptions, withQuery } from '../../../lib/graph/urls.ts';
import { readBody } from '../../../mcp/kit/bodies.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { isPersonalAccount } from '../../../services/identity/login-host.ts';
import { isInternalName } from '../../common/addresses.ts';
import { searchValue } from '../../common/search-text.ts';
import { failedOnBodies, readBodies, WITH_BODIES } from '../../mail/bodies.ts';
import { readDiscardedOrSay } from '../../mail/discarded.ts';
import { type Message, receivedAt } from '../../mail/message.ts';
import { ARCHIVE_NOTE, mayBeArchived } from '../../mail/online-archive.ts';
import { THREAD_FIELDS } from '../../mail/recent-mail.ts';
import { type Inquiry, isInPeriod, stricterCounts } from './finding.ts';
import { involves, partyClause } from './party.ts';
import { signatureLines } from './signatures.ts';
import { atLeast, type Term, termsIn } from './terms.ts';

export interface MailHit extends Message {
  /** The visible text, with what it quotes, but without the headers of the quotes. */
  text: string;
  /** The same without signatures, unless one holds all the terms, as when a phone number is looked for. */
  unsigned: string;
  /** Those headers' names and subjects. */
  headers: string;
  /** The sender's own words. */
  own: string;
  /** The terms that stand somewhere in the body's source, seen or unseen. */
  inSource: Term[];
}

const MAILS_READ = 50;
const MAX_TEXT_LENGTH = 30_000;

function queryFor({ account }: Context, { terms, asked = terms, needed, party, since, until }: Inquiry): QueryOptions {
  // A personal account's search can find nothing at all, so its newest mail is read instead.
  if (isPersonalAccount(account)) {
    const bounds = [`ge ${utcTimestamp(since ?? 0)}`, ...(until ? [`lt ${utcTimestamp(until)}`] : [])];
    return {
      $filter: bounds.map((bound) => `receivedDateTime ${bound}`).join(' and '),
      $orderby: 'receivedDateTime desc',
    };
  }
  // KQL compares whole days in a zone that it does not name, so the bounds reach a day further.
  const day = (instant: number): string => utcTimestamp(instant).slice(0, 10);
  const clauses = [
    ...atLeast(needed, asked, ({ kql }) => kql.flatMap((word) => [word, `attachment:${word}`])),
    ...(party ? [partyClause('participants', party)] : []),
    ...(since === undefined ? [] : [`received>=${day(since - DAY_MS)}`]),
    ...(until === undefined ? [] : [`received<=${day(until + DAY_MS)}`]),
  ];
  return { $search: searchValue(undefined, clauses) };
}

function newestMatches(context: Context, inquiry: Inquiry): ReturnType<typeof readAll<Message>> {
  const read = ($select: string): ReturnType<typeof readAll<Message>> => {
    const target = withQuery('/me/messages', { ...queryFor(context, inquiry), $top: MAILS_READ, $select });
    return readAll<Message>(context.graph, target, { ...WITH_BODIES, limit: MAILS_READ, maxRequests: 1 });
  };
  return read(`${THREAD_FIELDS},body`).catch((error: unknown) => {
    if (!failedOnBodies(error)) throw error;
    return read(THREAD_FIELDS);
  });
}

/** When there are too many matches to read, the older ones that hold more of the terms are asked for too. */
async function likeliestMatches(context: Context, inquiry: Inquiry): Promise<Message[]> {
  const { rows, complete } = await newestMatches(context, inquiry);
  if (complete) return rows;
  const oldest = shortTime(rows.at(-1)?.receivedDateTime, context.timeZone);
  context.partial(
    `Only the newest ${rows.length} mails were ranked, back to ${oldest}. Give that as until for older ones.`,
  );
  const counts = isPersonalAccount(context.account) ? [] : stricterCounts(inquiry);
  const stricter = await Promise.all(counts.map((needed) => newestMatches(context, { ...inquiry, needed })));
  return [...new Map([...rows, ...stricter.flatMap((each) => each.rows)].map((row) => [row.id, row])).values()];
}

/** A quote's date is left out, because "Sent: Sunday" would match every question about a Sunday. */
function textAndHeaders(visible: string, terms: Term[]): Pick<MailHit, 'text' | 'unsigned' | 'headers'> {
  const lines = visible.split(/\r?\n/);
  const contributions = contributionsOf(lines);
  const headerLines = new Set(contributions.flatMap(({ header }) => header));
  const unmarked = lines.map((line) => line.replace(/^[>\s]+/, '').trimEnd());
  const held = (indexes: number[]): number => termsIn(indexes.map((index) => unmarked[index]).join('\n'), terms).length;
  const signatures = contributions.filter((each) => held(each.lines) > 0).map((each) => signatureLines(unmarked, each));
  const signing = new Set(signatures.filter((indexes) => held(indexes) < terms.length).flat());
  const isText = (line: string, index: number): boolean => line !== '' && !headerLines.has(index);
  return {
    text: unmarked.filter(isText).join('\n'),
    unsigned: unmarked.filter((line, index) => isText(line, index) && !signing.has(index)).join('\n'),
    headers: unmarked.filter((line, index) => headerLines.has(index) && !/\d[:.]\d\d/.test(line)).join('\n'),
  };
}

/** Newest first, without Junk Email and Deleted Items. */
export async function readMailHits(context: Context, inquiry: Inquiry): Promise<MailHit[]> {
  const matches = likeliestMatches(context, inquiry);
  inquiry.known.discarded ??= readDiscardedOrSay(context);
  const [rows, discarded] = await Promise.all([matches, inquiry.known.discarded]);
  const { party } = inquiry;
  // Exchange matched the person, so a sender under its internal name can be the one whom no address shows.
  const mayBeParty = ({ from }: Message): boolean => party !== undefined && 'address' in party && isInternalName(from);
  const wanted = rows.filter(
    (row) =>
      !discarded.has(row.parentFolderId ?? '') &&
      isInPeriod(inquiry, receivedAt(row)) &&
      (mayBeParty(row) || involves(party, [row.from, ...(row.toRecipients ?? []), ...(row.ccRecipients ?? [])])),
  );
  if (wanted.length === 0 && mayBeArchived(inquiry.until)) context.note(ARCHIVE_NOTE);
  const hits = await readBodies(context, wanted, async ({ body, ...message }): Promise<MailHit> => {
    const { text } = await readBody(context, body, { maxLength: MAX_TEXT_LENGTH, wordsOnly: true });
    const { lines, quotedLines } = ownWords(text);
    const inSource = message.hasAttachments
      ? termsIn(body?.content?.slice(0, 10 * MAX_TEXT_LENGTH), inquiry.terms)
      : [];
    return {
      ...message,
      ...textAndHeaders(text, inquiry.terms),
      own: (lines.length > 0 ? lines : quotedLines).join('\n'),
      inSource,
    };
  });
  return [...hits.values()].sort((a, b) => receivedAt(b) - receivedAt(a));
}

import type { ChatMessage } from '../../../lib/content/chat-message.ts';
import { findRequest } from '../../../lib/content/requests.ts';
import { shortTime, utcTimestamp } from '../../../lib/content/time.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { joined, oneLine } from '../../../mcp/kit/text.ts';
import { messageLink } from '../../teams/links.ts';
import { createdAt, isOwn, isWritten, mentionsUser, readableText, senderName } from '../../teams/message.ts';
import { messageIds, type Place, threadIdOf } from '../../teams/place.ts';
import { namePlaces } from '../../teams/place-names.ts';
import { AFTERMATH_MS, type HitInContext, readHitsInContext } from '../../teams/read-hits.ts';
import { findHits, type Hit, type Hits } from '../../teams/search.ts';
import { appPosts } from './app-posts.ts';
import { bestOfThreads, type Companion, type Finding, type Inquiry, judged, stricterCounts } from './finding.ts';
import { isParty, partyClause } from './party.ts';
import { bearingOn, passageOf, settling } from './passages.ts';
import { atLeast, type Term, termsIn } from './terms.ts';

const PLACES_READ = 8;
const HITS_READ = 25;
const CHAT_MESSAGES_AFTER = 6;
// A thread with more messages than this is a running log, whose replies seldom answer each other.
const LONG_THREAD = 12;
const ROUTINE = 1;

/** Teams allows few requests a second, so only the newest hits, in a few places, are read. */
function withinReach(context: Context, hits: Hit[], complete: boolean): Hit[] {
  const places = new Set<string>();
  const firstLeft = hits.findIndex(
    ({ place }, index) => index >= HITS_READ || places.add(threadIdOf(place)).size > PLACES_READ,
  );
  const read = firstLeft < 0 ? hits : hits.slice(0, firstLeft);
  const oldest = shortTime(utcTimestamp(read.at(-1)?.at ?? Date.now()), context.timeZone);
  if (!complete)
    context.partial(`Only ${read.length} of many Teams hits were ranked. Give more words or a shorter period.`);
  else if (firstLeft >= 0) context.partial(`Teams hits before ${oldest} were not ranked. Give that as until for them.`);
  return read;
}

/** A thread is settled by its last replies, and a chat message by the messages that come right after it. */
function settlingReplies(context: Context, terms: Term[], { place, message, around = [] }: HitInContext): Companion[] {
  const isInPassing = Boolean(message.replyToId) && termsIn(around[0]?.subject, terms).length < terms.length;
  const isLikeChat = 'chatId' in place || (isInPassing && around.length > LONG_THREAD);
  let later = around.filter((each) => isWritten(each) && createdAt(each) > createdAt(message));
  if (isLikeChat) {
    later = later.filter((each) => createdAt(each) - createdAt(message) <= AFTERMATH_MS).slice(0, CHAT_MESSAGES_AFTER);
  }
  const all = later.map((each) => ({ reply: each, text: readableText(context, each) }));
  const replies = isInPassing ? bearingOn(all, terms) : all;
  const [likeliest, ...others] = isLikeChat ? replies : replies.toReversed();
  return (likeliest ? settling(replies, likeliest, others) : []).map(({ reply, text }) => ({
    role: 'reply',
    at: createdAt(reply),
    text: `${senderName(reply)}: ${oneLine(text, 160)}`,
  }));
}

function findingOf(
  context: Context,
  { terms }: Inquiry,
  place: Place,
  message: ChatMessage,
  around: ChatMessage[] = [],
): Finding {
  const text = readableText(context, message);
  const subject = message.subject || around.find(({ id }) => id === message.replyToId)?.subject || '';
  // A chat has no threads, so what is said there on one day counts as one. A brief shows each chat once.
  const day = terms.length > 0 ? message.createdDateTime?.slice(0, 10) : '';
  const thread = 'chatId' in place ? day : (message.replyToId ?? message.id);
  return {
    source: 'teams',
    thread: `${threadIdOf(place)} ${thread}`,
    ids: messageIds(place, message),
    link: messageLink(context, place, message),
    at: createdAt(message),
    who: senderName(message),
    title: subject,
    passage: passageOf(text.replace(/ \(https?:[^\s]*\)/g, ''), terms, subject),
    companions: [],
    ...judged(terms, subject, text, senderName(message)),
  };
}

/** In a brief: the party's request that the user has not answered, or the user's last word to them if that asks. */
function openRequest(context: Context, inquiry: Inquiry, { place, message, around }: HitInContext): Finding[] {
  const isOneOnOne = 'chatId' in place && place.chatId.endsWith('@unq.gbl.spaces');
  const written = around?.filter(isWritten) ?? [];
  const last = written.at(-1);
  if (!last) return [];
  const isAnswered = written.some((each) => isOwn(context, each) && createdAt(each) > createdAt(message));
  const waitsForUser = !isAnswered && (isOneOnOne || mentionsUser(context, message));
  const asking = waitsForUser ? message : isOneOnOne && isOwn(context, last) && last;
  const request = asking && findRequest(readableText(context, asking));
  if (!asking || !request || request.strength <= ROUTINE) return [];
  const heading = waitsForUser ? 'Waiting for you' : 'Waiting for them';
  const passage = oneLine(request.sentence, 200);
  return [{ ...findingOf(context, inquiry, place, asking, around), heading, passage, relevance: request.strength }];
}

/** When there are too many hits to read, those that hold more of the terms are taken instead, if there are any. */
async function likeliestHits({ graph }: Context, inquiry: Inquiry): Promise<Hits> {
  const { party, terms, asked = terms, since, until } = inquiry;
  function holding(needed: number): Promise<Hits> {
    const clauses = [...atLeast(needed, asked), ...(party ? [partyClause('from', party)] : [])];
    return findHits(graph, { terms: clauses, period: { since, until }, maxPages: 1 });
  }
  const [all, stricter] = await Promise.all([
    holding(inquiry.needed),
    Promise.all(stricterCounts(inquiry).map(holding)),
  ]);
  const fits = all.complete && all.hits.length <= PLACES_READ;
  return fits ? all : (stricter.find(({ hits }) => hits.length > 0) ?? all);
}

export async function findInTeams(context: Context, inquiry: Inquiry): Promise<Finding[]> {
  const { party, terms, needed, isSecondTry } = inquiry;
  const isRepeat = isSecondTry && needed === terms.length;
  const [{ hits, complete }, byApps] = await Promise.all([
    isRepeat ? { hits: [], complete: true } : likeliestHits(context, inquiry),
    isSecondTry && !party ? appPosts(context, inquiry) : [],
  ]);
  const matches = withinReach(
    context,
    hits.filter(({ from }) => !party || isParty(party, from)),
    complete,
  );
  const [read, nameOf] = await Promise.all([
    readHitsInContext(context, matches, byApps),
    namePlaces(
      context,
      [...matches, ...byApps].map(({ place }) => place),
    ),
  ]);
  const findings = read.flatMap((hit) => {
    const finding = findingOf(context, inquiry, hit.place, hit.message, hit.around);
    const found: Finding[] =
      terms.length > 0
        ? [{ ...finding, companions: settlingReplies(context, terms, hit) }]
        : [{ ...finding, heading: 'Recent' }, ...openRequest(context, inquiry, hit)];
    return found.map((each) => ({ ...each, title: joined(': ', nameOf(hit.place), each.title) }));
  });
  return bestOfThreads(
    inquiry,
    findings.filter(({ matched }) => matched.length >= needed),
  );
}

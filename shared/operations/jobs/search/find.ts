/** Asks the sources side by side, and asks again for fewer words when all of them find nothing. */
import { type Failure, invalidArguments } from '../../../lib/errors.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { splitList } from '../../../mcp/kit/parameters.ts';
import { joined } from '../../../mcp/kit/text.ts';
import { readSources } from '../parts.ts';
import { findFarEvents } from './far-events.ts';
import {
  type BriefHeading,
  bestFirst,
  type Finding,
  halfOf,
  type Inquiry,
  isStandIn,
  NOT_MATCHES,
  SOURCES,
  type Source,
  varied,
  withRarity,
} from './finding.ts';
import { findInCalendar } from './in-calendar.ts';
import { findInFiles } from './in-files.ts';
import { findInMail } from './in-mail.ts';
import { findInTeams } from './in-teams.ts';
import { SOURCE_SCOPES } from './source-scopes.ts';
import { isNameOrNumber, listed, MAX_TERMS, type Term, termsOf } from './terms.ts';

const FINDERS: Record<Source, (context: Context, inquiry: Inquiry) => Promise<Finding[]>> = {
  mail: findInMail,
  calendar: findInCalendar,
  teams: findInTeams,
  files: findInFiles,
};
// This much of the job's time is kept back, so that a source that hangs does not cost the others their second try.
const SECOND_TRY_MS = 7000;
const MAX_ORS = 8;
const LATEST_THREADS = 3;
const OTHER_NAMES = new Map<string, Source>([
  ...['email', 'emails', 'e-mail', 'outlook'].map((name) => [name, 'mail'] as const),
  ...['event', 'events', 'meetings', 'calendars'].map((name) => [name, 'calendar'] as const),
  ...['chat', 'chats', 'channels'].map((name) => [name, 'teams'] as const),
  ...['file', 'documents', 'sharepoint', 'onedrive'].map((name) => [name, 'files'] as const),
]);

/** The sources that were named, or else all that this caller may use. */
export function sourcesOf(context: Context, written = 'all'): Source[] {
  const names = splitList(written.toLowerCase().replace(/\s+(?:and\s+)?/g, ','));
  if (names.includes('all') || names.length === 0) {
    const allowed = SOURCES.filter((source) => !SOURCE_SCOPES[source].some((scope) => context.lacks(scope)));
    const others = SOURCES.filter((source) => !allowed.includes(source));
    if (allowed.length > 0 && others.length > 0)
      context.note(`Not searched: ${others.join(', ')}. Name one in sources to learn why.`);
    return allowed.length > 0 ? allowed : [...SOURCES];
  }
  const sources = names.map((name) => SOURCES.find((source) => source === name) ?? OTHER_NAMES.get(name));
  if (sources.includes(undefined)) throw invalidArguments(`sources takes ${SOURCES.join(', ')}, separated by commas.`);
  return SOURCES.filter((source) => sources.includes(source));
}

/** The words to search for. Of a long question, the longest are taken, since those tell most. */
export function searchTerms(context: Context, query: string | undefined): Term[] {
  if ((query?.match(/\bOR\b/g)?.length ?? 0) > MAX_ORS)
    throw invalidArguments(`query takes OR at most ${MAX_ORS} times.`);
  const terms = termsOf(query ?? '');
  if (query && terms.length === 0) throw invalidArguments('query holds no word to search for.');
  if (terms.length <= MAX_TERMS) return terms;
  const longest = terms.toSorted((a, b) => b.written.length - a.written.length).slice(0, MAX_TERMS);
  const kept = terms.filter((term) => longest.includes(term));
  context.note(`At most ${MAX_TERMS} words are searched for: ${listed(kept)}.`);
  return kept;
}

interface Outcome {
  findings: Finding[];
  answered: Source[];
  failures: Failure[];
}

async function ask(context: Context, sources: Source[], inquiry: Inquiry): Promise<Outcome> {
  const parts = sources.map((name) => ({
    name,
    scopes: SOURCE_SCOPES[name],
    read: async () => ({ name, findings: await FINDERS[name](context, inquiry) }),
  }));
  const { results, failures } = await readSources(context, parts);
  return { findings: results.flatMap(({ findings }) => findings), answered: results.map(({ name }) => name), failures };
}

/** With less than half of the words a row would be about something else, unless a person narrows the search too. */
const fewestWords = ({ terms, party }: Inquiry): number => Math.min(party ? 1 : halfOf(terms), terms.length);

/** Asks for all the words, and for fewer if nothing holds them all. */
async function askForWords(context: Context, sources: Source[], inquiry: Inquiry): Promise<Outcome> {
  const { terms } = inquiry;
  const fewer = { ...inquiry, needed: fewestWords(inquiry), isSecondTry: true };
  const indexed = sources.filter((source) => source !== 'calendar');
  const reserve = terms.length > 1 ? SECOND_TRY_MS : 0;
  const first = ask({ ...context, graph: context.graph.until(context.graph.deadline - reserve) }, indexed, inquiry);
  // Events are compared here, so one reading serves every try, and the second try need not wait for it.
  const events = ask(
    context,
    sources.filter((source) => source === 'calendar'),
    fewer,
  );

  async function secondTry(): Promise<Finding[]> {
    const { findings, answered } = await first;
    if (findings.length > 0 || terms.length === 0) return [];
    // A single word cannot become fewer, but it may stand in a card.
    return (
      await ask(
        context,
        answered.filter((source) => terms.length > 1 || source === 'teams'),
        fewer,
      )
    ).findings;
  }
  async function farEvents(): Promise<Finding[]> {
    const found = (await Promise.all([first, events])).flatMap(({ findings }) => findings);
    const isFound = found.some(({ matched }) => matched.length === terms.length);
    // Words that lie scattered over a message may still mean an event, if nearer events use some of them.
    const mayMeanEvent =
      found.some(({ source }) => source === 'calendar') && !found.some(({ isTogether }) => isTogether);
    if (isFound && !mayMeanEvent) return [];
    const far = await findFarEvents(context, fewer);
    return far.filter(({ thread }) => !found.some((near) => near.thread === thread));
  }
  const [outcomes, ...later] = await Promise.all([Promise.all([first, events]), secondTry(), farEvents()]);
  return {
    findings: [...outcomes.flatMap(({ findings }) => findings), ...later.flat()],
    answered: outcomes.flatMap(({ answered }) => answered),
    failures: outcomes.flatMap(({ failures }) => failures),
  };
}

function standIns(heading: BriefHeading, findings: Finding[]): Finding[] {
  return findings.map((row) => ({
    ...row,
    heading,
    companions: row.companions.filter(({ role }) => role === 'attachment'),
  }));
}

/**
 * What a search gives when no row holds enough words: a person's latest threads, or the best row of each source that
 * holds a name. `events` are those that hold a name.
 */
async function lastResort(outer: Context, sources: Source[], inquiry: Inquiry, events: Finding[]): Promise<Finding[]> {
  // Only a few rows are shown, so the limits on the others need no note.
  const context = { ...outer, partial: () => undefined };
  const indexed = sources.filter((source) => source !== 'calendar');
  if (inquiry.party) {
    const { findings } = await ask(
      context,
      indexed.filter((source) => source !== 'files'),
      { ...inquiry, needed: 0 },
    );
    // The words may stand in an attachment that the index has not read.
    if (findings.some(({ matched }) => matched.length > 0)) return findings;
    return standIns(NOT_MATCHES.person, findings.sort((a, b) => b.at - a.at).slice(0, LATEST_THREADS));
  }
  const names = inquiry.terms.filter(isNameOrNumber);
  if (names.length === 0 || fewestWords(inquiry) === 1) return [];
  const { findings } = await ask(context, indexed, { ...inquiry, asked: names, needed: 1 });
  const ranked = bestFirst(
    inquiry,
    withRarity([...events, ...findings].filter(({ matched }) => matched.some(isNameOrNumber))),
  );
  return standIns(
    NOT_MATCHES.name,
    SOURCES.flatMap((source) => ranked.find((row) => row.source === source) ?? []),
  );
}

/** Keeps the findings that hold the most terms, and says which terms those are if they are not all. */
function closestOf(context: Context, inquiry: Inquiry, findings: Finding[]): Finding[] {
  const { terms } = inquiry;
  const most = bestFirst(inquiry, findings)[0]?.matched.length ?? 0;
  const isClosest = ({ matched }: Finding): boolean => matched.length === most;
  if (most === 0 || most === terms.length) return findings.filter(isClosest);
  const closest = bestFirst(inquiry, withRarity(findings).filter(isClosest));
  if (closest.some(isStandIn)) return closest;
  const used = [...new Set(closest.map(({ matched }) => listed(matched)))];
  const doubt = most < halfOf(terms) ? ', and may be about something else' : '';
  context.note(`Nothing holds all the words. These rows hold only ${used.join(' or ')}${doubt}.`);
  if (used.length === 1) return closest;
  return closest.map((row) => ({ ...row, remarks: joined(' ', row.remarks, `holds ${listed(row.matched)}`) }));
}

/** With `isResumed`, what arrived after the first page is left out, since it would shift the ranks. */
export async function find(
  context: Context,
  sources: Source[],
  inquiry: Inquiry,
  isResumed = false,
): Promise<Finding[]> {
  const { findings, answered, failures } = await askForWords(context, sources, inquiry);
  // A failure of every source must not look like an empty result.
  if (answered.length === 0) throw failures[0];
  const isEnough = inquiry.terms.length === 0 || findings.some(({ matched }) => matched.length >= fewestWords(inquiry));
  const all = isEnough ? findings : await lastResort(context, answered, inquiry, findings);
  const current = all.filter(({ source, at }) => !isResumed || source === 'calendar' || at <= inquiry.now);
  return varied(inquiry, closestOf(context, inquiry, current));
}

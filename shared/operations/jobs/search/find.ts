/** Asks the sources side by side, and asks again for fewer words when all of them find nothing. */
import { type Failure, invalidArguments } from '../../../lib/errors.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { splitList } from '../../../mcp/kit/parameters.ts';
import { readSources } from '../parts.ts';
import { bestFirst, type Finding, type Inquiry, SOURCES, type Source, varied } from './finding.ts';
import { findInCalendar } from './in-calendar.ts';
import { findInFiles } from './in-files.ts';
import { findInMail } from './in-mail.ts';
import { findInTeams } from './in-teams.ts';
import { SOURCE_SCOPES } from './source-scopes.ts';
import { MAX_TERMS, type Term, termsOf } from './terms.ts';

const FINDERS: Record<Source, (context: Context, inquiry: Inquiry) => Promise<Finding[]>> = {
  mail: findInMail,
  calendar: findInCalendar,
  teams: findInTeams,
  files: findInFiles,
};
// This much of the job's time is kept back, so that a source that hangs does not cost the others their second try.
const SECOND_TRY_MS = 7000;
const OTHER_NAMES = new Map<string, Source>([
  ...['email', 'emails', 'e-mail', 'outlook'].map((name) => [name, 'mail'] as const),
  ...['event', 'events', 'meetings', 'calendars'].map((name) => [name, 'calendar'] as const),
  ...['chat', 'chats', 'channels'].map((name) => [name, 'teams'] as const),
  ...['file', 'documents', 'sharepoint', 'onedrive'].map((name) => [name, 'files'] as const),
]);

export const listed = (terms: Term[]): string => JSON.stringify(terms.map(({ written }) => written).join(' '));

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

/** With less than half of the words, a row would be about something else. */
const withFewerWords = (inquiry: Inquiry): Inquiry => ({ ...inquiry, needed: Math.ceil(inquiry.terms.length / 2) });

/** Asks the sources that have an index for all the words, and tries again if none of them finds anything. */
async function askIndexes(context: Context, sources: Source[], inquiry: Inquiry): Promise<Outcome> {
  const reserve = inquiry.terms.length > 1 ? SECOND_TRY_MS : 0;
  const first = await ask(
    { ...context, graph: context.graph.until(context.graph.deadline - reserve) },
    sources,
    inquiry,
  );
  if (first.findings.length > 0 || inquiry.terms.length === 0) return first;
  // A single word cannot become fewer, but it may stand in a card.
  const again = first.answered.filter((source) => inquiry.terms.length > 1 || source === 'teams');
  const { findings } = await ask(context, again, { ...withFewerWords(inquiry), isSecondTry: true });
  return { ...first, findings };
}

async function findMatches(context: Context, sources: Source[], inquiry: Inquiry): Promise<Finding[]> {
  const { terms } = inquiry;
  // Events are compared here, so one reading serves both tries, and the second try need not wait for it.
  const outcomes = await Promise.all([
    askIndexes(
      context,
      sources.filter((source) => source !== 'calendar'),
      inquiry,
    ),
    ask(
      context,
      sources.filter((source) => source === 'calendar'),
      withFewerWords(inquiry),
    ),
  ]);
  // A failure of every source must not look like an empty result.
  if (outcomes.every(({ answered }) => answered.length === 0)) throw outcomes.flatMap(({ failures }) => failures)[0];
  const all = bestFirst(
    inquiry,
    outcomes.flatMap(({ findings }) => findings),
  );
  const most = all[0]?.matched.length ?? terms.length;
  const closest = all.filter(({ matched }) => matched.length === most);
  if (most < terms.length) {
    const used = [...new Set(closest.map(({ matched }) => listed(matched)))];
    context.note(`Nothing holds all the words. These rows hold only ${used.join(' or ')}.`);
  }
  return closest;
}

/** With `isResumed`, what arrived after the first page is left out, since it would shift the ranks. */
export async function find(
  context: Context,
  sources: Source[],
  inquiry: Inquiry,
  isResumed = false,
): Promise<Finding[]> {
  const findings = await findMatches(context, sources, inquiry);
  return varied(
    inquiry,
    findings.filter(({ source, at }) => !isResumed || source === 'calendar' || at <= inquiry.now),
  );
}

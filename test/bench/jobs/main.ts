/**
 * Whole jobs on the sample company: a model's first guess at our tools, beside the peer's shortest path.
 * With `BENCH_TRANSCRIPT=1`, every call and answer goes to standard error.
 */
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { Sandbox } from '../../../sandbox/start.ts';
import { EVERYTHING_ON } from '../../support/example-items.ts';
import { type Args, type Caller, callerFor } from '../caller.ts';
import { preparePeer } from '../peer.ts';
import { GRAPH_LATENCY_MS } from '../real-mail.ts';
import { type Cell, printTable, shown, verdict } from '../report.ts';
import { inSandbox } from '../sandbox.ts';
import { type Attempt, attempt } from './attempt.ts';
import { CHANGES } from './changes.ts';
import type { Question } from './facts.ts';
import { followGuess } from './guesses.ts';
import type { Ask } from './peer-calls.ts';
import { PEER_CHANGES } from './peer-changes.ts';
import { PEER_READS } from './peer-reads.ts';
import { READS } from './questions.ts';

/** The order gives each question the number of its guess. Changes come last, so that reads see the sample as it is. */
const QUESTIONS = { ...READS, ...CHANGES };
const PEER_PATHS = { ...PEER_READS, ...PEER_CHANGES };

export type JobName = keyof typeof QUESTIONS;

const JOBS = Object.entries(QUESTIONS) as [JobName, Question][];

interface Run<Result> {
  attempts: Result[];
  toolListTokens: number;
}

const toolListTokensOf = async (caller: Caller): Promise<number> => countTokens(JSON.stringify(await caller.tools()));

async function ourRun(sandbox: Sandbox): Promise<Run<Attempt>> {
  const caller = callerFor(`${sandbox.url}/mcp`, sandbox.tokens.owner['/mcp']);
  // The first call of a connection also learns its time zone.
  await caller.call('calendar', { operation: 'list_calendars' });
  Object.assign(sandbox.graph, { latencyMs: GRAPH_LATENCY_MS, throttling: true });
  const attempts: Attempt[] = [];
  for (const [index, [name, question]] of JOBS.entries()) {
    attempts.push(await attempt(sandbox, caller, question, (...tools) => followGuess(name, index + 1, ...tools)));
  }
  return { attempts, toolListTokens: await toolListTokensOf(caller) };
}

/** A transcript is the one result that is not JSON. */
const parsed = (text: string): unknown => (text.startsWith('{') ? JSON.parse(text) : text);

const withoutSelect = ({ select: _select, ...args }: Args): Args => args;

/** A string is the reason why the peer cannot do the job. Graph's rate limits stay off for the peer. */
async function peerRun(sandbox: Sandbox, change = (args: Args): Args => args): Promise<Run<Attempt | string>> {
  const peer = await preparePeer(sandbox, 'everything');
  const server = await peer.start();
  const caller = callerFor(`${server.url}/mcp`, peer.token);
  sandbox.graph.latencyMs = GRAPH_LATENCY_MS;
  const parsing =
    (call: typeof caller.call): Ask =>
    async (tool, args = {}) =>
      parsed(await call(tool, change(args)));
  const attempts: (Attempt | string)[] = [];
  for (const [name, question] of JOBS) {
    const path = PEER_PATHS[name];
    if (typeof path === 'string') attempts.push(path);
    else attempts.push(await attempt(sandbox, caller, question, (call) => path(parsing(call))));
  }
  const toolListTokens = await toolListTokensOf(caller);
  await server.stop();
  return { attempts, toolListTokens };
}

interface Outcome {
  question: Question;
  ours: Attempt;
  peers: Attempt | string;
  /** The peer on the same path, with the fields that it returns by default. */
  unselected: Attempt | string;
}

const figures = ({ calls, tokens, roundTrips }: Attempt): Cell[] => [calls, tokens, roundTrips];

function row({ question, ours, peers }: Outcome): Cell[] {
  const theirs = typeof peers === 'string' ? [peers, '', ''] : figures(peers);
  return [question.asks, ours.failure ? '**no**' : 'yes', ...figures(ours), ...theirs];
}

function totals(outcomes: Outcome[], toolLists: { ours: number; peers: number }): Cell[][] {
  const right = outcomes.filter(({ ours }) => !ours.failure);
  const share = (some: Outcome[], all = outcomes): string => `${some.length} of ${all.length}`;
  const compared = right.flatMap(({ ours, peers, unselected }) =>
    typeof peers === 'string' || typeof unselected === 'string' ? [] : { ours, peers, unselected },
  );
  const sum = (side: 'ours' | 'peers' | 'unselected', field: 'calls' | 'tokens' | 'roundTrips'): number =>
    compared.reduce((total, pair) => total + pair[side][field], 0);
  const both = (field: Parameters<typeof sum>[1]): string =>
    `${shown(sum('ours', field))} against ${shown(sum('peers', field))}`;
  const ratio = sum('peers', 'tokens') / sum('ours', 'tokens');
  const withToolList = (side: 'ours' | 'peers'): number => sum(side, 'tokens') + compared.length * toolLists[side];
  const limited = outcomes.filter(({ question }) => question.withinTwoCalls);
  const withinTwo = limited.filter(({ ours }) => !ours.failure && ours.calls <= 2);
  const overLimit = outcomes.reduce((total, { ours }) => total + ours.overLimit, 0);
  const brokenPaths = outcomes.filter(({ peers }) => typeof peers !== 'string' && peers.failure);
  return [
    ['Right on the first guess', share(right), verdict('nine in ten', right.length >= 0.9 * outcomes.length)],
    ['Right with a single call', share(right.filter(({ ours }) => ours.calls === 1)), ''],
    [
      'Triage, scheduling, tasks and people in two calls',
      share(withinTwo, limited),
      verdict('all', withinTwo.length === limited.length),
    ],
    ["Mail requests over Outlook's limit of four at once", overLimit, verdict('none', overLimit === 0)],
    ["Peer's paths that miss their facts", brokenPaths.length, verdict('none', brokenPaths.length === 0)],
    [`Calls, in the ${compared.length} jobs that both do`, both('calls'), ''],
    ['Round trips in those', both('roundTrips'), ''],
    ['Tokens in those', both('tokens'), ''],
    ["The peer's tokens ÷ ours", ratio, verdict('10×', ratio >= 10)],
    ['The same, if the peer is given no `select`', sum('unselected', 'tokens') / sum('ours', 'tokens'), ''],
    ['Tokens in the tool lists', `${shown(toolLists.ours)} against ${shown(toolLists.peers)}`, ''],
    [
      "The peer's tokens ÷ ours, if each job also reads the tool list",
      withToolList('peers') / withToolList('ours'),
      '',
    ],
  ];
}

export async function jobs(): Promise<void> {
  const ours = await inSandbox(ourRun, EVERYTHING_ON);
  const peers = await inSandbox(peerRun, EVERYTHING_ON);
  const unselected = await inSandbox((sandbox) => peerRun(sandbox, withoutSelect), EVERYTHING_ON);
  const outcomes = JOBS.map(([, question], index) => {
    const [our, their, plain] = [ours, peers, unselected].map(({ attempts }) => attempts[index]);
    return { question, ours: our, peers: their, unselected: plain } as Outcome;
  });
  const toolLists = { ours: ours.toolListTokens, peers: peers.toolListTokens };
  const head = ['Question', 'Right', 'Calls', 'Tokens', 'Round trips', "Peer's calls", 'Tokens', 'Round trips'];
  printTable(
    'Jobs, from model-written first guesses. Tokens are those of arguments and answers',
    head,
    outcomes.map(row),
  );
  console.log('\nA guess may hold several calls. They stop as soon as the answers hold the facts.');
  printTable('All jobs', ['Measure', 'Result', 'Target'], totals(outcomes, toolLists));
  for (const { question, ours, peers } of outcomes) {
    if (ours.failure) console.log(`- ${question.asks} ${ours.failure}`);
    if (typeof peers !== 'string' && peers.failure) console.log(`- The peer: ${question.asks} ${peers.failure}`);
  }
}

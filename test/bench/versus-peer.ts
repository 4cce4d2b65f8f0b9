/** CPU, cold start and memory, with both servers asked for the same 50 short plain-text mails. */

import assert from 'node:assert/strict';
import type { AppProcess } from '../../sandbox/apps.ts';
import type { Sandbox } from '../../sandbox/start.ts';
import type { Era } from '../support/client.ts';
import { callerFor } from './caller.ts';
import { cpuPerCall, median, peakMemory, repeat, timed } from './measure.ts';
import { peerMailPage, preparePeer } from './peer.ts';
import { plantInbox } from './real-mail.ts';
import { type Cell, COMPARISON_HEAD, comparison, printTable } from './report.ts';

interface Contender {
  start(): Promise<AppProcess>;
  listMail(server: AppProcess, era?: Era): Promise<string>;
  /** The peer has no such output, and answers as before. */
  listMailAsText(server: AppProcess, era?: Era): Promise<string>;
  listTools(server: AppProcess, era?: Era): Promise<unknown>;
}

async function contenders(sandbox: Sandbox): Promise<[ours: Contender, peer: Contender]> {
  plantInbox(sandbox);
  const peer = await preparePeer(sandbox, 'outlook');
  const toOurs = ({ url }: AppProcess, era?: Era) =>
    callerFor(`${url}/outlook/mcp`, sandbox.tokens.owner['/outlook/mcp'], era);
  const toPeer = ({ url }: AppProcess) => callerFor(`${url}/mcp`, peer.token);
  return [
    {
      start: () => sandbox.startApp(),
      listMail: (server, era) => toOurs(server, era).call('outlook__list_messages', {}),
      listMailAsText: (server, era) => toOurs(server, era).call('outlook__list_messages', { output: 'text' }),
      listTools: (server, era) => toOurs(server, era).tools(),
    },
    {
      start: peer.start,
      listMail: (server) => toPeer(server).call(...peerMailPage),
      listMailAsText: (server) => toPeer(server).call(...peerMailPage),
      listTools: (server) => toPeer(server).tools(),
    },
  ];
}

const WARM_UP_CALLS = 2000;
const ROUNDS = 12;

/**
 * The mean after a warm-up, because a median of short rounds would leave out the full garbage collections. The servers
 * take turns, so that a change in load meets them all.
 */
async function warmCpu(runs: [AppProcess, () => Promise<unknown>][]): Promise<number[]> {
  const means = runs.map(() => 0);
  for (const [, call] of runs) await repeat(WARM_UP_CALLS, 4, call);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [server, call]] of runs.entries()) {
      means[index] = (means[index] ?? 0) + (await cpuPerCall(server, { calls: 200, concurrency: 4 }, call)) / ROUNDS;
    }
  }
  return means;
}

export async function cpu(sandbox: Sandbox): Promise<void> {
  const [ours, peer] = await contenders(sandbox);
  const [legacyServer, modernServer, peerServer] = [await ours.start(), await ours.start(), await peer.start()];
  const subjects = (rows: { subject?: string }[]): unknown[] => rows.map(({ subject }) => subject || '');
  const ourRows = subjects(JSON.parse(await ours.listMail(legacyServer)).items);
  assert.equal(ourRows.length, 50);
  assert.deepEqual(subjects(JSON.parse(await peer.listMail(peerServer)).value), ourRows);

  const rows: Cell[][] = [];
  const measures = [
    ['50-message list', 'listMail', 5],
    ['50-message list as `text`', 'listMailAsText', 5],
    ['`tools/list`', 'listTools', 10],
  ] as const;
  for (const [name, ask, factor] of measures) {
    const [legacy, modern, theirs] = (await warmCpu([
      [legacyServer, () => ours[ask](legacyServer)],
      [modernServer, () => ours[ask](modernServer, 'modern')],
      [peerServer, () => peer[ask](peerServer)],
    ])) as [number, number, number];
    rows.push(
      comparison(name, legacy, theirs, factor),
      comparison(`${name}, ours on 2026-07-28`, modern, theirs, factor),
    );
  }
  await peerServer.stop();
  printTable('CPU per warm call, in ms', COMPARISON_HEAD, rows);
}

export async function coldStart(sandbox: Sandbox): Promise<void> {
  const [ours, peer] = await contenders(sandbox);
  const listOnAssistant = ({ url }: AppProcess): Promise<string> =>
    callerFor(`${url}/mcp`, sandbox.tokens.owner['/mcp']).call('mail', { operation: 'list_messages', max_results: 50 });
  const assistant = { ...ours, listMail: listOnAssistant };
  const sides = [ours, peer, assistant].map((contender) => ({ contender, wall: [0], cpu: [0] }));
  for (let round = 0; round < 21; round++) {
    for (const { contender, wall, cpu } of sides) {
      const starting = contender.start();
      wall[round] = await timed(async () => contender.listMail(await starting));
      const server = await starting;
      cpu[round] = (await server.usage()).cpuMs;
      await server.stop();
    }
  }
  const medians = (kind: 'wall' | 'cpu') => sides.map((side) => median(side[kind])) as [number, number, number];
  const [[wall, peerWall, assistantWall], [cpu, peerCpu]] = [medians('wall'), medians('cpu')];
  printTable('Process start to first tool result, in ms', COMPARISON_HEAD, [
    comparison('Elapsed', wall, peerWall, 2),
    comparison('CPU', cpu, peerCpu),
    comparison('Elapsed on `/mcp`, which loads every operation', assistantWall, peerWall),
  ]);
}

export async function memory(sandbox: Sandbox): Promise<void> {
  const peaks: number[] = [];
  for (const contender of await contenders(sandbox)) {
    const server = await contender.start();
    const load = repeat(2000, 16, () => contender.listMail(server));
    peaks.push(await peakMemory(server, load));
    await server.stop();
  }
  printTable('Peak resident memory, in MiB', COMPARISON_HEAD, [
    comparison('2,000 lists, 16 at a time', ...(peaks as [number, number]), 2),
  ]);
}

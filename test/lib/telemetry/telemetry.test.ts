import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { json, type Service, startService } from '../../../sandbox/services/service.ts';
import { connect, eras, people, useSandbox } from '../../support/index.ts';
import { rpcRequest } from '../../support/rpc.ts';
import { newClient } from '../../surfaces/oauth/support.ts';
import { allRows, newOrganization, rpc, visit } from '../../surfaces/portal/visitor.ts';

const sandbox = useSandbox();
let receiver: Service;

beforeAll(async () => {
  receiver = await startService({ host: '127.0.0.1' }, () => json(200, {}));
});
beforeEach(() => {
  Object.assign(receiver, { outage: false, requests: [] });
  sandbox.logs.length = 0;
});
afterAll(() => receiver?.stop());

const exporting = () => ({ M365_OTEL_ENABLED: 'true', M365_OTEL_ENDPOINT: receiver.url });
const received = (signal) =>
  receiver.requests.filter(({ url }) => url.pathname === `/v1/${signal}`).map(({ body }) => JSON.parse(body));
const spans = () => received('traces').flatMap(({ resourceSpans }) => resourceSpans[0].scopeSpans[0].spans);
const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** Waits for the lines, which travel apart from the replies. */
function auditLines(count) {
  return vi.waitFor(() => {
    const lines = sandbox.logs.filter((line) => line.includes('"event":"audit"')).map((line) => JSON.parse(line));
    expect(lines).toHaveLength(count);
    return lines;
  }, 30_000);
}

describe('the audit', () => {
  test.each(eras)('has one line for each call of a %s client, refused or not', async (era) => {
    const [outlook, assistant, unseated] = await Promise.all([
      connect(sandbox, { endpoint: '/outlook/mcp', era }),
      connect(sandbox, { endpoint: '/mcp', era }),
      connect(sandbox, { endpoint: '/teams/mcp', era, member: 'noSeat' }),
    ]);
    await outlook.tools();
    sandbox.graph.inject({ match: '/calendars', status: 404, headers: { 'request-id': 'graph-request-1' } });
    await outlook.call('outlook__list_calendars');
    await assistant.call('calendar', { operation: 'list_calendars' });
    await outlook.call('made_up');
    await unseated.call('teams__list_chats');
    const [first, ...rest] = await auditLines(4);
    expect(first).toEqual({
      time: expect.any(String),
      level: 'info',
      event: 'audit',
      tenantId: people.owner.tenantId,
      memberId: people.owner.id,
      instance: 'outlook',
      tool: 'outlook__list_calendars',
      operation: 'list_calendars',
      operationType: 'read',
      accountId: people.owner.id,
      connectionId: expect.any(String),
      connectionInstance: 'outlook',
      itemCount: 0,
      startedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      durationMs: expect.any(Number),
      outcome: 'not_found',
      graphRequestId: 'graph-request-1',
      graphRequests: 1,
      graphRetries: 0,
    });
    expect(rest).toMatchObject([
      { instance: 'mcp', tool: 'calendar', operation: 'list_calendars', outcome: 'ok' },
      { tool: 'unknown', outcome: 'unknown_tool' },
      { memberId: people.noSeat.id, instance: 'teams', outcome: 'no_seat', graphRequests: 0 },
    ]);
  });

  test('stays JSON at any log level and format, and records calls over the rate limit', async () => {
    const app = await sandbox.startApp({
      M365_LOG_LEVEL: 'error',
      M365_LOG_FORMAT: 'text',
      M365_RATE_LIMIT_PER_SECOND: '1',
    });
    const token = await sandbox.tokenFor(await sandbox.addMember(), '/teams/mcp');
    const call = () => rpc(`${app.url}/teams/mcp`, token, 'tools/call', { name: 'teams__list_chats' });
    const refused = (await Promise.all(Array.from({ length: 60 }, call))).filter(({ status }) => status === 429);
    const limited = (await auditLines(60)).filter(({ outcome }) => outcome === 'rate_limited');
    expect(limited).toHaveLength(refused.length);
    expect(limited[0].tool).toBe('teams__list_chats');
    await app.stop();
  });
});

describe('OpenTelemetry', () => {
  const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
  const PARENT = '00f067aa0ba902b7';

  async function listCalendars(url, era, { header, meta } = {}) {
    const params = { name: 'outlook__list_calendars' };
    const { headers, message } = rpcRequest(era, sandbox.tokens.owner['/outlook/mcp'], 'tools/call', params);
    if (header) headers.traceparent = header;
    if (meta) message.params._meta = { ...message.params._meta, traceparent: meta };
    const response = await fetch(`${url}/outlook/mcp`, { method: 'POST', headers, body: JSON.stringify(message) });
    expect((await response.json()).result.isError).toBeFalsy();
  }

  test.each(eras)('continues the trace of a %s client, and counts calls, time and retries', async (era) => {
    const app = await sandbox.startApp({ ...exporting(), OTEL_EXPORTER_OTLP_HEADERS: 'api-key=letmein' });
    const traceparent = `00-${TRACE}-${PARENT}-01`;
    sandbox.graph.inject({ match: '/calendars', status: 429, headers: { 'retry-after': '0' } });
    await listCalendars(app.url, era, { header: traceparent });
    await listCalendars(app.url, era, { meta: traceparent });
    await listCalendars(app.url, era, { header: 'not a trace context' });
    await (await connect(sandbox, { endpoint: '/mcp', era, url: app.url })).call('calendar', { operation: 'nothing' });
    await app.stop();

    const [fromHeader, fromMeta, unrelated, failed] = spans();
    const continued = { name: 'tools/call outlook__list_calendars', traceId: TRACE, parentSpanId: PARENT, kind: 2 };
    expect([fromHeader, fromMeta]).toMatchObject([continued, continued]);
    expect(attributesOf(fromHeader)).toMatchObject({ 'm365.outcome': 'ok', 'm365.graph.retries': 1 });
    expect(unrelated.parentSpanId).toBeUndefined();
    expect([failed.status.code, attributesOf(failed)['error.type']]).toEqual([2, 'invalid_arguments']);
    expect((await auditLines(4)).map(({ traceId }) => traceId)).toEqual(spans().map(({ traceId }) => traceId));

    const { metrics } = received('metrics').at(-1).resourceMetrics[0].scopeMetrics[0];
    const ofTool = metrics
      .filter(({ name }) => name !== 'active_requests')
      .map(({ name, sum, histogram }) => {
        const point = (sum ?? histogram).dataPoints.find((one) => attributesOf(one).tool === 'outlook__list_calendars');
        return [name, point.asDouble ?? point.count];
      });
    expect(Object.fromEntries(ofTool)).toEqual({
      tool_calls_total: 3,
      tool_call_duration_seconds: 3,
      graph_api_calls_total: 4,
      graph_api_retry_total: 1,
    });
    expect(receiver.requests.map(({ headers }) => headers['api-key'])).not.toContain(undefined);
  });

  test('counts the calls that are under way, and not those that have ended', async () => {
    const app = await sandbox.startApp(exporting());
    await listCalendars(app.url, 'legacy');
    sandbox.graph.inject({ match: '/calendars', hang: true, times: 2 });
    for (const era of eras) listCalendars(app.url, era).catch(() => {});
    await vi.waitFor(() => expect(sandbox.graph.requests).toHaveLength(3), 30_000);
    await app.stop();
    const { metrics } = received('metrics').at(-1).resourceMetrics[0].scopeMetrics[0];
    expect(metrics.find(({ name }) => name === 'active_requests').sum.dataPoints).toMatchObject([{ asDouble: 2 }]);
  });

  test('lets calls through while its receiver is down', async () => {
    receiver.outage = 'reset';
    const app = await sandbox.startApp(exporting());
    await listCalendars(app.url, 'legacy');
    await vi.waitFor(() => expect(sandbox.logs.join()).toContain('telemetry_not_exported'), 60_000);
    await listCalendars(app.url, 'legacy');
    await app.stop('SIGKILL');
  });

  test('sends nothing when off, and like the portal is a file that a tool call never loads', async () => {
    const app = await sandbox.startApp({ M365_OTEL_ENDPOINT: receiver.url });
    await listCalendars(app.url, 'legacy');
    await app.stop();
    expect(receiver.requests).toEqual([]);

    const sources = readdirSync('dist')
      .filter((file) => file.endsWith('.js'))
      .map((file) => [file, readFileSync(`dist/${file}`, 'utf8')]);
    for (const marker of ['BatchSpanProcessor', 'grpc-timeout', 'Members and seats']) {
      const holders = sources.filter(([, source]) => source.includes(marker)).map(([file]) => file);
      expect(holders).toHaveLength(1);
      const importers = sources.flatMap(([, source]) => [
        ...source.matchAll(new RegExp(`(.)["\`]\\./${holders[0]}`, 'g')),
      ]);
      expect(new Set(importers.map(([, before]) => before))).toEqual(new Set(['(']));
    }
  });
});

test('canaries in mail, arguments and tokens reach no log, span or table', async () => {
  // It looks like an id, which the logger's check of values would let through.
  const CANARY = 'canary7f3a';
  await sandbox.restart({ ...exporting(), M365_LOG_LEVEL: 'debug' });
  const { administrator: member } = await newOrganization(sandbox, { policy: { writes: true, mail: 'manage' } });
  const { id: messageId } = sandbox.graph.mailbox(member).addMessage({
    subject: CANARY,
    from: `${CANARY} <${CANARY}@partner.example>`,
    html: `<p>${CANARY}</p>`,
    attachments: [{ name: `${CANARY}.txt`, bytes: CANARY }],
  });
  for (const instance of ['outlook', 'teams', undefined]) await sandbox.addConnection(member, { instance });
  const signedIn = await (await newClient(sandbox, '/mcp')).signIn(member);
  const portal = await visit(sandbox, member);
  await portal.get(`/team?q=${CANARY}`);
  await portal.post('/time-zone', { timeZone: CANARY });
  await rpc(`${sandbox.url}/mcp?${CANARY}`, CANARY, CANARY);

  let calls = 0;
  for (const era of eras) {
    const outlook = await connect(sandbox, { endpoint: '/outlook/mcp', member, era });
    const teams = await connect(sandbox, { endpoint: '/teams/mcp', member, era });
    const assistant = await connect(sandbox, { endpoint: '/mcp', token: signedIn.access_token, era });
    const call = (client, name, args) => {
      calls++;
      return client.call(name, args);
    };
    const message = await call(outlook, 'outlook__get_message', { messageId });
    const attachmentId = message.json.attachments[0].id;
    for (const [client, name, args] of [
      [outlook, 'outlook__download_attachment', { messageId, attachmentId }],
      [outlook, 'outlook__search_messages', { query: CANARY }],
      [assistant, 'mail', { operation: 'list_messages' }],
      [assistant, 'mail', { operation: 'create_draft', subject: CANARY, body: CANARY }],
    ]) {
      const answer = await call(client, name, args);
      expect([answer.isError, answer.text]).toEqual([false, expect.stringContaining(CANARY)]);
    }
    for (const fault of [
      { status: 400, body: { error: { code: CANARY, message: CANARY } } },
      { status: 500, body: CANARY },
      { body: `{"value":[{"subject":"${CANARY}` },
      { body: { value: [{ id: CANARY, toRecipients: CANARY }] } },
      { reset: true, times: 5 },
    ]) {
      sandbox.graph.inject({ match: CANARY, ...fault });
      await call(outlook, 'outlook__list_messages', { filter: `subject eq '${CANARY}'` });
    }
    await call(outlook, CANARY, { [CANARY]: CANARY });
    await call(outlook, 'outlook__list_messages', { cursor: CANARY });
    await call(teams, 'teams__list_chat_messages', { chatId: CANARY });
    await call(assistant, 'mail', { operation: CANARY });
    await call(assistant, 'calendar', { operation: 'list_events', account: CANARY });
    sandbox.entra.expireAccessTokens(member);
  }
  const graphTokens = sandbox.graph.requests.map(({ headers }) => headers.authorization.split(' ')[1]);
  const entraSecrets = sandbox.entra.requests.flatMap(({ body }) =>
    ['code', 'refresh_token', 'client_assertion'].flatMap((name) => new URLSearchParams(body).get(name) ?? []),
  );
  const cookies = (await portal.agent.jar.getCookies(sandbox.url)).map(({ value }) => value.slice(-40));
  await sandbox.restart();

  await auditLines(calls);
  expect(spans()).toHaveLength(calls);
  const emitted = [...sandbox.logs, ...receiver.requests.map(({ body }) => body)].join('\n');
  const kept = `${emitted}\n${(await allRows(sandbox)).join('\n')}`;
  for (const secrets of [
    [CANARY, messageId],
    [signedIn.access_token, signedIn.refresh_token],
    graphTokens,
    entraSecrets,
    cookies,
  ]) {
    expect(secrets.length).toBeGreaterThan(0);
    expect(secrets.filter((secret) => kept.includes(secret))).toEqual([]);
  }
  for (const text of [sandbox.graphUrl, '/v1.0', member.upn]) expect(emitted).not.toContain(text);
});

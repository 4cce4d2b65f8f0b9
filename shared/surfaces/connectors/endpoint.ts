import { Failure } from '../../lib/errors.ts';
import { expiredGrant, type Service } from '../../lib/graph/errors.ts';
import { SINGLE_RETRY } from '../../lib/graph/retries.ts';
import type { Connector } from '../../lib/settings/policy.ts';
import type { ToolCall, ToolResult } from '../../mcp/endpoint.ts';
import { auditedCall, type CallState } from '../../mcp/kit/audited-call.ts';
import { openCursor } from '../../mcp/kit/cursor-arguments.ts';
import { OUTPUTS } from '../../mcp/kit/output.ts';
import { toResult } from '../../mcp/kit/results.ts';
import { runVerb } from '../../mcp/kit/run-verb.ts';
import type { Verb } from '../../mcp/kit/verb.ts';
import type { HostedEndpoint } from '../../mcp/protocol/http.ts';
import { callerOf, type Instance, type Membership } from '../../services/access/membership.ts';
import { connectorRefusal, notConnected } from '../../services/access/refusals.ts';
import { type Connection, inAudience, mayReplace } from '../../services/connections/connection.ts';
import { refuseIfSuspended } from '../../services/connections/suspension.ts';
import type { CallServices } from '../../services/services.ts';
import { withholdingFor } from '../../services/withholding/account-rules.ts';
import { scopesOf } from './tool.ts';
import { CONNECT_ACCOUNT, toolList } from './tool-list.ts';

const SERVICE_NAMES: Record<Connector, Service> = { outlook: 'Outlook', teams: 'Teams' };
const MAX_ATTACHMENT_BYTES = 5 * 1024 * 1024;

/** One instance as one member sees it. */
export function connectorEndpoint(
  services: CallServices,
  membership: Membership,
  instance: Instance,
  verbs: Verb[],
): HostedEndpoint {
  const { settings, access, connections, keys } = services;
  const { name, connector } = instance;
  const service = SERVICE_NAMES[connector];
  const slot = { instance: name };
  const portal = `${settings.publicUrl}/portal`;
  const subscribed = membership.subscribed.includes(connector);

  async function requireSeat(): Promise<void> {
    if (!connectorRefusal(membership, connector, settings.publicUrl)) return;
    const latest = (await access.membership(membership, { fresh: true })) ?? membership;
    const refusal = connectorRefusal(latest, connector, settings.publicUrl);
    if (refusal) throw refusal;
  }

  async function requireMailAllowed({ operation }: Verb): Promise<void> {
    if (membership.policy.mail !== 'off' || !operation.scopes.some((scope) => scope.startsWith('Mail.'))) return;
    const latest = (await access.membership(membership, { fresh: true })) ?? membership;
    if (latest.policy.mail !== 'off') return;
    const remedy = `An administrator of your organization can change that under Policy at ${portal}`;
    throw new Failure('policy', `Mail access is off on this server. ${remedy}`);
  }

  async function connectAccount(state: CallState): Promise<ToolResult> {
    await requireSeat();
    if (!membership.termsAccepted && !(await access.membership(membership, { fresh: true }))?.termsAccepted) {
      throw new Failure('policy', `Accept the terms of M365 Connectors in the portal first: ${portal}`);
    }
    if (!mayReplace(await connections.find(membership.tenantId, slot, { fresh: true }), membership)) {
      throw new Failure(
        'policy',
        `${name} is connected by someone else. Replacing a connection requires an M365 Connectors administrator.`,
      );
    }
    const instructions = `Open connect_url in a browser, sign in with Microsoft and approve access. The link works once, only for you, and expires after 10 minutes. ${name} then reads the account that you connect.`;
    return toResult(
      { data: { connect_url: await connections.link(membership, slot), instructions } },
      OUTPUTS.json,
      state.remarks,
    );
  }

  async function usableConnection(): Promise<Connection> {
    const cached = await connections.find(membership.tenantId, slot);
    const connection =
      !cached || inAudience(cached, membership)
        ? cached
        : await connections.find(membership.tenantId, slot, { fresh: true });
    if (!connection || (connection.state === 'disconnected' && mayReplace(connection, membership))) {
      throw new Failure(
        'not_connected',
        `${name} is not connected yet. Connect it here: ${await connections.link(membership, slot)}`,
      );
    }
    if (connection.state === 'disconnected') throw notConnected(name, settings.publicUrl);
    if (!inAudience(connection, membership)) {
      throw new Failure(
        'not_in_audience',
        `${name} is connected, but you are not in its audience. Ask its owner to share it with you at ${portal}, or use your own account at ${settings.publicUrl}/mcp`,
      );
    }
    await refuseIfSuspended(access, connection, settings.publicUrl);
    return connection;
  }

  async function read(
    verb: Verb,
    sent: ToolCall['args'],
    connection: Connection,
    state: CallState,
  ): Promise<ToolResult> {
    if (connection.state === 'expired') throw expiredGrant(service);
    const cursorBinding = JSON.stringify([membership.tenantId, name, verb.name, connection.id]);
    const collected = verb.collect(sent);
    const [cursor] = collected.cursor
      ? await openCursor(keys, String(collected.cursor).trim(), service, [[cursorBinding, connection]])
      : [];
    // Teams' contract ignores the page size beside a cursor; Outlook's honours it.
    if (cursor && connector === 'teams') collected.pageSize = undefined;
    const chosenZone = membership.timeZone ?? membership.policy.timeZone;
    // A zone that the member or the organization chose takes precedence over the contract's default.
    if (chosenZone && verb.parameters().some(({ key }) => key === 'timeZone')) collected.timeZone ??= chosenZone;
    const setup = {
      keys,
      memory: services.memory,
      ignoresArgumentsBesideCursor: true,
      cursorBinding,
      graphUrl: settings.graphUrl,
      retry: SINGLE_RETRY,
      tokens: connections.tokens(connection),
      readOnly: true,
      account: connection.account,
      policy: {
        ...membership.policy,
        withhold: await withholdingFor(access.records, membership, connection.account),
      },
      output: OUTPUTS[instance.defaultOutput],
      timeZone: chosenZone ?? 'UTC',
      maxAttachmentBytes: MAX_ATTACHMENT_BYTES,
      lacks: (scope: string) =>
        scopesOf(verbs).some((held) => held === scope) ? undefined : `This connector does not hold ${scope}.`,
      confirm: () => Promise.reject(new Failure('read_only', 'This connector is read-only.')),
    };
    return runVerb(verb, collected, cursor, setup, state);
  }

  async function call({ name: called, args }: ToolCall, state: CallState): Promise<ToolResult> {
    const verb = verbs.find((known) => called === `${name}__${known.name}`);
    if (!verb && called !== CONNECT_ACCOUNT.name) throw new Failure('unknown_tool', 'Unknown tool.');
    Object.assign(state, { tool: called, operation: verb?.operation.name, operationType: 'read' });
    if (!verb) return connectAccount(state);
    await requireSeat();
    await requireMailAllowed(verb);
    const connection = await usableConnection();
    state.connection = { id: connection.id, instance: name };
    try {
      return await read(verb, args, connection, state);
    } catch (error) {
      if (!(error instanceof Failure && error.code === 'reconnect' && connection.ownerId === membership.objectId))
        throw error;
      throw new Failure('reconnect', `${error.message} Or reconnect here: ${await connections.link(membership, slot)}`);
    }
  }

  const caller = callerOf(membership, name);
  return {
    instance: name,
    instructions: subscribed ? undefined : connectorRefusal(membership, connector, settings.publicUrl)?.message,
    tools: () => (subscribed ? toolList(name, verbs) : [CONNECT_ACCOUNT]),
    meters: () => [connector],
    call: (toolCall) =>
      auditedCall({ ...services, caller: { ...caller, traceparent: toolCall.traceparent } }, (state) =>
        call(toolCall, state),
      ),
  };
}

import { once } from '../shared/lib/once.ts';
import type { Gate } from '../shared/mcp/protocol/http.ts';
import { connectorOf, type MemberKey } from '../shared/services/access/membership.ts';
import type { CallServices } from '../shared/services/services.ts';
import { connectorEndpoint } from '../shared/surfaces/connectors/endpoint.ts';
import { bearerChallenge, createTokenVerifier } from '../shared/surfaces/oauth/access-token.ts';
import { SEARCH_PATH } from '../shared/surfaces/oauth/resources.ts';

// A process loads only the surfaces that it is asked for.
const SURFACES = {
  assistant: once(() => import('../shared/surfaces/assistant/hosted.ts')),
  search: once(() => import('../shared/surfaces/search/endpoint.ts')),
  outlook: once(async () => (await import('../shared/surfaces/connectors/outlook-tools.ts')).outlookTools),
  teams: once(async () => (await import('../shared/surfaces/connectors/teams-tools.ts')).teamsTools),
};

const instanceAt = (path: string): string => path.slice(1, -'/mcp'.length);

/** Joins the MCP handler to our tokens and to the surfaces. */
export function createGate(services: CallServices): Gate {
  const { settings, keys, access, connections } = services;
  const verifyToken = createTokenVerifier({ keys, publicUrl: settings.publicUrl });

  /** Starts the cached reads that a call needs after the membership, so that it waits for storage only once. */
  function readAhead(member: MemberKey, instance: string): Promise<unknown> {
    if (!connectorOf(instance)) return connections.listFor(member);
    return Promise.all([access.instance(member.tenantId, instance), connections.find(member.tenantId, { instance })]);
  }

  return {
    async authenticate(token, path) {
      // On a cold start, the surface loads while keys and seats are fetched. A failure to load or to read ahead is
      // ignored here, and thrown where the result is used.
      SURFACES[connectorOf(instanceAt(path)) ?? 'assistant']().catch(() => {});
      const caller = await verifyToken(token, path);
      if (!caller) return undefined;
      readAhead(caller, instanceAt(path)).catch(() => {});
      const membership = await access.membership(caller);
      if (!membership || membership.revokedAuthorizations.includes(caller.authorizationId ?? '')) return undefined;
      // A token from before the member was admitted is void. Its issue time is rounded down to the second, hence the
      // margin.
      if (caller.issuedAt + 1000 <= membership.admittedAt) return undefined;
      return { ...membership, client: { id: caller.clientId, name: caller.clientName } };
    },
    challenge: (path, error) => bearerChallenge(settings.publicUrl, path, error),
    async endpointFor(membership, path) {
      if (path === '/mcp') return (await SURFACES.assistant()).hostedAssistant(services, membership);
      if (path === SEARCH_PATH) return (await SURFACES.search()).searchEndpoint(services, membership);
      const instance = await access.instance(membership.tenantId, instanceAt(path));
      return instance && connectorEndpoint(services, membership, instance, await SURFACES[instance.connector]());
    },
  };
}

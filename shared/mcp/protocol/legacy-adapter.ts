import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { isJsonContentType } from '@modelcontextprotocol/sdk/shared/mediaType.js';
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  type ElicitRequestParams,
  ErrorCode,
  GetPromptRequestSchema,
  isJSONRPCRequest,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  RequestSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import type { jsonSchemaValidator as Validator } from '@modelcontextprotocol/sdk/validation';
import { PRODUCT } from '../../lib/product.ts';
import { askableModes, type Endpoint, type ToolCall } from '../endpoint.ts';
import type { MessageTransport } from './messages.ts';
import { type HttpReply, INVALID_REQUEST, jsonReply, NO_SUCH_PROMPT, refuse } from './reply.ts';

const RESOURCE_NOT_FOUND = -32002;
const ANSWER_TIMEOUT_MS = 10 * 60_000;
const MAX_BATCH = 100;

// This schema is loose on purpose. With the full one, the library reports bad parameters as an internal error, and it
// checks them later in any case.
const AnyToolCall = RequestSchema.extend({ method: CallToolRequestSchema.shape.method });

// This validator accepts everything. The library uses it only on replies to our questions, which the endpoint checks
// itself.
const jsonSchemaValidator: Validator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** A server for the revisions up to 2025-11-25. */
export function legacyServer(endpoint: Endpoint, traceparent?: string): Server {
  const { instructions, prompts, resources } = endpoint;
  const capabilities = {
    tools: { listChanged: false },
    ...(prompts && { prompts: {} }),
    ...(resources && { resources: {} }),
  };
  const server = new Server(PRODUCT, { capabilities, instructions, jsonSchemaValidator });

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: endpoint.tools() }));
  server.setRequestHandler(AnyToolCall, async (request, { signal }): Promise<CallToolResult> => {
    const { params } = request as CallToolRequest;
    const call: ToolCall = {
      name: params.name,
      args: params.arguments ?? {},
      traceparent: params._meta?.traceparent?.toString() ?? traceparent,
      signal,
      // The client's capabilities are known only on a lasting connection, so no question is asked over HTTP.
      canAsk: askableModes(server.getClientCapabilities()?.elicitation),
    };
    let outcome = await endpoint.call(call);
    while ('question' in outcome) {
      const { key, question, requestState } = outcome;
      const asked = question.mode === 'url' ? { ...question, elicitationId: crypto.randomUUID() } : question;
      const reply = await server
        .elicitInput(asked as ElicitRequestParams, { timeout: ANSWER_TIMEOUT_MS, signal })
        .catch(() => ({ action: 'cancel' }));
      outcome = await endpoint.call({ ...call, requestState, inputResponses: { [key]: reply } });
    }
    return outcome;
  });

  if (prompts) {
    server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: prompts.list() }));
    server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
      const prompt = prompts.get(params.name, params.arguments);
      if (!prompt) throw new McpError(ErrorCode.InvalidParams, NO_SUCH_PROMPT);
      return prompt;
    });
  }

  if (resources) {
    server.setRequestHandler(ListResourcesRequestSchema, async () => ({ resources: await resources.list() }));
    server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
    server.setRequestHandler(ReadResourceRequestSchema, async ({ params }) => {
      const content = await resources.read(params.uri);
      if (!content) throw new McpError(RESOURCE_NOT_FOUND, 'Resource not found');
      return { contents: [content] };
    });
  }
  return server;
}

async function answerOne(server: Server, request: JSONRPCRequest): Promise<JSONRPCMessage> {
  const [ours, servers] = InMemoryTransport.createLinkedPair();
  await server.connect(servers);
  let deliver: ((answer: JSONRPCMessage) => void) | undefined;
  ours.onmessage = (message) => {
    // The server may send a notification or a request of its own first.
    if (!('method' in message) && message.id === request.id) deliver?.(message);
  };
  return new Promise<JSONRPCMessage>((resolve, reject) => {
    deliver = resolve;
    ours.send(request).catch(reject);
  }).finally(() => {
    // V8 keeps the transport's listeners until its next full collection, so they must not lead to the answer.
    deliver = undefined;
  });
}

/**
 * Gives each request of a batch its own server, and drops notifications, which have no state to act on. The library's
 * HTTP transport is not used, because it shares one server across a batch: it hangs on a batch that cancels its own
 * request, and loses answers when ids repeat.
 */
export async function answerOverHttp(endpoint: Endpoint, headers: Headers, parsedBody: unknown): Promise<HttpReply> {
  if (!isJsonContentType(headers.get('content-type'))) return refuse(415, 'Content-Type must be application/json.');
  const messages = [parsedBody].flat();
  if (messages.length === 0 || messages.length > MAX_BATCH) {
    return refuse(400, `A batch holds 1 to ${MAX_BATCH} messages.`, { code: INVALID_REQUEST });
  }
  if (!messages.every((message) => JSONRPCMessageSchema.safeParse(message).success)) {
    return refuse(400, 'The request body is not a JSON-RPC 2.0 message.', { code: INVALID_REQUEST });
  }
  const requests = messages.filter(isJSONRPCRequest);
  const version = headers.get('mcp-protocol-version');
  if (version && !SUPPORTED_PROTOCOL_VERSIONS.includes(version) && requests[0]?.method !== 'initialize') {
    return refuse(400, `MCP-Protocol-Version must be one of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`);
  }
  if (requests.length === 0) return { status: 202 };
  const traceparent = headers.get('traceparent') ?? undefined;
  const answers = await Promise.all(requests.map((request) => answerOne(legacyServer(endpoint, traceparent), request)));
  return jsonReply(200, Array.isArray(parsedBody) ? answers : answers[0]);
}

export function answerOverChannel(endpoint: Endpoint, channel: MessageTransport): Promise<void> {
  return legacyServer(endpoint).connect(channel);
}

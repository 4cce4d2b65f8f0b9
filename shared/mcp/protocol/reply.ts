/** An HTTP response as plain data, because wrapping a large answer in a `Response` and reading it out again is slow. */
export interface HttpReply {
  status: number;
  headers?: Record<string, string>;
  body?: ReadableStream<Uint8Array>;
}

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
const SERVER_ERROR = -32000;

export const NO_SUCH_PROMPT = 'There is no such prompt, or the operations that it needs are switched off.';

interface Refusal {
  code?: number;
  id?: unknown;
  headers?: Record<string, string>;
}

/** A `Response` keeps a string body until V8's next full collection, but frees what a stream has delivered. */
function streamOf(text: string): ReadableStream<Uint8Array> {
  const chunks = [Buffer.from(text)];
  return new ReadableStream({
    start(controller) {
      for (const chunk of chunks.splice(0)) controller.enqueue(chunk);
      controller.close();
    },
  });
}

export function jsonReply(status: number, value: unknown, headers?: Record<string, string>): HttpReply {
  return {
    status,
    headers: { 'content-type': 'application/json', ...headers },
    body: streamOf(JSON.stringify(value)),
  };
}

export function refuse(
  status: number,
  message: string,
  { code = SERVER_ERROR, id = null, headers }: Refusal = {},
): HttpReply {
  return jsonReply(status, { jsonrpc: '2.0', id, error: { code, message } }, headers);
}

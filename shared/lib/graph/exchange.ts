import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';
import { promisify } from 'node:util';
import { gunzip, gunzipSync } from 'node:zlib';
import { Failure } from '../errors.ts';

export interface Outgoing {
  origin: string;
  /** The path is sent byte for byte, because Graph's links must be replayed untouched. */
  path: string;
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  maxBytes: number;
  signal: AbortSignal;
}

export interface GraphResponse {
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}

// Up to this size, handing a reply to another thread costs more than unpacking it here.
const MAX_PACKED_BYTES_IN_THREAD = 32 * 1024;
const SPARE_BYTES = 1024;

const tooLarge = (maxBytes: number): Failure =>
  new Failure('too_large', `Microsoft's answer is above the ${maxBytes}-byte limit. Ask for less.`);

function unpack(packed: Buffer, maxOutputLength: number): Buffer | Promise<Buffer> {
  // Gzip ends with the unpacked size (RFC 1952), and a wrong size works too. One buffer that holds it all halves the
  // memory outside the heap, whose growth makes V8 collect the whole heap.
  const statedSize = packed.readUInt32LE(packed.length - 4);
  const options = { maxOutputLength, chunkSize: Math.min(statedSize, maxOutputLength) + SPARE_BYTES };
  return packed.length <= MAX_PACKED_BYTES_IN_THREAD ? gunzipSync(packed, options) : promisify(gunzip)(packed, options);
}

/** One HTTP request. It follows no redirect, so a token goes only where it was sent. `maxBytes` counts unpacked bytes. */
export async function exchange(outgoing: Outgoing): Promise<GraphResponse> {
  const reply = await receive(outgoing);
  if (reply.headers['content-encoding'] !== 'gzip' || reply.bytes.length === 0) return reply;
  try {
    return { ...reply, bytes: await unpack(reply.bytes, outgoing.maxBytes) };
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(outgoing.maxBytes) : error;
  }
}

function receive({ origin, body, maxBytes, ...options }: Outgoing): Promise<GraphResponse> {
  return new Promise((resolve, reject) => {
    const request = (origin.startsWith('https:') ? https : http).request(origin, options, (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on('error', reject);
      response.on('data', (chunk: Buffer) => {
        size += chunk.length;
        chunks.push(chunk);
        if (size <= maxBytes) return;
        reject(tooLarge(maxBytes));
        request.destroy();
      });
      response.on('end', () =>
        resolve({ status: response.statusCode ?? 0, headers: response.headers, bytes: Buffer.concat(chunks) }),
      );
    });
    request.on('error', reject).end(body);
  });
}

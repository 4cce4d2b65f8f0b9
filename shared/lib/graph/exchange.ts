import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import { createGunzip, gunzip, gunzipSync } from 'node:zlib';
import { Failure } from '../errors.ts';

export interface Outgoing {
  origin: string;
  /** The path is sent byte for byte, because Graph's links must be replayed untouched. */
  path: string;
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  maxBytes: number;
  /** The caller reads a successful reply as text, so a large one may come as `text` in place of `bytes`. */
  asText?: boolean;
  signal: AbortSignal;
}

export interface GraphResponse {
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text?: string;
}

// Up to this size, handing a reply to another thread costs more than unpacking it here.
const MAX_PACKED_BYTES_IN_THREAD = 32 * 1024;
const CHUNK_BYTES = { ofFile: 1024 * 1024, ofText: 64 * 1024 };

const tooLarge = (maxBytes: number): Failure =>
  new Failure('too_large', `Microsoft's answer is above the ${maxBytes}-byte limit. Ask for less.`);

function unpack(packed: Buffer, maxOutputLength: number): Buffer | Promise<Buffer> {
  // The engine keeps its last chunk until V8's next full collection, so a small reply gets the small default.
  if (packed.length <= MAX_PACKED_BYTES_IN_THREAD) return gunzipSync(packed, { maxOutputLength });
  return promisify(gunzip)(packed, { maxOutputLength, chunkSize: CHUNK_BYTES.ofFile });
}

/**
 * Decodes each piece as it is unpacked. A buffer of the whole would outlive V8's quick collections, and every few large
 * replies would then cost a collection of the whole heap.
 */
function unpackText(packed: Buffer, maxBytes: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const decoder = new StringDecoder();
    const pieces: string[] = [];
    let size = 0;
    const stream = createGunzip({ chunkSize: CHUNK_BYTES.ofText });
    stream.on('error', reject);
    stream.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) stream.destroy(tooLarge(maxBytes));
      else pieces.push(decoder.write(chunk));
    });
    // The stream lives until a full collection, so it must not keep the pieces.
    stream.on('end', () => resolve(pieces.splice(0).join('') + decoder.end()));
    stream.end(packed);
  });
}

/** One HTTP request. It follows no redirect, so a token goes only where it was sent. `maxBytes` counts unpacked bytes. */
export async function exchange({ asText, ...outgoing }: Outgoing): Promise<GraphResponse> {
  const reply = await receive(outgoing);
  if (reply.headers['content-encoding'] !== 'gzip' || reply.bytes.length === 0) return reply;
  if (asText && reply.status === 200 && reply.bytes.length > MAX_PACKED_BYTES_IN_THREAD) {
    return { ...reply, bytes: Buffer.alloc(0), text: await unpackText(reply.bytes, outgoing.maxBytes) };
  }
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

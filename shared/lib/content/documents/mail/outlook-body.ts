import { decompressRTF } from '@kenjiuno/decompressrtf';
import { asBuffer } from '../../bytes.ts';
import { decode } from '../../decode-text.ts';
import { codePageName } from '../code-pages.ts';
import { REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';

/** Outlook stores some text as bytes in a code page, and ends it with a zero. */
export function outlookText(bytes: Uint8Array, codePage: number | undefined): string {
  return decode(bytes.subarray(0, bytes.findLastIndex(Boolean) + 1), codePageName(codePage)).text;
}

export function unpackedRtf(compressed: Uint8Array | undefined, output: DocumentWriter): Uint8Array | undefined {
  if (!compressed || compressed.length < 16) return undefined;
  // The library reads on past the end of the data, for as long as the header says.
  if (asBuffer(compressed).readUInt32LE(0) > compressed.length) throw new Unreadable(REASONS.broken);
  output.countUnpacked(asBuffer(compressed).readUInt32LE(4));
  return Uint8Array.from(decompressRTF(compressed as unknown as number[]));
}

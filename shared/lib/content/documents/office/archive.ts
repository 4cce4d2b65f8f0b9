import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { buffer } from 'node:stream/consumers';
import { REASONS, Unreadable } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { elementParser, type Keep, type Xml } from '../xml.ts';
import type { ZipEntry } from '../zip.ts';

export interface Relationship {
  /** The last word of the type, such as `styles` or `hyperlink`. */
  type: string;
  /** The name of a part, or an outside address. */
  target: string;
}

/** Where the parts of a file are kept. */
export interface Parts {
  has(part: string): boolean;
  /** A binary part, which is empty if it is missing. */
  bytes(part: string | undefined): Promise<Buffer>;
  elements(part: string, keep: Keep): AsyncIterable<Xml> | Iterable<Xml>;
}

export interface Archive extends Omit<Parts, 'elements'> {
  /** Yields the outermost elements with these names one by one, so that a part is never in memory whole. */
  stream(part: string | undefined, names: string[], tagsOnly?: string[]): AsyncGenerator<Xml>;
  rootName(part: string): Promise<string>;
  /** A small part's root element. */
  read(part: string | undefined): Promise<Xml | undefined>;
  relationships(part: string): Promise<Map<string, Relationship>>;
}

/** One table, row or slide is held whole, and takes several times its size. */
const MAX_ELEMENT_BYTES = 32 * 1024 * 1024;

const PART_MISSING = 'A part of the file is missing. It may have held text.';

/** XML in UTF-16 must start with a byte order mark. */
const encodingOf = ([first]: Buffer): string => (first === 0xff ? 'utf-16le' : first === 0xfe ? 'utf-16be' : 'utf-8');

/** A relationship names its target as a URL, and the file may or may not keep the escapes. */
export const keyOf = (part: string): string => unescapeUrl(part).toLowerCase();

/** The XML parts of an Office or OpenDocument file. Only those that are asked for are unpacked. */
export function openArchive(zip: ZipEntry[], output: DocumentWriter): Archive {
  const entries = new Map(zip.map((entry) => [keyOf(entry.name), entry]));

  async function* elements(part: string, keep: Keep): AsyncGenerator<Xml> {
    const found: Xml[] = [];
    const parser = elementParser(keep, found);
    let held = 0;
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    for await (const chunk of (await entries.get(keyOf(part))?.chunks()) ?? []) {
      decoder ??= new TextDecoder(encodingOf(chunk));
      parser.write(decoder.decode(chunk, { stream: true }));
      held = found.length > 0 ? 0 : held + chunk.length;
      if (held > MAX_ELEMENT_BYTES) throw new Unreadable(REASONS.tooMuchMemory);
      yield* found.splice(0);
    }
    parser.end();
  }

  async function bytes(part = ''): Promise<Buffer> {
    const entry = entries.get(keyOf(part));
    return entry ? buffer(await entry.chunks()) : Buffer.alloc(0);
  }

  return archiveOf({ has: (part) => entries.has(keyOf(part)), bytes, elements }, output);
}

export function archiveOf({ has, bytes, elements: elementsOf }: Parts, output: DocumentWriter): Archive {
  async function* elements(part: string | undefined, keep: Keep): AsyncGenerator<Xml> {
    if (part === undefined) return;
    if (has(part)) yield* elementsOf(part, keep);
    else output.omissions.add(PART_MISSING);
  }

  async function first(part: string | undefined, keep: Keep): Promise<Xml | undefined> {
    for await (const root of elements(part, keep)) return root;
    return undefined;
  }

  const read = (part: string | undefined): Promise<Xml | undefined> => first(part, () => 'whole');

  return {
    has,
    bytes,
    stream: (part, names, tags = []) =>
      elements(part, (name) => (names.includes(name) ? 'whole' : tags.includes(name) ? 'tag' : undefined)),
    read,
    rootName: async (part) => (await first(part, () => 'tag'))?.name ?? '',
    async relationships(part) {
      const folder = posix.dirname(part);
      const name = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
      const listed = has(name) ? await read(name) : undefined;
      return new Map(
        listed?.children.map(({ attributes: { Id = '', Type = '', Target = '', TargetMode } }) => [
          Id,
          {
            type: posix.basename(Type),
            target:
              TargetMode === 'External' ? Target : posix.resolve('/', folder, Target.replaceAll('\\', '/')).slice(1),
          },
        ]),
      );
    },
  };
}

export function targetsOf(relationships: Map<string, Relationship>, type: string): string[] {
  return [...relationships.values()].filter((relationship) => relationship.type === type).map(({ target }) => target);
}

import type { InnerReader } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import type { Xml } from '../xml.ts';
import { type Archive, keyOf } from './archive.ts';

const CONTENT_TYPES = '[Content_Types].xml';

/** An inserted file may be called `chunk.dat`, so only its declared type tells a piece of HTML from plain text. */
function declaredType(types: Xml | undefined, part: string): string | null {
  const key = keyOf(`/${part}`);
  const declared =
    types?.children.find(({ attributes: { PartName = '' } }) => keyOf(PartName) === key) ??
    types?.children.find(({ attributes: { Extension } }) => Extension && key.endsWith(`.${keyOf(Extension)}`));
  return declared?.attributes.ContentType ?? null;
}

/**
 * Word shows an inserted HTML, RTF or Word file as part of the text. The function that this returns adds the one in a
 * part, and tells whether it could be read.
 */
export function insertReader(
  archive: Archive,
  output: DocumentWriter,
  readInner: InnerReader,
): (part: string | undefined) => Promise<boolean> {
  const inserted = new Set<string>();
  let types: Xml | undefined;
  return async (name = '') => {
    if (!archive.has(name)) return false;
    if (archive.has(CONTENT_TYPES)) types ??= await archive.read(CONTENT_TYPES);
    const bytes = await archive.bytes(name);
    // The archive counts a part only once, however often it is unpacked.
    if (inserted.has(keyOf(name))) output.countUnpacked(bytes.length);
    inserted.add(keyOf(name));
    return readInner({ name, contentType: declaredType(types, name), bytes });
  };
}

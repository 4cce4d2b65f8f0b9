import { type Archive, archiveOf, keyOf } from '../office/archive.ts';
import type { DocumentWriter } from '../output.ts';
import type { Keep, Xml } from '../xml.ts';

/** A part's root element, its bytes in base64, or a function that gives its elements one by one. */
export type TreePart = [name: string, content: Xml | string | (() => Iterable<Xml>)];

function* kept(element: Xml, keep: Keep, depth = 1): Generator<Xml> {
  const how = keep(element.name);
  if (how) yield how === 'whole' ? { ...element, depth } : { ...element, depth, children: [], text: '' };
  if (how !== 'whole') for (const inner of element.children) yield* kept(inner, keep, depth + 1);
}

/** Offers parts that are parsed already to the readers of zipped files. */
export function treeArchive(list: TreePart[], output: DocumentWriter): Archive {
  const parts = new Map(list.map(([name, content]) => [keyOf(name), content]));
  return archiveOf(
    {
      has: (part) => parts.has(keyOf(part)),
      async bytes(part = '') {
        const content = parts.get(keyOf(part));
        return Buffer.from(typeof content === 'string' ? content : '', 'base64');
      },
      *elements(part, keep) {
        const content = parts.get(keyOf(part));
        if (typeof content === 'object') yield* kept(content, keep);
        if (typeof content === 'function') for (const element of content()) yield* kept(element, keep);
      },
    },
    output,
  );
}

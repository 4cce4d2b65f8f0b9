import { Parser } from 'htmlparser2';
import { REASONS, Unreadable } from './document.ts';

export interface Xml {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Xml[];
  /** The text directly inside. */
  text: string;
  /** How much of its parent's text stands before it. OpenDocument mixes text and elements. */
  offset: number;
  /** How deep it lies in its part. Only an element that is streamed, and so has no parent, has this. */
  depth?: number;
}

// Readers recurse over elements. Office's own files nest about twenty deep.
const MAX_DEPTH = 200;

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** `whole` keeps an element with all that is in it. `tag` keeps only its name and attributes, and looks on inside. */
export type Keep = (name: string) => 'whole' | 'tag' | undefined;

/** Puts each outermost element that is kept in `found`. Names lose their prefixes, which a writer may pick freely. */
export function elementParser(keep: Keep, found: Xml[]): { write(text: string): void; end(): void } {
  const open: Xml[] = [];
  let depth = 0;
  const parser = new Parser(
    {
      onopentag(qualifiedName, given) {
        if (++depth > MAX_DEPTH) throw new Unreadable(REASONS.broken);
        const name = localName(qualifiedName);
        const kept = open.length > 0 ? 'whole' : keep(name);
        if (!kept) return;
        const attributes: Xml['attributes'] = {};
        // A slide has both `id` and `r:id`, and the second is the one that leads anywhere.
        for (const key in given) if (key !== 'id' || !attributes.id) attributes[localName(key)] = given[key];
        const element: Xml = { name, attributes, children: [], text: '', offset: open.at(-1)?.text.length ?? 0 };
        if (open.length === 0) element.depth = depth;
        if (kept === 'tag') return void found.push(element);
        open.at(-1)?.children.push(element);
        open.push(element);
      },
      ontext(text) {
        const element = open.at(-1);
        if (element) element.text += text;
      },
      onclosetag() {
        depth--;
        const element = open.pop();
        if (element && open.length === 0) found.push(element);
      },
    },
    { xmlMode: true },
  );
  return {
    write: (text) => parser.write(text),
    end() {
      if (depth > 0) throw new Unreadable(REASONS.broken);
    },
  };
}

const CHUNK_LENGTH = 65_536;

/** The elements of a text that are kept, one by one. */
export function* elementsIn(text: string, keep: Keep): Generator<Xml> {
  const found: Xml[] = [];
  const parser = elementParser(keep, found);
  for (let at = 0; at < text.length; at += CHUNK_LENGTH) {
    parser.write(text.slice(at, at + CHUNK_LENGTH));
    yield* found.splice(0);
  }
  parser.end();
}

export function newElement(name: string, children: Xml[] = [], attributes: Xml['attributes'] = {}): Xml {
  return { name, attributes, children, text: '', offset: 0 };
}

/** The element at the end of a path of child names. */
export function child(element: Xml | undefined, ...path: string[]): Xml | undefined {
  return path.reduce((parent, name) => parent?.children.find((candidate) => candidate.name === name), element);
}

export function childrenNamed(element: Xml | undefined, name: string): Xml[] {
  return element?.children.filter((candidate) => candidate.name === name) ?? [];
}

/** The outermost elements with one of the names, in order. A fallback repeats what stands before it, and is skipped. */
export function descendants(element: Xml | undefined, ...names: string[]): Xml[] {
  return (element?.children ?? []).flatMap((inner) => {
    if (names.includes(inner.name)) return [inner];
    return inner.name === 'Fallback' ? [] : descendants(inner, ...names);
  });
}

/** The `val` of the element at the end of a path. */
export function setting(element: Xml | undefined, ...path: string[]): string | undefined {
  return child(element, ...path)?.attributes.val;
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true' || value === 'on';
}

export function isFalse(value: string | undefined): boolean {
  return value === '0' || value === 'false' || value === 'off';
}

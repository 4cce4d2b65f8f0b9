/** Word 2003 XML is a .docx file in one piece, with older names. It is rewritten into the parts of one. */
import { NUMBER_FORMATS } from '../office/word-styles.ts';
import { child, descendants, elementsIn, type Keep, newElement, type Xml } from '../xml.ts';
import type { TreePart } from './tree-archive.ts';

const NEWER_NAMES = new Map(
  Object.entries({
    listDef: 'abstractNum',
    list: 'num',
    ilst: 'abstractNumId',
    ilfo: 'numId',
    listPr: 'numPr',
    listStyleLink: 'numStyleLink',
    nfc: 'numFmt',
    vmerge: 'vMerge',
    hlink: 'hyperlink',
    'Word.Insertion': 'ins',
    'Word.Deletion': 'del',
    'Word.Comment': 'comment',
  }),
);
/** These stand where they are referred to, and a .docx file has them in parts of their own, of these types. */
const ASIDES = new Map(
  Object.entries({ footnote: 'footnotes', endnote: 'endnotes', comment: 'comments', hdr: 'header', ftr: 'footer' }),
);
const HEAD = ['styles', 'lists', 'docPr', 'bgPict'];
const BLOCKS = ['p', 'tbl', 'sectPr', 'annotation'];

function rename(element: Xml): void {
  const { name, attributes } = element;
  element.name = NEWER_NAMES.get(name === 'annotation' ? (attributes.type ?? '') : name) ?? name;
  if (name === 'listDef') attributes.abstractNumId = attributes.listDefId;
  if (name === 'list') attributes.numId = attributes.ilfo;
  if (name === 'nfc') attributes.val = NUMBER_FORMATS.get(Number(attributes.val));
}

/** Rewrites elements, and collects the parts and relationships that they refer to. */
function rewriter() {
  const parts: TreePart[] = [];
  const relationships: Xml[] = [];

  function relate(type: string, target: string, mode?: string): string {
    const id = String(relationships.length);
    relationships.push(newElement('Relationship', [], { Id: id, Type: type, Target: target, TargetMode: mode }));
    return id;
  }

  function addPart(type: string, content: Xml | undefined): string {
    const name = `${parts.length}.xml`;
    parts.push([`word/${name}`, content ?? newElement(type)]);
    return relate(type, name);
  }

  const counts = new Map<string, number>();
  /** Returns what takes the element's place. */
  function rewrite(element: Xml): Xml {
    rename(element);
    element.children = element.children.map(rewrite);
    const { name, attributes } = element;
    if (name === 'hyperlink') attributes.id = attributes.dest && relate(name, attributes.dest, 'External');
    const type = ASIDES.get(name);
    // The settings hold the lines that part notes from the text, as notes with a type.
    if (!type || (name.endsWith('note') && attributes.type)) return element;
    const part = addPart(type, element);
    if (name === 'hdr' || name === 'ftr')
      return newElement(`${type}Reference`, [], { type: attributes.type, id: part });
    counts.set(name, (counts.get(name) ?? 0) + 1);
    attributes.id = String(counts.get(name));
    return newElement(`${name}Reference`, [], { id: attributes.id });
  }

  return { rewrite, addPart, parts, relationships };
}

/** The elements of the head, and the blocks of the body. */
function elementsOf(text: string): Iterable<Xml> {
  let isInBody = false;
  const keep: Keep = (name) => {
    isInBody ||= name === 'body';
    return HEAD.includes(name) || (isInBody && BLOCKS.includes(name)) ? 'whole' : undefined;
  };
  return elementsIn(text, keep);
}

/** A long body does not fit in memory. It is parsed once for its notes and links, and again as it is read. */
export function word2003Parts(text: string): TreePart[] {
  const { rewrite, addPart, parts, relationships } = rewriter();
  const head = newElement('head');
  for (const element of elementsOf(text)) if (HEAD.includes(rewrite(element).name)) head.children.push(element);
  addPart('styles', child(head, 'styles'));
  addPart('numbering', child(head, 'lists'));
  addPart('settings', child(head, 'docPr'));

  function* document(): Generator<Xml> {
    yield newElement('document');
    for (const { attributes } of descendants(child(head, 'bgPict'), 'background'))
      yield newElement('background', [], { color: attributes.bgcolor });
    // The same elements in the same order get the same ids.
    const again = rewriter();
    for (const element of elementsOf(text)) {
      const block = again.rewrite(element);
      if (!HEAD.includes(block.name)) yield block;
    }
  }

  return [
    ...parts,
    ['word/document.xml', document],
    ['word/_rels/document.xml.rels', newElement('Relationships', relationships)],
  ];
}

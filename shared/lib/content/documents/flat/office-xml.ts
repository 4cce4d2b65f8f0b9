/** Office files that are one XML text. Business systems write them, and often name them .xls or .doc. */
import { type InnerReader, REASONS, Unreadable } from '../document.ts';
import { mainPartOf, readMainPart } from '../office/main-part.ts';
import { readOpenDocument } from '../opendocument/opendocument.ts';
import type { DocumentWriter } from '../output.ts';
import { child, childrenNamed, elementsIn, newElement, type Xml } from '../xml.ts';
import { readExcel2003 } from './excel-2003.ts';
import { type TreePart, treeArchive } from './tree-archive.ts';
import { word2003Parts } from './word-2003.ts';

function rootOf(text: string): Xml {
  const [root] = elementsIn(text, () => 'whole');
  if (!root) throw new Unreadable(REASONS.broken);
  return root;
}

function packageParts(root: Xml): TreePart[] {
  return childrenNamed(root, 'part').map((part) => [
    part.attributes.name?.replace(/^\//, '') ?? '',
    child(part, 'xmlData')?.children[0] ?? child(part, 'binaryData')?.text ?? '',
  ]);
}

function openDocumentParts(root: Xml): TreePart[] {
  const only = (...names: string[]): Xml =>
    newElement(
      'document',
      root.children.filter(({ name }) => names.includes(name)),
    );
  return [
    ['content.xml', only('automatic-styles', 'body')],
    ['styles.xml', only('styles', 'automatic-styles', 'master-styles')],
  ];
}

export async function readOfficeXml(text: string, output: DocumentWriter, readInner: InnerReader): Promise<void> {
  const [tag] = elementsIn(text, () => 'tag');
  if (tag?.name === 'Workbook') return readExcel2003(text, output);
  if (tag?.name === 'document') return readOpenDocument(treeArchive(openDocumentParts(rootOf(text)), output), output);
  const archive = treeArchive(tag?.name === 'package' ? packageParts(rootOf(text)) : word2003Parts(text), output);
  const main = await mainPartOf(archive);
  if (!main) throw new Unreadable(REASONS.broken);
  await readMainPart(archive, main, output, readInner);
}

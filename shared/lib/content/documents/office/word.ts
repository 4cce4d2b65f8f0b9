import { type Color, parseColor, WHITE } from '../../colors.ts';
import { noteArrows } from '../arrows.ts';
import type { InnerReader } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { child, descendants, isFalse, setting, type Xml } from '../xml.ts';
import { type Archive, targetsOf } from './archive.ts';
import { readGraphics } from './graphics.ts';
import { addBoundValue, readStores } from './word-bindings.ts';
import { insertReader } from './word-inserts.ts';
import { wordNumbering, wordStyles } from './word-styles.ts';
import { isDropCap, type WordPart, wordText } from './word-text.ts';

const SIDE_PARTS = {
  footnotes: 'Footnote',
  endnotes: 'Endnote',
  comments: 'Comment',
  header: 'Header',
  footer: 'Footer',
};

/** A drawing of the older kind lies behind the text when its z-index is negative. */
const hasBackdrop = (element: Xml): boolean =>
  descendants(element, 'anchor', 'group', 'shape', 'rect', 'roundrect').some(
    ({ attributes: { behindDoc, style = '' } }) => behindDoc === '1' || /z-index: ?-/.test(style),
  );

/** A document keeps its headers and footers for first and even pages even while it does not use them. */
function switchedOffHeaders(sections: Xml[], settings: Xml | undefined): string[] {
  const isOn = (parent: Xml | undefined, name: string): boolean =>
    Boolean(child(parent, name)) && !isFalse(setting(parent, name));
  const isUsed: Record<string, boolean> = {
    first: sections.some((section) => isOn(section, 'titlePg')),
    even: isOn(settings, 'evenAndOddHeaders'),
  };
  const references = sections.flatMap((section) => descendants(section, 'headerReference', 'footerReference'));
  return references.flatMap(({ attributes: { type = '', id = '' } }) => (isUsed[type] === false ? id : []));
}

export async function readWord(
  archive: Archive,
  main: string,
  output: DocumentWriter,
  readInner: InnerReader,
): Promise<void> {
  const related = await archive.relationships(main);
  const styles = wordStyles(await archive.read(targetsOf(related, 'styles')[0]));
  const label = wordNumbering(await archive.read(targetsOf(related, 'numbering')[0]));
  const noteNumbers: WordPart['noteNumbers'] = { Footnote: new Map(), Endnote: new Map() };
  const stores = await readStores(archive, related);
  const addInserted = insertReader(archive, output, readInner);
  let page: Color | undefined = WHITE;

  async function* blocks(name: string, elements: string[]): AsyncGenerator<[Xml, string]> {
    const relationships = await archive.relationships(name);
    const graphic = await readGraphics(archive, relationships, output);
    const part = { styles, label, relationships, graphic, fields: [], noteNumbers, stores, output };
    let control: Xml | undefined;
    for await (const element of archive.stream(name, elements)) {
      if (output.isFull) return;
      // The properties of a control around a paragraph come just before it. After an empty control, the next element
      // lies no deeper than they do.
      if (Number(element.depth) <= Number(control?.depth)) addBoundValue(control, undefined, part);
      else if (element.name === 'p') addBoundValue(control, element, part);
      control = element.name === 'sdtPr' ? element : undefined;
      if (element.name === 'altChunk' && (await addInserted(relationships.get(element.attributes.id ?? '')?.target)))
        continue;
      if (element.name === 'background') page = parseColor(element.attributes.color) ?? page;
      // The page's color counts as unknown here, because a cover's white title may lie on a picture or a shape.
      if (page && hasBackdrop(element)) page = undefined;
      yield [element, wordText(element, part, { background: page, inherited: [] }).trimEnd()];
    }
  }

  const sections: Xml[] = [];
  let dropCap = '';
  for await (const [element, text] of blocks(main, ['background', 'p', 'tbl', 'altChunk', 'sdtPr', 'sectPr'])) {
    const section = element.name === 'sectPr' ? element : child(element, 'pPr', 'sectPr');
    if (section) sections.push(section);
    noteArrows(element, output);
    const whole = dropCap && element.name !== 'p' ? `${dropCap}\n${text}`.trimEnd() : dropCap + text;
    dropCap = isDropCap(element) ? whole : '';
    if (!dropCap) output.add(whole);
  }
  output.add(dropCap);
  const settings = await archive.read(targetsOf(related, 'settings')[0]);
  const switchedOff = new Set(switchedOffHeaders(sections, settings).map((id) => related.get(id)?.target));
  // Each section has its own headers, mostly alike.
  const asides = new Set<string>();
  for (const [type, title] of Object.entries(SIDE_PARTS)) {
    for (const name of targetsOf(related, type)) {
      for await (const [{ attributes }, text] of blocks(name, ['footnote', 'endnote', 'comment', 'hdr', 'ftr'])) {
        const numbers = noteNumbers[title];
        const heading = [
          title,
          numbers?.get(attributes.id) ?? attributes.id,
          attributes.author && `by ${attributes.author}`,
        ]
          .filter(Boolean)
          .join(' ');
        // A note shows only where its mark does.
        if (switchedOff.has(name) || numbers?.has(attributes.id) === false) output.withhold(text);
        else if (text) asides.add(`[${heading}] ${text}`);
      }
    }
  }
  for (const aside of asides) output.add(aside);
}

import { type Color, parseColor, WHITE } from '../../colors.ts';
import type { DocumentWriter } from '../output.ts';
import { descendants, type Xml } from '../xml.ts';
import { type Archive, targetsOf } from './archive.ts';
import { readGraphics } from './graphics.ts';
import { wordNumbering, wordStyles } from './word-styles.ts';
import { wordText } from './word-text.ts';

const SIDE_PARTS = {
  footnotes: 'Footnote',
  endnotes: 'Endnote',
  comments: 'Comment',
  header: 'Header',
  footer: 'Footer',
};

const hasBackdrop = (element: Xml): boolean =>
  descendants(element, 'anchor').some(({ attributes }) => attributes.behindDoc === '1');

export async function readWord(archive: Archive, main: string, output: DocumentWriter): Promise<void> {
  const related = await archive.relationships(main);
  const styles = wordStyles(await archive.read(targetsOf(related, 'styles')[0]));
  const label = wordNumbering(await archive.read(targetsOf(related, 'numbering')[0]));
  let page: Color | undefined = WHITE;

  async function* blocks(name: string, elements: string[]): AsyncGenerator<[Xml, string]> {
    const relationships = await archive.relationships(name);
    const graphic = await readGraphics(archive, relationships, output);
    const part = { styles, label, relationships, graphic, fields: [], output };
    for await (const element of archive.stream(name, elements)) {
      if (output.isFull) return;
      if (element.name === 'background') page = parseColor(element.attributes.color) ?? page;
      // The page's color counts as unknown here, because a cover's white title may lie on a picture or a shape.
      if (page && hasBackdrop(element)) page = undefined;
      yield [element, wordText(element, part, { background: page, inherited: [] }).trimEnd()];
    }
  }

  for await (const [, text] of blocks(main, ['background', 'p', 'tbl', 'altChunk'])) output.add(text);
  // Each section has its own headers, mostly alike.
  const asides = new Set<string>();
  for (const [type, title] of Object.entries(SIDE_PARTS)) {
    for (const name of targetsOf(related, type)) {
      for await (const [{ attributes }, text] of blocks(name, ['footnote', 'endnote', 'comment', 'hdr', 'ftr'])) {
        const heading = [title, attributes.id, attributes.author && `by ${attributes.author}`]
          .filter(Boolean)
          .join(' ');
        if (text) asides.add(`[${heading}] ${text}`);
      }
    }
  }
  for (const aside of asides) output.add(aside);
}

import type { DocumentWriter } from '../output.ts';
import { paperColor } from './doc-colors.ts';
import { propertiesIn } from './doc-properties.ts';
import { storyReader } from './doc-story.ts';
import { type DocStreams, structure } from './doc-streams.ts';
import { integersIn } from './integers.ts';

/** The stories follow each other in this order, and the file's header lists their lengths. */
const STORIES = ['body', 'footnotes', 'headers', 'unused', 'comments', 'endnotes', 'boxes', 'headerBoxes'] as const;
const LENGTHS_OFFSET = 0x4c;
const NOTES = [
  ['Note', 'footnotes', 'PlcffndRef', 'PlcffndTxt'],
  ['Note', 'endnotes', 'PlcfendRef', 'PlcfendTxt'],
  ['Comment', 'comments', 'PlcfandRef', 'PlcfandTxt'],
] as const;
/** Each section has these six, after the six that hold the lines above notes. */
const MARGINS = ['Header', 'Header', 'Footer', 'Footer', 'Header', 'Footer'];
const SECTION_BYTES = 12;

/** Which of the six a document uses. It keeps those for even and first pages even while they are switched off. */
function usedMargins(streams: DocStreams): boolean[] {
  const list = structure(streams, 'PlcfSed');
  const count = Math.max(0, Math.floor((list.length - 4) / (4 + SECTION_BYTES)));
  const sections = Array.from({ length: count }, (_, index) => {
    const stored = streams.main.subarray(list.readUInt32LE((count + 1) * 4 + index * SECTION_BYTES + 2));
    return stored.length < 2 ? {} : propertiesIn(stored.subarray(2, 2 + stored.readUInt16LE()));
  });
  const [even, first] = [
    Boolean((structure(streams, 'Dop')[0] ?? 0) & 1),
    sections.some(({ hasTitlePage }) => hasTitlePage),
  ];
  return [even, true, even, true, first, first];
}

export function readDoc(streams: DocStreams, output: DocumentWriter): void {
  const read = storyReader(streams, output);
  const paper = paperColor(streams);
  const lengths = integersIn(streams.main.subarray(LENGTHS_OFFSET, LENGTHS_OFFSET + STORIES.length * 4));
  const startOf = (story: (typeof STORIES)[number]): number =>
    lengths.slice(0, STORIES.indexOf(story)).reduce((sum, length) => sum + length, 0);

  /** The texts between the bounds that a structure lists. Its last bound closes no text. */
  const partsOf = (start: number, bounds: number[]): string[] =>
    bounds.slice(1, -1).map((end, index) => read(start + (bounds[index] ?? 0), start + end, paper));

  const notes = new Map<number, string>();
  for (const [label, story, references, bounds] of NOTES) {
    const positions = integersIn(structure(streams, references));
    for (const [index, text] of partsOf(startOf(story), integersIn(structure(streams, bounds))).entries()) {
      if (text) notes.set(positions[index] ?? -1, ` [${label}: ${text}]`);
    }
  }
  output.add(read(0, startOf('footnotes'), paper, notes));
  const boxes = read(startOf('boxes'), startOf('headerBoxes') + (lengths.at(-1) ?? 0));
  if (boxes) output.add(`[Text boxes] ${boxes}`);
  const margins = partsOf(startOf('headers'), integersIn(structure(streams, 'PlcfHdd')).slice(MARGINS.length));
  const isUsed = usedMargins(streams);
  const labelled = margins.map((text, index) => {
    const place = index % MARGINS.length;
    return isUsed[place] ? text && `[${MARGINS[place]}] ${text}` : output.withhold(text).trim();
  });
  for (const line of new Set(labelled)) output.add(line);
}

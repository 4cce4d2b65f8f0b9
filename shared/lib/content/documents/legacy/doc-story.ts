import type { Color } from '../../colors.ts';
import { Baseline } from '../baseline.ts';
import { fieldSuffix } from '../fields.ts';
import type { DocumentWriter } from '../output.ts';
import { Story } from '../rtf/story.ts';
import { bareLabel } from '../table-rows.ts';
import { cellColor } from './doc-colors.ts';
import { formFieldText } from './doc-forms.ts';
import { docNumbering } from './doc-lists.ts';
import { docStyles, type Properties, propertyFinder } from './doc-properties.ts';
import { isHidden, markedRun, runProperties } from './doc-runs.ts';
import { type DocStreams, docText, fontNames } from './doc-streams.ts';

const [PICTURE, CELL_END, FIELD_START, FIELD_RESULT, FIELD_END] = ['\x01', '\x07', '\x13', '\x14', '\x15'];
const PARAGRAPH_ENDS = `\r\f${CELL_END}`;
/** Any other control code anchors a shape or a note, or is a hyphen that shows only at the end of a line. */
const CONTROL_CODES: Record<string, string> = { '\t': '\t', '\v': '\n', '\x0e': '\n', '\x1e': '-' };
const FIELD_NOT_CLOSED = 'A field in the file is damaged, so the text after it may be missing.';

interface Paragraph {
  start: number;
  /** The position of the mark that ends it. */
  end: number;
  properties: Properties;
  background: Color | undefined;
  isCovered?: boolean;
}

/** A field has an instruction, which nobody sees, and then its result. */
interface Field {
  instruction: string;
  result?: string;
  formState?: string;
  /** The field whose instruction this one is part of. */
  within?: Field;
}

/** Reads the text between two positions. `notes` has what to put at the positions that refer to a note. */
export type StoryReader = (start: number, end: number, paper?: Color, notes?: Map<number, string>) => string;

export function storyReader(streams: DocStreams, output: DocumentWriter): StoryReader {
  const { text, offsetOf } = docText(streams);
  const [fonts, styles] = [fontNames(streams), docStyles(streams)];
  const [characterAt, paragraphAt] = [propertyFinder(streams, 'PlcBteChpx'), propertyFinder(streams, 'PlcBtePapx')];
  const nextLabel = docNumbering(streams, fonts);
  let openFields: Field[] = [];

  /** The innermost field whose instruction is still being read. */
  function unfinishedField(): Field | undefined {
    const field = openFields.at(-1);
    return field?.result === undefined ? field : field.within;
  }

  /** Follows the start, the middle or the end of a field, and returns what a closed field adds to the text. */
  function followField(code: string): string {
    const field = openFields.at(-1);
    if (code === FIELD_START) openFields.push({ instruction: '', within: unfinishedField() });
    else if (code === FIELD_RESULT && field) field.result = '';
    if (code !== FIELD_END || !field) return '';
    openFields.pop();
    const { instruction, result = '', formState } = field;
    if (/^\s*(?:EMBED|CONTROL)\b/.test(instruction)) return '[embedded object]';
    return formState && !result.trim() ? formState : fieldSuffix(instruction, result);
  }

  function formatAt(at: number, paragraph: Properties): Properties {
    const own = characterAt(offsetOf(at));
    return runProperties(own, { ...paragraph, ...styles[own.characterStyle ?? -1] });
  }

  function paragraphText({ start, end, properties, background }: Paragraph, notes?: Map<number, string>): string {
    const baseline = new Baseline();
    let written = '';
    for (let at = start, next = at + 1; at < end; at = next++) {
      const [code, own] = [text.charAt(at), characterAt(offsetOf(at))];
      const goesOn = (): boolean => text.charAt(next) >= ' ' && characterAt(offsetOf(next)) === own;
      while (code >= ' ' && next < end && !notes?.has(next) && goesOn()) next++;
      const format = formatAt(at, properties);
      const suffix = code >= FIELD_START && code <= FIELD_END ? followField(code) : '';
      const run = code >= ' ' ? text.slice(at, next) : (CONTROL_CODES[code] ?? '');
      const unfinished = unfinishedField();
      if (unfinished) {
        if (!isHidden(format, background, output)) unfinished.instruction += run;
        if (code === PICTURE && /^\s*FORM(?:CHECKBOX|DROPDOWN)/.test(unfinished.instruction))
          unfinished.formState = formFieldText(streams.data.subarray(own.dataOffset));
        continue;
      }
      const note = notes?.get(at) ?? '';
      const seen = isHidden(format, background, output)
        ? output.withhold(run + note)
        : (run && markedRun(run, format, fonts, baseline)) + (code === PICTURE ? '[image]' : '') + suffix + note;
      const field = openFields.at(-1);
      if (field) field.result += seen;
      written += seen;
    }
    return written;
  }

  /** The paragraphs of a story. Those of a table come row by row, because only a row's end has its colors. */
  function* paragraphsIn(from: number, to: number, paper: Color | undefined): Generator<Paragraph> {
    const row: Paragraph[] = [];
    for (let start = from, end = start; start < to; start = ++end) {
      while (end < to && !PARAGRAPH_ENDS.includes(text.charAt(end))) end++;
      const own = paragraphAt(offsetOf(end));
      const properties = { ...styles[own.style ?? 0], ...own };
      row.push({ start, end, properties, background: paper });
      if (properties.inTable && !properties.endsRow) continue;
      let cell = 0;
      for (const paragraph of properties.endsRow ? row : []) {
        const isNested = Number(paragraph.properties.tableDepth) > 1;
        paragraph.background = isNested ? undefined : cellColor(properties, cell, paper);
        paragraph.isCovered = properties.coveredCells?.[cell];
        if (text[paragraph.end] === CELL_END) cell++;
      }
      yield* row.splice(0);
    }
    yield* row;
  }

  return (start, end, paper, notes) => {
    const story = new Story(output);
    openFields = [];
    for (const paragraph of paragraphsIn(start, Math.min(end, text.length), paper)) {
      const {
        endsRow,
        endsInnerRow,
        endsInnerCell,
        cellEdges = [],
        list,
        listDepth = 0,
        inTable,
      } = paragraph.properties;
      if (endsRow) {
        story.layOut('trowd');
        for (const [cell, edge] of cellEdges.entries()) {
          if (paragraph.properties.coveredCells?.[cell]) story.layOut('clvmrg');
          story.layOut('cellx', edge);
        }
      }
      if (endsRow || endsInnerRow) {
        story.layOut(endsRow ? 'row' : 'nestrow');
        continue;
      }
      const written = paragraphText(paragraph, notes);
      // A page break ends no list item, and a paragraph that is hidden or deleted has no number and no line.
      const mark = formatAt(paragraph.end, paragraph.properties);
      const isGone = !written.trim() && (text[paragraph.end] === '\f' || mark.hidden || mark.deleted);
      const label = list && !isGone && !(Number(mark.deleted) & 1) ? nextLabel(String(list), listDepth) : '';
      if (label && written.trim()) story.write(`${label} `);
      else if (label && inTable && !paragraph.isCovered && !isHidden(mark, paragraph.background, output))
        story.write(bareLabel(label));
      story.write(written);
      story.cellFill = paragraph.isCovered ? undefined : paragraph.background;
      if (text[paragraph.end] === CELL_END) story.layOut('cell');
      else if (endsInnerCell) story.layOut('nestcell');
      else if (!isGone || !inTable) story.endParagraph(Boolean(inTable));
    }
    if (unfinishedField()) output.omissions.add(FIELD_NOT_CLOSED);
    return story.finish();
  };
}

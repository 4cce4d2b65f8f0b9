import { type Color, parseColor, WHITE } from '../../colors.ts';
import { linkSuffix } from '../../link-text.ts';
import { symbolText } from '../../symbol-fonts.ts';
import { Baseline } from '../baseline.ts';
import { isFaint } from '../contrast.ts';
import { REASONS } from '../document.ts';
import { fieldSuffix } from '../fields.ts';
import { withMarks } from '../marks.ts';
import { MAX_MERGED_COLUMNS, MERGED_ABOVE, MERGED_LEFT, tableLines } from '../merged-cells.ts';
import { type DocumentWriter, joinBounded } from '../output.ts';
import { ShadedCells } from '../shaded-cells.ts';
import { bareLabel, trimCell, trimSpaces } from '../table-rows.ts';
import { child, childrenNamed, descendants, isFalse, isTrue, setting, type Xml } from '../xml.ts';
import type { Relationship } from './archive.ts';
import { mathText } from './math.ts';
import { fillColor } from './shape-text.ts';
import { addBoundValue, checkRepeatedRows, type Stores } from './word-bindings.ts';
import type { WordStyles } from './word-styles.ts';

export interface WordPart {
  styles: WordStyles;
  label(listId: string, depth: number): string;
  relationships: Map<string, Relationship>;
  graphic(element: Xml): string;
  /** The fields that are open, outermost first. */
  fields: { instruction: string; result: string }[];
  /** For footnotes and for endnotes, the number that each id has on the page. */
  noteNumbers: Record<string, Map<string | undefined, number>>;
  stores: Stores;
  output: DocumentWriter;
}

export interface Surroundings {
  /** Undefined when it cannot be worked out. */
  background: Color | undefined;
  /** The run properties that the paragraph's style gives, nearest first. */
  inherited: (Xml | undefined)[];
  /** The fill of the shape that holds a text box. A box without one may lie over anything. */
  boxFill?: Color;
  font?: string;
  baseline?: Baseline;
  isHidden?: boolean;
  /** Set for the paragraphs of a table's cell. A covered cell is the lower part of one that spans rows. */
  cell?: 'shown' | 'covered';
}

const MIN_HALF_POINTS = 6;
const DEFAULT_HALF_POINTS = 20;
const HALF_POINTS_PER: Record<string, number> = { pt: 2, pc: 24, pi: 24, in: 144, cm: 56.7, mm: 5.67 };
/** Word fills a new text box with the theme's first light color, which is white. */
const PAPER_THEME = { themeColor: (name: string) => (name === 'lt1' || name === 'bg1' ? WHITE : undefined) };
const MARKS = new Map(
  Object.entries({ tab: '\t', ptab: '\t', cr: '\n', noBreakHyphen: '-', pic: '[image]', imagedata: '[image]' }),
);
const NOTE_MARKS = new Map(
  Object.entries({ footnoteReference: 'Footnote', endnoteReference: 'Endnote', commentReference: 'Comment' }),
);
const CHANGES = new Map(
  Object.entries({ ins: 'inserted', del: 'deleted', moveTo: 'moved here', moveFrom: 'moved away' }),
);

function nearest(layers: (Xml | undefined)[], ...path: string[]): Xml | undefined {
  for (const layer of layers) {
    const found = child(layer, ...path);
    if (found) return found;
  }
  return undefined;
}

function shaded(shading: Xml | undefined, beneath: Color | undefined): Color | undefined {
  const { val = 'clear', fill } = shading?.attributes ?? {};
  return val === 'clear' || val === 'nil' ? (parseColor(fill) ?? beneath) : undefined;
}

/** A measure is a number of half points, or a length with its unit. */
const halfPoints = (measure = ''): number => Number.parseFloat(measure) * (HALF_POINTS_PER[measure.slice(-2)] ?? 1);

interface RunFormat {
  value(name: string): string | undefined;
  isOn(name: string): boolean;
  font: string | undefined;
  isUnreadable(): boolean;
}

/** The format of a run, or of a paragraph's mark. */
function runFormat(own: Xml | undefined, part: WordPart, around: Surroundings): RunFormat {
  const layers = [
    own,
    ...part.styles.chain(setting(own, 'rStyle')).map((style) => child(style, 'rPr')),
    ...around.inherited,
  ];
  const value = (name: string): string | undefined => nearest(layers, name)?.attributes.val;
  const isOn = (name: string): boolean => Boolean(nearest(layers, name)) && !isFalse(value(name));
  const color = parseColor(value('color'));
  const background =
    (value('highlight') ?? 'none') === 'none'
      ? shaded(nearest(layers, 'shd'), around.background)
      : parseColor(value('highlight'));
  const isUnreadable = (): boolean =>
    halfPoints(value('sz')) < MIN_HALF_POINTS || isFaint(color, background, part.output);
  return { value, isOn, isUnreadable, font: nearest(layers, 'rFonts')?.attributes.ascii };
}

function runText(run: Xml, part: WordPart, around: Surroundings): string {
  const format = runFormat(child(run, 'rPr'), part, around);
  const { value, isOn, font } = format;
  const isUnreadable = format.isUnreadable();
  const text = inside(run, part, { ...around, font, isHidden: isOn('vanish') || isUnreadable });
  if (isOn('vanish')) return part.output.withhold(text);
  if (isUnreadable && (child(run, 't') || child(run, 'sym'))) return part.output.withhold(text);
  // A note's mark is in brackets already, and a picture is often shifted to sit well on its line.
  if (!child(run, 't') && !child(run, 'delText') && !child(run, 'sym')) return text;
  const placement = { size: halfPoints(value('sz')) || DEFAULT_HALF_POINTS, rise: halfPoints(value('position')) || 0 };
  const shift = around.baseline?.shiftOf(text, placement);
  return withMarks(text, {
    isRaised: value('vertAlign') === 'superscript' || shift?.isRaised,
    isLowered: value('vertAlign') === 'subscript' || shift?.isLowered,
    isStruck: isOn('strike') || isOn('dstrike'),
  });
}

/** A drop cap is stored as a paragraph, and is the first letter of the next. */
export const isDropCap = (paragraph: Xml): boolean =>
  (child(paragraph, 'pPr', 'framePr')?.attributes.dropCap ?? 'none') !== 'none';

function paragraphText(paragraph: Xml, part: WordPart, around: Surroundings): string {
  const own = child(paragraph, 'pPr');
  const styles = part.styles.chain(setting(own, 'pStyle') ?? part.styles.defaultParagraph);
  const layers = [own, ...styles.map((style) => child(style, 'pPr'))];
  const value = (...path: string[]): string | undefined => nearest(layers, ...path)?.attributes.val;
  const within: Surroundings = {
    background: shaded(nearest(layers, 'shd'), around.background),
    inherited: [...styles.map((style) => child(style, 'rPr')), part.styles.defaults],
    baseline: new Baseline(),
  };
  const written = inside(paragraph, part, within);
  const text = around.cell ? trimSpaces(written) : written.trim();
  const mark = text.trim() ? undefined : runFormat(child(own, 'rPr'), part, within);
  // An empty paragraph that is hidden with its mark takes no line and no number from the list.
  if (mark?.isOn('vanish')) return '';
  // Word numbers the clauses after a deleted one as if it were gone.
  const isDeleted = child(own, 'rPr', 'del') ?? child(own, 'rPr', 'moveFrom');
  const label = isDeleted ? '' : part.label(value('numPr', 'numId') ?? '', Number(value('numPr', 'ilvl') ?? 0));
  // A number has the format of its paragraph's mark.
  if (mark) return around.cell === 'shown' ? `${label && !mark.isUnreadable() ? bareLabel(label) : ''}${text}\n` : '';
  if (isDropCap(paragraph)) return text;
  const outline = Number(value('outlineLvl'));
  const heading = outline >= 0 && outline < 9 ? '#'.repeat(outline + 1) : '';
  return `${[heading, label, text].filter(Boolean).join(' ')}\n`;
}

function cellText(cell: Xml, part: WordPart, around: Surroundings): string {
  const merge = child(cell, 'tcPr', 'vMerge');
  const isCovered = merge !== undefined && merge.attributes.val !== 'restart';
  const text = trimCell(inside(cell, part, { ...around, cell: isCovered ? 'covered' : 'shown' }));
  return isCovered && !text ? MERGED_ABOVE : text;
}

function tableText(table: Xml, part: WordPart, around: Surroundings): string {
  const properties = child(table, 'tblPr');
  // A table style shades rows by their position, which is not worked out here.
  const isBanded = part.styles
    .chain(setting(properties, 'tblStyle'))
    .some((style) => descendants(style, 'shd').length > 0);
  const beneath = isBanded ? undefined : shaded(child(properties, 'shd'), around.background);
  const gap = (count: number, text?: string): (string | undefined)[] =>
    Array.from({ length: Math.min(count, MAX_MERGED_COLUMNS) }, () => text);
  checkRepeatedRows(table, part);
  const shading = new ShadedCells();
  const rows = descendants(table, 'tr').map((row, number) => {
    // A control may also lie around a whole cell.
    for (const control of childrenNamed(row, 'sdt'))
      addBoundValue(child(control, 'sdtPr'), child(control, 'sdtContent'), part);
    const cells = gap(Number(setting(row, 'trPr', 'gridBefore')));
    for (const cell of descendants(row, 'tc')) {
      const background = shaded(child(cell, 'tcPr', 'shd'), beneath);
      const text = cellText(cell, part, { ...around, background });
      shading.add(number, cells.length, text !== '', background);
      cells.push(text, ...gap(Number(setting(cell, 'tcPr', 'gridSpan')) - 1, MERGED_LEFT));
    }
    return cells;
  });
  shading.note(part.output);
  return `${tableLines(rows).filter(Boolean).join('\n')}\n`;
}

/** A pronunciation guide, set above its word, follows the word in brackets. */
function rubyText(ruby: Xml, part: WordPart, around: Surroundings): string {
  const [base, guide] = ['rubyBase', 'rt'].map((name) =>
    childrenNamed(ruby, name)
      .map((half) => inside(half, part, around))
      .join(''),
  );
  return guide ? `${base}(${guide})` : (base ?? '');
}

/** Notes are numbered in the order of their marks. Their ids may start anywhere, and have gaps. */
function noteNumber(kind: string, id: string | undefined, { noteNumbers }: WordPart): number | undefined {
  const numbers = noteNumbers[kind];
  if (!numbers?.has(id)) numbers?.set(id, numbers.size + 1);
  return numbers?.get(id);
}

function inside({ children }: Xml, part: WordPart, around: Surroundings): string {
  const texts = children.map((element, index) => {
    const partsEquations = element.name === 'oMath' && children[index - 1]?.name === 'oMath';
    return (partsEquations ? '; ' : '') + wordText(element, part, around);
  });
  return joinBounded(texts);
}

/** The text of any element of a Word document. A paragraph or table ends in a line break. */
export function wordText(element: Xml, part: WordPart, around: Surroundings): string {
  const { name, attributes } = element;
  const field = around.isHidden ? undefined : part.fields.at(-1);
  if (field && name === 't') field.result += element.text;
  if (field && name === 'instrText') field.instruction += element.text;
  if (name === 'fldChar' && attributes.fldCharType === 'begin') part.fields.push({ instruction: '', result: '' });
  if (name === 'fldChar' && attributes.fldCharType === 'end') {
    const { instruction = '', result = '' } = part.fields.pop() ?? {};
    return fieldSuffix(instruction, result);
  }
  if (name === 'sdt') addBoundValue(child(element, 'sdtPr'), child(element, 'sdtContent'), part);
  if (name === 't' || name === 'delText') return symbolText(element.text, around.font);
  if (name === 'sym')
    return symbolText(String.fromCharCode(Number.parseInt(attributes.char ?? '', 16)), attributes.font);
  if (name === 'oMath') return mathText(element, (run) => runText(run, part, around));
  if (name === 'oMathPara')
    return childrenNamed(element, 'oMath')
      .map((line) => wordText(line, part, around))
      .join('\n');
  if (name === 'ruby') return rubyText(element, part, around);
  if (name === 'ddList')
    return childrenNamed(element, 'listEntry')[Number(setting(element, 'result') ?? 0)]?.attributes.val ?? '';
  if (name === 'textpath' && attributes.string) return `[Watermark: ${attributes.string}]`;
  if (name.endsWith('Pr') || name === 'Fallback') return '';
  if (name === 'r') return runText(element, part, around);
  if (name === 'p') return paragraphText(element, part, around);
  if (name === 'tbl') return tableText(element, part, around);
  if (name === 'br') return attributes.type === 'page' ? '\n[Page break]\n' : '\n';
  if (name === 'chart' || name === 'relIds') return `\n${part.graphic(element)}\n`;
  if (name === 'wsp')
    return inside(element, part, { ...around, boxFill: fillColor(child(element, 'spPr', 'solidFill'), PAPER_THEME) });
  if (name === 'txbxContent') return `\n${inside(element, part, { ...around, background: around.boxFill })}`;
  if (name === 'checkBox')
    return descendants(element, 'checked', 'default')
      .slice(-1)
      .some((state) => !isFalse(state.attributes.val))
      ? '☒'
      : '☐';
  if (name === 'altChunk' || name === 'OLEObject' || name === 'objectEmbed' || name === 'control') {
    part.output.omissions.add(REASONS.embedded);
    return '[embedded object]';
  }
  const note = NOTE_MARKS.get(name);
  if (note)
    return `[${note} ${note === 'Comment' || around.isHidden ? attributes.id : noteNumber(note, attributes.id, part)}]`;
  const text = MARKS.get(name) ?? inside(element, part, around);
  if (isTrue(child(element, 'docPr')?.attributes.hidden)) return part.output.withhold(text);
  if (text && CHANGES.has(name)) return `[${CHANGES.get(name)}: ${text}]`;
  if (name === 'fldSimple' && text) return text + fieldSuffix(attributes.instr ?? '', text);
  return name === 'hyperlink' ? text + linkSuffix(text, part.relationships.get(attributes.id ?? '')?.target) : text;
}

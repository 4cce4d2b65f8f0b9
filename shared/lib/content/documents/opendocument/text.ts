import { type Color, parseColor } from '../../colors.ts';
import { linkSuffix } from '../../link-text.ts';
import { symbolText } from '../../symbol-fonts.ts';
import { isFaint } from '../contrast.ts';
import { REASONS } from '../document.ts';
import { withMarks } from '../marks.ts';
import { MERGED_ABOVE, MERGED_LEFT, tableLines } from '../merged-cells.ts';
import { type DocumentWriter, joinBounded } from '../output.ts';
import { PAGE_NUMBER } from '../printed-margins.ts';
import { ShadedCells } from '../shaded-cells.ts';
import { bareLabel, trimCell, trimSpaces } from '../table-rows.ts';
import { child, childrenNamed, descendants, isTrue, type Xml } from '../xml.ts';
import type { TrackedChanges } from './changes.ts';
import { MAX_LIST_LEVEL, type Numbering, nextLabel } from './numbering.ts';
import type { Properties, Styles } from './styles.ts';

/** What an element takes from those around it. */
export interface TextContext {
  styles: Styles;
  output: DocumentWriter;
  changes: TrackedChanges;
  /** The lists so far, by their id and by their style, since a later list may count on from one. */
  lists: Map<string | undefined, Numbering>;
  /** Undefined when it cannot be worked out. */
  background: Color | undefined;
  /** What lies behind the text of a shape. Outside slides, a shape may lie over anything. */
  boxFill?: Color;
  /** What the footer field of a slide's master stands for. */
  footer?: string;
  font: Properties;
  list?: { numbering: Numbering; level: number };
  isInCell?: boolean;
  /** The fields of a sheet's header or footer are filled in when it is printed, and store only stand-ins. */
  isSheetMargin?: boolean;
}

const MIN_POINTS = 3;
const MIN_OPACITY_PERCENT = 10;
const MAX_REPEATS = 63;
const SIGNS = new Map(Object.entries({ s: ' ', tab: '\t', 'line-break': '\n', image: '[image]' }));
const PRINT_FIELDS = ['sheet-name', 'file-name', 'date', 'time'];
const UNSHOWN = [
  'change-info',
  'desc',
  'title',
  'creator',
  'creator-initials',
  'binary-data',
  'number',
  'script',
  'forms',
];

export const tidy = (text: string): string =>
  text
    .replace(/\n\s*\n/g, '\n')
    .trimEnd()
    .replace(/^\n/, '');

export const isSwitchedOff = ({ attributes }: Xml): boolean =>
  attributes.display === 'none' || isTrue(attributes['is-hidden']);

const shaded = (properties: Properties, beneath: Color | undefined): Color | undefined =>
  properties['background-color']?.startsWith('#') ? parseColor(properties['background-color']) : beneath;

/** The scope inside an element that has a style. `group` names the properties that may give it a background. */
export function styled(style: string | undefined, group: string, scope: TextContext): TextContext {
  if (!style) return scope;
  const font = scope.styles.properties(style, 'text-properties');
  const background = shaded(font, shaded(scope.styles.properties(style, group), scope.background));
  return { ...scope, background, font: { ...scope.font, ...font } };
}

function isUnseen({ font, background, output }: TextContext): boolean {
  const color = isTrue(font['use-window-font-color']) ? undefined : parseColor(font.color);
  const isTiny = font['font-size']?.endsWith('pt') && Number.parseFloat(font['font-size']) < MIN_POINTS;
  const isClear = color && Number.parseFloat(font.opacity ?? '') < MIN_OPACITY_PERCENT;
  return font.display === 'none' || isTiny || isClear || isFaint(color, background, output);
}

function runText(written: string, scope: TextContext): string {
  const { font, output } = scope;
  const text = written.replace(/[ \t\r\n]+/g, ' ');
  if (isUnseen(scope)) return output.withhold(text);
  const position = font['text-position'] ?? '';
  return withMarks(symbolText(text, font['font-name']), {
    isRaised: position.startsWith('super') || Number.parseFloat(position) > 0,
    isLowered: position.startsWith('sub') || Number.parseFloat(position) < 0,
    isStruck: (font['text-line-through-style'] ?? 'none') !== 'none',
    change: scope.changes.current,
  });
}

function inline(element: Xml, scope: TextContext): string {
  let from = 0;
  const pieces = element.children.flatMap((inner) => {
    const before = element.text.slice(from, inner.offset);
    from = inner.offset;
    return [runText(before, scope), elementText(inner, scope)];
  });
  return joinBounded([...pieces, runText(element.text.slice(from), scope)]);
}

export const blocks = (element: Xml | undefined, scope: TextContext): string =>
  joinBounded((element?.children ?? []).map((inner) => elementText(inner, scope)));

const inParagraph = (paragraph: Xml | undefined, scope: TextContext): TextContext => ({
  ...styled(paragraph?.attributes['style-name'], 'paragraph-properties', scope),
  isInCell: false,
});

/** A deleted item or heading has no number, and those after it are numbered as if it were gone. */
const isDeleted = ({ changes }: TextContext): boolean => changes.current === 'deleted';

function paragraphText(paragraph: Xml, scope: TextContext): string {
  const { attributes } = paragraph;
  const within = inParagraph(paragraph, scope);
  const startsDeleted = isDeleted(scope);
  const written = inline(paragraph, within);
  const text = scope.isInCell ? trimSpaces(written) : written.trim();
  const isHidden = childrenNamed(paragraph, 'hidden-paragraph').some((field) => isTrue(field.attributes['is-hidden']));
  if (isHidden) return scope.output.withhold(text).trim();
  if (!text.trim()) return scope.isInCell && within.font.display !== 'none' ? `${text}\n` : '';
  if (paragraph.name === 'p') return `${text}\n`;
  const level = Math.min(Math.max(Math.trunc(Number(attributes['outline-level'])) || 1, 1), MAX_LIST_LEVEL);
  const outline = scope.lists.get('outline-style') ?? { style: 'outline-style', counts: [] };
  scope.lists.set('outline-style', outline);
  const label =
    scope.list || startsDeleted || isTrue(attributes['is-list-header']) ? '' : nextLabel(outline, level, scope.styles);
  return `${['#'.repeat(level), label, text].filter(Boolean).join(' ')}\n`;
}

function listText({ attributes, children }: Xml, scope: TextContext): string {
  const style = attributes['style-name'];
  const earlier = attributes['continue-list'] ?? (isTrue(attributes['continue-numbering']) ? style : undefined);
  const numbering = scope.list?.numbering ?? (earlier ? scope.lists.get(earlier) : undefined) ?? { style, counts: [] };
  for (const key of [style, attributes.id]) if (key) scope.lists.set(key, numbering);
  const level = Math.min((scope.list?.level ?? 0) + 1, MAX_LIST_LEVEL);
  const items = children.map((item) => {
    // An item that only holds a deeper list has no number of its own.
    const isCounted = item.name === 'list-item' && item.children[0]?.name !== 'list' && !isDeleted(scope);
    const label = isCounted ? nextLabel(numbering, level, scope.styles, item.attributes['start-value']) : '';
    const text = blocks(item, { ...scope, list: { numbering, level } });
    if (!label || !text) return text;
    if (text.trim()) return text.replace(/^(#+ )?/, (heading) => `${heading}${label} `);
    return scope.isInCell && !isUnseen(inParagraph(item.children[0], scope)) ? bareLabel(label) + text : text;
  });
  return joinBounded(items);
}

/** The text of a cell of a table or a sheet. A covered cell shows none. */
export function cellText(cell: Xml, style: string | undefined, scope: TextContext): string {
  if (cell.name !== 'table-cell') return '';
  return trimCell(blocks(cell, { ...styled(style, 'table-cell-properties', scope), isInCell: true }));
}

function tableText(table: Xml, scope: TextContext): string {
  const inTable = { ...styled(table.attributes['style-name'], 'table-properties', scope), list: undefined };
  const shading = new ShadedCells();
  const rows = descendants(table, 'table-row').map((row, number) => {
    const inRow = styled(row.attributes['style-name'], 'table-row-properties', inTable);
    const cells: string[] = [];
    let spanEnd = 0;
    for (const cell of row.children) {
      const { 'number-columns-repeated': repeats = 1, 'number-columns-spanned': span = 1 } = cell.attributes;
      const text = cellText(cell, cell.attributes['style-name'], inRow);
      const isCovered = cell.name === 'covered-table-cell';
      const { background } = styled(cell.attributes['style-name'], 'table-cell-properties', inRow);
      if (!isCovered) shading.add(number, cells.length, text !== '', background);
      if (!isCovered) spanEnd = cells.length + Number(span);
      for (let count = Math.min(Number(repeats), MAX_REPEATS); count > 0; count--)
        cells.push(isCovered ? (cells.length < spanEnd ? MERGED_LEFT : MERGED_ABOVE) : text);
    }
    return cells;
  });
  shading.note(scope.output);
  return `${joinBounded(tableLines(rows), '\n')}\n`;
}

/** An empty last paragraph means that a break was deleted too. A space keeps the words around it apart. */
function deletedText({ attributes }: Xml, scope: TextContext): string {
  return scope.changes.deletedText(attributes['change-id'], (deletion) => {
    const text = blocks(deletion, { ...scope, list: undefined }).trim();
    const last = descendants(deletion, 'p', 'h').at(-1);
    return text && last && !last.text && last.children.length === 0 ? `${text} ` : text;
  });
}

/** LibreOffice keeps the tick boxes and drop-down lists of a Word form in this form. */
function formFieldText({ attributes, children }: Xml): string {
  const values = (name: string): string[] =>
    children.flatMap((parameter) => (parameter.attributes.name === name ? (parameter.attributes.value ?? '') : []));
  if (attributes.type?.endsWith('FORMCHECKBOX')) return isTrue(values('Checkbox_Checked')[0]) ? '☒' : '☐';
  return values('Dropdown_ListEntry')[Number(values('Dropdown_Selected')[0] ?? 0)] ?? '';
}

/** The text of any element of an OpenDocument body. A paragraph, list or table ends in a line break. */
export function elementText(element: Xml, scope: TextContext): string {
  const { name, attributes } = element;
  const aside = (label: string, body: Xml | undefined): string =>
    ` [${label}: ${blocks(body, { ...scope, font: {}, list: undefined, isInCell: false }).trim()}]`;
  if (scope.isSheetMargin && (name === 'page-number' || name === 'page-count')) return PAGE_NUMBER;
  if (scope.isSheetMargin && PRINT_FIELDS.includes(name)) return '';
  // A date field shows its text. The date of a comment has no attributes, and is left out.
  if (name === 'date' && Object.keys(attributes).length === 0) return '';
  // A slide stores a stand-in for its number.
  if (name === 'page-number' && element.text.startsWith('<')) return '';
  if (UNSHOWN.includes(name) || name.endsWith('-source') || name.endsWith('-decls')) return '';
  if (scope.changes.follow(element)) return '';
  if (name === 'change') return deletedText(element, scope);
  if (name === 'p' || name === 'h') return paragraphText(element, scope);
  if (name === 'span') return inline(element, styled(attributes['style-name'], 'text-properties', scope));
  if (name === 'list') return listText(element, scope);
  if (name === 'table') return tableText(element, scope);
  if (name === 'note') return aside('Note', child(element, 'note-body'));
  if (name === 'annotation') return aside('Comment', element);
  if (name === 'footer' && scope.footer) return runText(scope.footer, scope);
  if (name === 'fieldmark') return runText(formFieldText(element), scope);
  if (name === 'ruby-text') return `(${inline(element, scope)})`;
  if (name === 'object' || name === 'object-ole' || name === 'control') {
    scope.output.omissions.add(REASONS.embedded);
    return '[embedded object]';
  }
  const isShape = name === 'text-box' || name === 'custom-shape' || name === 'rect' || name === 'ellipse';
  const text =
    SIGNS.get(name) ??
    (isShape
      ? `\n${blocks(element, { ...scope, background: scope.boxFill, isInCell: false })}`
      : inline(element, scope));
  if (isSwitchedOff(element)) return scope.output.withhold(text);
  return name === 'a' ? text + linkSuffix(text, attributes.href) : text;
}

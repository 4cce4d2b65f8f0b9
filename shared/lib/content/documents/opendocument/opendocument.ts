import { WHITE } from '../../colors.ts';
import { LAST_COLUMN } from '../cell-ranges.ts';
import { REASONS, Unreadable } from '../document.ts';
import { Grid, leaveOutHidden } from '../grid.ts';
import type { Archive } from '../office/archive.ts';
import { HIDDEN_SLIDES } from '../office/slides.ts';
import type { DocumentWriter } from '../output.ts';
import { inReadingOrder } from '../reading-order/reading-order.ts';
import { lacksSign } from '../signs.ts';
import { child, descendants, isFalse, type Xml } from '../xml.ts';
import { TrackedChanges } from './changes.ts';
import { addHeadersAndFooters, masterPages, sheetMargins } from './margins.ts';
import { shapesOf } from './shapes.ts';
import { Styles } from './styles.ts';
import { blocks, cellText, elementText, type TextContext, tidy } from './text.ts';

const CONTENT = 'content.xml';
const TEXT_BLOCKS = ['p', 'h', 'list', 'table', 'section', 'frame', 'custom-shape', 'index-body'];
const CHANGE_MARKS = ['tracked-changes', 'change', 'change-start', 'change-end'];

const isCollapsed = ({ attributes }: Xml): boolean => (attributes.visibility ?? 'visible') !== 'visible';
const countOf = ({ attributes }: Xml, what: string): number => Math.max(1, Number(attributes[`number-${what}`]) || 1);

interface Sheet {
  grid: Grid;
  isHidden: boolean;
  columns: Xml[];
  rowCount: number;
  master: string | undefined;
}

/** A cell's paragraphs hold its value as it is shown, in its number format. */
function valueText(cell: Xml, style: string | undefined, scope: TextContext): string {
  const text = cellText(cell, style, scope);
  if (!(Number(cell.attributes.value) < 0)) return text;
  const [shown = ''] = text.split('\n', 1);
  return lacksSign(shown, scope.styles.positiveText(style)) ? `-${text}` : text;
}

function addRow(row: Xml, sheet: Sheet, scope: TextContext): void {
  const cells: [number, string][] = [];
  const first = sheet.rowCount;
  sheet.rowCount += countOf(row, 'rows-repeated');
  let column = 0;
  for (const cell of row.children) {
    const style = cell.attributes['style-name'] ?? sheet.columns[column]?.attributes['default-cell-style-name'];
    cell.children.sort((first, second) => Number(first.name !== 'p') - Number(second.name !== 'p'));
    const text = valueText(cell, style, scope);
    const end = Math.min(column + countOf(cell, 'columns-repeated'), LAST_COLUMN);
    const [down, across] = [countOf(cell, 'rows-spanned'), countOf(cell, 'columns-spanned')];
    if (text && down * across > 1) sheet.grid.merge(first, column, first + down - 1, column + across - 1);
    for (; text && column < end; column++) cells.push([column, text]);
    column = end;
  }
  for (let number = first; number < sheet.rowCount && cells.length > 0 && !sheet.grid.isFull; number++) {
    const isShown = ([at]: [number, string]): boolean =>
      !(sheet.isHidden || isCollapsed(row) || (sheet.columns[at] && isCollapsed(sheet.columns[at])));
    for (const cell of cells) sheet.grid.set(number, ...cell, !isShown(cell));
    if (!cells.some(isShown)) return;
  }
}

async function readSheets(
  archive: Archive,
  marginsOf: (master: string | undefined) => string,
  scope: TextContext,
): Promise<void> {
  const { output, styles } = scope;
  let sheet: Sheet | undefined;
  const endSheet = (): void => {
    sheet?.grid.write();
    if (sheet && !sheet.isHidden) output.add(marginsOf(sheet.master));
  };
  for await (const element of archive.stream(
    CONTENT,
    ['table-row', 'shapes', 'tracked-changes', 'dde-links'],
    ['table', 'table-column'],
  )) {
    if (output.isFull) break;
    if (element.name === 'table') {
      endSheet();
      const master = styles.masterPage(element.attributes['style-name']);
      const isHidden = isFalse(styles.properties(element.attributes['style-name'], 'table-properties').display);
      sheet = { grid: new Grid(output), isHidden, columns: [], rowCount: 0, master };
      if (isHidden) leaveOutHidden(output);
      else output.add(`[Sheet: ${element.attributes.name}]`);
    } else if (sheet && element.name === 'table-column') {
      const length = Math.min(countOf(element, 'columns-repeated'), LAST_COLUMN - sheet.columns.length);
      sheet.columns.push(...Array.from({ length }, () => element));
    } else if (sheet && element.name === 'table-row') addRow(element, sheet, scope);
    else if (element.name === 'shapes' && !sheet?.isHidden) output.add(tidy(blocks(element, scope)));
  }
  endSheet();
}

async function readPages(archive: Archive, masters: Xml[], scope: TextContext): Promise<void> {
  const { output, styles } = scope;
  const onSlide = { ...scope, background: undefined };
  const unreadMasters = new Map(masters.map((master) => [master.attributes.name, master]));
  let number = 0;
  for await (const page of archive.stream(CONTENT, ['page'])) {
    number++;
    if (styles.properties(page.attributes['style-name'], 'drawing-page-properties').visibility === 'hidden') {
      output.hiddenRemoved = true;
      output.omissions.add(HIDDEN_SLIDES);
      continue;
    }
    output.add(`[Slide ${number}]`);
    output.add(
      inReadingOrder(
        shapesOf(
          page.children.filter(({ name }) => name !== 'notes'),
          onSlide,
        ),
      ),
    );
    const notes = tidy(blocks(child(page, 'notes'), onSlide));
    if (notes) output.add(`[Speaker notes] ${notes}`);
    // On a master, a shape with a class holds only a prompt such as "Click to add text".
    const shapes = unreadMasters.get(page.attributes['master-page-name'])?.children ?? [];
    const own = shapes.filter(({ name, attributes }) => name !== 'notes' && !attributes.class);
    const texts = shapesOf(own, onSlide).map((shape) => ({
      ...shape,
      text: tidy(shape.text.replaceAll('[image]', '')),
    }));
    const masterText = inReadingOrder(texts);
    if (masterText) output.add(`[From the slide master] ${masterText}`);
    unreadMasters.delete(page.attributes['master-page-name']);
  }
  output.notes.add('The slides were not checked for text that is off the slide or in the color of its background.');
}

/** Takes in the styles that stand before the body, and returns the kind of body. */
async function readHead(archive: Archive, styles: Styles): Promise<string | undefined> {
  for await (const element of archive.stream(
    CONTENT,
    ['automatic-styles'],
    ['text', 'spreadsheet', 'presentation', 'drawing'],
  )) {
    if (element.name !== 'automatic-styles') return element.name;
    styles.add(element);
  }
  return undefined;
}

export async function readOpenDocument(archive: Archive, output: DocumentWriter): Promise<void> {
  const manifest = archive.has('META-INF/manifest.xml') ? await archive.read('META-INF/manifest.xml') : undefined;
  if (descendants(manifest, 'encryption-data').length > 0) throw new Unreadable(REASONS.locked);
  const sheet = archive.has('styles.xml') ? await archive.read('styles.xml') : undefined;
  const styles = new Styles();
  styles.add(child(sheet, 'styles'));
  const isPlainPaper = descendants(sheet, 'page-layout-properties').every(
    ({ attributes }) =>
      !/^#(?!ffffff)/i.test(attributes['background-color'] ?? '') &&
      !/^(?:bitmap|gradient)$/.test(attributes.fill ?? ''),
  );
  const scope: TextContext = {
    styles,
    output,
    changes: new TrackedChanges(),
    lists: new Map(),
    background: isPlainPaper ? WHITE : undefined,
    font: {},
  };
  const kind = await readHead(archive, styles);
  if (!kind) throw new Unreadable(REASONS.otherFormat);
  if (kind === 'spreadsheet') return readSheets(archive, sheetMargins(sheet, scope), scope);
  if (kind !== 'text') return readPages(archive, masterPages(sheet), scope);
  for await (const element of archive.stream(CONTENT, [...TEXT_BLOCKS, ...CHANGE_MARKS])) {
    if (output.isFull) return;
    output.add(tidy(elementText(element, scope)));
  }
  addHeadersAndFooters(sheet, scope);
}

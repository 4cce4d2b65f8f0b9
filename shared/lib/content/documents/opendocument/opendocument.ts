import { type Color, WHITE } from '../../colors.ts';
import { noteArrows } from '../arrows.ts';
import { LAST_COLUMN } from '../cell-ranges.ts';
import { REASONS, Unreadable } from '../document.ts';
import { Grid, leaveOutHidden } from '../grid.ts';
import type { Archive } from '../office/archive.ts';
import type { DocumentWriter } from '../output.ts';
import { child, descendants, isFalse, type Xml } from '../xml.ts';
import { valueText } from './cell-values.ts';
import { TrackedChanges } from './changes.ts';
import { addHeadersAndFooters, sheetMargins } from './margins.ts';
import { readSlides } from './slides.ts';
import { Styles } from './styles.ts';
import { blocks, elementText, styled, type TextContext, tidy } from './text.ts';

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

function addRow(row: Xml, sheet: Sheet, scope: TextContext): void {
  const cells: [number, string, Color | undefined][] = [];
  const first = sheet.rowCount;
  sheet.rowCount += countOf(row, 'rows-repeated');
  let column = 0;
  for (const cell of row.children) {
    const style = cell.attributes['style-name'] ?? sheet.columns[column]?.attributes['default-cell-style-name'];
    const text = valueText(cell, style, scope);
    const end = Math.min(column + countOf(cell, 'columns-repeated'), LAST_COLUMN);
    const [down, across] = [countOf(cell, 'rows-spanned'), countOf(cell, 'columns-spanned')];
    if (text && down * across > 1) sheet.grid.merge(first, column, first + down - 1, column + across - 1);
    const { background } = styled(style, 'table-cell-properties', scope);
    for (; text && column < end; column++) cells.push([column, text, background]);
    if (!text && background !== scope.background) cells.push([column, '', background]);
    column = end;
  }
  const isShown = (at: number): boolean =>
    !(sheet.isHidden || isCollapsed(row) || (sheet.columns[at] && isCollapsed(sheet.columns[at])));
  for (let number = first; number < sheet.rowCount && !sheet.grid.isFull; number++) {
    for (const [at, text, fill] of cells) sheet.grid.set(number, at, text, !isShown(at), fill);
    if (!cells.some(([at, text]) => text && isShown(at))) return;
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
    if (!sheet?.isHidden) noteArrows(element, output);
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
  if (kind !== 'text') return readSlides(archive, sheet, scope);
  for await (const element of archive.stream(CONTENT, [...TEXT_BLOCKS, ...CHANGE_MARKS])) {
    if (output.isFull) return;
    noteArrows(element, output);
    output.add(tidy(elementText(element, scope)));
  }
  addHeadersAndFooters(sheet, scope);
}

/**
 * A content control may be bound to a value that is stored apart, and Word shows that value when it opens the file.
 * SharePoint and report generators change only the value, and leave the old text in the control.
 */
import { HOUR_MS } from '../../time.ts';
import type { DocumentWriter } from '../output.ts';
import { child, childrenNamed, descendants, isTrue, newElement, type Xml } from '../xml.ts';
import { type Archive, type Relationship, targetsOf } from './archive.ts';

/** The root element of each store, by its id in capitals. */
export type Stores = Map<string | undefined, Xml | undefined>;

interface Bindings {
  stores: Stores;
  output: DocumentWriter;
}

const BOUND_TO_OTHER_TEXT =
  'Some fields are bound to data in the file that differs from their text. Word shows that data instead, and a preview does not. Only numbers, dates and ticks of it are given.';
const ROWS_NOT_REPEATED =
  'Word fills in a repeating section from data stored in the file. Rows or items may be missing from it, or be out of date.';
const PROPERTY_STORES = {
  '{6C3C8BC8-F283-45AE-878A-BAB7291924A1}': 'core-properties',
  '{6668398D-A668-4E3E-A5EB-62B293D839F1}': 'extended-properties',
};
const STEP = /^(?:[^:]+:)?([^:[\]]+)(?:\[(\d+)\])?$/;
const DAY = /^\d{4}-\d\d-\d\d(?!\d)/;
const FIGURE = /^[-+\p{Sc}\d.,:/%()\s☐☒]{1,30}$/u;
const MAX_ZONE_OFFSET = 14 * HOUR_MS;

export async function readStores(archive: Archive, related: Map<string, Relationship>): Promise<Stores> {
  const stores: Stores = new Map();
  // Most stores are bound to nothing, so one that is missing or damaged is no reason to refuse the document.
  const read = (parts: string[]): Promise<Xml | undefined> =>
    archive.read(parts.find(archive.has)).catch(() => undefined);
  const outer = await archive.relationships('');
  for (const [id, type] of Object.entries(PROPERTY_STORES)) stores.set(id, await read(targetsOf(outer, type)));
  for (const part of targetsOf(related, 'customXml')) {
    const properties = await read(targetsOf(await archive.relationships(part), 'customXmlProps'));
    if (properties) stores.set(properties.attributes.itemID?.toUpperCase(), await read([part]));
  }
  return stores;
}

/** Follows a path of the form that Word writes, such as `/ns0:order[1]/ns0:total[1]`, to all that it names. */
function boundElements(properties: Xml | undefined, stores: Stores): Xml[] {
  const { xpath = '', storeItemID } = child(properties, 'dataBinding')?.attributes ?? {};
  const root = storeItemID ? stores.get(storeItemID.toUpperCase()) : undefined;
  let elements = root ? [newElement('store', [root])] : [];
  for (const step of xpath.split('/').slice(1)) {
    const [, name = '', place] = STEP.exec(step.replace(/^@/, '')) ?? [];
    if (step.startsWith('@')) return [{ ...newElement(name), text: elements[0]?.attributes[name] ?? '' }];
    elements = childrenNamed(elements[0], name);
    if (place) elements = elements.slice(Number(place) - 1, Number(place));
  }
  return elements;
}

/** What a control shows for a value. It is empty where the stored text is to stay. */
function shownValue(properties: Xml, value: string): string {
  const [list] = descendants(properties, 'dropDownList', 'comboBox');
  const date = child(properties, 'date');
  if (list) return list.children.find(({ attributes }) => attributes.value === value)?.attributes.displayText ?? value;
  if (child(properties, 'checkbox')) return isTrue(value.trim().toLowerCase()) ? '☒' : '☐';
  if (!date) return child(properties, 'text') ? value : '';
  // A time in UTC may fall on the day before the one that Word shows and stores in the control.
  const gap = Math.abs(Date.parse(value) - Date.parse(date.attributes.fullDate ?? ''));
  const day = DAY.exec(value)?.[0];
  return gap <= MAX_ZONE_OFFSET || (day && date.attributes.fullDate?.startsWith(day)) ? '' : (day ?? value);
}

/**
 * Adds a control's bound value after the text in `content`. Nobody may ever see that value, since previews ignore it
 * and Word skips a path in the wrong namespace, so it replaces nothing and words of it are not passed on.
 */
export function addBoundValue(
  properties: Xml | undefined,
  content: Xml | undefined,
  { stores, output }: Bindings,
): void {
  const [bound] = boundElements(properties, stores);
  const value = bound?.children.length === 0 ? bound.text : '';
  const shown = properties && value.trim() && shownValue(properties, value);
  if (!shown || descendants(content, 'ins', 'del').length > 0) return;
  const texts = descendants(content, 't');
  const withoutSpaces = (text: string): string => text.replace(/\s/g, '');
  if (withoutSpaces(texts.map(({ text }) => text).join('')) === withoutSpaces(shown)) return;
  output.omissions.add(BOUND_TO_OTHER_TEXT);
  const last = texts.at(-1);
  if (last && FIGURE.test(shown)) last.text += ` [Word shows: ${shown}]`;
}

/** Word gives a table one row for each bound element. That is not done here, so a different count gets a note. */
export function checkRepeatedRows(table: Xml, { stores, output }: Bindings): void {
  for (const control of childrenNamed(table, 'sdt')) {
    if (!child(control, 'sdtPr', 'repeatingSection')) continue;
    const { length } = boundElements(child(control, 'sdtPr'), stores);
    const stored = childrenNamed(child(control, 'sdtContent'), 'sdt').length;
    if (length > 0 && length !== stored) output.omissions.add(ROWS_NOT_REPEATED);
  }
}

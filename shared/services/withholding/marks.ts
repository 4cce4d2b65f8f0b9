/** Reads the sensitivity label and flag of a mail or an event. Graph has no property for either on mail. */

import { withQuery } from '../../lib/graph/urls.ts';
import type { Withholding } from '../../lib/settings/policy.ts';

export interface OutlookItem {
  id: string;
  parentFolderId?: string;
  sensitivity?: string;
  singleValueExtendedProperties?: { id: string; value?: string | null }[];
  /** The meeting that an invitation mail is about, where it was expanded. */
  event?: { id?: string } | null;
}

/** `unknown` means that the marks were not read in full. */
export type Verdict = 'allowed' | 'withheld' | 'unknown';

export function worstOf(verdicts: Verdict[]): Verdict {
  return (['withheld', 'unknown'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'allowed';
}

export type ItemKind = 'messages' | 'events';

const LABELS = 'String {00020386-0000-0000-C000-000000000046} Name msip_labels';
const FLAG = 'Integer 0x0036';
const FLAG_NAMES = ['normal', 'personal', 'private', 'confidential'];
const WANTED = `id eq '${LABELS}' or id eq '${FLAG}'`;
const EXPANSION = 'singleValueExtendedProperties($filter=';
export const LABELS_EXPANSION = `${EXPANSION}id eq '${LABELS}')`;
// Lists cut a property's value at this length.
const CUT_LENGTH = 255;

const isLabels = ({ id }: { id: string }): boolean => /Name msip_labels$/i.test(id);
const isFlag = ({ id }: { id: string }): boolean => /^Integer 0x0*36$/i.test(id);

const needsProperties = (kind: ItemKind, { labels, flags }: Withholding): boolean =>
  labels.length > 0 || (kind === 'messages' && flags.length > 0);

/** The same request, also asking for what the verdict needs. A link that already does is left untouched. */
export function askingForMarks(target: string, kind: ItemKind, rules: Withholding): string {
  const [path = '', query] = target.split(/\?(.*)/s);
  const options = Object.fromEntries(new URLSearchParams(query));
  const { $select, $expand, $search } = options;
  const properties = needsProperties(kind, rules);
  // A search ignores the expansion unless the headers are selected too.
  const fields =
    kind === 'events'
      ? ['sensitivity']
      : ['parentFolderId', ...(properties && $search ? ['internetMessageHeaders'] : [])];
  const unselected = $select ? fields.filter((field) => !$select.split(',').includes(field)) : [];
  const unexpanded = properties && !$expand?.includes(WANTED);
  if (unselected.length === 0 && !unexpanded) return target;
  if (unselected.length > 0) options.$select = [$select, ...unselected].join();
  if (unexpanded) {
    options.$expand = $expand?.includes(EXPANSION)
      ? $expand.replace(EXPANSION, () => `${EXPANSION}${WANTED} or `)
      : [$expand ?? [], `${EXPANSION}${WANTED})`].flat().join();
  }
  return withQuery(path, options);
}

/** Whether the text of a label property, a header or a file's metadata applies one of the labels. */
export function namesLabel(text: string, labels: string[]): boolean {
  const lowerCase = text.toLowerCase();
  return labels.some((label) => lowerCase.includes(label) && !lowerCase.includes(`${label}_enabled=false`));
}

/** `whole` says that the item was read by itself, so that no value was cut. */
export function verdictOnMarks(item: OutlookItem, kind: ItemKind, rules: Withholding, whole: boolean): Verdict {
  const properties = item.singleValueExtendedProperties ?? [];
  const labels = properties.find(isLabels)?.value ?? '';
  const flagNumber = properties.find(isFlag)?.value;
  const flag = kind === 'events' ? item.sensitivity : FLAG_NAMES[Number(flagNumber ?? Number.NaN)];
  if (namesLabel(labels, rules.labels) || rules.flags.some((named) => named === flag)) return 'withheld';
  // Every item has a flag, so one without it shows that Graph ignored the expansion.
  const ignored = needsProperties(kind, rules) && !flagNumber;
  const cut = !whole && rules.labels.length > 0 && labels.length >= CUT_LENGTH;
  return ignored || cut || (rules.flags.length > 0 && !flag) ? 'unknown' : 'allowed';
}

const labelledItems = new WeakSet<OutlookItem>();

/** Whether an item that was read with `LABELS_EXPANSION` has any label, even if its marks were taken out since. */
export function isLabelled(item: OutlookItem): boolean {
  const value = item.singleValueExtendedProperties?.find(isLabels)?.value;
  return labelledItems.has(item) || /_Enabled=True/i.test(value ?? '');
}

/** Takes out what only the verdict needed, and an expanded meeting, whose own marks were not read. */
export function removeMarks(item: OutlookItem): void {
  if (isLabelled(item)) labelledItems.add(item);
  const others = item.singleValueExtendedProperties?.filter((property) => !isLabels(property) && !isFlag(property));
  item.singleValueExtendedProperties = others?.length ? others : undefined;
  if (item.event) item.event = { id: item.event.id };
}

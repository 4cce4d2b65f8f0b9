/** SmartArt stores its items in no fixed order. Their connections say which comes first, and which lies under which. */
import { child, descendants, type Xml } from '../xml.ts';

const MAX_INDENT = 20;

/** The items of a diagram as an outline. `textOf` gives the text of one on one line. */
export function diagramText(model: Xml | undefined, textOf: (item: Xml | undefined) => string): string {
  const unread = new Map(descendants(child(model, 'ptLst'), 'pt').map((item) => [item.attributes.modelId, item]));
  const connections = descendants(child(model, 'cxnLst'), 'cxn')
    .map(({ attributes }) => attributes)
    .filter(({ type = 'parOf' }) => type === 'parOf')
    .sort((first, second) => Number(first.srcOrd) - Number(second.srcOrd));
  const below = new Map<string | undefined, Xml['attributes'][]>(connections.map(({ srcId }) => [srcId, []]));
  for (const connection of connections) below.get(connection.srcId)?.push(connection);
  const lines = ['[Diagram]'];

  function take(id: string | undefined): string {
    const text = textOf(unread.get(id));
    unread.delete(id);
    return text;
  }

  function addBelow(id: string | undefined, depth: number): void {
    for (const { destId, parTransId, sibTransId } of below.get(id) ?? []) {
      if (!unread.has(destId)) continue;
      // The line to an item may have a label, and some layouts keep a job title or a step's number beside it.
      const text = [parTransId, destId, sibTransId].map(take).filter(Boolean).join(' / ');
      if (text) lines.push('  '.repeat(Math.min(depth, MAX_INDENT)) + text);
      addBelow(destId, text ? depth + 1 : depth);
    }
  }

  for (const [id, { attributes }] of unread) if (attributes.type === 'doc') addBelow(id, 0);
  return [...lines, ...[...unread.values()].map(textOf)].filter(Boolean).join('\n');
}

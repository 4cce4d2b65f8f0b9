/** The items under their keys, in their own order. Node 20 has no `Map.groupBy`. */
export function groupedBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Cuts a list wherever an item does not go on from the one before it. */
export function runsOf<Item>(items: Item[], goesOn: (before: Item, item: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const [at, item] of items.entries()) {
    if (at > 0 && goesOn(items[at - 1] as Item, item)) runs.at(-1)?.push(item);
    else runs.push([item]);
  }
  return runs;
}

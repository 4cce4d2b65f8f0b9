import { Failure } from '../../lib/errors.ts';
import { type Cursor, decodeCursor } from '../../lib/graph/cursor.ts';
import type { Service } from '../../lib/graph/errors.ts';
import type { Keys } from '../../lib/storage/keys.ts';
import type { Verb } from './verb.ts';

type Collected = Record<string, unknown>;

/** These arguments may change beside a cursor, because they shape a page without changing which list it belongs to. */
const FREE_BESIDE_CURSOR = ['pageSize', 'output', 'maxTokens'];

/** Opens a cursor with whichever of the bindings it was made for. */
export async function openCursor<Owner>(
  keys: Keys,
  text: string,
  service: Service,
  bindings: [binding: string, owner: Owner][],
): Promise<[Cursor, Owner]> {
  const refusal = `Invalid cursor for ${service}: pass the nextCursor from a previous page of the same tool`;
  for (const [binding, owner] of bindings) {
    const cursor = await decodeCursor(keys, binding, text);
    if (cursor === 'expired')
      throw new Failure('invalid_cursor', `${refusal}. This one expired after 24 hours; start again.`);
    if (cursor !== 'invalid') return [cursor, owner];
  }
  throw new Failure('invalid_cursor', refusal);
}

/** A cursor repeats its first call's arguments, apart from those that only shape the page. */
export function argumentsOf(sent: Collected, cursor: Cursor | undefined): Collected {
  if (!cursor) return sent;
  const free = Object.entries(sent).filter(([key, value]) => FREE_BESIDE_CURSOR.includes(key) && value !== undefined);
  return { ...cursor.args, ...Object.fromEntries(free) };
}

/** Throws when an argument sent beside a cursor asks for another list than the one that the cursor continues. */
export function requireSameList(verb: Verb, ofCursor: Collected, sent: Collected): void {
  const [first, now] = [verb.check(ofCursor), verb.check({ ...ofCursor, ...sent })];
  const spelled = (value: unknown): string | undefined => JSON.stringify(value)?.toLowerCase();
  const differing = Object.keys(sent).filter(
    (key) => !FREE_BESIDE_CURSOR.includes(key) && spelled(first[key]) !== spelled(now[key]),
  );
  if (differing.length === 0) return;
  throw new Failure(
    'invalid_cursor',
    `The cursor continues a list that was made with another ${differing.map(verb.nameOf).join(', ')}. Send the cursor alone to go on with that list, or leave it out to start a new one.`,
  );
}

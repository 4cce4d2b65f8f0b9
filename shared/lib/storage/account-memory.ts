import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { DAY_MS } from '../content/time.ts';
import { once } from '../once.ts';
import { type Expiring, expiryIn } from './expiry.ts';
import type { Storage } from './table.ts';

/** What is kept about a Microsoft account between calls. It holds no content, and losing it does no lasting harm. */
export interface Remembered {
  /** The id parts behind references, each with the day on which it was last shown, counted from 1970. */
  idParts: Record<string, number>;
  /** The mailbox's own time zone. */
  timeZone?: string;
  /** The day on which the mailbox was last asked for its zone. */
  zoneSoughtOn?: number;
}

export interface AccountKey {
  tenantId: string;
  userId: string;
}

/** Keeps one packed `Remembered` for each account. */
export interface MemoryStore {
  read(account: AccountKey): Promise<Uint8Array | undefined>;
  update(account: AccountKey, change: (packed: Uint8Array | undefined) => Uint8Array): Promise<unknown>;
}

export interface AccountMemory {
  recall(account: AccountKey, options?: { fresh: boolean }): Promise<Remembered>;
  /** Stores id parts. It writes only if one is new, was last written on an earlier day, or may soon be dropped. */
  rememberParts(account: AccountKey, parts: string[]): Promise<void>;
  /** Records that the mailbox was asked today. If it named no zone, the one known so far stays. */
  rememberZone(account: AccountKey, timeZone: string | undefined): Promise<void>;
}

export const MAX_ID_PARTS = 2000;
// A binary column of Table Storage holds 64 KiB.
const MAX_PACKED_BYTES = 60_000;
const CACHE_MS = 60 * 60 * 1000;
const CACHED_PARTS = 50_000;
const ROW_LIFE_SECONDS = 180 * 24 * 60 * 60;

export const memoryKey = ({ tenantId, userId }: AccountKey): string => `${tenantId} ${userId}`;

export const today = (): number => Math.floor(Date.now() / DAY_MS);

function unpack(packed: Uint8Array | undefined): Remembered {
  return packed ? JSON.parse(inflateRawSync(packed).toString()) : { idParts: {} };
}

/** Id parts are kept in the order of their last write, so the oldest are dropped first when the row is full. */
function pack(remembered: Remembered, maxParts = MAX_ID_PARTS): Uint8Array {
  const kept = Object.entries(remembered.idParts).slice(-maxParts);
  const packed = deflateRawSync(JSON.stringify({ ...remembered, idParts: Object.fromEntries(kept) }));
  return packed.length <= MAX_PACKED_BYTES ? packed : pack(remembered, Math.floor(kept.length * 0.9));
}

/** An id part is written again once a day, and whenever it is no longer among the newest quarter of `MAX_ID_PARTS`. */
function staleParts({ idParts }: Remembered, parts: string[]): string[] {
  const known = Object.keys(idParts);
  const atRisk = new Set(known.slice(0, Math.max(known.length - MAX_ID_PARTS / 4, 0)));
  return parts.filter((part) => idParts[part] !== today() || atRisk.has(part));
}

export function createAccountMemory(store: MemoryStore): AccountMemory {
  const cache = new LRUCache<string, Remembered>({
    maxSize: CACHED_PARTS,
    sizeCalculation: ({ idParts }) => Object.keys(idParts).length + 1,
    ttl: CACHE_MS,
  });

  async function recall(account: AccountKey, { fresh } = { fresh: false }): Promise<Remembered> {
    const cached = fresh ? undefined : cache.get(memoryKey(account));
    if (cached) return cached;
    const stored = unpack(await store.read(account));
    cache.set(memoryKey(account), stored);
    return stored;
  }

  async function change(account: AccountKey, edit: (remembered: Remembered) => void): Promise<Remembered> {
    let written: Uint8Array | undefined;
    await store.update(account, (packed) => {
      const remembered = unpack(packed);
      edit(remembered);
      written = pack(remembered);
      return written;
    });
    const stored = unpack(written);
    cache.set(memoryKey(account), stored);
    return stored;
  }

  return {
    recall,
    async rememberParts(account, parts) {
      if (staleParts(await recall(account), parts).length === 0) return;
      const stored = await change(account, ({ idParts }) => {
        for (const part of parts) {
          delete idParts[part];
          idParts[part] = today();
        }
      });
      if (!parts.every((part) => part in stored.idParts))
        throw new RangeError('The id parts of one answer do not fit.');
    },
    async rememberZone(account, timeZone) {
      await change(account, (remembered) =>
        Object.assign(remembered, timeZone ? { timeZone } : {}, { zoneSoughtOn: today() }),
      );
    },
  };
}

export const memoryPartition = (tenantId: string): string => `accounts ${tenantId}`;

/** The rows are in the `ratelimits` table, which is swept and never backed up, so an unused row expires by itself. */
export function tableMemoryStore(storage: Storage): MemoryStore {
  const table = once(() => storage<Expiring & { packed: Uint8Array }>('ratelimits'));
  return {
    read: async (account) => (await table().get(memoryPartition(account.tenantId), account.userId))?.row.packed,
    update: (account, change) =>
      table().update(memoryPartition(account.tenantId), account.userId, (row) => ({
        packed: change(row?.packed),
        expiresAt: expiryIn(ROW_LIFE_SECONDS),
      })),
  };
}

import { LRUCache } from 'lru-cache';
import { atMost } from '../../lib/at-most.ts';
import { MINUTE_MS } from '../../lib/content/time.ts';
import { Failure, invalidArguments } from '../../lib/errors.ts';
import { readAll } from '../../lib/graph/paging.ts';
import { PERHAPS_AN_ID, path, restId, SURELY_AN_ID, withQuery } from '../../lib/graph/urls.ts';
import { spelling } from '../../mcp/kit/arguments.ts';
import { someNames } from '../../mcp/kit/gather.ts';
import type { Context } from '../../mcp/kit/operation.ts';
import { text } from '../../mcp/kit/parameters.ts';
import { orFailure } from '../common/optional.ts';
import { type FolderTree, readFolderTree } from './folder-tree.ts';

export const WELL_KNOWN_FOLDERS = new Set(
  `archive clutter conflicts conversationhistory deleteditems drafts inbox junkemail localfailures msgfolderroot outbox
  recoverableitemsdeletions scheduled searchfolders sentitems serverfailures syncissues`.split(/\s+/),
);
const EVERYDAY_NAMES = new Map(
  Object.entries({
    sent: 'sentitems',
    deleted: 'deleteditems',
    trash: 'deleteditems',
    junk: 'junkemail',
    spam: 'junkemail',
    draft: 'drafts',
  }),
);
// People give their own folders these names too, and then mean those.
const ORDINARY_WORDS = ['clutter', 'conflicts', 'scheduled'];
const SIBLINGS_PER_REQUEST = 250;
const MAX_SIBLINGS = 5000;
const NAMES_SUGGESTED = 30;

export const folder = text(2000, 'inbox, sentitems, drafts, archive, or a name, path or id').trim();

// A well-known folder keeps its id for the life of its mailbox.
const wellKnownIds = new LRUCache<string, string>({ ...atMost(20_000), ttl: 60 * MINUTE_MS });

export function childFolders({ mailbox }: Context, parentId: string | undefined): string {
  return mailbox + (parentId ? path`/mailFolders/${parentId}/childFolders` : '/mailFolders');
}

export const comparable = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/\s*[/\\]\s*/g, '/')
    .trim();

/** A folder's own id. A message names its folder by that, never by a well-known name. */
export async function folderIdOf({ graph, mailbox, account }: Context, nameOrId: string): Promise<string> {
  const target = withQuery(mailbox + path`/mailFolders/${nameOrId}`, { $select: 'id' });
  const key = `${account.tenantId} ${account.userId} ${target}`;
  const known = wellKnownIds.get(key);
  if (known) return known;
  const { id } = await graph.get<{ id: string }>(target);
  if (WELL_KNOWN_FOLDERS.has(nameOrId)) wellKnownIds.set(key, id);
  return id;
}

/** The one folder, at any depth, whose path ends as written. */
async function findNested(
  context: Context,
  written: string,
  reading?: Promise<FolderTree>,
): Promise<string | undefined> {
  const tree = await orFailure(reading ?? readFolderTree(context));
  if (tree instanceof Failure) return undefined;
  const paths = tree.folders.map(({ id }) => ({ id, whole: tree.pathOf(id) ?? '' }));
  const [match, ...others] = paths.filter(({ whole }) => `/${comparable(whole)}`.endsWith(`/${written}`));
  if (!match) return undefined;
  if (others.length > 0) {
    const candidates = someNames([match, ...others].map(({ whole }) => whole));
    throw invalidArguments(`Several folders have that name: ${candidates}. Give the whole path of one.`);
  }
  context.note(`The folder is ${JSON.stringify(match.whole)}.`);
  return match.id;
}

/**
 * The fallback for a name that starts no folder path. It tries a nested folder, an everyday word such as `trash`, and a
 * short id.
 */
async function findElsewhere(
  context: Context,
  written: string,
  names: string[],
  tree?: Promise<FolderTree>,
): Promise<string | undefined> {
  const usual = EVERYDAY_NAMES.get(names[0] ?? '');
  if (usual) return resolveFolder(context, [usual, ...names.slice(1)].join('/'), tree);
  const nested = await findNested(context, names.join('/'), tree);
  if (nested || !PERHAPS_AN_ID.test(written)) return nested;
  const id = await orFailure(folderIdOf(context, written));
  if (id instanceof Failure && id.code !== 'bad_request' && id.code !== 'not_found') throw id;
  return id instanceof Failure ? undefined : id;
}

/** The folders directly inside a folder, or at the top of the mailbox. `reason` says why some may be missing. */
async function childrenOf(
  context: Context,
  parent: string | undefined,
  reading?: Promise<FolderTree>,
): Promise<{ rows: { id: string; displayName: string }[]; reason?: string }> {
  if (!reading) {
    const target = withQuery(childFolders(context, parent), { $select: 'id,displayName', $top: SIBLINGS_PER_REQUEST });
    return readAll(context.graph, target, { limit: MAX_SIBLINGS });
  }
  const isWellKnown = !parent || WELL_KNOWN_FOLDERS.has(parent);
  const [{ folders }, id] = await Promise.all([
    reading,
    isWellKnown ? folderIdOf(context, parent ?? 'msgfolderroot') : parent,
  ]);
  const children = folders.filter(({ parentFolderId }) => parentFolderId === id);
  return { rows: children.map(({ id, displayName = '' }) => ({ id, displayName })) };
}

/**
 * What Graph takes for a folder that was given by id, name or path: its id or its well-known name. A caller that reads
 * the folder tree anyway passes it, which saves a request for each step of the path.
 */
export async function resolveFolder(context: Context, written: string, tree?: Promise<FolderTree>): Promise<string> {
  if (SURELY_AN_ID.test(written)) return restId(written.replace(/%3d/gi, '='));
  let rest = comparable(written).split('/').filter(Boolean);
  let id: string | undefined;
  const first = spelling(rest[0] ?? '');
  const isOrdinary = ORDINARY_WORDS.includes(first);
  if (WELL_KNOWN_FOLDERS.has(first) && !isOrdinary) id = spelling(rest.shift() ?? '');

  while (rest.length > 0) {
    const { rows, reason } = await childrenOf(context, id, tree);
    const wanted = `${rest.join('/')}/`;
    // A folder's own name may hold a slash, so the longest name that fits is taken.
    const [match] = rows
      .filter(({ displayName }) => wanted.startsWith(`${comparable(displayName)}/`))
      .sort((a, b) => b.displayName.length - a.displayName.length);
    if (!match) {
      if (reason) throw new Failure('upstream', reason);
      const elsewhere = !id && (await findElsewhere(context, written, rest, tree));
      if (elsewhere) return elsewhere;
      if (!id && isOrdinary && rest.length === 1) return first;
      const names = rows.slice(0, NAMES_SUGGESTED).map(({ displayName }) => displayName);
      throw new Failure(
        'not_found',
        `Outlook returned 404: the requested item does not exist or is not visible to the connected user. Resolve ids with the listing or search tools first. No folder ${JSON.stringify(rest[0])} is among ${JSON.stringify(names)}.`,
      );
    }
    id = match.id;
    rest = rest.slice(comparable(match.displayName).split('/').length);
  }
  return id ?? 'msgfolderroot';
}

/** The folders directly inside a folder, as far as one request gives them. */
export function firstSubfolders(
  context: Context,
  folderId: string,
): Promise<{ rows: { id: string; childFolderCount?: number }[]; complete: boolean }> {
  const target = withQuery(childFolders(context, folderId), {
    $select: 'id,childFolderCount',
    $top: SIBLINGS_PER_REQUEST,
  });
  return readAll(context.graph, target, { limit: SIBLINGS_PER_REQUEST, maxRequests: 1 });
}

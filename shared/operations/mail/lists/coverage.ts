import { Failure } from '../../../lib/errors.ts';
import { path } from '../../../lib/graph/urls.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { plural } from '../../../mcp/kit/text.ts';
import { orFailure } from '../../common/optional.ts';
import { type Discarded, markDiscarded, readDiscardedOrSay } from '../discarded.ts';
import { readFolderTree } from '../folder-tree.ts';
import { firstSubfolders, folderIdOf, resolveFolder, WELL_KNOWN_FOLDERS } from '../folders.ts';
import type { Message } from '../message.ts';

export interface FolderChoice {
  folderId?: string;
  includeSubfolders?: boolean;
  includeDiscarded: boolean;
}

/** Which folders a list or a search covers. */
export interface Coverage {
  collection: string;
  /** Set when the collection holds more than is wanted. */
  keep?: Promise<(message: Message) => boolean>;
  /** Most of the collection may be unwanted. */
  isNarrow?: boolean;
  /** For a heading. */
  description: string;
  mark(rows: Message[]): Promise<Message[]>;
  /** Notes that subfolders were left out, if there are any. */
  noteSubfolders(): Promise<void>;
}

const DISCARDED_NAMES: Discarded = new Map([
  ['deleteditems', 'deleted'],
  ['junkemail', 'junk'],
]);

/** Starts reading the discarded folders at once, so that this overlaps with the request for the mail. */
function marking(context: Context): { discarded: Promise<Discarded>; mark: Coverage['mark'] } {
  const discarded = readDiscardedOrSay(context);
  // A failure surfaces where the promise is awaited, unless the list itself has failed before.
  discarded.catch(() => undefined);
  return { discarded, mark: (rows) => discarded.then((folders) => rows.map((row) => markDiscarded(folders, row))) };
}

function wholeMailbox(context: Context, includeDiscarded: boolean): Coverage {
  const { discarded, mark } = marking(context);
  const coverage = { collection: `${context.mailbox}/messages`, mark, noteSubfolders: async () => undefined };
  if (includeDiscarded) return { ...coverage, description: 'all folders' };
  const keep = discarded.then((folders) => (message: Message) => !folders.has(message.parentFolderId ?? ''));
  return { ...coverage, keep, description: 'without Junk and Deleted Items' };
}

function oneFolder(context: Context, folder: string): Coverage {
  const discardedIn = DISCARDED_NAMES.get(folder);
  const markByName: Coverage['mark'] = async (rows) =>
    discardedIn ? rows.map((row) => ({ ...row, discardedIn })) : rows;
  return {
    collection: context.mailbox + path`/mailFolders/${folder}/messages`,
    description: 'without subfolders',
    mark: WELL_KNOWN_FOLDERS.has(folder) ? markByName : marking(context).mark,
    async noteSubfolders() {
      const children = await orFailure(firstSubfolders(context, folder));
      if (!(children instanceof Failure) && children.complete && children.rows.length === 0) return;
      context.note(`Subfolders are not covered. Name one, or set ${context.nameOf('includeSubfolders')}.`);
    },
  };
}

/** Undefined for a word such as `all`, unless the user has a folder of that name. */
async function folderOrAll(context: Context, written: string): Promise<string | undefined> {
  const folder = await orFailure(resolveFolder(context, written));
  if (!(folder instanceof Failure)) return folder;
  if (folder.code === 'not_found' && /^all(?:[ _]?(?:folders|mail))?$/i.test(written)) return undefined;
  throw folder;
}

export async function coverageOf(context: Context, choice: FolderChoice): Promise<Coverage> {
  const folder = choice.folderId && (await folderOrAll(context, choice.folderId));
  if (!folder) return wholeMailbox(context, choice.includeDiscarded);
  if (!choice.includeSubfolders) return oneFolder(context, folder);
  const [id, tree] = await Promise.all([folderIdOf(context, folder), orFailure(readFolderTree(context))]);
  const subtree = tree instanceof Failure ? undefined : tree.subtree(id);
  if (!subtree) context.partial('The subfolders could not be listed, so they are not covered.');
  const covered = { noteSubfolders: async () => undefined };
  if (!subtree || subtree.size === 1) return { ...oneFolder(context, folder), ...covered, description: '' };
  return {
    ...wholeMailbox(context, true),
    keep: Promise.resolve((message) => subtree.has(message.parentFolderId ?? '')),
    isNarrow: true,
    description: `with ${plural(subtree.size - 1, 'subfolder')}`,
  };
}

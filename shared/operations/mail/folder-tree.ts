import { Failure } from '../../lib/errors.ts';
import { readAll } from '../../lib/graph/paging.ts';
import { withQuery } from '../../lib/graph/urls.ts';
import type { Context } from '../../mcp/kit/operation.ts';

export interface TreeFolder {
  id: string;
  displayName?: string;
  parentFolderId?: string;
  totalItemCount?: number;
  unreadItemCount?: number;
}

export interface FolderTree {
  folders: TreeFolder[];
  /** Such as `Inbox/Clients/Acme`. Undefined for a folder that Outlook does not show. */
  pathOf(folderId: string | undefined): string | undefined;
  /** The folder's id, and those of the folders at any depth below it. */
  subtree(folderId: string): Set<string>;
}

const MAX_FOLDERS = 10_000;

/** Every folder of the mailbox. Graph's folder list gives one level at a time, but a delta query gives all of them. */
export async function readFolderTree({ graph, mailbox }: Context, { maxRequests = 50 } = {}): Promise<FolderTree> {
  const target = withQuery(`${mailbox}/mailFolders/delta`, {
    $select: 'displayName,parentFolderId,totalItemCount,unreadItemCount',
  });
  const options = { limit: MAX_FOLDERS, maxRequests, prefer: ['odata.maxpagesize=500'] };
  const { rows: folders, complete, reason } = await readAll<TreeFolder>(graph, target, options);
  if (!complete) throw new Failure('upstream', reason ?? `The mailbox has more than ${folders.length} folders.`);
  const byId = new Map(folders.map((folder) => [folder.id, folder]));

  /** From the folder up to the top of the mailbox. */
  function ancestry(folderId = ''): TreeFolder[] {
    const chain: TreeFolder[] = [];
    let folder = byId.get(folderId);
    while (folder && !chain.includes(folder)) {
      chain.push(folder);
      folder = byId.get(folder.parentFolderId ?? '');
    }
    return chain;
  }

  return {
    folders,
    pathOf(folderId) {
      const names = ancestry(folderId).map(({ displayName }) => displayName);
      return names.reverse().join('/') || undefined;
    },
    subtree(folderId) {
      const below = folders.filter(({ id }) => ancestry(id).some(({ parentFolderId }) => parentFolderId === folderId));
      return new Set([folderId, ...below.map(({ id }) => id)]);
    },
  };
}

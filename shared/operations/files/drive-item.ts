import { MAX_DOCUMENT_BYTES } from '../../lib/content/documents/read-document.ts';
import type { File } from '../../lib/content/file-kind.ts';
import { Failure } from '../../lib/errors.ts';
import { GraphFailure } from '../../lib/graph/errors.ts';
import { transfer } from '../../lib/graph/preauthenticated.ts';
import { path } from '../../lib/graph/urls.ts';
import type { Context } from '../../mcp/kit/operation.ts';

export interface DriveItem {
  id: string;
  name?: string;
  size?: number;
  webUrl?: string;
  lastModifiedDateTime?: string;
  lastModifiedBy?: { user?: { displayName?: string; email?: string } };
  createdBy?: { user?: { displayName?: string; email?: string } };
  parentReference?: { driveId?: string };
  folder?: object;
  remoteItem?: DriveItem;
  file?: { mimeType?: string };
  '@microsoft.graph.downloadUrl'?: string;
}

/** The ids behind a file's reference. */
export type FileIds = { driveId: string; fileId: string };

const REFUSALS: Record<number, string> = {
  400: 'Microsoft does not know this as a link to a file in OneDrive or SharePoint (400).',
  403: "SharePoint returned 403: the connected user may not open this file. Ask the file's owner to share it.",
  404: 'SharePoint returned 404: no file is at this link. It may have been moved or deleted.',
};

function explained(error: unknown): unknown {
  const refusal = error instanceof GraphFailure && error.code !== 'reconnect' && REFUSALS[error.status];
  return refusal ? new Failure(error.code, refusal) : error;
}

/** Graph resolves the link, so we never fetch an address that a caller or a message chose. */
export async function itemAt({ graph }: Context, link: URL): Promise<DriveItem> {
  const target = `/shares/u!${Buffer.from(link.href).toString('base64url')}/driveItem`;
  try {
    // This preference opens a sharing link for one request, and leaves the file's permissions as they are.
    return await graph.get<DriveItem>(target, { prefer: ['redeemSharingLinkIfNecessary'] });
  } catch (error) {
    // SharePoint's own 401 is about the link. A new sign-in would not help.
    if (error instanceof GraphFailure && error.graph.code === 'unauthenticated') {
      throw new Failure(
        'forbidden',
        'SharePoint returned 401: the link may lead to a personal OneDrive or another organization.',
      );
    }
    throw explained(error);
  }
}

export async function itemById({ graph }: Context, { driveId, fileId }: FileIds): Promise<DriveItem> {
  try {
    return await graph.get<DriveItem>(path`/drives/${driveId}/items/${fileId}`);
  } catch (error) {
    throw explained(error);
  }
}

/** Undefined when its owner allows no download. */
export async function downloadItem({ graph }: Context, item: DriveItem): Promise<File | undefined> {
  const { name = '', size = 0, file, '@microsoft.graph.downloadUrl': downloadUrl } = item;
  if (!downloadUrl) return undefined;
  if (size > MAX_DOCUMENT_BYTES) {
    throw new Failure(
      'too_large',
      `The file is ${size} bytes, above the ${MAX_DOCUMENT_BYTES}-byte limit of a document read as text`,
    );
  }
  const { bytes } = await transfer(graph, downloadUrl, { method: 'GET', maxBytes: MAX_DOCUMENT_BYTES });
  return { bytes, name, contentType: file?.mimeType ?? null };
}

import { DAY_MS, utcTimestamp } from '../../../lib/content/time.ts';
import { gather } from '../../../mcp/kit/gather.ts';
import type { Context } from '../../../mcp/kit/operation.ts';
import { type DriveItem, downloadItem, type FileIds, itemById } from '../../files/drive-item.ts';
import { searchFiles } from '../../files/search-files.ts';
import { documentText } from '../document-text.ts';
import { type Finding, type Inquiry, isInPeriod, judged } from './finding.ts';
import { isParty, type Party } from './party.ts';
import { documentPassage } from './passages.ts';
import { atLeast, termsIn } from './terms.ts';

const FILES_READ = 4;
const FILES_READ_FOR_A_PASSAGE = 2;
const MAX_BYTES_READ = 3_000_000;
const MAX_TEXT_LENGTH = 200_000;

const idsOf = ({ id, parentReference }: DriveItem): FileIds => ({
  driveId: parentReference?.driveId ?? '',
  fileId: id,
});
const modifiedAt = (item: DriveItem): number => Date.parse(item.lastModifiedDateTime ?? '') || 0;

/** A file stays its author's and its OneDrive owner's when someone else edits it. */
function isFileOf(party: Party, { lastModifiedBy, createdBy, webUrl = '' }: DriveItem): boolean {
  // A OneDrive's address holds its owner's sign-in name, with underscores for the dots and the @.
  const oneDrive = 'address' in party && `-my.sharepoint.com/personal/${party.address.replace(/[.@]/g, '_')}/`;
  if (oneDrive && webUrl.toLowerCase().includes(oneDrive)) return true;
  return [lastModifiedBy, createdBy].some((who) =>
    isParty(party, { name: who?.user?.displayName, address: who?.user?.email }),
  );
}

/** Microsoft's snippet can be hidden text, so the words around a match come from the file itself. */
async function visibleText(context: Context, item: DriveItem): Promise<string | undefined> {
  const file = await downloadItem(context, await itemById(context, idsOf(item)));
  const text = file && (await documentText(context, file));
  return text !== undefined && text.length <= MAX_TEXT_LENGTH ? text : undefined;
}

export async function findInFiles(context: Context, inquiry: Inquiry): Promise<Finding[]> {
  const { terms, asked = terms, needed, party, since, until } = inquiry;
  if (terms.length === 0) return [];
  const day = (instant: number): string => utcTimestamp(instant).slice(0, 10);
  const clauses = [
    ...atLeast(needed, asked),
    ...(since === undefined ? [] : [`LastModifiedTime>=${day(since - DAY_MS)}`]),
    ...(until === undefined ? [] : [`LastModifiedTime<=${day(until + DAY_MS)}`]),
  ];
  const { items, complete } = await searchFiles(context, { clauses, words: asked.map(({ written }) => written) });
  if (!complete)
    context.partial('Only the files that Microsoft ranks highest were looked at. Give more words for others.');
  const wanted = items.filter((item) => isInPeriod(inquiry, modifiedAt(item)) && (!party || isFileOf(party, item)));
  const small = wanted.filter(({ size = 0 }) => size <= MAX_BYTES_READ);
  const unexplained = small.filter(({ name }) => termsIn(name, terms).length < terms.length).slice(0, FILES_READ);
  // A file that matches by its name is a match whether or not it can be read, so a failure there needs no note.
  const named = small.slice(0, FILES_READ_FOR_A_PASSAGE).filter((item) => !unexplained.includes(item));
  const naming = { what: 'Files found but not read', nameOf: ({ name }: DriveItem) => name ?? '' };
  const read = (item: DriveItem): Promise<string | undefined> => visibleText(context, item);
  const readings = await Promise.all([
    gather(context, unexplained, naming, read),
    gather({ partial: () => undefined }, named, naming, read),
  ]);
  const texts = new Map(readings.flatMap((reading) => [...reading]));

  return wanted.flatMap((item): Finding[] => {
    const text = texts.get(item);
    const match = judged(terms, item.name ?? '', text ?? '');
    // The index does not say which words matched, so it proves that the file holds them only if the query required all
    // of them.
    const isByIndex = text === undefined && match.matched.length < terms.length && needed === terms.length;
    if (!isByIndex && match.matched.length < needed) return [];
    const finding: Finding = {
      source: 'files',
      thread: item.id,
      ids: idsOf(item),
      link: item.webUrl ?? null,
      at: modifiedAt(item),
      remarks: isByIndex ? 'matched inside, not read' : undefined,
      who: item.lastModifiedBy?.user?.displayName ?? '',
      title: item.name ?? '',
      passage: documentPassage(text ?? '', terms, item.name ?? ''),
      companions: [],
      ...match,
    };
    return [isByIndex ? { ...finding, matched: terms } : finding];
  });
}

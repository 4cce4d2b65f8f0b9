/** What `organize_messages` is asked to do, and what that means for one message. */

import * as z from 'zod';
import { removeInvisible } from '../../../lib/content/invisible.ts';
import { SECOND_MS } from '../../../lib/content/time.ts';
import { instantOf } from '../../../lib/content/time-input.ts';
import { invalidArguments } from '../../../lib/errors.ts';
import { spelling } from '../../../mcp/kit/arguments.ts';
import type { Arguments, Context } from '../../../mcp/kit/operation.ts';
import { splitList, text } from '../../../mcp/kit/parameters.ts';
import type { Message } from '../message.ts';
import { flagStatus } from '../parameters.ts';
import { type Flag, flagPatch } from './flag.ts';

export interface TriageMessage extends Message {
  '@odata.etag'?: string;
  isReadReceiptRequested?: boolean | null;
}

export interface Changes {
  isRead?: boolean;
  flag?: Flag;
  addCategories: string[];
  removeCategories: string[];
  sendReceipts: boolean;
  /** The id of the folder to move to. */
  destination?: string;
}

export const TRIAGE_FIELDS =
  'id,subject,from,isRead,isDraft,isReadReceiptRequested,flag,categories,parentFolderId,conversationId,receivedDateTime';

const MAX_CATEGORY_LENGTH = 255;

export const changeInput = {
  isRead: z.boolean().optional(),
  unread: z.boolean().optional(),
  flag: flagStatus,
  flagStart: text(100).optional(),
  flagDue: text(100).optional(),
  addCategories: text(2000).optional(),
  removeCategories: text(2000).optional(),
  moveTo: text(2000, 'A folder').trim().optional(),
  sendReceipts: z.boolean().optional().describe('Let marking as read send read receipts'),
};

/** Outlook takes two categories that differ only in case for one. */
export const includesCategory = (names: string[] | undefined, name: string): boolean =>
  (names ?? []).some((other) => other.toLowerCase() === name.toLowerCase());

function categoriesIn(written = ''): string[] {
  const names = splitList(removeInvisible(written).text).map((name) => name.replace(/^"(.*)"$/, '$1').trim());
  if (names.some(({ length }) => length === 0 || length > MAX_CATEGORY_LENGTH)) {
    throw invalidArguments(`A category's name has from 1 to ${MAX_CATEGORY_LENGTH} characters.`);
  }
  return names.filter((name, index) => !includesCategory(names.slice(0, index), name));
}

/** A date alone sets the flag too, and a due date of `none` removes the flag's dates. */
function readFlag({ nameOf, timeZone }: Context, args: Arguments<typeof changeInput>): Flag | undefined {
  const { flag: status = 'flagged', flagStart, flagDue } = args;
  if (!flagStart && !flagDue) return args.flag && { status };
  if (status === 'notFlagged') throw invalidArguments('A cleared flag takes no dates.');
  const dropsDates = spelling(flagDue ?? '') === 'none';
  const read = (written: string | undefined, key: string): number | undefined =>
    written ? Math.floor(instantOf(written, timeZone, nameOf(key)) / SECOND_MS) * SECOND_MS : undefined;
  return {
    status,
    start: read(flagStart, 'flagStart'),
    due: dropsDates ? undefined : read(flagDue, 'flagDue'),
    dropsDates,
  };
}

export function readChanges(context: Context, args: Arguments<typeof changeInput>): Changes {
  const { nameOf } = context;
  const { unread, moveTo, sendReceipts = false } = args;
  const flag = readFlag(context, args);
  if (unread !== undefined && unread === args.isRead) throw invalidArguments(`unread contradicts ${nameOf('isRead')}.`);
  const isRead = unread === undefined ? args.isRead : !unread;
  const [addCategories, removeCategories] = [categoriesIn(args.addCategories), categoriesIn(args.removeCategories)];
  const inBoth = addCategories.find((name) => includesCategory(removeCategories, name));
  if (inBoth) throw invalidArguments(`The category ${JSON.stringify(inBoth)} cannot be both added and removed.`);
  if (isRead === undefined && !flag && !moveTo && addCategories.length + removeCategories.length === 0) {
    const choices = ['isRead', 'flag', 'addCategories', 'removeCategories', 'moveTo'].map(nameOf);
    throw invalidArguments(`Give at least one of ${choices.join(', ')}.`);
  }
  return { isRead, flag, addCategories, removeCategories, sendReceipts };
}

/** Exchange sends the receipt as soon as the message is marked as read, and Graph has no way to hold it back. */
export function wouldSendReceipt(message: TriageMessage, { isRead }: Changes): boolean {
  return isRead === true && !message.isRead && message.isReadReceiptRequested === true;
}

/** The fields that still differ from what is wanted. Undefined when none does. */
export function patchFor(message: TriageMessage, changes: Changes): object | undefined {
  const { isRead, flag, addCategories, removeCategories, sendReceipts } = changes;
  const { categories: before = [] } = message;
  const kept = before.filter((name) => !includesCategory(removeCategories, name));
  const added = addCategories.filter((name) => !includesCategory(before, name));
  const mayMark = sendReceipts || !wouldSendReceipt(message, changes);
  const newFlag = flag && flagPatch(message, flag);
  const patch = {
    ...(isRead !== undefined && isRead !== message.isRead && mayMark && { isRead }),
    ...(newFlag && { flag: newFlag }),
    // Graph replaces the whole list.
    ...((added.length > 0 || kept.length < before.length) && { categories: [...kept, ...added] }),
  };
  return Object.keys(patch).length > 0 ? patch : undefined;
}

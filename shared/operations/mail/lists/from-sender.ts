import type { Context } from '../../../mcp/kit/operation.ts';
import { addressOf, isInternalName, senderFilter } from '../../common/addresses.ts';
import { internalNamesOf } from '../internal-names.ts';
import type { Message } from '../message.ts';
import type { Condition } from './conditions.ts';

const ANY_INTERNAL_SENDER = "startswith(from/emailAddress/address,'/o=')";

/**
 * A filter on a sender's address misses their mail that shows Exchange's internal name, so all such mail is asked for
 * too. If another person's comes, the list is read again for the names that are the sender's.
 */
export async function readWithInternalNames<Result>(
  context: Context,
  conditions: Condition[],
  readList: (conditions: Condition[]) => Promise<Result>,
): Promise<Result> {
  const condition = conditions.find(({ sender }) => sender);
  if (!condition?.sender) return readList(conditions);
  const { address, filterWith } = condition.sender;

  function read(others: string[], holds: (message: Message) => boolean): Promise<Result> {
    const filter = filterWith(`(${[senderFilter(address), ...others].join(' or ')})`);
    return readList(conditions.map((one) => (one === condition ? { ...one, filter, holds } : one)));
  }

  const met: Message[] = [];
  const page = await read([ANY_INTERNAL_SENDER], (message) => {
    if (isInternalName(message.from)) met.push(message);
    return isInternalName(message.from) || addressOf(message.from) === address;
  });
  if (met.length === 0) return page;

  const names = await internalNamesOf(context, address, met);
  if (met.every(({ from }) => names.includes(addressOf(from)))) return page;
  return read(names.map(senderFilter), ({ from }) => {
    const shown = addressOf(from);
    // The filter also matches another person's longer name. Any other internal name is Graph's own match of the address.
    const isGraphsMatch = isInternalName(from) && !names.some((name) => shown.startsWith(name));
    return shown === address || names.includes(shown) || isGraphsMatch;
  });
}

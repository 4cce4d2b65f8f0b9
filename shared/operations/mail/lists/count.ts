import type { Answer, Context } from '../../../mcp/kit/operation.ts';
import { joined } from '../../../mcp/kit/text.ts';
import type { Coverage } from './coverage.ts';
import type { MessagePage } from './newest-first.ts';

export type Total = NonNullable<MessagePage['matches']>;

export const totalText = ({ count, isExact }: Total): string => (isExact ? `${count} in total` : `at least ${count}`);
export const totalFields = ({ count, isExact }: Total): Record<string, number> => ({
  [isExact ? 'total' : 'totalAtLeast']: count,
});

export function answerCount(context: Context, total: Total, { description }: Coverage): Answer {
  if (!total.isExact) context.partial('There are too many to count. Count shorter periods, and add them up.');
  const head = `${joined(', ', `Mail: ${totalText(total)}`, description)}.`;
  return context.output.asText ? { entries: [{ head }] } : { data: totalFields(total) };
}

import * as z from 'zod';
import { removeInvisible } from '../../lib/content/invisible.ts';
import { id, text, zoneName } from '../../mcp/kit/parameters.ts';

export const calendarId = id('Name or id').optional();
export const timeZone = zoneName.optional();

/**
 * A parameter for text that may be mailed to others. It can hold nothing that is invisible to the person who approves
 * it.
 */
export function outgoing(maxLength: number, description?: string): z.ZodString {
  return text(maxLength, description).overwrite((value) => removeInvisible(value).text.trim());
}

export const comment = outgoing(255, 'Mailed with a response or a cancellation').optional();

const RESPONSE_WORDS: [RegExp, string][] = [
  [/^(unanswered|none|not.?responded|no.?(response|reply)|pending|needs.?action)$/i, 'unanswered'],
  [/^(tentative(ly.?accept(ed)?)?|maybe)$/i, 'tentative'],
  [/^(accept(ed)?|yes)$/i, 'accept'],
  [/^(declined?|no)$/i, 'decline'],
];

/** Our word for an answer to an invitation, given Graph's or an everyday one. */
export function plainResponse(written: unknown): unknown {
  return RESPONSE_WORDS.find(([form]) => form.test(String(written).trim()))?.[1] ?? written;
}

/** The properties that can be both set on an event and searched for. */
export const traits = {
  isAllDay: z.boolean().optional(),
  importance: z.enum(['low', 'normal', 'high']).optional(),
  sensitivity: z.enum(['normal', 'personal', 'private', 'confidential']).optional(),
  showAs: z.enum(['free', 'tentative', 'busy', 'oof', 'workingElsewhere']).optional(),
  categories: text(1000, 'Comma list').optional(),
};

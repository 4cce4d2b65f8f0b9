import { ianaZone } from '../../lib/content/zones.ts';
import type { CallState } from './audited-call.ts';
import type { BaseContext } from './operation.ts';
import { OUTPUTS, type Output, type Tier } from './output.ts';
import type { Verb } from './verb.ts';

export interface Defaults {
  output: Output;
  /** Undefined when nobody has chosen one. An operation that calls Graph then uses the mailbox's own. */
  timeZone?: string;
}

export function baseContext(
  verb: Pick<Verb, 'name' | 'nameOf'>,
  args: Record<string, unknown>,
  defaults: Defaults,
  state: CallState,
): BaseContext {
  const { remarks } = state;
  return {
    output: args.output ? OUTPUTS[args.output as Tier] : defaults.output,
    timeZone: (typeof args.timeZone === 'string' && ianaZone(args.timeZone)) || (defaults.timeZone ?? 'UTC'),
    toolName: verb.name,
    nameOf: verb.nameOf,
    note: (text) => remarks.notes.add(text),
    countItems(shown) {
      state.itemsShown = shown;
    },
    partial(reason) {
      remarks.notes.add(reason);
      remarks.partial = true;
    },
  };
}

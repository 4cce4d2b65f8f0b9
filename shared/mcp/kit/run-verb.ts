import { ianaZone } from '../../lib/content/zones.ts';
import { Failure } from '../../lib/errors.ts';
import { createGraphClient } from '../../lib/graph/client.ts';
import { type Cursor, decodeCursor, encodeCursor, withoutUserId, withUserId } from '../../lib/graph/cursor.ts';
import { GraphFailure, type Service } from '../../lib/graph/errors.ts';
import { createPacer } from '../../lib/graph/pacing.ts';
import type { RetryPolicy } from '../../lib/graph/retries.ts';
import type { TokenSource } from '../../lib/graph/token-source.ts';
import { path } from '../../lib/graph/urls.ts';
import { once } from '../../lib/once.ts';
import type { AccountMemory } from '../../lib/storage/account-memory.ts';
import type { Keys } from '../../lib/storage/keys.ts';
import { isPersonalAccount } from '../../services/identity/login-host.ts';
import type { ToolResult } from '../endpoint.ts';
import type { CallState } from './audited-call.ts';
import { FREE_BESIDE_CURSOR, requireSameList } from './cursor-arguments.ts';
import { defaultZone, mailboxZone } from './mailbox-zone.ts';
import type { BaseContext, Context } from './operation.ts';
import { OUTPUTS, type Output, type Tier } from './output.ts';
import { callReferences, type References } from './references.ts';
import { toResult } from './results.ts';
import type { Verb } from './verb.ts';
import { screenFor } from './withholding.ts';

type Collected = Record<string, unknown>;

export interface Defaults {
  output: Output;
  /** Undefined when nobody has chosen one. An operation that calls Graph then uses the mailbox's own. */
  timeZone?: string;
}

/** Everything that a surface has settled by the time an operation can run. */
export interface CallSetup
  extends Defaults,
    Pick<Context, 'account' | 'policy' | 'provenanceTag' | 'maxAttachmentBytes' | 'lacks' | 'confirm'> {
  keys: Keys;
  graphUrl: string;
  retry: RetryPolicy;
  tokens: TokenSource;
  readOnly: boolean;
  memory: AccountMemory;
  cursorBinding: string;
  /** The connectors' contract ignores other arguments beside a cursor. Elsewhere one that differs is refused. */
  ignoresArgumentsBesideCursor?: boolean;
  /** The address of the mailbox that a `mailbox` argument names, once the surface has allowed it. */
  openMailbox?(written: string, context: Context): Promise<string>;
}

export function baseContext(
  verb: Pick<Verb, 'name' | 'nameOf'>,
  args: Collected,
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

/** Opens a cursor with whichever of the bindings it was made for. */
export async function openCursor<Owner>(
  keys: Keys,
  text: string,
  service: Service,
  bindings: [binding: string, owner: Owner][],
): Promise<[Cursor, Owner]> {
  const refusal = `Invalid cursor for ${service}: pass the nextCursor from a previous page of the same tool`;
  for (const [binding, owner] of bindings) {
    const cursor = await decodeCursor(keys, binding, text);
    if (cursor === 'expired')
      throw new Failure('invalid_cursor', `${refusal}. This one expired after 24 hours; start again.`);
    if (cursor !== 'invalid') return [cursor, owner];
  }
  throw new Failure('invalid_cursor', refusal);
}

/** A cursor repeats its first call's arguments, apart from those that only shape the page. */
function argumentsOf(sent: Collected, cursor: Cursor | undefined): Collected {
  if (!cursor) return sent;
  const free = Object.entries(sent).filter(([key, value]) => FREE_BESIDE_CURSOR.includes(key) && value !== undefined);
  return { ...cursor.args, ...Object.fromEntries(free) };
}

/** A reference that could not be stored would not open later, so Graph's ids then take its place. */
async function withKeptReferences(references: References, run: () => Promise<ToolResult>): Promise<ToolResult> {
  const result = await run().catch(async (error: unknown) => {
    const spellOut = await references.keep();
    if (spellOut && error instanceof Failure) error.message = spellOut(error.message);
    throw error;
  });
  const spellOut = await references.keep();
  if (!spellOut) return result;
  const content = result.content.map((block) =>
    block.type === 'text' ? { ...block, text: spellOut(block.text) } : block,
  );
  return { ...result, content };
}

/** Graph answers 404, not 403, for a mailbox that the user may not open, and no list would give a better id. */
function explainedForOtherMailbox(error: unknown): unknown {
  if (!(error instanceof GraphFailure && error.graph.code === 'ErrorItemNotFound')) return error;
  return new Failure(
    'not_found',
    'Outlook returned 404: that mailbox, or this part of it, is not shared with the user, or it does not hold the item. Its owner can share it in Outlook.',
  );
}

export async function runVerb(
  verb: Verb,
  collected: Collected,
  cursor: Cursor | undefined,
  setup: CallSetup,
  state: CallState,
): Promise<ToolResult> {
  const { keys, graphUrl: origin, retry, tokens, readOnly, account, memory } = setup;
  const { cursor: _cursor, account: _account, ...sent } = collected;
  state.account = account;
  const references = callReferences(verb, memory, account);
  const given = argumentsOf(sent, cursor);
  const expanded = await references.expand(given);
  if (cursor && !setup.ignoresArgumentsBesideCursor) requireSameList(verb, expanded, await references.expand(sent));
  const args = verb.check(expanded);
  const { deadline, stats, signal } = state;
  const personalAccount = isPersonalAccount(account);
  const pacer = createPacer(account);
  const screen = await screenFor(setup.policy.withhold);
  const graphFor = (mailbox: string): Context['graph'] =>
    screen.around(
      createGraphClient({
        origin,
        tokens,
        readOnly,
        personalAccount,
        retry,
        deadline,
        signal,
        stats,
        pacer,
        mailbox: mailbox.toLowerCase(),
      }),
    );

  const context: Context = {
    ...baseContext(verb, args, setup, state),
    account,
    policy: setup.policy,
    provenanceTag: setup.provenanceTag,
    maxAttachmentBytes: setup.maxAttachmentBytes,
    lacks: setup.lacks,
    confirm: setup.confirm,
    reference: references.make,
    openReference: references.open,
    mailboxZone: once(() => mailboxZone(context, memory)),
    graph: graphFor(account.upn),
    mailbox: '/me',
    resume: cursor && withUserId(cursor.position, account.userId),
    cursorFor: (position) =>
      encodeCursor(keys, setup.cursorBinding, { args: given, position: withoutUserId(position, account.userId) }),
  };
  const zone = args.timeZone || setup.timeZone ? undefined : await defaultZone(context, memory, !readOnly);
  if (zone) context.timeZone = zone.timeZone;
  const remarksAtStart = zone?.moved && structuredClone(state.remarks);
  if (typeof args.mailbox === 'string' && setup.openMailbox) {
    const address = await setup.openMailbox(args.mailbox, context);
    Object.assign(context, { mailbox: path`/users/${address}`, graph: graphFor(address) });
    context.note(`This is from the mailbox of ${address}. Pass the same mailbox with any of these ids.`);
  }
  if (cursor && given.output === 'raw' && cursor.args.output !== 'raw') {
    context.note('A cursor keeps the fields of its first page. Start again with output raw for every field.');
  }
  const result = withKeptReferences(references, async () => {
    const answer = await references
      .followMails(args, context)
      .then((followed) => verb.operation.run(followed, context))
      .catch((error: unknown) => {
        throw context.mailbox === '/me' ? error : explainedForOtherMailbox(error);
      });
    const withheld = screen.note();
    if (withheld) context.note(withheld);
    return toResult(answer, context.output, state.remarks);
  });
  const [movedTo] = zone?.moved ? await Promise.all([zone.moved, result.catch(() => {})]) : [];
  if (!movedTo) return result;
  // The read began in a zone that the mailbox has left, so it is made again.
  Object.assign(state.remarks, remarksAtStart);
  return runVerb(verb, collected, cursor, { ...setup, timeZone: movedTo }, state);
}

/** The part of KQL that Teams message search understands. */
import { badRequest, GraphError } from '../route.ts';
import { type Message, membersOf, type Participant } from './model.ts';

export type MessageTest = (message: Message) => boolean;

const DAY_MS = 86_400_000;
const ENTITIES: Record<string, string> = { nbsp: ' ', lt: '<', gt: '>', amp: '&', quot: '"' };
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;

/** The index ignores styles, so it holds text that a person cannot see too. */
export function indexedText({ contentType, content }: Message): string {
  if (contentType === 'text') return content;
  const text = content.replace(/<[^<>]*>/g, ' ').replace(/&(\w+);/g, (whole, name) => ENTITIES[name] ?? whole);
  return text.replace(/\s+/g, ' ').trim();
}

/** Microsoft documents that the search covers a message's attachments. Only their names are indexed here. */
function fileNames({ attachments }: Message): string {
  return attachments.flatMap(({ contentType, name }) => (contentType === 'reference' ? name : [])).join(' ');
}

/** Lower-case words with a space on each side. Each Japanese character counts as a word. */
function spacedWords(text: string): string {
  const words =
    text
      .toLowerCase()
      .replace(UNSPACED_SCRIPT, ' $& ')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return ` ${words.join(' ')} `;
}

/** Whole words only, unless the term ends in `*`. */
function contains(text: string, term: string): boolean {
  const wanted = spacedWords(term);
  return spacedWords(text).includes(term.endsWith('*') ? wanted.trimEnd() : wanted);
}

function isPerson(person: Pick<Participant, 'name' | 'upn'> | null, term: string): boolean {
  return person !== null && contains(`${person.name ?? ''} ${person.upn ?? ''}`, term);
}

/** The first and last millisecond of a time, or of the whole day in UTC that a bare date names. */
function boundsOf(text: string): [first: number, last: number] {
  const time = /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time)) throw badRequest(`The query has an invalid date: '${text}'.`);
  return [time, text.includes('T') ? time : time + DAY_MS - 1];
}

/** The index keeps whole seconds, a little after the message's own time. */
export const indexedAt = (time: number): number => Math.floor(time / 1000) * 1000 + 1000;

function sentTest(operator: string, value: string): MessageTest {
  const [start = '', end = start] = value.split('..');
  const [[from], [, to]] = [boundsOf(start), boundsOf(end)];
  return ({ createdAt }) => {
    const at = indexedAt(createdAt);
    const outcomes: Record<string, boolean> = { '>': at > to, '>=': at >= from, '<': at < from, '<=': at <= to };
    return outcomes[operator] ?? (at >= from && at <= to);
  };
}

function propertyTest(name: string, operator: string, value: string, userId: string): MessageTest | undefined {
  const flag =
    (test: MessageTest): MessageTest =>
    (message) =>
      test(message) === (value.toLowerCase() === 'true');
  switch (name.toLowerCase()) {
    case 'from':
      return ({ from }) => isPerson(from, value);
    case 'to':
      return ({ place, from }) =>
        place.kind === 'chat' &&
        place.type === 'oneOnOne' &&
        membersOf(place).some((member) => member.id !== from?.id && isPerson(member, value));
    case 'sent':
      return sentTest(operator, value);
    case 'mentions':
      return ({ mentions }) => mentions.some(({ id }) => id.replaceAll('-', '') === value.toLowerCase());
    case 'ismentioned':
      return flag(({ mentions }) => mentions.some(({ id }) => id === userId));
    case 'hasattachment':
      return flag(({ attachments }) => attachments.some(({ contentType }) => contentType === 'reference'));
    case 'isread':
      throw new GraphError(500, 'InternalServerError', 'The call failed, please try again.');
    default:
      return undefined;
  }
}

/** `words` holds the plain words and phrases, for highlighting. */
export function parseSearch(query: string, userId: string): { matches: MessageTest; words: string[] } {
  const malformed = (): Error => badRequest('The query string has a syntax error.');
  if (query.split('"').length % 2 === 0) throw malformed();
  const tokens: string[] = query.match(/[()]|(?:"[^"]*"|[^\s()"])+/g) ?? [];
  const words: string[] = [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;

  function term(token: string): MessageTest {
    const [, name, operator = '', value = ''] = /^(\w+)(:|=|[<>]=?)(.+)$/.exec(token) ?? [];
    const restriction = name && propertyTest(name, operator, value.replaceAll('"', ''), userId);
    if (restriction) return restriction;
    // An unknown property is searched for as text, and so usually finds nothing.
    const text = token.replaceAll('"', '');
    words.push(text);
    return (message) => contains(`${message.subject ?? ''} ${indexedText(message)} ${fileNames(message)}`, text);
  }

  function operand(): MessageTest {
    const token = tokens.shift();
    if (token === undefined || [')', 'AND', 'OR'].includes(token)) throw malformed();
    if (token === '(') {
      const group = anyOf();
      if (!take(')')) throw malformed();
      return group;
    }
    if (token !== 'NOT' && !/^-./.test(token)) return term(token);
    const excluded = token === 'NOT' ? operand() : term(token.slice(1));
    return (message) => !excluded(message);
  }

  function allOf(): MessageTest {
    const tests = [operand()];
    while (take('AND') || (tokens.length > 0 && tokens[0] !== 'OR' && tokens[0] !== ')')) tests.push(operand());
    return (message) => tests.every((test) => test(message));
  }

  function anyOf(): MessageTest {
    const tests = [allOf()];
    while (take('OR')) tests.push(allOf());
    return (message) => tests.some((test) => test(message));
  }

  const matches = anyOf();
  if (tokens.length > 0) throw malformed();
  return { matches, words };
}

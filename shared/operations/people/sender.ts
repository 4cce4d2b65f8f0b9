import type { Context } from '../../mcp/kit/operation.ts';
import { words } from './person.ts';
import { isName, matchName, type NameMatch, nameRefusal, resolvePerson } from './resolve-person.ts';
import { lookupRefusal } from './search-people.ts';

export interface Sender {
  /** KQL. */
  term: string;
  /** In lower case. Undefined when only the search index can match the sender, and it may match several. */
  address?: string;
  /** In lower case and without `@`. Set when a whole domain was named. */
  domain?: string;
}

const DOMAIN = /^(?:\*?@[^\s@]+|(?:[a-z\d-]+\.)+[a-z]{2,})$/;

/** Subdomains count, and so does a domain that is written without its ending, as in `@acme`. */
export function isInDomain(address: string, domain: string): boolean {
  const own = `.${address.slice(address.lastIndexOf('@') + 1)}`;
  return domain.includes('.') ? own.endsWith(`.${domain}`) : own.includes(`.${domain}.`);
}

export const senderTerm = (written: string): string => `from:"${written.replace(/^\*?@|["\\]/g, ' ').trim()}"`;

/** "Acme" fits the name of "Acme shipping desk", but means the company if that desk's address is at acme.example. */
function companyDomain({ account }: Context, name: string, { named }: NameMatch): string | undefined {
  const label = words(name).join('');
  const vouched = named.filter(({ isUnverified }) => !isUnverified);
  const domains = new Set(vouched.map(({ address }) => address.toLowerCase().replace(/^.*@/, '')));
  const [domain = '', another] = domains;
  const isOwn = isInDomain(account.upn.toLowerCase(), domain);
  return !another && !isOwn && domain.replaceAll('-', '').startsWith(`${label}.`) ? domain : undefined;
}

/**
 * A name that only strangers have given themselves is searched for as it stands, and so is any unresolved name without
 * people lookup. That vouches for nobody: it only narrows a list, whose rows show the addresses.
 */
async function senderByName(context: Context, name: string): Promise<Sender> {
  const notes: string[] = [];
  const match = await matchName({ ...context, note: (text) => notes.push(text) }, name);
  const domain = companyDomain(context, name, match);
  if (domain) {
    context.note(`${JSON.stringify(name)} was taken to be everyone at ${JSON.stringify(domain)}.`);
    return { term: senderTerm(domain), domain };
  }
  for (const note of notes) context.note(note);
  const address = match.person?.address.toLowerCase();
  if (address) return { term: senderTerm(address), address };
  const isStrangers = match.named.length > 0 && match.named.every(({ isUnverified }) => isUnverified);
  if (!isStrangers && !lookupRefusal(context)) throw nameRefusal(context, name, 'from', match);
  context.note(`People were matched by the name ${JSON.stringify(name)}, which anyone can use. Check the addresses.`);
  return { term: senderTerm(name) };
}

/** Whom a `from` argument names: one person, a domain, or anyone of that name. */
export async function senderOf(context: Context, given: string): Promise<Sender> {
  const written = given.trim();
  if (DOMAIN.test(written)) return { term: senderTerm(written), domain: written.replace(/^\*?@/, '').toLowerCase() };
  if (isName(written)) return senderByName(context, written);
  const address = (await resolvePerson(context, written, 'from')).address.toLowerCase();
  return { term: senderTerm(address), address };
}

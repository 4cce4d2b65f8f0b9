import { withoutAccents } from '../common/accents.ts';

export interface Person {
  name: string;
  address: string;
  jobTitle?: string;
  department?: string;
  phone?: string;
  /** The name may be one that a stranger put on a mail. It is offered as a candidate, and never taken unasked. */
  isUnverified?: boolean;
}

/** The words of a name, whatever their case, accents or punctuation. */
export function words(name: string): string[] {
  return withoutAccents(name).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Only whole words count. Microsoft also offers Daniela for Dan, and that is a guess. */
export function isNamed({ name, address }: Person, written: string): boolean {
  const own = words(name);
  const isMailboxName = address.toLowerCase().startsWith(`${written.trim().toLowerCase()}@`);
  return isMailboxName || words(written).every((word) => own.includes(word));
}

/** One entry for each address, in the order of first appearance. Later entries fill in what earlier ones lack. */
export function mergedByAddress(people: Person[]): Person[] {
  const byAddress = new Map<string, Person>();
  for (const person of people) {
    const key = person.address.toLowerCase();
    const known = byAddress.get(key) ?? person;
    byAddress.set(key, {
      ...known,
      jobTitle: known.jobTitle ?? person.jobTitle,
      department: known.department ?? person.department,
      phone: known.phone ?? person.phone,
      isUnverified: known.isUnverified && person.isUnverified,
    });
  }
  return [...byAddress.values()];
}

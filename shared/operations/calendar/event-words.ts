import type { Context } from '../../mcp/kit/operation.ts';
import { withoutAccents } from '../common/accents.ts';
import { addressText } from '../common/addresses.ts';
import type { CalendarEvent } from './event.ts';

// These words are dropped from a query. People say "the meeting with Dana about the renewal", but few subjects contain
// "meeting" or "about".
const FILLER = new Set(
  'a about an and appointment at call event for meeting meetings my of on our the to with'.split(' '),
);

/** The text in lower case and without accents, with single spaces. */
export function folded(text: string): string {
  return withoutAccents(text).replace(/\s+/g, ' ').trim();
}

/** What a query asks for: its words, and each quoted phrase as one. */
export function eventTermsOf(query: string): string[] {
  const written =
    folded(query)
      .replace(/[“”]/g, '"')
      .match(/"[^"]+"|[^\s",;:?!]+/g) ?? [];
  const telling = written.filter((term) => !FILLER.has(term));
  return (telling.length > 0 ? telling : written).map((term) => term.replaceAll('"', ''));
}

/** The names and addresses of an event's organizer and attendees, folded. */
export function peopleIn({ organizer, attendees }: CalendarEvent): string[] {
  return [organizer, ...(attendees ?? [])].map((person) => folded(addressText(person?.emailAddress)));
}

export function ownDomainOf({ account }: Context): string {
  return folded(account.upn.replace(/.*@/, ''));
}

/**
 * Whether every term occurs in the subject, the place, the categories or the people. The user's own domain is left
 * out, since a word of it would match every meeting.
 */
export function hasTerms(event: CalendarEvent, terms: string[], ownDomain: string): boolean {
  if (terms.length === 0) return true;
  const described = folded([event.subject, event.location?.displayName, ...(event.categories ?? [])].join(' | '));
  const people = peopleIn(event).join(' | ');
  const searched = `${described} | ${people.replaceAll(`@${ownDomain}`, '')}`;
  return terms.every((term) => searched.includes(term) || (term.includes('@') && people.includes(term)));
}

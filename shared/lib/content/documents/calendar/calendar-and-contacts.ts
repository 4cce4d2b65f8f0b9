import { load } from '../load.ts';
import type { DocumentWriter } from '../output.ts';
import { type Property, parseProperty, unfolded } from './properties.ts';
import { timeText, zoneResolver } from './times.ts';

interface Component {
  name: string;
  properties: Property[];
}

const HEADINGS = new Map(
  Object.entries({
    VEVENT: '[Event]',
    VTODO: '[Task]',
    VJOURNAL: '[Journal entry]',
    VCARD: '[Contact]',
    VFREEBUSY: '[Free and busy times]',
  }),
);
const TIMES = new Map(
  Object.entries({
    DTSTART: 'Start',
    DTEND: 'End',
    DUE: 'Due',
    'RECURRENCE-ID': 'Replaces the occurrence of',
    EXDATE: 'Except',
    RDATE: 'Also on',
    COMPLETED: 'Completed',
  }),
);
const LABELS = new Map(
  Object.entries({
    METHOD: 'Purpose',
    SUMMARY: 'Subject',
    DURATION: 'Duration',
    RRULE: 'Repeats',
    EXRULE: 'Does not repeat',
    LOCATION: 'Location',
    ORGANIZER: 'Organizer',
    ATTENDEE: 'Attendee',
    STATUS: 'Status',
    'PERCENT-COMPLETE': 'Percent complete',
    CONTACT: 'Contact',
    RESOURCES: 'Resources',
    SEQUENCE: 'Revision',
    DESCRIPTION: 'Description',
    COMMENT: 'Comment',
    CATEGORIES: 'Categories',
    URL: 'Link',
    FREEBUSY: 'Busy',
    'X-MICROSOFT-SKYPETEAMSMEETINGURL': 'Join',
    FN: 'Name',
    N: 'Name parts',
    NICKNAME: 'Nickname',
    ORG: 'Organization',
    TITLE: 'Title',
    ROLE: 'Role',
    EMAIL: 'Email',
    TEL: 'Phone',
    ADR: 'Address',
    IMPP: 'Chat',
    BDAY: 'Birthday',
    ANNIVERSARY: 'Anniversary',
    NOTE: 'Note',
  }),
);

const ATTACHMENTS_NOT_READ = 'Files that are attached to an event are not read.';

const unescaped = (value: string): string =>
  value.replace(/\\([n,;\\])/gi, (_match, escaped) => (/n/i.test(escaped) ? '\n' : escaped));

function propertyText(property: Property): string {
  const { name, parameters, value } = property;
  const parts = /^(?:N|ADR|ORG)$/.test(name)
    ? value
        .split(/(?<!\\);/)
        .filter(Boolean)
        .join(', ')
    : value;
  const text = unescaped(parts)
    .replace(/^mailto:/i, '')
    .trim();
  if (!text || !LABELS.has(name) || (name === 'SEQUENCE' && text === '0')) return '';
  const details = ['TYPE', 'ROLE', 'PARTSTAT'].flatMap((key) => parameters.get(key)?.toLowerCase() ?? []).join(', ');
  const label = parameters.get('FBTYPE')?.toUpperCase() === 'FREE' ? 'Free' : LABELS.get(name);
  return `${label}${details && ` (${details})`}: ${parameters.has('CN') ? `${parameters.get('CN')} <${text}>` : text}`;
}

/** Booking sites often give a description only in HTML, which Outlook shows. */
async function addDescription(html: string, output: DocumentWriter): Promise<void> {
  const { text, hiddenRemoved } = (await load(import('../../html/html-text.ts'))).htmlText(html);
  output.hiddenRemoved ||= hiddenRemoved;
  output.add(text && `Description: ${text}`);
}

/** Calendar and contact files, which share one syntax. Only what a calendar or an address book shows is kept. */
export async function readCalendarOrContacts(text: string, timeZone: string, output: DocumentWriter): Promise<void> {
  const lines = unfolded(text);
  const resolve = zoneResolver(lines);
  const components: Component[] = [{ name: '', properties: [] }];
  const open = [...components];
  for (const line of lines) {
    const property = parseProperty(line);
    if (property.name === 'BEGIN') {
      const component = { name: property.value.trim().toUpperCase(), properties: [] };
      if (open.length === 1 || HEADINGS.has(component.name)) components.push(component);
      open.push(component);
    } else if (property.name !== 'END') open.at(-1)?.properties.push(property);
    else if (open.length > 1) open.pop();
  }
  for (const { name, properties } of components) {
    output.add(HEADINGS.get(name) ?? '');
    const find = (wanted: string): Property | undefined => properties.find((property) => property.name === wanted);
    const start = find('DTSTART');
    const startZone = start?.value.endsWith('Z') ? 'UTC' : start?.parameters.get('TZID');
    const isAllDay = /^true/i.test(find('X-MICROSOFT-CDO-ALLDAYEVENT')?.value ?? '');
    // Outlook may write a whole day as midnight in the sender's zone, and shows it on that date in every zone.
    const plain = (time: string): string => (isAllDay ? time.trim().replace(/T000000$/, '') : time.trim());
    const setting = { timeZone, resolve, start: start && plain(start.value) };
    for (const property of properties) {
      const label = TIMES.get(property.name);
      const times = label && property.value.split(',').map((time) => timeText(plain(time), property, setting));
      // A rule's weekdays and clock time are those of the event's own zone, which may differ from the reader's.
      const ruleZone = property.name === 'RRULE' && startZone && startZone !== timeZone ? ` (in ${startZone})` : '';
      const range = property.parameters.get('RANGE')?.toUpperCase() === 'THISANDFUTURE' ? ', and all later ones' : '';
      output.add(times ? `${label}: ${times.join(', ')}${range}` : propertyText(property) + ruleZone);
    }
    if (find('ATTACH')) output.omissions.add(ATTACHMENTS_NOT_READ);
    const html = find('X-ALT-DESC')?.value;
    if (html && !unescaped(find('DESCRIPTION')?.value ?? '').trim()) await addDescription(unescaped(html), output);
  }
}

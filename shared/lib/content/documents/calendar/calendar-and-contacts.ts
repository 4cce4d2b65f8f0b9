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
  }),
);
const LABELS = new Map(
  Object.entries({
    METHOD: 'Purpose',
    SUMMARY: 'Subject',
    DURATION: 'Duration',
    RRULE: 'Repeats',
    LOCATION: 'Location',
    ORGANIZER: 'Organizer',
    ATTENDEE: 'Attendee',
    STATUS: 'Status',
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

function propertyText(property: Property): string {
  const { name, parameters, value } = property;
  const parts = /^(?:N|ADR|ORG)$/.test(name)
    ? value
        .split(/(?<!\\);/)
        .filter(Boolean)
        .join(', ')
    : value;
  const text = parts
    .replace(/\\([n,;\\])/gi, (_match, escaped) => (/n/i.test(escaped) ? '\n' : escaped))
    .replace(/^mailto:/i, '')
    .trim();
  if (!text || !LABELS.has(name) || (name === 'SEQUENCE' && text === '0')) return '';
  const details = ['TYPE', 'ROLE', 'PARTSTAT'].flatMap((key) => parameters.get(key)?.toLowerCase() ?? []).join(', ');
  return `${LABELS.get(name)}${details && ` (${details})`}: ${parameters.has('CN') ? `${parameters.get('CN')} <${text}>` : text}`;
}

/** Calendar and contact files, which share one syntax. Only what a calendar or an address book shows is kept. */
export function readCalendarOrContacts(text: string, timeZone: string, output: DocumentWriter): void {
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
    const start = properties.find((property) => property.name === 'DTSTART');
    const startZone = start?.value.endsWith('Z') ? 'UTC' : start?.parameters.get('TZID');
    const setting = { timeZone, resolve, start: start?.value.trim() };
    for (const property of properties) {
      const label = TIMES.get(property.name);
      const times = label && property.value.split(',').map((time) => timeText(time.trim(), property, setting));
      // A rule's weekdays and clock time are those of the event's own zone, which may differ from the reader's.
      const ruleZone = property.name === 'RRULE' && startZone && startZone !== timeZone ? ` (in ${startZone})` : '';
      output.add(times ? `${label}: ${times.join(', ')}` : propertyText(property) + ruleZone);
    }
  }
}

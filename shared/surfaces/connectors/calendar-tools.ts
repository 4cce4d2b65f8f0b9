import * as z from 'zod';
import { UnreadableTime } from '../../lib/content/time-iso.ts';
import { Failure } from '../../lib/errors.ts';
import { id, pageSize, text, zoneName } from '../../mcp/kit/parameters.ts';
import type { Verb } from '../../mcp/kit/verb.ts';
import { getEvent } from '../../operations/calendar/get-event.ts';
import { listCalendars } from '../../operations/calendar/list-calendars.ts';
import { listEvents } from '../../operations/calendar/list-events.ts';
import { listUpcomingEvents } from '../../operations/calendar/list-upcoming-events.ts';
import { tool } from './tool.ts';

const timeZone = zoneName.default('Europe/Copenhagen').describe('IANA or Windows name');

/** The connector's contract fixes the words of this one error. */
function inContractWords(error: unknown): never {
  if (!(error instanceof UnreadableTime)) throw error;
  const { argument, detail, code } = error;
  throw new Failure(code, `${argument} must be an ISO 8601 date-time, e.g. 2026-10-01T00:00:00Z${detail}`);
}

const listEventsByContract: typeof listEvents = {
  ...listEvents,
  run: (args, context) => listEvents.run(args, context).catch(inContractWords),
};

export const calendarTools: Verb[] = [
  tool(listCalendars),
  tool(listEventsByContract, {
    take: ['start', 'end', 'calendarId', 'timeZone', 'pageSize'],
    override: {
      start: text(100, 'ISO 8601 date-time'),
      end: text(100, 'ISO 8601 date-time, at most 92 days after start'),
      calendarId: id('From list_calendars. Omit for the default calendar').optional(),
      timeZone,
      pageSize: pageSize(50, 500),
      maxDays: z.int().default(92),
      countsAhead: z.boolean().default(false),
    },
  }),
  tool(getEvent, { override: { timeZone } }),
  tool(listUpcomingEvents, { override: { timeZone } }),
];

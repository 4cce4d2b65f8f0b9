/** Gives a series that keeps recurring unchanged one row in a text list. Each later day names that row's number. */
import type { Page } from '../../lib/graph/paging.ts';
import type { List, ListView } from '../../mcp/kit/answers.ts';
import type { Context, TextEntry } from '../../mcp/kit/operation.ts';
import type { EventPage } from './calendar-view.ts';
import type { CalendarEvent } from './event.ts';
import { eventFlags, placeAndOrganizer, subjectText } from './event-view.ts';
import { DAY_TEXT_LENGTH, whenText } from './when.ts';

type Agenda = Pick<List<CalendarEvent>, 'view'> & { page: Page<CalendarEvent> };

// With fewer, the note on references would cost more than the rows that it saves.
const FEWEST_FOLDED = 4;

/** Maps each occurrence that needs no row to the first one like it. One that clashes always keeps its row. */
function repeatsOf(page: Page<CalendarEvent> & Partial<EventPage>, zone: string): Map<CalendarEvent, CalendarEvent> {
  const alike = new Map<string, CalendarEvent[]>();
  for (const event of page.rows.filter((one) => one.seriesMasterId && !page.clashing?.has(one))) {
    const clock = whenText(event, zone).slice(DAY_TEXT_LENGTH);
    const row = [event.seriesMasterId, clock, eventFlags(event), subjectText(event), placeAndOrganizer(event)].join();
    alike.set(row, [...(alike.get(row) ?? []), event]);
  }
  const long = [...alike.values()].filter(({ length }) => length >= FEWEST_FOLDED);
  return new Map(long.flatMap(([first, ...later]) => later.map((event) => [event, first as CalendarEvent])));
}

function repeatsText(numbers: number[] = []): string {
  if (numbers.length <= 1) return numbers.length === 0 ? '' : `, with row ${numbers[0]} again at the same time`;
  return `, with rows ${numbers.slice(0, -1).join(', ')} and ${numbers.at(-1)} again at the same times`;
}

/** `view` must group its rows by day. Only text is folded. */
export function foldedAgenda(context: Context, page: Page<CalendarEvent>, view: ListView<CalendarEvent>): Agenda {
  const repeats = context.output.asText ? repeatsOf(page, context.timeZone) : new Map<never, never>();
  if (repeats.size === 0) return { page, view };
  context.note(
    `A row's reference stands only for the day that it is listed under. For a day on which the row comes again, also give that day as ${context.nameOf('eventDate')}.`,
  );
  const rows = page.rows.filter((event) => !repeats.has(event));
  const dayOf = (event: CalendarEvent): string => view.group?.(event) ?? '';
  const numbersByDay = new Map<string, number[]>();
  for (const event of page.rows) {
    const first = repeats.get(event);
    if (first) numbersByDay.set(dayOf(event), [...(numbersByDay.get(dayOf(event)) ?? []), rows.indexOf(first) + 1]);
  }
  const heading = (day: string): string => day + repeatsText(numbersByDay.get(day));
  const daysWithRows = new Set(rows.map(dayOf));
  const placeOf = (row?: CalendarEvent): number => (row ? page.rows.indexOf(row) : page.rows.length);

  /** A day that has only repeats has no row to stand above, so its line follows the row before it. */
  function daysAfter(row: CalendarEvent): TextEntry[] {
    const skipped = page.rows.slice(placeOf(row), placeOf(rows[rows.indexOf(row) + 1])).map(dayOf);
    return [...new Set(skipped)].filter((day) => !daysWithRows.has(day)).map((day) => ({ head: heading(day) }));
  }

  return {
    page: { rows, after: (count) => page.after(placeOf(rows[count])) },
    view: {
      ...view,
      group: (event) => heading(dayOf(event)),
      text: (event) => [view.text(event), daysAfter(event)].flat(),
    },
  };
}

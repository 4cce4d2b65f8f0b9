/** A To Do task or a Planner task, in one shape. */
import { DAY_MS, MINUTE_MS, wallClock } from '../../lib/content/time.ts';
import { path } from '../../lib/graph/urls.ts';
import { answerItem, type View } from '../../mcp/kit/answers.ts';
import type { Answer, Context, TextEntry } from '../../mcp/kit/operation.ts';
import { joined, labelled, oneLine } from '../../mcp/kit/text.ts';
import { dayAt } from '../calendar/days.ts';
import { dateOf, type GraphTime, instantAt } from '../calendar/event.ts';
import { dayText } from '../calendar/when.ts';

export interface TaskList {
  id: string;
  displayName?: string;
  wellknownListName?: string;
}

export interface ToDoTask {
  id: string;
  title?: string | null;
  body?: { content?: string | null } | null;
  status?: string;
  importance?: string;
  dueDateTime?: GraphTime | null;
  completedDateTime?: GraphTime | null;
  recurrence?: object | null;
  linkedResources?: { webUrl?: string | null; externalId?: string | null }[];
}

export interface PlannerTask {
  id: string;
  title?: string | null;
  planId?: string;
  dueDateTime?: string | null;
  completedDateTime?: string | null;
  percentComplete?: number;
  priority?: number;
}

export interface Task {
  id: string;
  /** Undefined for a Planner task. */
  listId?: string;
  /** The name of its list or plan. */
  group?: string;
  title: string;
  /** A date. */
  due?: string;
  isCompleted: boolean;
  /** A date. */
  completedOn?: string;
  isImportant: boolean;
  link?: string;
  /** Graph's own object. */
  original: ToDoTask | PlannerTask;
}

// Midnights before this UTC time belong to the same date, and later ones to the next. Hawaii's midnight is at 10:00
// UTC, and New Zealand's, in summer, at 11:00 UTC of the day before.
const DATE_LINE_MS = 10.5 * 60 * MINUTE_MS;
// Planner keeps a date as this time of day, at which most of the world has that date.
const PLANNER_DATE_MARK = 'T10:00:00';
const LOWEST_IMPORTANT_PRIORITY = 4;

/**
 * To Do keeps a due date as midnight in the zone that it was set in, and returns that instant without the zone. The
 * hour tells which midnight it was, whatever zone the reader is in now.
 */
function dueDateOf(time: GraphTime, zone: string): string {
  const instant = instantAt(time);
  const isOwnMidnight = wallClock(instant, zone).endsWith('T00:00:00');
  return isOwnMidnight ? dayAt(instant, zone) : dayAt(instant + DAY_MS - DATE_LINE_MS, 'UTC');
}

export function fromToDo(task: ToDoTask, list: TaskList, zone: string): Task {
  return {
    id: task.id,
    listId: list.id,
    group: list.displayName,
    title: task.title ?? '',
    due: task.dueDateTime ? dueDateOf(task.dueDateTime, zone) : undefined,
    isCompleted: task.status === 'completed',
    completedOn: task.completedDateTime ? dateOf(task.completedDateTime) : undefined,
    isImportant: task.importance === 'high',
    link: task.linkedResources?.[0]?.webUrl ?? undefined,
    original: task,
  };
}

export function fromPlanner(task: PlannerTask, plan: string | undefined, zone: string): Task {
  const dayOf = (time?: string | null): string | undefined =>
    time ? dayAt(Date.parse(time), time.includes(PLANNER_DATE_MARK) ? 'UTC' : zone) : undefined;
  return {
    id: task.id,
    group: plan,
    title: task.title ?? '',
    due: dayOf(task.dueDateTime),
    isCompleted: task.percentComplete === 100,
    completedOn: dayOf(task.completedDateTime),
    isImportant: (task.priority ?? 5) <= LOWEST_IMPORTANT_PRIORITY,
    original: task,
  };
}

export const tasksPath = (listId: string): string => path`/me/todo/lists/${listId}/tasks`;
export const taskPath = (listId: string, taskId: string): string => tasksPath(listId) + path`/${taskId}`;

export function isOverdue({ due, isCompleted }: Task, zone: string): boolean {
  return !isCompleted && due !== undefined && due < dayAt(Date.now(), zone);
}

/** A Planner task has no reference, since nothing here can change one. */
export function taskView({ reference, timeZone }: Context): View<Task> {
  return {
    raw: ({ original }) => ({ ...original }),
    json: (task) => ({
      id: task.id,
      source: task.listId ? 'todo' : 'planner',
      listId: task.listId ?? null,
      list: task.group ?? null,
      title: task.title,
      due: task.due ?? null,
      isOverdue: isOverdue(task, timeZone),
      isCompleted: task.isCompleted,
      completedOn: task.completedOn ?? null,
      isImportant: task.isImportant,
      link: task.link ?? null,
    }),
    text: (task) => ({
      head: joined(
        ' ',
        task.listId ? reference({ listId: task.listId, taskId: task.id }) : 'Planner',
        task.due ? `due ${dayText(task.due)}` : 'no due date',
        isOverdue(task, timeZone) && 'OVERDUE',
        task.isImportant && 'important',
        task.isCompleted && joined(' ', 'completed', task.completedOn),
      ),
      quoted: joined(' | ', oneLine(task.title, 255), task.group && `in ${oneLine(task.group, 60)}`),
    }),
  };
}

function linkedEntries(context: Context, task: Task): TextEntry[] {
  return [...[taskView(context).text(task)].flat(), { quoted: labelled({ Link: task.link }) }];
}

export function answerTask(context: Context, task: Task): Answer {
  return answerItem(context, { ...taskView(context), text: () => linkedEntries(context, task) }, task);
}

/** The answer to a write. `done` is a sentence. */
export function taskReceipt(context: Context, done: string, task: Task): Answer {
  return { entries: [{ head: done }, taskView(context).text(task)].flat() };
}

/** A To Do task or a Planner task, in one shape. */
import { path } from '../../lib/graph/urls.ts';
import { answerItem, type View } from '../../mcp/kit/answers.ts';
import type { Answer, Context, TextEntry } from '../../mcp/kit/operation.ts';
import { joined, labelled, oneLine } from '../../mcp/kit/text.ts';
import { dayAt } from '../calendar/days.ts';
import { dateOf, type GraphTime } from '../calendar/event.ts';
import { dayText } from '../calendar/when.ts';
import { type LinkedResource, plannerDueDate, toDoDueDate } from './due-date.ts';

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
  linkedResources?: LinkedResource[];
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
  /** Set for a task that has been started but not completed. */
  progress?: string;
  isImportant: boolean;
  link?: string;
  /** Graph's own object. */
  original: ToDoTask | PlannerTask;
}

const LOWEST_IMPORTANT_PRIORITY = 4;
const TO_DO_PROGRESS: Record<string, string> = {
  inProgress: 'in progress',
  waitingOnOthers: 'waiting on others',
  deferred: 'deferred',
};

export async function fromToDo(context: Context, task: ToDoTask, list: TaskList): Promise<Task> {
  return {
    id: task.id,
    listId: list.id,
    group: list.displayName,
    title: task.title ?? '',
    due: task.dueDateTime ? await toDoDueDate(context, task.dueDateTime, task.linkedResources) : undefined,
    isCompleted: task.status === 'completed',
    completedOn: task.completedDateTime ? dateOf(task.completedDateTime) : undefined,
    progress: TO_DO_PROGRESS[task.status ?? ''],
    isImportant: task.importance === 'high',
    link: task.linkedResources?.find(({ webUrl }) => webUrl)?.webUrl ?? undefined,
    original: task,
  };
}

export async function fromPlanner(context: Context, task: PlannerTask, plan?: string): Promise<Task> {
  const { dueDateTime, completedDateTime } = task;
  return {
    id: task.id,
    group: plan,
    title: task.title ?? '',
    due: dueDateTime ? await plannerDueDate(context, dueDateTime) : undefined,
    isCompleted: task.percentComplete === 100,
    completedOn: completedDateTime ? dayAt(Date.parse(completedDateTime), context.timeZone) : undefined,
    progress: task.percentComplete && task.percentComplete < 100 ? 'in progress' : undefined,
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
      progress: task.progress,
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
        task.progress,
        task.isCompleted && joined(' ', 'completed', task.completedOn),
      ),
      quoted: joined(' | ', oneLine(task.title, 255), task.group && `in ${oneLine(task.group, 60)}`),
    }),
  };
}

export function answerTask(context: Context, task: Task): Answer {
  const view = taskView(context);
  const text = (): TextEntry[] => [view.text(task), { quoted: labelled({ Link: task.link }) }].flat();
  return answerItem(context, { ...view, text }, task);
}

/** The answer to a write. `done` is a sentence. */
export function taskReceipt(context: Context, done: string, task: Task): Answer {
  return { entries: [{ head: done }, taskView(context).text(task)].flat() };
}

/** Chooses the news that fits on a page, and works out where the next page continues. */
import { type ReportItem, type ReportSection, type SectionHeading, takeInTurns } from '../report.ts';
import { compareKeys, type Findings, isPending, type News, type Progress, type SourceName } from './news.ts';

/** A source that is missing here has nothing more to give. */
export type ProgressBySource = Partial<Record<SourceName, Progress>>;

export const HEADINGS: Record<SourceName | 'forYou', SectionHeading> = {
  forYou: { key: 'forYou', title: 'Mentions and questions', rest: 'The cursor leads to them.', waiting: true },
  meetings: {
    key: 'meetings',
    title: 'Invitations and changed meetings',
    rest: 'Use the cursor, or calendar list_events.',
  },
  tasks: { key: 'tasks', title: 'Overdue tasks', rest: 'Use the cursor, or tasks list_tasks.' },
  mail: { key: 'mail', title: 'Mail threads', rest: 'Use the cursor, or mail list_messages.' },
  chats: { key: 'chats', title: 'Chats', rest: 'Use the cursor, or teams list_chats.' },
  channels: { key: 'channels', title: 'Channel threads', rest: 'Use the cursor, or teams read_channel.' },
};

/** Mentions and questions may take this share of the budget before the other sections get any. */
const FOR_YOU_SHARE = 0.7;

// A cursor and its notices take about as many tokens as this many rows.
const ROWS_PER_CURSOR = 4;

const byKey = (a: News, b: News): number => compareKeys(a.key, b.key);

/** With `isFirstLook`, minor news is only counted, and the cursor leads to it. */
export function fillPage(
  findings: Findings[],
  progress: ProgressBySource,
  { room, isFirstLook }: { room: number; isFirstLook: boolean },
): { sections: ReportSection[]; next: ProgressBySource } {
  const sources = findings.map(({ source, news, examinedBackTo }) => {
    const pending = news.filter((item) => isPending(progress[source] ?? {}, item)).sort(byKey);
    const [forYou, others] = [pending.filter((item) => item.forYou), pending.filter((item) => !item.forYou)];
    return { source, examinedBackTo, forYou, others };
  });
  const minorCount = findings.flatMap(({ news }) => news).filter(({ isMinor }) => isMinor).length;
  const skipsMinor = isFirstLook && minorCount > ROWS_PER_CURSOR;
  const offered = new Map(
    sources
      .flatMap(({ forYou, others }) => [forYou, others])
      .map((queue) => [queue, queue.filter(({ isMinor }) => !(skipsMinor && isMinor))]),
  );
  const counts = new Map<ReportItem[], number>();
  const take = (queues: News[][], tokens: number): number =>
    takeInTurns(
      queues.map((queue) => offered.get(queue) ?? []),
      counts,
      tokens,
    );
  const forYouQueues = sources.map(({ forYou }) => forYou);
  let left = room - take(forYouQueues, room * FOR_YOU_SHARE);
  left -= take(
    sources.map(({ others }) => others),
    left,
  );
  take(forYouQueues, left);
  const shown = (queue: News[]): News[] => queue.slice(0, counts.get(offered.get(queue) ?? []) ?? 0);
  const notShown = (queue: News[]): number => queue.length - shown(queue).length;

  const next: ProgressBySource = {};
  for (const { source, examinedBackTo, forYou, others } of sources) {
    const last = progress[source] ?? {};
    // Older questions matter more than the remaining ordinary news, so a source moves back in time first.
    if (notShown(forYou) === 0 && examinedBackTo !== undefined) next[source] = { before: examinedBackTo };
    else if (notShown(forYou) + notShown(others) > 0) {
      const [lastForYou, lastOther] = [shown(forYou).at(-1), shown(others).at(-1)];
      next[source] = {
        before: last.before,
        forYou: lastForYou?.key ?? last.forYou,
        others: lastOther?.key ?? last.others,
      };
    }
  }

  const first = {
    ...HEADINGS.forYou,
    items: forYouQueues.flatMap(shown).sort(byKey),
    notShown: forYouQueues.reduce((sum, queue) => sum + notShown(queue), 0),
  };
  const rest = sources.map(({ source, others }) => ({
    ...HEADINGS[source],
    items: shown(others),
    notShown: notShown(others),
  }));
  return { sections: [first, ...rest], next };
}

import type { CssNodePlain } from '@eslint/css-tree';
import { type Declaration, declarationsOf } from './declarations.ts';

export interface Keyframe {
  isFirst: boolean;
  isLast: boolean;
  declarations: Declaration[];
}

/** Text that goes within this time cannot be read. */
const GLIMPSE_SECONDS = 3;
/** Nobody waits longer than this for text to appear. */
const PATIENCE_SECONDS = 60;
const MAX_ANIMATIONS = 8;
const TIME = /(?<![\w.-])(-?[\d.]+)(m?s)\b/g;

/** The frames in the block of a `@keyframes` rule. */
export function keyframesOf(nodes: CssNodePlain[]): Keyframe[] {
  return nodes.flatMap((node) => {
    if (node.type !== 'Rule' || node.prelude.type !== 'Raw') return [];
    const offsets = node.prelude.value.toLowerCase().split(',');
    const isAt = (word: string, percent: number): boolean =>
      offsets.some((offset) => offset.trim() === word || Number.parseFloat(offset) === percent);
    const declarations = declarationsOf(node.block.children).filter(({ important }) => !important);
    return { isFirst: isAt('from', 0), isLast: isAt('to', 100), declarations };
  });
}

function seconds(value: string): number[] {
  return [...value.matchAll(TIME)].map(([, amount, unit]) => Number(amount) / (unit === 'ms' ? 1000 : 1));
}

/** The frames that one animation rests on. `setting` gives a longhand's value, or the shorthand's that set it. */
function restingFrames(
  frames: Keyframe[],
  setting: (name: string) => string,
  hides: (frame: Keyframe) => boolean,
): Keyframe[] {
  const has = (name: string, words: string): boolean =>
    setting(name)
      .split(' ')
      .some((word) => words.split(' ').includes(word));
  const [duration = 0] = seconds(setting('duration'));
  // The shorthand has several words, and its second time is the delay.
  const delay = seconds(setting('delay'))[setting('delay').includes(' ') ? 1 : 0] ?? 0;
  const count = has('iteration-count', 'infinite')
    ? Number.POSITIVE_INFINITY
    : Number(/(?<!\S)[\d.]+(?!\S)/.exec(setting('iteration-count'))?.[0] ?? 1);
  const [first, last] = [frames.filter(({ isFirst }) => isFirst), frames.filter(({ isLast }) => isLast)];
  const [start, end] = has('direction', 'reverse alternate-reverse') ? [last, first] : [first, last];
  const isPaused = has('play-state', 'paused');
  if (delay >= PATIENCE_SECONDS || (isPaused && delay > 0)) return has('fill-mode', 'backwards both') ? start : [];
  if (duration > 0 && delay >= 0 && (isPaused || duration >= PATIENCE_SECONDS) && start.some(hides)) return start;
  const length = delay + (duration && duration * count);
  if (length > GLIMPSE_SECONDS) {
    const neverShows = delay <= GLIMPSE_SECONDS && start.length > 0 && end.length > 0 && frames.every(hides);
    return neverShows && (length >= PATIENCE_SECONDS || has('fill-mode', 'forwards both')) ? end : [];
  }
  if (isPaused || !has('fill-mode', 'forwards both')) return [];
  return has('direction', 'alternate alternate-reverse') && count % 2 === 0 ? start : end;
}

/** The declarations with which an element's animations keep it hidden. An animation never reveals text. */
export function hidingAnimations(
  style: ReadonlyMap<string, string>,
  keyframes: ReadonlyMap<string, Keyframe[]>,
  hides: (declaration: Declaration) => boolean,
): Declaration[] {
  const listOf = (name: string): string[] => (style.get(`animation-${name}`) ?? '').split(',', MAX_ANIMATIONS);
  const resting = listOf('name').flatMap((written, index) => {
    const frames = keyframes.get(written.split(' ').find((word) => keyframes.has(word)) ?? '') ?? [];
    const setting = (name: string): string =>
      listOf(name)
        .at(index % listOf(name).length)
        ?.trim() ?? '';
    return restingFrames(frames, setting, ({ declarations }) => declarations.some(hides));
  });
  const winners = new Map(resting.flatMap(({ declarations }) => declarations).map((each) => [each.property, each]));
  return [...winners.values()].filter(hides);
}

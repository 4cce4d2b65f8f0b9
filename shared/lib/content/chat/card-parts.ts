import { textOf } from './json.ts';

export interface CardReader {
  /** An IANA name. */
  timeZone: string;
  /** Turns text that may hold HTML into plain text. */
  html(content: string): string;
  /** Called for a part that the card does not show. */
  hidden(): void;
}

export const MAX_CARD_DEPTH = 40;
export const TOO_DEEP = '[Parts of the card are nested too deeply to show.]';

export const labelled = (label: string, value: string): string =>
  [label.replace(/ ?:$/, ''), value].filter(Boolean).join(': ');

/** A button, with the first of the targets that is a web address. */
export function buttonText(label: string, targets: unknown[]): string {
  const address = targets.map(textOf).find((text) => /^https?:/i.test(text));
  if (!address) return label && `[button: ${label}]`;
  return `${label ? `[button: ${label}]` : '[link]'} (${address})`;
}

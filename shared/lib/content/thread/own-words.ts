import { contributionsOf } from './contributions.ts';
import {
  isBanner,
  isDisclaimer,
  isHello,
  isSignOff,
  outsideJoinBlock,
  startsJoinBlock,
  withoutGreeting,
} from './courtesies.ts';

export interface OwnWords {
  /** What the sender wrote, without greeting, banner, signature or quote. */
  lines: string[];
  /** The same for the first message that it quotes or forwards, when the sender added nothing. */
  quotedLines: string[];
  /** A signature or a quote follows the sender's words, so reading on would add nothing. */
  isComplete: boolean;
}

// Plain-text mail spells out its pictures and the targets of its links.
const DECORATION =
  /\[(?:image|cid|logo|https?)\b[^\]\n]{0,300}\]|(?<=\S) ?<(?:https?|mailto):[^\s<>]{1,2000}>|^(?!-- $)[-_=*~. ]{3,}$/gi;
const NAME = /^-? ?[A-ZÀ-Þ][a-zß-ž'’-]+(?: [A-ZÀ-Þ][A-Za-zß-ž'’.-]*){0,2}$/;
const CONTACT = /\+\d[\d ()-]{7}|\b(?:tel|phone|mobile?|[tmp])[.:] ?[\d(+]|\w@[\w-]+\.\w|www\./i;
const POSTSCRIPT = /^p\.? ?s\b/i;
// After these words, a name and a number are the message itself.
const LEADS_TO_NAME = /(?:[:,]|\b(?:call|contact|ask|is|are|to|for|with|from|of|by|at|and|details|number|address))$/i;
const MAX_NAME_LINE_LENGTH = 60;
const CONTACT_LINES = 4;
const LETTERHEAD_LINES = 2;
const LETTERHEAD_WORDS = 4;

const isSentence = (line: string): boolean =>
  line.length >= MAX_NAME_LINE_LENGTH || /[?:]$|[a-z] [a-z]+ .*\.$/.test(line);

/** How many lines of a letterhead, such as the firm's name, stand above the greeting. */
function letterheadLength(lines: string[]): number {
  const greeting = lines.slice(0, LETTERHEAD_LINES + 1).findIndex(isHello);
  const isLetterhead = (line: string): boolean => line.split(' ').length <= LETTERHEAD_WORDS && !/[.!?:\d]/.test(line);
  return greeting > 0 && lines.slice(0, greeting).every(isLetterhead) ? greeting : 0;
}

/** Whether the signature starts at this line. */
function startsSignature(lines: string[], index: number): boolean {
  const line = lines[index] ?? '';
  const next = lines[index + 1] ?? '';
  if (startsJoinBlock(line)) return true;
  // "Thanks." in the middle of a message is followed by a sentence, and a sign-off by a name.
  if (isSignOff(line)) return !/^thank/i.test(line) || !isSentence(next) || isDisclaimer(next);
  // The sender's own sentence may mention a confidential attachment, so a line with "I" or "can you" is not a
  // disclaimer.
  if (isDisclaimer(line) && !/\b(?:I|[Cc](?:an|ould) you)\b/.test(line)) return true;
  if (index === 0 || line.length > MAX_NAME_LINE_LENGTH || !NAME.test(line)) return false;
  const previous = lines[index - 1] ?? '';
  const following = lines.slice(index + 1, index + 1 + CONTACT_LINES);
  const hasContact = following.some((each) => each.length < 2 * MAX_NAME_LINE_LENGTH && CONTACT.test(each));
  if (/[.?!]$/.test(previous)) return !next || hasContact;
  return hasContact && line.includes(' ') && /(?: [a-z]+){3}$/.test(previous) && !LEADS_TO_NAME.test(previous);
}

function trimmed(written: string[]): { lines: string[]; isSigned: boolean } {
  const lines = written
    .map((line) =>
      line
        .replace(/^[>\s]+/, '')
        .replace(DECORATION, '')
        .trim(),
    )
    .filter(Boolean);
  lines.splice(0, letterheadLength(lines));
  while (lines[0] !== undefined) {
    const rest = isBanner(lines[0]) ? '' : withoutGreeting(lines[0]);
    if (rest) {
      lines[0] = rest;
      break;
    }
    lines.shift();
  }
  // A message that only says "Thanks!" keeps that as its point, but "Sent from my phone" is never one.
  const opening = lines[0] ?? '';
  const first = startsJoinBlock(opening) || (isSignOff(opening) && !/^(?:many )?thank|^cheers/i.test(opening)) ? 0 : 1;
  const end = lines.findIndex((_, index) => index >= first && startsSignature(lines, index));
  if (end < 0) return { lines, isSigned: false };
  return {
    lines: [...lines.slice(0, end), ...lines.slice(end).filter((line) => POSTSCRIPT.test(line))],
    isSigned: true,
  };
}

/** Finds the sender's own words in the visible text of a message, or in the start of it. */
export function ownWords(text: string): OwnWords {
  const all = outsideJoinBlock(text.split(/\r?\n/));
  const [own, ...quoted] = contributionsOf(all);
  const linesAt = (indexes: number[] = []): string[] => indexes.map((index) => all[index] ?? '');
  const { lines, isSigned } = trimmed(linesAt(own?.lines));
  const quotedLines =
    lines.length > 0 ? [] : trimmed(linesAt(quoted.find((each) => each.lines.length > 0)?.lines)).lines;
  // Answers may stand between or below lines that are marked as a quote.
  const hasUnmarkedQuote = quoted.some((each) => each.lines[0] !== undefined && !all[each.lines[0]]?.startsWith('>'));
  return { lines, quotedLines, isComplete: isSigned || hasUnmarkedQuote };
}

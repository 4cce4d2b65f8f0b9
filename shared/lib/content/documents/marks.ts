import { roman } from '../roman.ts';
import { symbolText } from '../symbol-fonts.ts';

const ORDINAL_OR_SIGN = /^(?:st|nd|rd|th|er|re|ème|e|o|a|TM|[®™©°*†‡]+)$/;

/** Marks the text itself, and leaves the white space around it outside the mark. */
function marked(text: string, mark: (core: string) => string): string {
  const core = text.trim();
  return core ? text.replace(core, () => mark(core)) : text;
}

/** Brackets anything longer than one number or word, so that a power or a fraction shows where it ends. */
export function grouped(text: string): string {
  return /^(?:[-−+]?[\p{N}.,]+|\p{L}+|.|\([^()]*\)|\[[^[\]]*\])$/u.test(text) ? text : `(${text})`;
}

/** A note mark 1 straight before 500 must not read as 1500. */
function script(core: string, text: string, next: string): string {
  return /\d$/.test(text) && /\d/.test(next) ? `(${core})` : grouped(core);
}

/** Superscript: 10^6, or 25^1 for a note mark. Endings such as the "nd" of 2nd mean the same without a mark. */
export const raised = (text: string, next = ''): string =>
  marked(text, (core) => (ORDINAL_OR_SIGN.test(core) ? core : `^${script(core, text, next)}`));
export const lowered = (text: string, next = ''): string => marked(text, (core) => `_${script(core, text, next)}`);
export const struck = (text: string): string => marked(text, (core) => `~~${core}~~`);

export interface Marks {
  isRaised?: boolean;
  isLowered?: boolean;
  isStruck?: boolean;
  /** A tracked change. */
  change?: 'inserted' | 'deleted';
}

// Unicode reserves these codes for use inside a program. Each pair opens and closes a mark.
const [RAISE, LOWER, STRIKE] = ['\ufdd0\ufdd1', '\ufdd2\ufdd3', '\ufdd4\ufdd5'];
const CHANGES = { inserted: '\ufdd6\ufdd7', deleted: '\ufdd8\ufdd9' };
const PENDING_MARK = /[\ufdd0-\ufdd9]/g;

/**
 * Tags one run of text. An editor splits a word into runs freely, so `writtenMarks` joins them before it marks them.
 */
export function withMarks(text: string, { isRaised, isLowered, isStruck, change }: Marks): string {
  const tagged = (inner: string, [open, close]: string): string => `${open}${inner}${close}`;
  if (change && text) return tagged(withMarks(text, { isRaised, isLowered, isStruck }), CHANGES[change]);
  if (!text.trim() || text.includes('\n')) return isStruck ? text.replace(/.+/g, struck) : text;
  const placed = isRaised || isLowered ? tagged(text, isRaised ? RAISE : LOWER) : text;
  return isStruck ? tagged(placed, STRIKE) : placed;
}

/** Turns the tags of `withMarks` into the marks that a reader sees. */
export function writtenMarks(text: string): string {
  if (text.search(PENDING_MARK) < 0) return text;
  const written = (from: string, [open, close]: string, mark: (inner: string, next: string) => string): string =>
    from
      .replace(new RegExp(`${close}( ?)${open}`, 'g'), '$1')
      .replace(new RegExp(`${open}([^${open}${close}]*)${close}(?=(.?))`, 'g'), (_all, inner: string, next: string) =>
        mark(inner, next),
      );
  const inserted = written(text, CHANGES.inserted, (inner) => `[inserted: ${inner}]`);
  const changed = written(inserted, CHANGES.deleted, (inner) => `[deleted: ${inner}]`);
  const scripts = written(written(changed, RAISE, raised), LOWER, lowered);
  return written(scripts, STRIKE, struck).replace(PENDING_MARK, '');
}

export type NumeralSystem = 'decimal' | 'padded' | 'letter' | 'cyrillic' | 'roman';

const ALPHABETS = { letter: 'abcdefghijklmnopqrstuvwxyz', cyrillic: 'абвгдежзиклмнопрстуфхцчшщыэюя' };

/** The number of a list item: 4, 04, d or iv. */
export function numeral(count: number, system: NumeralSystem, isUpperCase = false): string {
  if (system === 'decimal' || !(count >= 0 && count < 4000)) return String(count);
  if (system === 'padded') return String(count).padStart(2, '0');
  if (count === 0) return '0';
  const letters = (alphabet: string): string =>
    alphabet.charAt((count - 1) % alphabet.length).repeat(Math.ceil(count / alphabet.length));
  const text = system === 'roman' ? roman(count) : letters(ALPHABETS[system]);
  return isUpperCase ? text.toUpperCase() : text;
}

/** A tick, a cross or a box before an item says something. Any other bullet is written as a dash. */
export function bullet(character: string, font: string | undefined): string {
  const shown = symbolText(character, font);
  return /^[☐-☒✓-✘]$/u.test(shown) ? shown : '-';
}

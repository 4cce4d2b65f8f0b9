/** A column that is too narrow breaks an amount anywhere, and the first line alone would read as a wrong number. */
import { type Phrase, plainText } from './phrases.ts';

const WHOLE_NUMBER =
  /^[-–−(+]?\p{Sc}?[-–−]?(?:(?:0|[1-9]\d*)(?:[.,]\d\d)?|[1-9]\d{0,2}([.,'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d\d)?)\)?\p{Sc}?$/u;
// A shorter number fits any column, so what stands beneath it is another one.
const MIN_FIRST_LINE = 6;

/** Whether the lines of a cell make one number, although they are not all numbers by themselves. */
export function isBrokenAmount(lines: Phrase[]): boolean {
  if (lines.length < 2 || (lines[0] as Phrase).letters.length < MIN_FIRST_LINE) return false;
  const texts = lines.map(plainText);
  const whole = texts.join('');
  return /[.,]/.test(whole) && WHOLE_NUMBER.test(whole) && !texts.every((text) => WHOLE_NUMBER.test(text));
}

import { NO_RESULTS } from '../grid.ts';
import { formatted } from '../office/cell-formats.ts';
import { lacksSign } from '../signs.ts';
import { child, newElement, type Xml } from '../xml.ts';
import { cellText, type TextContext } from './text.ts';

/** A number, a date, a duration or a truth value. A spreadsheet shows no other text from these attributes. */
const VALUE = /^(?:[-+\d.:eEPTDHMSZ]{1,40}|true|false)$/;

/** A program other than a spreadsheet may store only a cell's value or its formula, and not how it is shown. */
function storedValue({ attributes }: Xml, { output }: TextContext): string {
  const { 'value-type': type, value, currency, formula } = attributes;
  const stored = attributes[`${type}-value`] ?? value;
  if (stored !== undefined) {
    if (type === 'string' && stored !== value) return stored;
    if (!type || !VALUE.test(stored.trim())) return output.withhold(stored).trim();
    if (type === 'percentage') return `${formatted(Number(stored) * 100, 'General', false)}%`;
    return currency && currency.length <= 3 ? `${stored} ${currency}` : stored;
  }
  if (formula) output.notes.add(NO_RESULTS);
  return formula?.replace(/^\w+:/, '') ?? '';
}

/** A cell's paragraphs hold its value as it is shown, in its number format. */
export function valueText(cell: Xml, style: string | undefined, scope: TextContext): string {
  const stored = child(cell, 'p') ? '' : storedValue(cell, scope);
  if (stored) cell.children.push({ ...newElement('p'), text: stored });
  cell.children.sort((first, second) => Number(first.name !== 'p') - Number(second.name !== 'p'));
  const text = cellText(cell, style, scope);
  if (!(Number(cell.attributes.value) < 0)) return text;
  const [shown = ''] = text.split('\n', 1);
  return lacksSign(shown, scope.styles.positiveText(style)) ? `-${text}` : text;
}

/** Excel saves each sheet of a workbook as a web page of its own, and lists them in a comment of the main page. */
import { htmlText } from '../../html/html-text.ts';
import type { DocumentWriter } from '../output.ts';
import { child, elementsIn } from '../xml.ts';

const [LIST_START, LIST_END] = ['<x:ExcelWorksheets>', '</x:ExcelWorksheets>'];
const SHEETS_MISSING = 'The workbook lists sheets that were not found in the file.';
const HIDDEN = /<x:Visible>\s*Sheet(?:Very)?Hidden/i;

/** The text of the sheets that show. It is undefined when the main page lists none that is hidden or found. */
export function webWorkbookText(
  main: string,
  takePage: (link: string) => string | undefined,
  output: DocumentWriter,
): string | undefined {
  const sheets: string[] = [];
  const [start, end] = [main.indexOf(LIST_START), main.lastIndexOf(LIST_END)];
  const list = start >= 0 && end > start ? main.slice(start, end + LIST_END.length) : '';
  for (const sheet of elementsIn(list, (name) => (name === 'ExcelWorksheet' ? 'whole' : undefined))) {
    const link = child(sheet, 'WorksheetSource')?.attributes.HRef;
    const page = link ? takePage(link) : undefined;
    // A sheet's options stand either in the list or in its own page.
    if (child(sheet, 'WorksheetOptions', 'Visible')?.text.includes('Hidden') || HIDDEN.test(page ?? '')) {
      output.hiddenRemoved = true;
      sheets.push('');
    } else if (page === undefined) output.omissions.add(SHEETS_MISSING);
    else {
      const { text, hiddenRemoved } = htmlText(page);
      output.hiddenRemoved ||= hiddenRemoved;
      sheets.push(`[Sheet: ${child(sheet, 'Name')?.text ?? ''}]\n${text}\n`);
    }
  }
  return sheets.length > 0 ? sheets.join('') : undefined;
}

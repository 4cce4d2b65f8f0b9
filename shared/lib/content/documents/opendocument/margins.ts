import { marginLine } from '../printed-margins.ts';
import { child, childrenNamed, isFalse, type Xml } from '../xml.ts';
import { Styles } from './styles.ts';
import { blocks, type TextContext, tidy } from './text.ts';

const kindOf = ({ name }: Xml): 'Header' | 'Footer' => (name.startsWith('header') ? 'Header' : 'Footer');
const shownParts = ({ children }: Xml): Xml[] => children.filter(({ attributes }) => !isFalse(attributes.display));

export const masterPages = (sheet: Xml | undefined): Xml[] =>
  childrenNamed(child(sheet, 'master-styles'), 'master-page');

/** Master pages have automatic styles of their own, whose names the body uses too. */
export function masterStyles(sheet: Xml | undefined): Styles {
  const styles = new Styles();
  for (const group of ['styles', 'automatic-styles']) styles.add(child(sheet, group));
  return styles;
}

export function addHeadersAndFooters(sheet: Xml | undefined, scope: TextContext): void {
  const inMargin: TextContext = { ...scope, styles: masterStyles(sheet) };
  const lines = masterPages(sheet)
    .flatMap(shownParts)
    .map((part) => {
      const text = tidy(blocks(part, inMargin));
      return text && `[${kindOf(part)}] ${text}`;
    });
  for (const line of new Set(lines)) scope.output.add(line);
}

/** The function that this returns gives the headers and footers that a master page prints around a sheet. */
export function sheetMargins(sheet: Xml | undefined, scope: TextContext): (master: string | undefined) => string {
  const inMargin: TextContext = { ...scope, styles: masterStyles(sheet), isSheetMargin: true };
  const masters = new Map(masterPages(sheet).map((master) => [master.attributes.name, master]));
  const known = new Map<Xml, string>();

  function partLine(part: Xml): string {
    const regions = part.children.filter(({ name }) => name.startsWith('region-'));
    const sections = (regions.length > 0 ? regions : [part]).map((region) => blocks(region, inMargin));
    return marginLine(kindOf(part), sections);
  }

  return (name) => {
    const master = masters.get(name);
    if (!master) return '';
    const text = known.get(master) ?? [...new Set(shownParts(master).map(partLine))].filter(Boolean).join('\n');
    known.set(master, text);
    return text;
  };
}

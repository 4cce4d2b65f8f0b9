import { bullet, type NumeralSystem, numeral } from '../marks.ts';
import { child, childrenNamed, descendants, setting, type Xml } from '../xml.ts';

const MAX_INHERITANCE = 12;

export interface WordStyles {
  /** A style and those that it is based on, nearest first. */
  chain(id: string | undefined): Xml[];
  /** The run properties that hold where nothing else is said. */
  defaults: Xml | undefined;
  defaultParagraph: string | undefined;
}

export function wordStyles(sheet: Xml | undefined): WordStyles {
  const styles = childrenNamed(sheet, 'style');
  const byId = new Map(styles.map((style) => [style.attributes.styleId, style]));
  return {
    chain(id) {
      const chain: Xml[] = [];
      for (
        let style = byId.get(id ?? '');
        style && chain.length < MAX_INHERITANCE;
        style = byId.get(setting(style, 'basedOn') ?? '')
      ) {
        chain.push(style);
      }
      return chain;
    },
    defaults: descendants(child(sheet, 'docDefaults'), 'rPr')[0],
    defaultParagraph: styles.find(({ attributes }) => attributes.type === 'paragraph' && attributes.default)?.attributes
      .styleId,
  };
}

/** Files older than .docx give the format of a list by its number. */
export const NUMBER_FORMATS = new Map([
  ...['decimal', 'upperRoman', 'lowerRoman', 'upperLetter', 'lowerLetter'].entries(),
  [22, 'decimalZero'],
  [23, 'bullet'],
  [58, 'russianLower'],
  [59, 'russianUpper'],
  [255, 'none'],
]);

/** Any other format, such as numbers in words, is written in digits. */
const SYSTEMS: [RegExp, NumeralSystem][] = [
  [/Letter$/, 'letter'],
  [/Roman$/, 'roman'],
  [/^decimalZero$/, 'padded'],
  [/^russian/, 'cyrillic'],
];

/** Legal numbering writes every level in digits: clause 2.1 or 2.01 under Article II. */
function countText(count: number, format = 'decimal', isLegal = false): string {
  const system = SYSTEMS.find(([name]) => name.test(format))?.[1] ?? 'decimal';
  if (isLegal && system !== 'padded') return String(count);
  return format === 'none' ? '' : numeral(count, system, /upper/i.test(format));
}

/** Counts list items as they come, and gives each its label. Contracts refer to their clauses by these. */
export function wordNumbering(part: Xml | undefined): (listId: string, depth: number) => string {
  const indexed = (parent: Xml | undefined, name: string, key: string): Map<string | undefined, Xml> =>
    new Map(childrenNamed(parent, name).map((element) => [element.attributes[key], element]));
  const definitions = indexed(part, 'abstractNum', 'abstractNumId');
  const byStyle = new Map(
    [...definitions.values()].map((definition) => [setting(definition, 'styleLink'), definition]),
  );
  const lists = indexed(part, 'num', 'numId');
  const counters = new Map<Xml, (number | undefined)[]>();
  const begun = new Set<string>();
  return (listId, depth) => {
    const list = lists.get(listId);
    const named = definitions.get(setting(list, 'abstractNumId'));
    // A list may take its levels from a list style, which another definition holds.
    const definition = byStyle.get(setting(named, 'numStyleLink') ?? '') ?? named;
    if (!definition || !(depth >= 0 && depth < 9)) return '';
    const overrides = indexed(list, 'lvlOverride', 'ilvl');
    const levels = indexed(definition, 'lvl', 'ilvl');
    const level = (at: number): Xml | undefined => child(overrides.get(String(at)), 'lvl') ?? levels.get(String(at));
    const first = (at: number): number => Number(setting(level(at), 'start') ?? 1);
    // Lists that share a definition count on from each other, unless one restarts.
    const counts = counters.get(definition) ?? [];
    // A deeper level starts again, unless it is set to do so only after higher levels, or never.
    for (let at = depth + 1; at < counts.length; at++)
      if (depth < Number(setting(level(at), 'lvlRestart') ?? at)) counts[at] = undefined;
    const restart = begun.has(`${listId} ${depth}`)
      ? undefined
      : setting(overrides.get(String(depth)), 'startOverride');
    for (let at = 0; at < depth; at++) counts[at] ??= first(at);
    counts[depth] = restart ? Number(restart) : (counts[depth] ?? first(depth) - 1) + 1;
    counters.set(definition, counts);
    begun.add(`${listId} ${depth}`);
    if (setting(level(depth), 'numFmt') === 'bullet') {
      const font = child(level(depth), 'rPr', 'rFonts')?.attributes.ascii;
      return '  '.repeat(depth) + bullet(setting(level(depth), 'lvlText') ?? '', font);
    }
    const isLegal = child(level(depth), 'isLgl') !== undefined;
    return (setting(level(depth), 'lvlText') ?? '')
      .slice(0, 80)
      .replace(/%([1-9])/g, (_match, place) =>
        countText(counts[place - 1] ?? first(place - 1), setting(level(place - 1), 'numFmt'), isLegal),
      );
  };
}

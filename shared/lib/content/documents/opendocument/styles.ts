import { child, childrenNamed, descendants, type Xml } from '../xml.ts';

export type Properties = Record<string, string | undefined>;

const MAX_INHERITANCE = 12;

/** The named and the automatic styles of an OpenDocument file. */
export class Styles {
  readonly #styles = new Map<string | undefined, Xml>();
  readonly #lists = new Map<string | undefined, Xml>();
  readonly #numberFormats = new Map<string | undefined, Xml>();
  readonly #positiveTexts = new Map<string | undefined, string>();
  readonly #resolved = new Map<string, Properties>();

  add(group: Xml | undefined): void {
    for (const style of childrenNamed(group, 'style')) this.#styles.set(style.attributes.name, style);
    for (const list of descendants(group, 'list-style', 'outline-style')) {
      this.#lists.set(list.name === 'outline-style' ? list.name : list.attributes.name, list);
    }
    for (const format of descendants(group, 'number-style', 'currency-style', 'percentage-style')) {
      this.#numberFormats.set(format.attributes.name, format);
    }
    this.#resolved.clear();
  }

  /** One group of a style's properties, such as `text-properties`, with those that it inherits. */
  properties(name: string | undefined, group: string, depth = 0): Properties {
    const style = this.#styles.get(name);
    if (!style || !name || depth > MAX_INHERITANCE) return {};
    const own = child(style, group)?.attributes;
    const line = own?.['text-line-through-type'];
    const key = `${group} ${name}`;
    const properties = this.#resolved.get(key) ?? {
      ...this.properties(style.attributes['parent-style-name'], group, depth + 1),
      // A color of its own ends the automatic color that a style inherits, which is stored as transparent.
      ...(own?.color && { 'use-window-font-color': 'false', opacity: '100%' }),
      ...own,
      // A kind of line strikes the text even without a style of line.
      ...(line && (line === 'none' || !own?.['text-line-through-style']) && { 'text-line-through-style': line }),
    };
    this.#resolved.set(key, properties);
    return properties;
  }

  /** The words and signs that a cell's style puts around a positive number. */
  positiveText(name: string | undefined, depth = 0): string {
    const known = this.#positiveTexts.get(name);
    const { 'data-style-name': own, 'parent-style-name': parent } = this.#styles.get(name)?.attributes ?? {};
    if (known !== undefined || depth > MAX_INHERITANCE) return known ?? '';
    if (!own) return parent ? this.positiveText(parent, depth + 1) : '';
    const format = this.#numberFormats.get(own);
    const branch = childrenNamed(format, 'map').find(({ attributes }) => attributes.condition?.includes('>'));
    const positive = branch ? this.#numberFormats.get(branch.attributes['apply-style-name']) : format;
    const text = positive?.children.map((part) => part.text).join('') ?? '';
    this.#positiveTexts.set(name, text);
    return text;
  }

  masterPage(name: string | undefined): string | undefined {
    return this.#styles.get(name)?.attributes['master-page-name'];
  }

  /** The definition of one level of a list, counted from 1. */
  listLevel(name: string | undefined, level: number): Xml | undefined {
    return this.#lists.get(name)?.children.find(({ attributes }) => Number(attributes.level) === level);
  }
}

import { BLOCKS, type Element, names } from './element.ts';

interface Entry {
  element: Element;
  lastChild: Element | null;
  /** The lists of depths that this entry was added to. */
  marks: number[][];
}

const TABLE_FRAME = names('table tbody tfoot thead tr');
const STAYS_IN_TABLE = names('tbody tfoot thead tr td th caption colgroup col style script template');

/** The groups of elements that the parsing rules ask about, besides single names. */
const GROUPS = {
  '#block': BLOCKS,
  '#cell': names('td th caption'),
  '#section': names('tbody tfoot thead'),
  '#heading': names('h1 h2 h3 h4 h5 h6'),
  '#list': names('ul ol'),
  '#term': names('dd dt'),
  // A new list item closes the one before it unless one of these is open in between.
  '#container': new Set([...BLOCKS].filter((name) => !/^(?:address|div|p|dialog)$/.test(name))),
};

const GROUPS_BY_NAME = new Map(
  [...BLOCKS].map((name) => [
    name,
    Object.entries(GROUPS).flatMap(([group, members]) => (members.has(name) ? group : [])),
  ]),
);

/** The stack of open elements. It finds a name without a search, so deep nesting costs no more than flat markup. */
export class OpenElements {
  readonly #entries: Entry[] = [];
  readonly #depths = new Map<string, number[]>();
  readonly #marksByName = new Map<string, number[][]>();

  constructor(root: Element) {
    this.#entries.push({ element: root, lastChild: null, marks: [] });
  }

  get #top(): Entry {
    return this.#entries.at(-1) as Entry;
  }

  get current(): Element {
    return this.#top.element;
  }

  get depth(): number {
    return this.#entries.length - 1;
  }

  /** In a table, but in none of its cells. */
  get isBetweenCells(): boolean {
    return TABLE_FRAME.has(this.current.name);
  }

  /** The depth of the innermost open element of that name or group, after any that are skipped, or 0. */
  depthOf(name: string, skipped = 0): number {
    return this.#depths.get(name)?.at(-1 - skipped) ?? 0;
  }

  /** The open elements from that depth inwards. */
  from(depth: number): Element[] {
    return this.#entries.slice(depth).map(({ element }) => element);
  }

  #marksOf(name: string): number[][] {
    let marks = this.#marksByName.get(name);
    if (marks) return marks;
    marks = [name, ...(GROUPS_BY_NAME.get(name) ?? [])].map((key) => {
      const depths = this.#depths.get(key) ?? [];
      this.#depths.set(key, depths);
      return depths;
    });
    this.#marksByName.set(name, marks);
    return marks;
  }

  /** Adds an element to the current one. Unless it is empty, it becomes the current one. */
  add(name: string, attributes: Map<string, string>, isEmpty = false): Element {
    const element: Element = {
      name,
      attributes,
      children: [],
      parent: null,
      previous: null,
      isOpen: false,
      isStray: false,
      canMove: false,
    };
    this.attach(element, isEmpty);
    return element;
  }

  /** Like `add`, for an element that exists already. */
  attach(element: Element, isEmpty = false): void {
    const top = this.#top;
    const isStray = this.isBetweenCells && !STAYS_IN_TABLE.has(element.name);
    const table = isStray ? this.#entries[this.depthOf('table')]?.element : undefined;
    element.parent = table ? table.parent : top.element;
    element.previous = table ? table.previous : top.lastChild;
    element.isOpen = !isEmpty;
    element.isStray = isStray;
    top.element.children.push(element);
    if (!isStray) top.lastChild = element;
    if (isEmpty) return;
    const marks = this.#marksOf(element.name);
    for (const depths of marks) depths.push(this.#entries.length);
    this.#entries.push({ element, lastChild: null, marks });
  }

  /** Closes the element at that depth, and all inside it. */
  closeFrom(depth: number): void {
    while (this.#entries.length > depth) {
      const { element, marks } = this.#entries.pop() as Entry;
      element.isOpen = false;
      for (const depths of marks) depths.pop();
    }
  }
}

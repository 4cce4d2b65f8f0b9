import { StylesTooComplex } from '../css/parser.ts';
import { BLOCKS, type Element } from './element.ts';
import type { OpenElements } from './open-elements.ts';

// The standard sets these three limits (HTML, sections 13.2.4.3 and 13.2.6.4.7).
const MAX_IDENTICAL = 3;
const MAX_MOVED_BLOCKS = 8;
const MAX_COPIED_PER_BLOCK = 3;
// These keep hostile markup from taking quadratic time. Past them we cannot tell what is hidden.
const MAX_ACTIVE = 100;
const REOPENINGS = { free: 10_000, perChance: 6 };

function isSame(one: Element, other: Element): boolean {
  if (one.name !== other.name || one.attributes.size !== other.attributes.size) return false;
  return [...one.attributes].every(([key, value]) => other.attributes.get(key) === value);
}

/** Formatting such as `<font>` goes on after the block that cut it short, and can end inside a block that it holds. */
export class ActiveFormatting {
  readonly #open: OpenElements;
  /** Each table cell has a list of its own. */
  readonly #lists = new Map<number, Element[]>();
  #reopeningsLeft = REOPENINGS.free;

  constructor(open: OpenElements) {
    this.#open = open;
  }

  get #active(): Element[] {
    const cell = this.#open.depthOf('#cell');
    let elements = this.#lists.get(cell);
    if (!elements) {
      elements = [];
      this.#lists.set(cell, elements);
    }
    return elements;
  }

  get isAnyOpen(): boolean {
    return this.#active.some(({ isOpen }) => isOpen);
  }

  /** Call it when the cell has become the current element. */
  startCell(): void {
    this.#lists.delete(this.#open.depth);
  }

  add(element: Element): void {
    const active = this.#active;
    const identical = active.length < MAX_IDENTICAL ? [] : active.filter((other) => isSame(element, other));
    if (identical.length >= MAX_IDENTICAL) active.splice(active.indexOf(identical[0] as Element), 1);
    if (active.push(element) > MAX_ACTIVE) throw new StylesTooComplex();
  }

  reopen(): void {
    const active = this.#active;
    this.#reopeningsLeft += REOPENINGS.perChance;
    if (active.at(-1)?.isOpen !== false) return;
    for (const [index, { name, attributes, isOpen }] of active.entries()) {
      if (isOpen) continue;
      if (this.#reopeningsLeft-- < 0) throw new StylesTooComplex();
      active[index] = this.#open.add(name, attributes);
    }
  }

  /** Ends the formatting of that name. False if there is none. */
  end(name: string): boolean {
    const open = this.#open;
    const active = this.#active;
    const index = active.findLastIndex((element) => element.name === name);
    const formatting = active[index];
    if (!formatting) return false;
    const depth = formatting.isOpen ? open.depthOf(name) : 0;
    const hasBlocks = depth > 0 && open.depthOf('#block') > depth;
    if (hasBlocks && (open.depthOf('table') > depth || open.depthOf('#block', MAX_MOVED_BLOCKS) > depth)) return true;
    active.splice(index, 1);
    if (hasBlocks) this.#moveBlocksOut(formatting, depth);
    else if (depth > 0) open.closeFrom(depth);
    return true;
  }

  /** `<b><span><p>x</b>y` becomes `<b><span></span></b><p><b>x</b>y`: the block leaves, and takes only formatting along. */
  #moveBlocksOut(formatting: Element, depth: number): void {
    const open = this.#open;
    const active = this.#active;
    if (open.depth - depth > MAX_ACTIVE) throw new StylesTooComplex();
    const inside = open.from(depth + 1).slice(0, open.depthOf('#block') - depth);
    open.closeFrom(depth);
    for (const [index, element] of inside.entries()) {
      const place = active.indexOf(element);
      if (place >= 0) {
        const isNearBlock = inside.slice(index, index + MAX_COPIED_PER_BLOCK + 1).some(({ name }) => BLOCKS.has(name));
        if (isNearBlock) active[place] = open.add(element.name, element.attributes);
        else active.splice(place, 1);
      } else if (BLOCKS.has(element.name)) {
        const { children } = element;
        element.parent?.children.pop();
        element.children = [];
        open.attach(element);
        const copy = open.add(formatting.name, formatting.attributes, true);
        copy.children = children;
        for (const child of children) if (typeof child !== 'string') child.parent = copy;
      }
    }
  }
}

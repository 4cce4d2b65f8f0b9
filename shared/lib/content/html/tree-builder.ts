import { BLOCKS, type Element, NO_ATTRIBUTES, names, STRAY_TEXT } from './element.ts';
import { ActiveFormatting } from './formatting.ts';
import { OpenElements } from './open-elements.ts';

const VOID = names('area base br col embed hr img input link meta param source track wbr');
const FORMATTING = names('a b big code em font i nobr s small strike strong tt u');
const TABLE_PARTS = names('caption col colgroup tbody tfoot thead tr td th');
const METADATA = names('base link meta script style template title');
const HEADING = /^h[1-6]$/;

/**
 * Builds the tree by the HTML standard's rules, wherever they decide what is hidden. It moves only the elements that it
 * marked with `canMove`, so the start of a document can be read before the rest is parsed. parse5 takes three times as
 * long, and htmlparser2's own builder does not follow these rules.
 */
export class TreeBuilder {
  readonly root: Element = {
    name: 'html',
    attributes: new Map(),
    children: [],
    parent: null,
    previous: null,
    isOpen: true,
    isStray: false,
    canMove: false,
  };
  readonly styleElements: Element[] = [];
  readonly #open = new OpenElements(this.root);
  readonly #isQuirky: boolean;
  #body: Element | undefined;
  readonly #formatting = new ActiveFormatting(this.#open);

  constructor(isQuirky: boolean) {
    this.#isQuirky = isQuirky;
  }

  #startBody(): Element {
    if (this.#open.depth === 0) this.#body = this.#open.add('body', new Map());
    return this.#body ?? this.#open.current;
  }

  text(text: string): void {
    const open = this.#open;
    if (open.depth === 0 || open.isBetweenCells) {
      if (!/[^ \t\r\n\f]/.test(text)) {
        if (open.depth > 0) open.current.children.push(text);
        return;
      }
      this.#startBody();
    }
    if (!METADATA.has(open.current.name)) this.#formatting.reopen();
    (open.isBetweenCells ? open.add(STRAY_TEXT, NO_ATTRIBUTES, true) : open.current).children.push(text);
  }

  start(name: string, attributes: Map<string, string>, isSelfClosing: boolean): void {
    const open = this.#open;
    if (name === 'head') return;
    if (name === 'html' || name === 'body') {
      // A repeated tag adds its attributes to the first.
      const first = name === 'html' ? this.root : this.#startBody();
      for (const [key, value] of attributes) if (!first.attributes.has(key)) first.attributes.set(key, value);
      return;
    }
    if (!METADATA.has(name)) this.#startBody();
    if (TABLE_PARTS.has(name)) {
      this.#startTablePart(name, attributes);
      return;
    }
    if (BLOCKS.has(name)) this.#makeRoomForBlock(name);
    else if (!METADATA.has(name)) {
      if (name === 'a' || name === 'option' || name === 'button') this.end(name);
      this.#formatting.reopen();
    }
    const isForeign = isSelfClosing && (name === 'svg' || open.depthOf('svg') > 0);
    const isEmpty = VOID.has(name) || isForeign || (name === 'form' && open.isBetweenCells);
    const element = open.add(name, attributes, isEmpty);
    if (name === 'style' && open.depthOf('template') === 0) this.styleElements.push(element);
    if (FORMATTING.has(name)) this.#formatting.add(element);
    else element.canMove = BLOCKS.has(name) && name !== 'table' && this.#formatting.isAnyOpen;
  }

  #makeRoomForBlock(name: string): void {
    const open = this.#open;
    if (name === 'table' && open.depthOf('table') > open.depthOf('#cell')) this.end('table');
    const sibling = name === 'li' ? open.depthOf('li') : name === 'dd' || name === 'dt' ? open.depthOf('#term') : 0;
    if (sibling > 0 && sibling === open.depthOf('#container')) open.closeFrom(sibling);
    if (name !== 'table' || !this.#isQuirky) this.#close('p', Math.max(open.depthOf('table'), open.depthOf('button')));
    if (HEADING.test(name) && HEADING.test(open.current.name)) open.closeFrom(open.depth);
  }

  /** A part outside any table is ignored. Inside one, it gets the row and the section that the markup left out. */
  #startTablePart(name: string, attributes: Map<string, string>): void {
    const open = this.#open;
    const table = open.depthOf('table');
    if (table === 0) return;
    const isCell = name === 'td' || name === 'th';
    const section = isCell || name === 'tr' ? open.depthOf('#section') : 0;
    const row = isCell ? open.depthOf('tr') : 0;
    open.closeFrom(Math.max(table, section, row) + 1);
    if ((isCell || name === 'tr') && section < table) open.add('tbody', NO_ATTRIBUTES);
    if (isCell && row < table) open.add('tr', NO_ATTRIBUTES);
    open.add(name, attributes, name === 'col' || name === 'colgroup');
    if (isCell || name === 'caption') this.#formatting.startCell();
  }

  /** Closes the innermost such element, unless it lies outside the barrier. */
  #close(name: string, barrier: number): boolean {
    const depth = this.#open.depthOf(name);
    const isInScope = depth > 0 && depth >= barrier;
    if (isInScope) this.#open.closeFrom(depth);
    return isInScope;
  }

  end(name: string): void {
    const open = this.#open;
    if (name === 'body' || name === 'html' || (FORMATTING.has(name) && this.#formatting.end(name))) return;
    const table = open.depthOf('table');
    if (name === 'br') this.start(name, NO_ATTRIBUTES, false);
    else if (name === 'template') this.#close(name, 0);
    else if (name === 'li') this.#close(name, Math.max(table, open.depthOf('#list')));
    else if (!BLOCKS.has(name)) this.#close(name, name === 'button' ? table : open.depthOf('#block'));
    else if (!this.#close(HEADING.test(name) ? '#heading' : name, Math.max(table, open.depthOf('template')))) {
      if (name === 'p' && open.depth > 0) open.add(name, NO_ATTRIBUTES, true);
    }
  }
}

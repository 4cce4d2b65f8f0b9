import { linkSuffix } from '../link-text.ts';
import { unwrapSafeLink } from '../safe-links.ts';
import { cut } from '../tokens.ts';
import { type Appearance, showsText } from './appearance.ts';
import { BLOCKS, type Element, names } from './element.ts';
import { isSpacer, type Style } from './geometry.ts';
import { Lines } from './lines.ts';
import { type HtmlList, labelOf, startList } from './list-labels.ts';

/** An element that is being written, with what it hands down. */
export interface Frame {
  element: Element;
  look: Appearance;
  style: Style;
  /** The appearance just outside the table that this element is in. */
  lookOutsideTable: Appearance;
  /** The index of the next child to write. */
  next: number;
  preformatted: boolean;
  /** A flex or grid container, whose children are boxes of their own. */
  isFlex: boolean;
  list: HtmlList | undefined;
  /** In a closed `<details>`, the appearance that only its first `<summary>` inherits. */
  summaryLook?: Appearance;
  leave?: () => void;
}

const CODE_BLOCKS = names('pre codeblock');
const STRUCK = names('s strike del');
// A picture's description is not visible, so it is cut too short to carry a hidden message.
const MAX_ALT_LENGTH = 80;
const MAX_LABEL_LENGTH = 2000;
const COLLAPSED = '[A collapsed section is left out.]';
const HOME_PAGE = /^https?:\/\/[^/?#]+\/?(?:\?utm_[^#]*)?$/i;

/** Writes elements as compact text: tables, lists, quotes, pictures and the targets of links. */
export class Renderer {
  readonly lines = new Lines();
  hiddenRemoved = false;
  hasPicture = false;
  /** The label of a link to a home page that comes before any other text. */
  masthead: string | undefined;
  /** Leaves out pictures, the targets of links and the marks of headings. */
  readonly #wordsOnly: boolean;
  /** The start of the text of the link that is open. */
  #label = '';
  #lastLink = { address: '', endedAt: 0 };

  constructor(wordsOnly: boolean) {
    this.#wordsOnly = wordsOnly;
  }

  text(text: string, { look, preformatted }: Frame): void {
    if (!showsText(look)) {
      if (/\S/.test(text)) this.hiddenRemoved = true;
      else if (!look.gone) this.lines.words(' ');
      return;
    }
    if (this.#label.length < MAX_LABEL_LENGTH) this.#label += text.slice(0, MAX_LABEL_LENGTH);
    if (preformatted || (text === '\xa0' && this.lines.atStart)) this.lines.verbatim(text);
    else this.lines.words(text);
  }

  #picture(element: Element, style: Style): void {
    if (isSpacer(element, style)) return;
    this.hasPicture = true;
    const alt = cut(element.attributes.get('alt')?.trim() ?? '', MAX_ALT_LENGTH);
    if (this.#wordsOnly) this.lines.words(' ');
    else if (alt) this.lines.words(` [image: ${alt}] `);
    else if (element.attributes.get('src')?.startsWith('cid:')) this.lines.words(' [image] ');
  }

  #link({ attributes }: Element): (() => void) | undefined {
    const { lines } = this;
    const startedAt = lines.length;
    if (this.#wordsOnly && startedAt > 0) return undefined;
    const address = attributes.get('href')?.slice(0, MAX_LABEL_LENGTH * 4) ?? '';
    this.#label = '';
    return () => {
      if (startedAt === 0 && HOME_PAGE.test(unwrapSafeLink(address))) this.masthead = this.#label.trim();
      const wrapsSameLink = this.#lastLink.address === address && this.#lastLink.endedAt > startedAt;
      if (this.#wordsOnly || lines.length === startedAt || wrapsSameLink) return;
      lines.append(linkSuffix(this.#label.trim() || 'picture', address));
      this.#lastLink = { address, endedAt: lines.length };
    };
  }

  /** Writes what comes before a block's children, and returns what must follow them. */
  #block(frame: Frame, style: Style): (() => void) | undefined {
    const { lines } = this;
    const { name, attributes } = frame.element;
    const count = (attribute: string): number => Number.parseInt(attributes.get(attribute) ?? '', 10) || 1;
    if (name === 'a') return this.#link(frame.element);
    if (name === 'img' && frame.look.visible) this.#picture(frame.element, style);
    if (name === 'td' || name === 'th') return lines.startCell(count('colspan'), count('rowspan'));
    if (name === 'tr') lines.startRow();
    if (name === 'details' && !attributes.has('open')) {
      const isSeen = showsText(frame.look);
      frame.summaryLook = frame.look;
      frame.look = { ...frame.look, gone: true };
      return isSeen ? () => lines.block(COLLAPSED) : undefined;
    }
    if (name === 'table') {
      lines.startTable();
      return () => lines.endTable();
    }
    if (name === 'blockquote' || name === 'ul' || name === 'ol') {
      lines.indent(name === 'blockquote' ? '> ' : frame.list ? '  ' : '');
      if (name !== 'blockquote') frame.list = startList(frame.element, style);
      return () => lines.outdent();
    }
    if (name === 'li' || (/^h\d$/.test(name) && !this.#wordsOnly)) {
      lines.mark(name === 'li' ? labelOf(frame.element, style, frame.list) : `${'#'.repeat(Number(name[1]))} `);
      return () => lines.mark('');
    }
    if (name !== 'codeblock') return this.#inline(frame, style);
    const fence = (language = ''): void => {
      lines.words(`\`\`\`${language}`);
      lines.endLine();
    };
    fence(/^[\w+#-]{1,20}$/.exec(attributes.get('class') ?? '')?.[0].toLowerCase());
    return fence;
  }

  /** Writes the marks that change a text's meaning, and returns what closes them. */
  #inline({ element: { name, children, isOpen }, look, preformatted }: Frame, style: Style): (() => void) | undefined {
    if (!showsText(look) || (children.length === 0 && !isOpen)) return undefined;
    if (name === 'sup' && typeof children[0] === 'string' && /^[-\d]/.test(children[0])) this.lines.words('^');
    const isStruck = STRUCK.has(name) || style.get('text-decoration-line')?.includes('line-through');
    const mark = isStruck ? '~~' : name === 'code' && !preformatted ? '`' : '';
    if (!mark) return undefined;
    this.lines.words(mark);
    return () => this.lines.append(mark);
  }

  enter(frame: Frame, isFlexItem: boolean): void {
    const { lines } = this;
    const { style } = frame;
    const { name } = frame.element;
    const display = style.get('display') ?? '';
    frame.preformatted ||= CODE_BLOCKS.has(name) || /^pre(?:-wrap|-line)?$/.test(style.get('white-space') ?? '');
    frame.isFlex = /flex|grid|box/.test(display);
    if (name === 'br') lines.lineBreak();
    else if (
      BLOCKS.has(name) ||
      name === 'codeblock' ||
      /^(?:block|flex|grid|list-item|table(?:-row)?)$/.test(display)
    ) {
      lines.endLine();
      const leave = this.#block(frame, style);
      // V8 would keep a function that is assigned straight to a property, and so the document, until a full collection.
      const leaveBlock = (): void => {
        lines.endLine();
        leave?.();
      };
      frame.leave = leaveBlock;
    } else if (name === 'img') {
      if (frame.look.visible) this.#picture(frame.element, style);
    } else {
      // Boxes that stand side by side are read apart, even where the markup has no space between them.
      const isBox =
        isFlexItem ||
        /^(?:inline-|table-)/.test(display) ||
        style.has('float') ||
        name === 'option' ||
        name === 'button';
      if (isBox) lines.words(' ');
      const leave = name === 'a' ? this.#link(frame.element) : this.#inline(frame, style);
      frame.leave = isBox
        ? () => {
            leave?.();
            lines.words(' ');
          }
        : leave;
    }
  }
}

import { linkSuffix } from '../link-text.ts';
import { unwrapSafeLink } from '../safe-links.ts';
import { cut } from '../tokens.ts';
import type { Appearance } from './appearance.ts';
import type { Cover } from './covers.ts';
import { BLOCKS, type Element, names } from './element.ts';
import type { Style } from './geometry.ts';
import { fieldText, hasGap, isBox, withSymbols } from './inline-text.ts';
import { MIN_FONT_PIXELS, showsText } from './legibility.ts';
import { Lines } from './lines.ts';
import { type HtmlList, labelOf, startList } from './list-labels.ts';
import { isGap, isSpacer } from './spacers.ts';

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
  isStruck: boolean;
  /** A flex or grid container, whose children are boxes of their own. */
  isFlex: boolean;
  list: HtmlList | undefined;
  /** In a closed `<details>`, the appearance that only its first `<summary>` inherits. */
  summaryLook?: Appearance;
  /** The opaque boxes among the children, once they have been looked for. */
  covers?: Cover[];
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
  /** A superscript has started, and its first text has not come yet. */
  #isRaising = false;
  /** A raised figure has just ended, so digits that follow are no part of it. */
  #wasRaised = false;
  #endsInDigit = false;

  constructor(wordsOnly: boolean) {
    this.#wordsOnly = wordsOnly;
  }

  text(written: string, { element, look, preformatted, isStruck }: Frame): void {
    if (!showsText(look)) {
      const isBlank = !/\S/.test(written);
      this.hiddenRemoved ||= !isBlank;
      // Text that cannot be seen still takes room, unless it has no size.
      if (!look.gone && (isBlank || look.fontSize >= MIN_FONT_PIXELS)) this.lines.words(' ');
      return;
    }
    let text = withSymbols(written, element);
    if (this.#wasRaised && /^\d/.test(text)) text = ` ${text}`;
    this.#wasRaised = false;
    this.#endsInDigit = /\d/.test(text.slice(-1));
    if (this.#isRaising && /\S/.test(text)) {
      text = text.replace(/^\s*(?=[-−+]?\d|[-−]$)/, '^');
      this.#isRaising = false;
    }
    if (this.#label.length < MAX_LABEL_LENGTH) this.#label += text.slice(0, MAX_LABEL_LENGTH);
    if (preformatted || (text === '\xa0' && this.lines.atStart)) this.lines.verbatim(text, isStruck);
    else this.lines.words(text, isStruck);
  }

  #picture(element: Element, style: Style): void {
    if (isSpacer(element, style)) {
      if (isGap(element, style)) this.lines.words(' ');
      return;
    }
    this.hasPicture = true;
    const alt = cut(element.attributes.get('alt')?.trim() ?? '', MAX_ALT_LENGTH);
    if (this.#wordsOnly) this.lines.words(' ');
    else if (alt) this.lines.words(` [image: ${alt}] `);
    else if (element.attributes.get('src')?.startsWith('cid:')) this.lines.words(' [image] ');
    else this.lines.words(' ');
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
    if (name === 'a') return this.#link(frame.element);
    if (name === 'img' && frame.look.visible) this.#picture(frame.element, style);
    if (name === 'td' || name === 'th') return lines.startCell(frame.element);
    if (name === 'tr') lines.startRow(frame.element);
    if (name === 'details' && !attributes.has('open')) {
      const isSeen = showsText(frame.look);
      frame.summaryLook = frame.look;
      frame.look = { ...frame.look, gone: true };
      return isSeen ? () => lines.block(COLLAPSED) : undefined;
    }
    if (name === 'table') {
      lines.startTable(frame.element);
      return () => lines.endTable();
    }
    if (name === 'blockquote' || name === 'ul' || name === 'ol') {
      lines.indent(name === 'blockquote' ? '> ' : frame.list ? '  ' : '');
      if (name !== 'blockquote') frame.list = startList(frame.element, style);
      return () => lines.outdent();
    }
    if (name === 'li' && !/list-item|^(?:$|in(?:herit|itial)|revert)/.test(style.get('display') ?? ''))
      return undefined;
    if (name === 'li' || (/^h\d$/.test(name) && !this.#wordsOnly)) {
      lines.mark(name === 'li' ? labelOf(frame.element, style, frame.list) : `${'#'.repeat(Number(name[1]))} `);
      return () => lines.mark('');
    }
    if (name !== 'codeblock') return this.#inline(frame);
    const fence = (language = ''): void => {
      lines.words(`\`\`\`${language}`);
      lines.endLine();
    };
    fence(/^[\w+#-]{1,20}$/.exec(attributes.get('class') ?? '')?.[0].toLowerCase());
    return fence;
  }

  /** Writes the marks that change a text's meaning, and returns what closes them. */
  #inline(frame: Frame): (() => void) | undefined {
    const { element, look, style, preformatted } = frame;
    if (element.name === 'input') this.text(` ${fieldText(element, style)} `, frame);
    if (element.name === 'sup' || style.get('vertical-align') === 'super') {
      this.#isRaising = true;
      return () => {
        this.#wasRaised = !this.#isRaising && this.#endsInDigit && !preformatted;
        this.#isRaising = false;
      };
    }
    if (element.name !== 'code' || preformatted || element.children.length === 0 || !showsText(look)) return undefined;
    this.lines.words('`');
    return () => this.lines.append('`');
  }

  /** Like `#inline`, and also parts the element from the words beside it where a reader sees a gap. */
  #inlineWithGaps(frame: Frame, isFlexItem: boolean): (() => void) | undefined {
    const { lines } = this;
    const { element, style, look } = frame;
    const standsApart = isFlexItem || isBox(element.name, style);
    if (standsApart) lines.words(' ');
    else if (hasGap(style, 'left', look.fontSize)) lines.gap();
    const leave = element.name === 'a' ? this.#link(element) : this.#inline(frame);
    if (!standsApart && !hasGap(style, 'right', look.fontSize)) return leave;
    return () => {
      leave?.();
      if (standsApart) lines.words(' ');
      else lines.gap();
    };
  }

  enter(frame: Frame, isFlexItem: boolean): void {
    const { lines } = this;
    const { style } = frame;
    const { name } = frame.element;
    const display = style.get('display') ?? '';
    const spaces = style.get('white-space') ?? '';
    frame.preformatted =
      /^(?:pre|break-spaces)/.test(spaces) || CODE_BLOCKS.has(name) || (frame.preformatted && spaces !== 'normal');
    frame.isStruck ||= style.get('text-decoration-line')?.includes('line-through') ?? STRUCK.has(name);
    frame.isFlex = /flex|grid|box/.test(display);
    if (name === 'br') lines.lineBreak();
    else if (
      BLOCKS.has(name) ||
      name === 'codeblock' ||
      /^(?:block.*|flow-root|flex|grid|list-item|table(?:-row)?)$/.test(display)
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
    } else frame.leave = this.#inlineWithGaps(frame, isFlexItem);
  }
}

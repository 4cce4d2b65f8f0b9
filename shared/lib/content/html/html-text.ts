import { StylesTooComplex } from '../css/parser.ts';
import { cleanText, type Readable, type TextStart } from '../plain-text.ts';
import { runAtOnce, type Steps } from '../steps.ts';
import { appearanceOf, PAGE, type Style } from './appearance.ts';
import { Cascade, NO_STYLE } from './cascade.ts';
import { type Cover, canBeCovered, coverOverFlow, coverOverPinned, coversIn, isPinned, staysBelow } from './covers.ts';
import { type Element, names } from './element.ts';
import { withOpening } from './legibility.ts';
import { PageEnd } from './page-end.ts';
import { HtmlDocument } from './parse.ts';
import { type Frame, Renderer } from './renderer.ts';

export type { Readable };

/** Gives the text that stands for an element and all inside it, in the line or on lines of its own. */
export type Replacer = (element: Element) => { inline: string } | { block: string } | undefined;

export interface HtmlOptions {
  replace?: Replacer;
  /** Stops soon after this many characters have been written. */
  minLength?: number;
  /** Leaves out pictures, the targets of links and the marks of headings. */
  wordsOnly?: boolean;
}

interface StyledDocument {
  document: HtmlDocument;
  cascade: Cascade;
}

interface HtmlSource {
  html: string;
  /** Set once the style sheets have been read. */
  styled?: StyledDocument;
}

const NOT_CONTENT = names('style script title xml');
const NODES_PER_PAUSE = 100;
const STYLE_STEPS_PER_PAUSE = 2000;
const TOO_COMPLEX = '[The rest is left out: its styles are too complex to tell what is visible.]';

/** Writes the document in order, parsing it as it goes. Returns whether it stopped before the end. */
function* write(
  { document, cascade }: StyledDocument,
  renderer: Renderer,
  { replace, minLength = Number.POSITIVE_INFINITY }: HtmlOptions,
): Steps<boolean> {
  const { lines } = renderer;
  const pageEnd = new PageEnd();
  if (replace) yield* document.complete(document.root);

  function frameOf(element: Element, parent: Frame): Frame | undefined {
    const summaryLook = element.name === 'summary' ? parent.summaryLook : undefined;
    if (summaryLook) parent.summaryLook = undefined;
    const outer = summaryLook ?? (element.isStray ? parent.lookOutsideTable : parent.look);
    const declared = outer.gone ? NO_STYLE : cascade.styleOf(element);
    let { look, style } = appearanceOf(element, declared, outer, parent.isFlex);
    cascade.spendOn(style);
    if (pageEnd.isFarAbove(look)) look = { ...look, gone: true };
    pageEnd.followPaper(element, style, look);
    if (!look.gone) look = cascade.openingStylesOf(element).reduce(withOpening, look);
    if (look.cover && !staysBelow(look.cover, element, style)) look = { ...look, cover: undefined };
    const lookOutsideTable = element.name === 'table' ? outer : parent.lookOutsideTable;
    const { preformatted, isStruck, list } = parent;
    const frame: Frame = {
      element,
      look,
      style,
      lookOutsideTable,
      next: 0,
      preformatted,
      isStruck,
      isFlex: false,
      list,
    };
    const replacement = !look.gone && look.visible && replace?.(element);
    if (!replacement) {
      if (!look.gone) renderer.enter(frame, parent.isFlex);
      return frame;
    }
    if ('inline' in replacement) renderer.text(replacement.inline, frame);
    else lines.block(replacement.block);
    return undefined;
  }

  function* findCover(frame: Frame, parent: Frame): Steps<void> {
    const styleOf = (element: Element): Style => cascade.styleOf(element);
    function* coversOf(outer: Frame): Steps<Cover[]> {
      yield* document.complete(outer.element);
      outer.covers ??= yield* coversIn(outer.element, outer.style, styleOf);
      return outer.covers;
    }
    const { element, style } = frame;
    let cover: Cover | undefined;
    if (isPinned(style))
      cover = coverOverPinned(frame, parent.next - 1, parent.style, yield* coversOf(parent), styleOf);
    if (canBeCovered(element, style)) cover ??= coverOverFlow(frame, yield* coversOf(frame), styleOf);
    if (cover) frame.look = { ...frame.look, cover };
  }

  // The walk keeps a stack of its own, because nesting can be deeper than the engine's.
  const page = { ...document.root, children: [document.root], isOpen: false };
  const frames: Frame[] = [
    {
      element: page,
      look: PAGE,
      style: NO_STYLE,
      lookOutsideTable: PAGE,
      next: 0,
      preformatted: false,
      isStruck: false,
      isFlex: false,
      list: undefined,
    },
  ];
  let hasMore = false;
  let pausedAt = 0;
  for (let frame = frames.at(-1), count = 1; frame; frame = frames.at(-1), count++) {
    const next = frame.element.children[frame.next];
    if (!hasMore && typeof next === 'object' && next.canMove) yield* document.complete(next);
    const child = hasMore ? undefined : frame.element.children[frame.next];
    if (child === undefined) {
      if (!hasMore && frame.element.isOpen && document.parseMore()) yield;
      else frames.pop()?.leave?.();
    } else if (lines.length >= minLength) hasMore = true;
    else {
      frame.next++;
      if (typeof child === 'string') {
        renderer.text(child, frame);
        pageEnd.follow(child, frame.look);
      } else if (!NOT_CONTENT.has(child.name)) {
        if (child.isOpen && child.attributes.has('reversed')) yield* document.complete(child);
        // An empty `<code>` gets no marks, so its first child must be known.
        while (child.name === 'code' && child.isOpen && child.children.length === 0 && document.parseMore()) yield;
        const inner = frameOf(child, frame);
        if (inner?.style.has('position') && !inner.look.gone) yield* findCover(inner, frame);
        if (inner) frames.push(inner);
      }
    }
    if (count % NODES_PER_PAUSE === 0 || cascade.spent - pausedAt > STYLE_STEPS_PER_PAUSE) {
      pausedAt = cascade.spent;
      yield;
    }
  }
  return hasMore;
}

function* open(html: string): Steps<StyledDocument> {
  const document = new HtmlDocument(html);
  const cascade = new Cascade(document, html.length);
  yield* cascade.readSheets();
  return { document, cascade };
}

function* convert(source: HtmlSource, options: HtmlOptions): Steps<TextStart> {
  const renderer = new Renderer(options.wordsOnly ?? false);
  let hasMore = false;
  try {
    source.styled ??= yield* open(source.html);
    hasMore = yield* write(source.styled, renderer, options);
  } catch (error) {
    // The selector engine recurses, so a selector can also exhaust the stack.
    if (!(error instanceof StylesTooComplex || error instanceof RangeError)) throw error;
    renderer.lines.block(TOO_COMPLEX);
    renderer.hiddenRemoved = true;
  }
  const { text, hiddenRemoved } = yield* cleanText(yield* renderer.lines.joined());
  return {
    text: text || (renderer.hasPicture ? '[image]' : ''),
    hiddenRemoved: hiddenRemoved || renderer.hiddenRemoved,
    hasMore,
    masthead: renderer.masthead,
  };
}

/**
 * Reads HTML as compact text: what a person would see, with tables, lists, quotes and the targets of links.
 * The reader can be asked again for a longer start, and then parses only what is new.
 */
export function htmlReader(html: string): (options?: HtmlOptions) => Steps<TextStart> {
  const source: HtmlSource = { html };
  return (options = {}) => convert(source, options);
}

/** The whole text, without a pause. */
export function htmlText(html: string, replace?: Replacer): Readable {
  const { text, hiddenRemoved } = runAtOnce(htmlReader(html)({ replace }));
  return { text, hiddenRemoved };
}

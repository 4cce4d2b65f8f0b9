import type { AtrulePlain, CssNodePlain } from '@eslint/css-tree';
import { ident } from '@eslint/css-tree/utils';
import type { Steps } from '../steps.ts';
import { type Keyframe, keyframesOf } from './animations.ts';
import { mediaHolds, supportHolds, type Truth } from './conditions.ts';
import { declarationNodes } from './declarations.ts';
import { parseCss, StylesTooComplex, withinLimit } from './parser.ts';
import { parseSelectors } from './selectors.ts';
import { skimRules } from './skim.ts';

/** Where in a sheet something stands. */
interface Surroundings {
  /** Empty outside any style rule. */
  selectors: string;
  /** Sorts the cascade layers from weakest to strongest, once `OWN_RULES` is appended. */
  layer: string;
  /** Under a condition that we cannot decide, such as a container query. */
  isUncertain: boolean;
  depth: number;
}

export interface Rule extends Omit<Surroundings, 'depth'> {
  /** The declarations as text or as the parser gave them. They are read later, since most rules match nothing. */
  declarations: string | CssNodePlain[];
}

const MAX_DEPTH = 16;
const MAX_LENGTH_READ_AGAIN = 400_000;
const REREADING_OVERHEAD = 500;
const MAX_SELECTOR_LENGTH = 20_000;
// A layer's own rules beat those of the layers inside it, whose keys are digits.
const OWN_RULES = 'z';
const AT_RULE = /^@(-?[a-z][\w-]*)((?:[ (].*)?)$/is;
const HOLDS_RULES = /^(?:media|supports|container|scope|layer|(?:-webkit-)?keyframes)$/i;
const STRING_OR_AMPERSAND = /"[^"]*"|'[^']*'|\\.|&/g;
const TOP_LEVEL_PART = /(?:"[^"]*"|'[^']*'|\\.|\((?:[^()]|\([^()]*\))*\)|[^,])+/g;

const rawText = (node: CssNodePlain | null): string => (node?.type === 'Raw' ? node.value : '');

/** A nested rule's selectors, written out in full (CSS Nesting, section 4). */
function unnested(selectors: string, outer: string): string {
  const withParent = (part: string): string =>
    part.replace(STRING_OR_AMPERSAND, (match) => (match === '&' ? `:is(${outer || ':root'})` : match));
  if (selectors.length * (1 + outer.length) > 50 * MAX_SELECTOR_LENGTH) throw new StylesTooComplex();
  if (!outer) return selectors.includes('&') ? withParent(selectors) : selectors;
  const parts = (selectors.match(TOP_LEVEL_PART) ?? []).map((part) =>
    withParent(withParent(part) === part || /^\s*[>+~]/.test(part) ? `& ${part}` : part),
  );
  const full = parts.join();
  if (full.length > MAX_SELECTOR_LENGTH) throw new StylesTooComplex();
  return full;
}

/** The parser takes a declaration without a colon for the start of a nested rule. A browser skips to the semicolon. */
function withDeclarations(node: CssNodePlain): CssNodePlain[] {
  const text = rawText(node.type === 'Rule' ? node.prelude : node);
  const masked = text.replace(/\[[^\]]*\]/g, (attribute) => ' '.repeat(attribute.length));
  const end = node.type === 'Rule' ? masked.lastIndexOf(';') + 1 : text.length;
  if (end === 0) return [node];
  const declarations = declarationNodes(text.slice(0, end));
  const [, name, condition = ''] = /^\s*@([\w-]+)(.*)/s.exec(text.slice(end)) ?? [];
  if (node.type === 'Rule' && name) {
    return [...declarations, { type: 'Atrule', name, prelude: { type: 'Raw', value: condition }, block: node.block }];
  }
  return node.type === 'Rule'
    ? [...declarations, { ...node, prelude: { type: 'Raw', value: text.slice(end) } }]
    : declarations;
}

/** Whether a prelude starts an at-rule without effect on the text, such as a font or the styles for a phone. */
function isIdleAtRule(prelude: string): boolean {
  const [, name, condition = ''] = AT_RULE.exec(prelude) ?? [];
  if (name === undefined) return false;
  return name === 'media' ? mediaHolds(condition) === false : !HOLDS_RULES.test(name);
}

/** Gathers the rules that are in force on screen from a document's sheets, in their order. */
export class RuleList {
  readonly rules: Rule[] = [];
  /** The animations by their names. */
  readonly keyframes = new Map<string, Keyframe[]>();
  /** How many frames and declarations the animations hold. */
  keyframeCount = 0;
  readonly #layers = new Map<string, string>();
  #lengthReadAgain = 0;

  *addSheet(css: string, media: string): Steps<void> {
    const holds = mediaHolds(media);
    if (holds === false) return;
    const isUncertain = !holds;
    const errors = { cost: 0 };
    const addParsed = (part: string): void => {
      const sheet = parseCss(part, 'stylesheet', { errors });
      if (sheet.type === 'StyleSheet')
        this.#addBlock(sheet.children, { selectors: '', layer: '', isUncertain, depth: 0 });
    };
    const { rules, rest } = skimRules(withinLimit(css));
    for (const { prelude, block, declarations } of rules) {
      if (declarations !== undefined && !/[@&]/.test(prelude)) {
        this.rules.push({ selectors: prelude, layer: OWN_RULES, isUncertain, declarations });
        continue;
      }
      if (!isIdleAtRule(prelude)) addParsed(prelude + block);
      yield;
    }
    if (rest) addParsed(rest);
  }

  /** The parser misses some nested rules, such as `+p {}`. They come as text, and are read again behind an `&`. */
  #withNestedRules(node: CssNodePlain): CssNodePlain[] {
    const isDeclaration = node.type === 'Declaration' && !node.property.startsWith('--');
    const value = rawText(isDeclaration ? node.value : node);
    if (!value.includes('{')) return withDeclarations(node);
    const text = isDeclaration ? `${node.property}:${value}${node.important ? '!important' : ''}` : value;
    this.#lengthReadAgain += text.length + REREADING_OVERHEAD;
    if (this.#lengthReadAgain > MAX_LENGTH_READ_AGAIN) throw new StylesTooComplex();
    const sheet = parseCss(`a{& ${text}}`, 'stylesheet');
    const [wrapper] = sheet.type === 'StyleSheet' ? sheet.children : [];
    const [first, ...rest] = wrapper?.type === 'Rule' ? wrapper.block.children : [];
    if (first?.type !== 'Rule') return withDeclarations(node);
    const prelude = { type: 'Raw', value: rawText(first.prelude).slice(1) } as const;
    return [...withDeclarations({ ...first, prelude }), ...rest.flatMap((next) => this.#withNestedRules(next))];
  }

  #addBlock(children: CssNodePlain[], outer: Surroundings): void {
    if (outer.depth > MAX_DEPTH) throw new StylesTooComplex();
    const scope = { ...outer, depth: outer.depth + 1 };
    let declarations: CssNodePlain[] | undefined;
    let isValid: boolean | undefined;
    for (const node of scope.selectors ? children.flatMap((child) => this.#withNestedRules(child)) : children) {
      if (node.type === 'Declaration' && scope.selectors) {
        if (!declarations) {
          declarations = [];
          const { selectors, layer, isUncertain } = scope;
          this.rules.push({ selectors, layer: layer + OWN_RULES, isUncertain, declarations });
        }
        declarations.push(node);
        continue;
      }
      declarations = undefined;
      // What is nested in a rule with an invalid selector is dropped with it.
      isValid ??= !scope.selectors || parseSelectors(scope.selectors).length > 0;
      if (!isValid) return;
      const selectors = node.type === 'Rule' && rawText(node.prelude);
      if (selectors) this.#addBlock(node.block.children, { ...scope, selectors: unnested(selectors, scope.selectors) });
      else if (node.type === 'Atrule') this.#addAtRule(node, scope);
    }
  }

  #addAtRule(node: AtrulePlain, scope: Surroundings): void {
    const name = ident.decode(node.name).toLowerCase();
    const prelude = rawText(node.prelude).trim();
    const inner = { ...scope };
    let holds: Truth = false;
    if (/^(?:-webkit-)?keyframes$/.test(name)) this.#addKeyframes(prelude, node);
    else if (name === 'media') holds = mediaHolds(prelude);
    else if (name === 'supports') holds = supportHolds(prelude);
    else if (name === 'container') holds = undefined;
    else if (name === 'scope') {
      const root = /^\(([^()]*)\)$/.exec(prelude)?.[1];
      inner.selectors = unnested(`:where(${root ?? /^\(([^()]*)/.exec(prelude)?.[1] ?? '*'})`, scope.selectors);
      holds = root ? true : undefined;
    } else if (name === 'layer') {
      for (const layer of prelude.split(',')) inner.layer = this.#layerKey(scope.layer, layer.trim());
      holds = true;
    }
    inner.isUncertain ||= holds === undefined;
    if (holds !== false && node.block) this.#addBlock(node.block.children, inner);
  }

  #addKeyframes(name: string, { block }: AtrulePlain): void {
    const frames = keyframesOf(block?.children ?? []);
    this.keyframes.set(ident.decode(name).toLowerCase(), frames);
    for (const { declarations } of frames) this.keyframeCount += 1 + declarations.length;
  }

  /** Layers rank in the order in which they are first named. */
  #layerKey(outer: string, name: string): string {
    return name.split('.', MAX_DEPTH).reduce((parent, part) => {
      const path = `${parent} ${part || this.#layers.size}`;
      const key = this.#layers.get(path) ?? parent + String(this.#layers.size).padStart(6, '0');
      this.#layers.set(path, key);
      return key;
    }, outer);
  }
}

import type { CssNodePlain } from '@eslint/css-tree';
import { ident } from '@eslint/css-tree/utils';
import { parseColor } from '../colors.ts';
import { pixels } from './lengths.ts';
import { parseCss, StylesTooComplex, withinLimit } from './parser.ts';
import { skimDeclarations } from './skim.ts';

export interface Declaration {
  property: string;
  value: string;
  important: boolean;
}

type Check = (value: string) => boolean;

const MAX_VALUE_LENGTH = 300;
const MAX_PIECES = 200;
const UP_TO_SEMICOLON = /(?:"[^"]*"?|'[^']*'?|\([^)]*\)?|\{[^}]*\}?|\[[^\]]*\]?|\/\*[\s\S]*?(?:\*\/|$)|\\.|[^;])+/g;
// Comments, strings and addresses may hold any words, and none of them bears on what is visible.
const OPAQUE = /\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"?|'[^'\n]*'?|url\([^)]*\)?/gi;
const ONE_WORD = /^ ?[\w#.%-]{1,40} ?$/;
// JavaScript takes these for spaces, or for a capital K. To a browser they make a value invalid.
const LOOK_ALIKE = /[^\S \t\r\n\f]|\u212a/g;
const VALID_EVERYWHERE = /^(?:inherit|initial|unset|revert(?:-layer)?)$|var\(/;

const ANIMATION_LONGHANDS = [
  'name',
  'duration',
  'delay',
  'iteration-count',
  'direction',
  'fill-mode',
  'play-state',
].map((name) => `animation-${name}`);
// Browsers still take these for the properties without the prefix.
const PREFIX = /^-webkit-(?=animation|transform$|opacity|filter|clip-path|background-(?:clip|size))/;

const matches =
  (pattern: RegExp): Check =>
  (value) =>
    pattern.test(value);
const anything: Check = () => true;
const isColor: Check = (value) =>
  (Boolean(parseColor(value)) && !/^[\da-f]+$/.test(value)) ||
  /^(?:currentcolor$|color-mix\(|light-dark\()/.test(value);
const isOffset: Check = (value) => value === 'auto' || !Number.isNaN(pixels(value));
// A negative length is invalid, but a formula that comes out negative counts as zero.
const isLength: Check = (value) => pixels(value) >= (value.includes('(') ? Number.NEGATIVE_INFINITY : 0);
const isSize: Check = (value) => isLength(value) || /^(?:auto$|none$|\w+-content)/.test(value);
const isFunctionOrNone = matches(/^(?:none$|auto$|[\w-]+\(.*\))/);
const isOverflow = matches(/^(?:(?:visible|hidden|clip|scroll|auto|overlay) ?){1,2}$/);

/** The properties that bear on the text, with a check of their values: a browser ignores a value that is invalid. */
const PROPERTIES = new Map<string, Check>(
  Object.entries({
    display: matches(
      /^(?:none|contents|(?:inline-)?(?:block|flex|grid|table)|inline|list-item|flow-root|-webkit-(?:box|flex)|table-(?:cell|row|caption|column(?:-group)?|(?:row|header|footer)-group))$/,
    ),
    visibility: matches(/^(?:visible|hidden|collapse)$/),
    'content-visibility': matches(/^(?:visible|hidden|auto)$/),
    opacity: (value) => /^calc|[\d%]$/.test(value) && !Number.isNaN(pixels(value)),
    color: isColor,
    '-webkit-text-fill-color': isColor,
    'background-color': isColor,
    'background-image': isFunctionOrNone,
    'font-size': (value) => isLength(value) || /^(?:(?:x+-)?(?:small|large)(?:e?r)?|medium)$/.test(value),
    height: isSize,
    'min-height': isSize,
    'max-height': isSize,
    width: isSize,
    'min-width': isSize,
    'max-width': isSize,
    'overflow-x': isOverflow,
    'overflow-y': isOverflow,
    position: matches(/^(?:static|relative|absolute|fixed|sticky)$/),
    float: matches(/^(?:left|right|none)$/),
    left: isOffset,
    top: isOffset,
    right: isOffset,
    bottom: isOffset,
    'margin-left': isOffset,
    'margin-top': isOffset,
    'text-indent': isOffset,
    clip: isFunctionOrNone,
    'clip-path': isFunctionOrNone,
    filter: isFunctionOrNone,
    transform: isFunctionOrNone,
    scale: matches(/^(?:none$|[-.\d])/),
    zoom: matches(/^(?:normal$|[.\d])/),
    translate: matches(/^(?:none$|[-.\d])/),
    'z-index': matches(/^(?:auto|-?\d+)$/),
    'background-size': anything,
    'background-clip': anything,
    ...Object.fromEntries(ANIMATION_LONGHANDS.map((name) => [name, anything])),
    'mso-hide': anything,
    'white-space': anything,
    'text-decoration-line': anything,
    'list-style-type': anything,
  }),
);

/** The parts of a value, split at the spaces and slashes that stand outside brackets. */
export const partsOf = (value: string): string[] => value.match(/(?:[^\s/(]|\((?:[^()]|\([^()]*\))*\))+/g) ?? [];

/** Each shorthand gives the values of the properties above that it sets. */
const SHORTHANDS = new Map<string, (parts: string[]) => Record<string, string | undefined>>(
  Object.entries({
    background: (parts: string[]) => ({
      'background-color': parts.find(isColor) ?? (parts.some(isBackgroundPart) ? 'transparent' : undefined),
      'background-image': imageIn(parts.filter((part) => !isColor(part))),
    }),
    // The words of an animation come in any order, so each longhand gets them all and picks its own.
    animation: (parts: string[]) => {
      const words = parts.join(' ').replace(/\(.*?\)/g, '');
      return Object.fromEntries(ANIMATION_LONGHANDS.map((name) => [name, words]));
    },
    font: (parts: string[]) => ({
      'font-size': parts.find((part) => /^(?:0$|[\d.]+[a-z%]|calc|.*(?:small|large)$|medium$)/.test(part)),
    }),
    overflow: ([x, y = x]: string[]) => ({ 'overflow-x': x, 'overflow-y': y }),
    margin: ([top, right = top, , left = right]: string[]) => ({ 'margin-top': top, 'margin-left': left }),
    inset: ([top, right = top, bottom = top, left = right]: string[]) => ({ top, right, bottom, left }),
    'text-decoration': (parts: string[]) => ({ 'text-decoration-line': parts.join(' ') }),
    'list-style': (parts: string[]) => ({ 'list-style-type': parts.join(' ') }),
  }),
);

/** A gradient keeps its colors only where it stands alone, since it then fills the whole box. */
function imageIn(parts: string[]): string {
  if (!parts.some((part) => /url\(|gradient\(/.test(part))) return 'none';
  return parts.length === 1 ? (parts[0] as string) : 'url()';
}

function isBackgroundPart(part: string): boolean {
  return /^(?:none$|[\d.]|center|top|left|right|bottom|(?:no-)?repeat)|url\(|gradient\(/.test(part);
}

const decoded = (text: string): string => (text.includes('\\') ? ident.decode(text) : text);

/** Whether a browser accepts the value. Undefined for a property that we do not follow. */
export function isValid(property: string, value: string): boolean | undefined {
  const check = PROPERTIES.get(property);
  return check && (VALID_EVERYWHERE.test(value) || check(value));
}

/** The declarations that a value sets: none when it is invalid, and several for a shorthand. */
export function longhands(property: string, value: string, important: boolean): Declaration[] {
  const expand = SHORTHANDS.get(property);
  if (!expand) return property.startsWith('--') || isValid(property, value) ? [{ property, value, important }] : [];
  const isDeferred = VALID_EVERYWHERE.test(value);
  const values = expand(partsOf(value));
  const declarations: Declaration[] = [];
  for (const longhand in values) {
    const part = isDeferred ? value : (values[longhand] ?? '');
    if (!isValid(longhand, part)) return [];
    declarations.push({ property: longhand, value: part, important });
  }
  return declarations;
}

/** A value in lower case, without comments, strings, addresses, escapes and spare spaces. */
function normalized(written: string): string {
  if (ONE_WORD.test(written)) return written.trim().toLowerCase();
  const bare = written.replace(OPAQUE, (match) => (/^u/i.test(match) ? 'url()' : ' '));
  const value = decoded(bare).replace(LOOK_ALIKE, '?').toLowerCase();
  return value.trim().replace(/\s+/g, ' ').slice(0, MAX_VALUE_LENGTH);
}

/** Among declarations as they are written, the valid ones that bear on the text. */
function relevant(written: Declaration[]): Declaration[] {
  const declarations: Declaration[] = [];
  for (const each of written) {
    const name = decoded(each.property).toLowerCase();
    const property = name.startsWith('-') ? name.replace(PREFIX, '') : name;
    if (!PROPERTIES.has(property) && !SHORTHANDS.has(property) && !property.startsWith('--')) continue;
    const value = normalized(each.value);
    if (value) declarations.push(...longhands(property, value, each.important));
  }
  return declarations;
}

function writtenIn(node: CssNodePlain): Declaration[] {
  if (node.type !== 'Declaration' || node.value.type !== 'Raw') return [];
  // The parser accepts any word after the exclamation mark, and a browser only this one.
  if (typeof node.important === 'string' && decoded(node.important).toLowerCase() !== 'important') return [];
  return [{ property: node.property, value: node.value.value, important: Boolean(node.important) }];
}

function parseList(css: string): CssNodePlain[] {
  const list = parseCss(css, 'declarationList');
  return list.type === 'DeclarationList' ? list.children : [];
}

/** Parses a list of declarations. A malformed one can swallow the rest, so each is then parsed by itself. */
export function declarationNodes(css: string): CssNodePlain[] {
  const nodes = parseList(css);
  if (nodes.every(({ type }) => type === 'Declaration')) return nodes;
  const pieces = css.match(UP_TO_SEMICOLON) ?? [];
  if (pieces.length > MAX_PIECES) throw new StylesTooComplex();
  return pieces.flatMap(parseList);
}

/** The valid declarations that bear on the text, in lower case, from a list as text or as the parser gave it. */
export function declarationsOf(list: string | CssNodePlain[]): Declaration[] {
  if (typeof list !== 'string') return relevant(list.flatMap(writtenIn));
  return relevant(skimDeclarations(withinLimit(list)) ?? declarationNodes(list).flatMap(writtenIn));
}

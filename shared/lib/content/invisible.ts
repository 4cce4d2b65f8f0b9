import { once } from '../once.ts';

export interface Cleaned {
  text: string;
  removed: boolean;
}

// A quick first test. It matches more than is removed, but avoids Unicode properties, which are slow.
const SUSPECT = new RegExp(
  String.raw`[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff0-\ufffb]` +
    String.raw`|[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f]|[\ud82f\ud834\udb40-\udb43]`,
);

const scripts = (names: string): string => `[${names.replace(/\w+ ?/g, (name) => `\\p{scx=${name.trim()}}`)}]`;
const flag = (region: string): string =>
  String.fromCodePoint(0x1f3f4, ...[...region].map((letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f);

const JOINING = scripts('Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt Hebr');
const RIGHT_TO_LEFT = scripts('Arab Hebr Syrc Thaa Nkoo');
const UNSPACED = scripts('Thai Laoo Khmr Mymr');
const INVISIBLE = String.raw`[\p{Default_Ignorable_Code_Point}\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ufff9-\ufffb]`;

// Each rule allows only one invisible character in a row, so that a run of them cannot carry a message.
const NEEDED_BY_EMOJI = [
  String.raw`(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})`,
  String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]|(?<=[\d#*])\ufe0f(?=\u20e3)`,
];
const NEEDED_BY_SCRIPTS = [
  String.raw`(?<=${JOINING})[\u200c\u200d]`,
  String.raw`(?<=${RIGHT_TO_LEFT})[\u200e\u200f]|[\u200e\u200f](?=${RIGHT_TO_LEFT})`,
  String.raw`(?<=${UNSPACED})\u200b`,
  String.raw`(?<=\p{sc=Han})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
  String.raw`(?<=[\u1820-\u18aa])[\u180b-\u180f]`,
];
const FLAGS = ['gbeng', 'gbsct', 'gbwls'].map(flag).join('|');

function candidates(needed: string[]): RegExp {
  const kept = `${FLAGS}|(?=${INVISIBLE})(?<!(?!\\ufe0f)${INVISIBLE})(?:${needed.join('|')})`;
  return new RegExp(`(${kept})|${INVISIBLE}`, 'gu');
}

// The scripts' rules are slow to compile, and European text with symbols and emoji needs none of them.
const BEYOND_EUROPEAN = /(?!\ufe0f)[^\0-\u058f\u1e00-\u2bff\ufeff\u{1f000}-\u{1faff}]/u;
const inEuropeanText = once(() => candidates(NEEDED_BY_EMOJI));
const inAnyText = once(() => candidates([...NEEDED_BY_EMOJI, ...NEEDED_BY_SCRIPTS]));

/** Drops characters that a person cannot see and a model can read. Those that emoji and scripts need stay. */
export function removeInvisible(text: string): Cleaned {
  if (!SUSPECT.test(text)) return { text, removed: false };
  const cleaned = text.replace(BEYOND_EUROPEAN.test(text) ? inAnyText() : inEuropeanText(), '$1');
  return { text: cleaned, removed: cleaned.length < text.length };
}

/** False only if no string in the JSON text holds an invisible character. JSON writes control codes as escapes. */
export function jsonMayHoldInvisible(json: string): boolean {
  return SUSPECT.test(json) || /\\[ub]/.test(json);
}

import iconv from 'iconv-lite';
import { codePageName } from '../code-pages.ts';
import { REASONS } from '../document.ts';
import { fieldSuffix } from '../fields.ts';
import { bullet } from '../marks.ts';
import type { DocumentWriter } from '../output.ts';
import { applyWord, type Format, Tables } from './format.ts';
import { Story } from './story.ts';
import {
  ASIDES,
  CHARACTERS,
  ENTERED_GROUPS,
  MARGIN_SWITCHES,
  PARAGRAPH_ENDS,
  rtfTokens,
  SKIPPED_GROUPS,
} from './syntax.ts';

interface Field {
  instruction: string;
  result: string;
  choices: string[];
  /** The choice that was made, or 1 for a ticked box. The value 25 means that the default holds. */
  ffres?: number;
  ffdefres?: number;
}

/** The state inside one pair of braces. */
interface Group {
  format: Format;
  /** The control word that says where the group's text goes. It is `text` for the page itself. */
  destination: 'text' | 'skipped' | 'fonttbl' | 'colortbl' | 'fldinst' | 'htmltag';
  story: Story;
  field?: Field;
  onClose?(): void;
}

/** What follows a field's result: a link's target, a tick box, or an inserted symbol. */
function fieldText({ instruction, result, choices, ffres = 25, ffdefres = 0 }: Field): string {
  const chosen = ffres === 25 ? ffdefres : ffres;
  if (instruction.includes('FORMCHECKBOX')) return chosen ? '☒' : '☐';
  return (!result.trim() && choices[chosen]) || fieldSuffix(instruction, result);
}

/** Reads an RTF file as text. Outlook also wraps HTML mail in RTF ([MS-OXRTFEX]), and that comes back as the HTML. */
export function readRtf(bytes: Uint8Array, output: DocumentWriter): { text?: string; html?: string } {
  const tables = new Tables();
  const body = new Story(output);
  const margins: { line: string; needs: string | undefined }[] = [];
  const switches = new Set<string>();
  const outer: Group[] = [];
  let group: Group = { format: {}, destination: 'text', story: body };
  let html: string | undefined;
  // A character of two bytes may be split over two tokens, so bytes are decoded only when a word or a brace follows.
  let pending = '';
  let fallbackLength = 0;
  let isOptional = false;

  function write(text: string): void {
    const { destination, format, field, story } = group;
    if (destination === 'fonttbl') tables.addFontName(text, format.f);
    else if (destination === 'colortbl') tables.endColors(text);
    else if (destination === 'fldinst' && field) field.instruction += tables.isHidden(format, output) ? '' : text;
    else if (destination === 'skipped') return;
    else if (html === undefined) {
      const shown = tables.isHidden(format, output)
        ? output.withhold(text)
        : tables.marked(text, format, story.baseline);
      if (field) field.result += shown;
      story.write(shown);
    } else if (destination === 'htmltag' || !format.htmlrtf) html += text;
  }

  function flush(): void {
    const codePage = group.destination === 'htmltag' ? tables.codePage : tables.codePageOf(group.format);
    if (/[\x80-\xff]/.test(pending)) write(iconv.decode(Buffer.from(pending, 'latin1'), codePageName(codePage)));
    else if (pending) write(pending);
    pending = '';
  }

  /** Collects the group's text apart, and hands it to `use` at the closing brace. */
  function divert(use: (text: string, from: Story) => void): void {
    const [from, story] = [group.story, new Story(output)];
    group.story = story;
    group.onClose = () => use(story.finish(), from);
  }

  /** Returns false for a word that starts no group that we know. */
  function enter(word: string): boolean {
    const aside = ASIDES.get(word);
    if (word === 'fonttbl' || word === 'colortbl' || word === 'fldinst' || word === 'htmltag') group.destination = word;
    else if (word === 'listtext' || word === 'pntext') {
      divert((label, from) =>
        from.write(label && `${/[\p{L}\p{N}]/u.test(label) && label !== 'o' ? label : bullet(label, '')} `),
      );
    } else if (aside === 'Header' || aside === 'Footer') {
      divert(
        (text) =>
          text && margins.push({ line: `[${aside}] ${text}`, needs: MARGIN_SWITCHES[word.slice(aside.length)] }),
      );
    } else if (aside) {
      group.format = { v: group.format.v, uc: group.format.uc };
      divert((text, from) => from.write(text && ` [${aside}: ${text}]`));
    } else if (word === 'field') {
      const [field, { story, format }] = [{ instruction: '', result: '', choices: [] }, group];
      group.field = field;
      group.onClose = () => story.write(format.v ? '' : fieldText(field));
    } else if (word === 'ffl') {
      const { field } = group;
      [group.destination, group.field] = ['text', undefined];
      divert((choice) => field?.choices.push(choice));
    } else if (word === 'object' || word === 'mmath') {
      output.omissions.add(REASONS.embedded);
      if (word === 'mmath') group.destination = 'skipped';
      group.story.write('[embedded object]');
    } else if (SKIPPED_GROUPS.has(word)) {
      if (word === 'pict') group.story.write('[image]');
      group.destination = 'skipped';
    } else return ENTERED_GROUPS.has(word);
    return true;
  }

  function obey(word: string, value: number | undefined): void {
    const { story, format, field } = group;
    const isOnPage = html === undefined && group.destination === 'text';
    if (word === 'fromhtml') html = '';
    else if (word === 'titlepg' || word === 'facingp') switches.add(word);
    else if (word === 'u') {
      write(String.fromCharCode(value ?? 0));
      fallbackLength = format.uc ?? 1;
    } else if (CHARACTERS.has(word)) write(CHARACTERS.get(word) ?? '');
    else if (PARAGRAPH_ENDS.has(word) && isOnPage) story.endParagraph(Boolean(format.intbl));
    else if (PARAGRAPH_ENDS.has(word)) write('\n');
    else if (field && (word === 'ffres' || word === 'ffdefres')) field[word] = value;
    else if (!story.layOut(word, value)) applyWord(format, word, value);
  }

  for (const token of rtfTokens(bytes)) {
    if ('bytes' in token) {
      // A Unicode character is followed by a stand-in for older readers.
      if (group.destination !== 'skipped') pending += token.bytes.slice(Math.max(0, fallbackLength));
      fallbackLength -= token.bytes.length;
      continue;
    }
    flush();
    fallbackLength = 0;
    if ('word' in token) {
      const { word, value } = token;
      if (word === 'truncated') output.omissions.add('The file ends early, so the rest of its text is missing.');
      if (group.destination === 'skipped') continue;
      if (word === 'cell') group.story.cellFill = tables.cellFill;
      tables.noteWord(word, value, group.format.f);
      const isKnownGroup = enter(word);
      if (!isKnownGroup && isOptional) group.destination = 'skipped';
      else if (!isKnownGroup) obey(word, value);
      isOptional = word === '*';
    } else if (token.brace === '{') {
      outer.push(group);
      group = { ...group, format: { ...group.format }, onClose: undefined };
    } else {
      group.onClose?.();
      group = outer.pop() ?? group;
    }
  }
  const lines = margins.map(({ line, needs }) => (!needs || switches.has(needs) ? line : output.withhold(line).trim()));
  return html === undefined ? { text: [body.finish(), ...new Set(lines.filter(Boolean))].join('\n') } : { html };
}

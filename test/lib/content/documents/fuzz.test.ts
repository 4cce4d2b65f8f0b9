import { CFB } from '@e965/xlsx';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { REASONS, Unreadable } from '../../../../shared/lib/content/documents/document.ts';
import { fieldSuffix } from '../../../../shared/lib/content/documents/fields.ts';
import { checkForLoops } from '../../../../shared/lib/content/documents/legacy/compound-loops.ts';
import { unlockedPackage } from '../../../../shared/lib/content/documents/legacy/package-encryption.ts';
import { unlocked } from '../../../../shared/lib/content/documents/legacy/xls-encryption.ts';
import { xlsLooks } from '../../../../shared/lib/content/documents/legacy/xls-looks.ts';
import { xlsbLooks } from '../../../../shared/lib/content/documents/legacy/xlsb-looks.ts';
import { openArchive } from '../../../../shared/lib/content/documents/office/archive.ts';
import { DocumentWriter } from '../../../../shared/lib/content/documents/output.ts';
import { addMargins } from '../../../../shared/lib/content/documents/printed-margins.ts';
import { inReadingOrder } from '../../../../shared/lib/content/documents/reading-order/reading-order.ts';
import { openZip } from '../../../../shared/lib/content/documents/zip.ts';
import { fuzz } from '../../../support/fuzz.ts';
import { pdf, sample, shown, zip } from '../files.ts';
import { cmsEnvelope, HTML_IN_RTF, markedXlsb, SIGNED_MIME, tnef } from './builders.ts';
import { spanning, table, taggedPage } from './pdf-tagged.ts';
import { read, textOf } from './support.ts';

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 8 });
const few = { ...fuzz, numRuns: Math.ceil(fuzz.numRuns / 10) };

function damaged(bytes, changes) {
  const copy = Buffer.from(bytes);
  for (const [at, byte] of changes) copy[at % copy.length] = byte;
  return copy;
}

const CALENDAR = [
  'BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\nTZID:Own\nBEGIN:STANDARD\nDTSTART:20200101T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200',
  'END:STANDARD\nEND:VTIMEZONE\nBEGIN:VEVENT\nDTSTART;TZID=Own:20270105T090000\nNOTE;QUOTED-PRINTABLE:=F8=\nx\nEND:VEVENT\nEND:VCALENDAR',
].join('\n');

// The libraries for .xls and .msg files can exhaust memory on damage, which only a worker survives. They are left out.
const FILES = {
  ...Object.fromEntries(
    ['quote.docx', 'quote.xlsx', 'plan.pptx', 'quote.pdf', 'quote.odt', 'quote.ods', 'plan.odp', 'quote.rtf'].map(
      (name) => [name, sample(name)],
    ),
  ),
  'terms.doc': sample('terms.doc'),
  'form.doc': sample('form.doc'),
  'form.rtf': sample('form.rtf'),
  'card.vcf': Buffer.from('BEGIN:VCARD\nN;CHARSET=windows-1252;QUOTED-PRINTABLE:S=F8ren;Berg\nTEL;WORK:1\nEND:VCARD'),
  'list.csv': Buffer.from('Müller;12,50\nSchröder;8', 'latin1'),
  'winmail.dat': tnef({ subject: 'S', text: 'T', rtf: HTML_IN_RTF, attachments: { 'a.txt': 'a' } }),
  'signed.eml': Buffer.from(SIGNED_MIME),
  'smime.p7m': cmsEnvelope(2, 'Content-Type: text/plain\r\n\r\nSigned'),
  'event.ics': Buffer.from(CALENDAR),
  'files.zip': zip({ 'a.txt': 'a', 'b/c.txt': 'c' }),
};

describe('any damage gives text or a reason', () => {
  it.each(Object.keys(FILES))('%s', async (name) => {
    const parts = /\.(?:...x|od.)$/.test(name) ? unzipSync(FILES[name]) : undefined;
    const names = Object.keys(parts ?? {}).filter((part) => /\.(?:xml|rels)$/.test(part));
    await fc.assert(
      fc.asyncProperty(edits, fc.nat(), async (changes, pick) => {
        // Damage inside a part gets past the unpacking, to the readers.
        const part = pick % 4 > 0 && names[pick % names.length];
        const bytes = part ? zip({ ...parts, [part]: damaged(parts[part], changes) }) : damaged(FILES[name], changes);
        expect(await textOf(bytes, name)).toMatch(/\S/);
      }),
      few,
    );
  });
});

/** A damaged record may be too short to read, and the reader then reports a damaged file. */
async function failsOnlyAsDamaged(reader) {
  const error = await Promise.resolve()
    .then(reader)
    .then(
      () => undefined,
      (thrown) => thrown,
    );
  expect(
    error === undefined || error instanceof Unreadable || /OUT_OF_(?:RANGE|BOUNDS)/.test(error.code),
    String(error),
  ).toBe(true);
}

describe('our own parts of the workbook readers end on any damage', () => {
  it.each(['fonts.xls', 'protected.xls'])('%s', async (name) => {
    const stream = Buffer.from(CFB.find(CFB.read(sample(name), { type: 'buffer' }), 'Workbook').content);
    await fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        await failsOnlyAsDamaged(() => checkForLoops(damaged(sample(name), changes)));
        await failsOnlyAsDamaged(() => xlsLooks(unlocked(damaged(stream, changes)))(0));
      }),
      fuzz,
    );
  });

  it('an encrypted .xlsx file', async () => {
    const container = CFB.read(sample('protected-standard.xlsx'), { type: 'buffer' });
    const [info, data] = ['EncryptionInfo', 'EncryptedPackage'].map((name) =>
      Buffer.from(CFB.find(container, name).content),
    );
    await fc.assert(
      fc.asyncProperty(edits, (changes) => failsOnlyAsDamaged(() => unlockedPackage(damaged(info, changes), data))),
      few,
    );
  });

  it('an .xlsb file', async () => {
    const parts = unzipSync(markedXlsb());
    const names = Object.keys(parts).filter((part) => part.endsWith('.bin'));
    await fc.assert(
      fc.asyncProperty(edits, fc.constantFrom(...names), async (changes, part) => {
        const output = new DocumentWriter();
        const entries = await openZip(zip({ ...parts, [part]: damaged(parts[part], changes) }), output);
        await failsOnlyAsDamaged(async () => (await xlsbLooks(openArchive(entries, output), 'xl/workbook.bin'))(0));
      }),
      few,
    );
  });
});

it('an equation field loses no number, whatever its switches and brackets', () => {
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof({ maxDepth: 4 }, fc.nat(999).map(String), tie('call')),
    call: fc
      .tuple(fc.constantFrom('\\f', '\\r', '\\s\\up6', '\\b', '\\a', ''), tie('term'), tie('term'))
      .map(([switches, first, second]) => `${switches}(${first},${second})`),
  }));
  fc.assert(
    fc.property(term, (code) => {
      const numbers = code.replaceAll('up6', '').match(/\d+/g);
      expect(fieldSuffix(`EQ ${code}`, '').match(/\d+/g)).toEqual(expect.arrayContaining(numbers));
    }),
    fuzz,
  );
});

it("a sheet's header keeps its words, whatever codes stand between them", () => {
  const code = fc.constantFrom('&L', '&C', '&R', '&B', '&12', '&"Arial,Bold"', '&KFF0000', '&P', '&N', '&D', '&&');
  fc.assert(
    fc.property(fc.array(code, { minLength: 1, maxLength: 12 }), (codes) => {
      const output = new DocumentWriter();
      const words = codes.map((_, at) => `clause${at}x`);
      addMargins([[codes.map((each, at) => `${each} ${words[at]} `).join(''), undefined]], output);
      expect(
        output
          .toDocument()
          .text.match(/clause\d+x/g)
          .sort(),
      ).toEqual(words.sort());
    }),
    fuzz,
  );
});

it("a slide's reading order loses no shape and repeats none", () => {
  const place = fc.oneof(fc.integer({ min: -50, max: 500 }), fc.constant(Number.NaN));
  fc.assert(
    fc.property(fc.array(fc.tuple(place, place, fc.nat(300), fc.nat(80), fc.boolean()), { minLength: 1 }), (frames) => {
      const shapes = frames.map(([x, y, width, height, isLong], at) => ({
        text: isLong ? `s${at}\nmore` : `s${at}`,
        box: [x, y, x + width, y + height],
      }));
      expect(inReadingOrder(shapes).match(/s\d+/g).sort()).toEqual(shapes.map((_, at) => `s${at}`).sort());
    }),
    fuzz,
  );
});

it('the layout of a PDF loses no word, repeats none, and ignores the order of drawing', async () => {
  const places = fc.uniqueArray(fc.nat(119), { minLength: 1, maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(places, fc.nat(5), async (cells, jitter) => {
      const drawn = cells.map((cell) =>
        shown(`w${cell}w`, 40 + (cell % 8) * 68 + ((cell * jitter) % 23), 740 - (cell >> 3) * 16, 10),
      );
      const text = await textOf(pdf([drawn.join('')]));
      expect(text.match(/(?<=w)\d+/g).map(Number)).toEqual(cells.toSorted((first, second) => first - second));
      expect(await textOf(pdf([drawn.toReversed().join('')]))).toBe(text);
    }),
    few,
  );
});

it('no tags or borders make a PDF lose a word or repeat one', async () => {
  const span = fc.constantFrom(1, 1, 1, 1, 2, 3, 0, -1);
  const slot = fc.record({
    words: fc.nat(2),
    rows: span,
    columns: span,
    shift: fc.constantFrom(0, 0, 0, 0, 0, 0, 36, -148),
    isBoxed: fc.constantFrom(true, true, true, false),
    isTagged: fc.constantFrom(true, true, true, true, false),
  });
  const tables = fc.array(fc.array(slot, { maxLength: 4 }), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(tables, fc.nat(6), fc.boolean(), async (slots, linesBeside, hasTags) => {
      let count = 0;
      const words = (length, x, top) =>
        Array.from({ length }, (_, line) => shown(`w${count++}w`, x, top - line * 12, 10));
      const loose = words(1 + linesBeside, 2, 712);
      const rows = slots.map((row, y) =>
        row.map((each, x) => {
          const [left, top] = [190 + x * 110, 700 - y * 30];
          const text = words(each.words, left + each.shift, top);
          if (each.isBoxed) loose.push(`${left - 4} ${top + 12} 110 -30 re S\n`);
          if (hasTags && each.isTagged) return spanning(each, ...text);
          loose.push(...text);
          return spanning(each);
        }),
      );
      const found = (await textOf(taggedPage(loose, table(...rows)))).match(/(?<=w)\d+/g);
      expect(found.map(Number).sort()).toEqual([...Array(count).keys()].sort());
    }),
    few,
  );
});

it('no sequence of RTF tokens fails the reader, or shows text from a hidden group', async () => {
  const words = String.raw`\par \cell \row \intbl \pard \u233 \'e9 \uc0 \super \strike \tab \footnote \header \listtext \field \* \fldinst \pict \object text`;
  const { tokens } = fc.letrec((tie) => ({
    tokens: fc
      .array(fc.oneof({ maxDepth: 3 }, fc.constantFrom(...words.split(' '), String.raw`{\v CANARY}`), tie('group')), {
        maxLength: 6,
      })
      .map((list) => list.join(' ')),
    group: tie('tokens').map((inner) => `{${inner}}`),
  }));
  await fc.assert(
    fc.asyncProperty(tokens, async (body) => {
      const { text = '', reason } = await read(`{\\rtf1 ${body}}`);
      expect(reason).not.toBe(REASONS.broken);
      expect(text).not.toContain('CANARY');
    }),
    fuzz,
  );
});

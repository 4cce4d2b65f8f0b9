import { CFB } from '@e965/xlsx';
import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { MAX_DOCUMENT_BYTES, REASONS } from '../../../../shared/lib/content/documents/document.ts';
import { docx, paragraph, pdf, relationships, run, sample, shown, zip } from '../files.ts';
import { compound, doc, openDocument } from './builders.ts';
import { read, textOf } from './support.ts';

function termsStreams() {
  const container = CFB.read(sample('terms.doc'), { type: 'buffer' });
  return ['WordDocument', '1Table'].map((name) => Buffer.from(CFB.find(container, name).content));
}

describe('a deleted clause takes no number', () => {
  it.each(['del', 'moveFrom'])('in a .docx file, marked with %s', async (change) => {
    const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
    const clause = (runs, mark = '') =>
      paragraph(runs, `<w:numPr><w:numId w:val="1"/></w:numPr><w:rPr>${mark}</w:rPr>`);
    const gone = clause(`<w:${change}>${run('Penalty')}</w:${change}>`, `<w:${change}/>`);
    const text = await textOf(docx(clause(run('Scope')) + gone + clause(run('Payment')), { numbering }));
    expect(text).toMatch(/^1\. Scope\n\[[a-z ]+: Penalty\]\n2\. Payment$/);
  });

  it('in a .doc file', async () => {
    const [main, table] = termsStreams();
    const page = main.subarray(table.readUInt32LE(main.readUInt32LE(0xfa) + main.readUInt32LE(0xfe) - 4) * 512);
    // Every run of the page gets the properties of the deleted "30".
    const [runs, deleted] = [page[511], main.indexOf(Buffer.from('3014', 'utf16le'))];
    const formats = page.subarray((runs + 1) * 4, (runs + 1) * 4 + runs);
    formats.fill(formats.find((_, index) => page.readUInt32LE(index * 4) === deleted));
    expect(await textOf(compound({ WordDocument: main, '1Table': table }))).toContain('\n[deleted: Sign]\n');
  });

  it('in an .odt file', async () => {
    const list = (...texts) =>
      `<text:list text:style-name="L">${texts.map((text) => `<text:list-item><text:p>${text}</text:p></text:list-item>`).join('')}</text:list>`;
    const style = `<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>`;
    const changes = `<text:tracked-changes><text:changed-region text:id="c"><text:deletion>${list('Penalty', '')}</text:deletion></text:changed-region></text:tracked-changes>`;
    const file = openDocument('text', changes + list('Scope', '<text:change text:change-id="c"/>Payment'), style);
    expect(await textOf(file)).toBe('1 Scope\n2 [deleted: Penalty] Payment');
  });
});

describe('a file that is inserted in a .docx file', () => {
  const around = (content) =>
    docx(`${paragraph(run('Before'))}<w:altChunk r:id="aFChunk"/>${paragraph(run('After'))}`, { aFChunk: content });
  const page = '<html><p>Total 40</p><p hidden>CANARY</p></html>';

  it.each([
    ['HTML', page],
    [
      'MHT',
      `MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n${page}\n--b--`,
    ],
    ['RTF', String.raw`{\rtf1 Total 40{\v CANARY}}`],
    ['DOCX', docx(paragraph(run('Total 40') + run('CANARY', '<w:vanish/>')))],
  ])('is read in its place, as %s', async (_format, content) => {
    expect(await read(around(content))).toMatchObject({
      text: 'Before\nTotal 40\nAfter',
      omissions: [],
      hiddenRemoved: true,
    });
  });

  it('is read as the type that the file declares for it', async () => {
    const types = '<Types><Override PartName="/word/aFChunk.xml" ContentType="text/html"/></Types>';
    const file = zip({ ...unzipSync(around('<p>Total 40<p hidden>CANARY')), '[Content_Types].xml': types });
    expect(await textOf(file)).toBe('Before\nTotal 40\nAfter');
  });

  it('shows only the main page of an MHT file', async () => {
    const parts = [`text/html\n\n${page}`, 'text/plain\n\nCANARY', 'text/xml\n\n<a>CANARY</a>'];
    const body = parts.map((part) => `--b\nContent-Type: ${part}\n`).join('');
    const file = `Subject: CANARY\nTo: a@example.com\nContent-Type: multipart/related; boundary=b\n\n${body}--b--`;
    expect(await textOf(around(file))).toBe('Before\nTotal 40\nAfter');
  });

  it('counts against the limit on unpacking each time that it is inserted', async () => {
    const file = docx('<w:altChunk r:id="aFChunk"/>'.repeat(11), { aFChunk: Buffer.alloc(10_000_000, '%PDF-') });
    expect(await textOf(file)).toBe(REASONS.unpacksTooLarge);
  });

  it('is not read when Word cannot show it, or it is above the limit on size', async () => {
    for (const content of [pdf([shown('CANARY')]), Buffer.alloc(MAX_DOCUMENT_BYTES + 1, 'a')])
      expect(await textOf(around(content))).toBe('Before\n[embedded object]\nAfter');
  });

  it('gets a note when it is binary, or lies too deep', async () => {
    let nested = docx(paragraph(run('Innermost')));
    for (let depth = 0; depth < 6; depth++) nested = around(nested);
    for (const file of [around(Buffer.from('PK\x03\x04')), nested]) {
      expect(await read(file)).toMatchObject({
        text: expect.stringContaining('Before\n[embedded object]\nAfter'),
        omissions: [REASONS.embedded],
      });
    }
  });
});

describe('a bound content control', () => {
  const STORE =
    '<o:order state="p"><o:sum>1</o:sum><o:sum>950</o:sum><o:due>2027-03-04T00:00:00Z</o:due><o:paid>true</o:paid><o:note/></o:order>';
  const control = (path, kind, content) =>
    `<w:sdt><w:sdtPr><w:dataBinding w:xpath="/n:order[1]/${path}" w:storeItemID="{a}"/>${kind}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
  const readWith = (body, store = STORE) =>
    read(
      zip({
        ...unzipSync(docx(body, { customXml: store })),
        'word/_rels/customXml.xml.rels': relationships(['p', 'customXmlProps', 'props.xml']),
        'word/props.xml': '<ds:datastoreItem ds:itemID="{A}"/>',
      }),
    );
  const textWith = async (body, store = STORE) => (await readWith(body, store)).text;
  const stale = run('o') + run('ld');

  it.each([
    ['n:sum[2]', '<w:text/>', 'old [Word shows: 950]'],
    ['@state', '<w:dropDownList><w:listItem w:value="p" w:displayText="Paid"/></w:dropDownList>', 'old'],
    ['n:due[1]', '<w:date w:fullDate="2026-01-01T00:00:00Z"/>', 'old [Word shows: 2027-03-04]'],
    ['n:due[1]', '<w:date w:fullDate="2027-03-04T00:00:00Z"/>', 'old'],
    ['n:paid[1]', '<w14:checkbox/>', 'old [Word shows: ☒]'],
    ['n:note[1]', '<w:text/>', 'old'],
    ['n:missing[1]', '<w:text/>', 'old'],
    ['n:sum[2]', '<w:picture/>', 'old'],
  ])('of %s in %s shows %s', async (path, kind, expected) => {
    expect(await textWith(paragraph(control(path, kind, stale)))).toBe(expected);
  });

  it('may lie around a paragraph or a cell', async () => {
    const sum = (content) => control('n:sum[2]', '<w:text/>', content);
    const table = `<w:tbl><w:tr>${sum(`<w:tc>${paragraph(stale)}</w:tc>`)}</w:tr></w:tbl>`;
    expect(await textWith(sum(paragraph(stale)) + paragraph(stale) + table)).toBe(
      'old [Word shows: 950]\nold\nold [Word shows: 950]',
    );
  });

  it('adds nothing to the next paragraph when it is empty', async () => {
    expect(await readWith(control('n:sum[2]', '<w:text/>', '') + paragraph(run('Deposit')))).toMatchObject({
      text: 'Deposit',
      omissions: [expect.stringContaining('bound to data')],
    });
  });

  it('gets a note when its text differs, and only then', async () => {
    const notesOn = async (content) => (await readWith(paragraph(control('n:sum[2]', '<w:text/>', content)))).omissions;
    expect(await notesOn(stale)).toEqual([expect.stringContaining('bound to data')]);
    expect(await notesOn(run('950'))).toEqual([]);
  });

  it.each([
    [1, [expect.stringContaining('Rows or items may be missing')]],
    [2, []],
  ])('that repeats for two values and holds %i rows says whether any is missing', async (count, omissions) => {
    const item = `<w:sdt><w:sdtContent><w:tr><w:tc>${paragraph(stale)}</w:tc></w:tr></w:sdtContent></w:sdt>`;
    const rows = control('n:sum', '<w15:repeatingSection/>', item.repeat(count));
    expect((await readWith(`<w:tbl>${rows}</w:tbl>`)).omissions).toEqual(omissions);
  });

  it('keeps its day when the store has the same moment in UTC', async () => {
    const due = paragraph(control('n:due[1]', '<w:date w:fullDate="2027-03-04T00:00:00Z"/>', run('4 March')));
    expect(await textWith(due, '<o:order><o:due>2027-03-03T23:00:00Z</o:due></o:order>')).toBe('4 March');
  });

  it('passes on no words from the store', async () => {
    const store = '<o:order><o:sum>CANARY 5</o:sum></o:order>';
    const { text, omissions } = await readWith(paragraph(control('n:sum[1]', '<w:text/>', stale)), store);
    expect([text, omissions]).toEqual(['old', [expect.stringContaining('bound to data')]]);
  });

  it('keeps its text when the store has another root', async () => {
    const store = '<o:other><o:sum>CANARY</o:sum></o:other>';
    expect(await textWith(paragraph(control('n:sum[1]', '<w:text/>', stale)), store)).toBe('old');
  });

  it('keeps its text when the store is damaged', async () => {
    expect(await textWith(paragraph(control('n:sum[2]', '<w:text/>', stale)), '<o:order>')).toBe('old');
  });
});

it('keeps white text over a drawing of the older kind', async () => {
  const band = '<w:r><w:pict><v:rect style="position:absolute;z-index:-2" fillcolor="navy"/></w:pict></w:r>';
  expect(await textOf(docx(paragraph(band + run('Morning', '<w:color w:val="FFFFFF"/>'))))).toBe('Morning');
});

it('reads a .doc file that counts more styles than it has', async () => {
  const [main, table] = termsStreams();
  table.writeUInt16LE(4000, main.readUInt32LE(0xa2) + 2);
  expect(await textOf(compound({ WordDocument: main, '1Table': table }))).toBe(await textOf(sample('terms.doc')));
});

it.each([
  [String.raw`\mac Caf\'8e \'a35`, 'Café £5'],
  [String.raw`\pca Caf\'82 \'9c5`, 'Café £5'],
  [String.raw`{\fonttbl{\f1\cpg1251 Arial;}}\f1 \'c8\'ec\'ff`, 'Имя'],
  [String.raw`{\fonttbl{\f1\fswiss Arial Cyr;}}\f1 \'c8\'ec\'ff`, 'Имя'],
  [String.raw`{\fonttbl{\f1\fcharset0 Times New Roman CE;}}\f1 \'a3\'f3d\'9f`, 'Łódź'],
  [String.raw`{\fonttbl{\f1\fcharset204 Arial CE;}}\f1 \'c8\'ec\'ff`, 'Имя'],
])('reads the code page of the RTF %s', async (body, expected) => {
  expect(await textOf(`{\\rtf1${body}}`)).toBe(expected);
});

describe('fields that a .doc file never closes', () => {
  it('show their results, however many they are', async () => {
    expect(await textOf(doc(`${'\x13REF\x14a'.repeat(100_000)}\r`))).toBe('a'.repeat(100_000));
  });

  it('get a note when they swallow the text after them', async () => {
    expect(await read(doc('Total\x13IF \x13REF\x14CANARY\r40\r'))).toMatchObject({
      text: 'Total',
      omissions: [expect.stringContaining('field in the file is damaged')],
    });
  });
});

describe('a clause has the number that the text refers to it by', () => {
  it.each([
    ['<w:numFmt w:val="decimalZero"/><w:isLgl/>', '1.01'],
    ['<w:numFmt w:val="lowerLetter"/><w:isLgl/>', '1.1'],
    ['<w:numFmt w:val="russianLower"/>', 'I.а'],
  ])('in a .docx file with %s', async (format, label) => {
    const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="upperRoman"/></w:lvl>
      <w:lvl w:ilvl="1">${format}<w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
    const clause = paragraph(run('Fees'), '<w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr>');
    expect(await textOf(docx(clause, { numbering }))).toBe(`${label} Fees`);
  });

  it('in a .docx file whose sections count on through its articles', async () => {
    const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:lvlText w:val="Article %1"/></w:lvl>
      <w:lvl w:ilvl="1"><w:lvlRestart w:val="0"/><w:lvlText w:val="§ %2"/></w:lvl>
      <w:lvl w:ilvl="2"><w:lvlText w:val="(%3)"/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
    const clauses = [0, 1, 2, 0, 1, 2].map((level) =>
      paragraph(run('a'), `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>`),
    );
    expect(await textOf(docx(clauses.join(''), { numbering }))).toBe(
      'Article 1 a\n§ 1 a\n(1) a\nArticle 2 a\n§ 2 a\n(1) a',
    );
  });

  it.each([
    ['01, 02, 03, ...', '01'],
    ['А, Б, .., Аа, Аб, ... (ru)', 'А'],
  ])('in an .odt file with %s', async (format, label) => {
    const style = `<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="${format}"/></text:list-style>`;
    const list = '<text:list text:style-name="L"><text:list-item><text:p>Fees</text:p></text:list-item></text:list>';
    expect(await textOf(openDocument('text', list, style))).toBe(`${label} Fees`);
  });
});

it('joins a drop cap to its word', async () => {
  const cap = paragraph(run('T'), '<w:framePr w:dropCap="drop" w:lines="3"/>');
  expect(await textOf(docx(cap + paragraph(run('he rent is due.'))))).toBe('The rent is due.');
  expect(await textOf(docx(paragraph(run('End')) + cap))).toBe('End\nT');
});

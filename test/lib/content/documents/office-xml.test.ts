import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { REASONS } from '../../../../shared/lib/content/documents/document.ts';
import { fuzz } from '../../../support/fuzz.ts';
import { paragraph, run, sample } from '../files.ts';
import { read, textOf } from './support.ts';

const cell = (value, attributes = '', type = typeof value === 'number' ? 'Number' : 'String') =>
  `<Cell ${attributes}><Data ss:Type="${type}">${value}</Data></Cell>`;
const row = (cells, attributes = '') => `<Row ${attributes}>${cells.join('')}</Row>`;
const sheet = (rows, after = '') => `<Worksheet ss:Name="Data"><Table>${rows.join('')}</Table>${after}</Worksheet>`;
const workbook = (sheets, styles = '') =>
  `<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?>\n<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles>${styles}</Styles>${sheets}</Workbook>`;

describe('Excel 2003 XML', () => {
  it.each([
    ['Number', '-1234.5', '#,##0.00;(#,##0.00)', '(1,234.50)'],
    ['Number', '0.125', 'Percent', '12.50%'],
    ['Number', '1', 'Yes/No', 'Yes'],
    ['String', '007', 'Standard', '007'],
    ['Boolean', '1', 'General', 'TRUE'],
    ['DateTime', '2027-03-04T00:00:00.000', 'Short Date', '2027-03-04'],
    ['DateTime', '2027-03-04T00:00:00.000', 'General', '2027-03-04'],
    ['DateTime', '2027-03-04', 'd mmm yyyy', '4 Mar 2027'],
    ['DateTime', '1899-12-31T08:30:00.000', 'Short Time', '8:30'],
    ['DateTime', '1900-01-01T13:30:00.000', '[h]:mm', '37:30'],
    ['DateTime', '1899-12-31T37:30:00.000', '[h]:mm', '37:30'],
  ])('shows the %s %s in the format %s', async (type, value, format, shown) => {
    const styles = `<Style ss:ID="a"><NumberFormat ss:Format="${format}"/></Style><Style ss:ID="b" ss:Parent="a"/>`;
    const file = workbook(sheet(['<Column ss:StyleID="b"/>', row([cell(value, '', type)])]), styles);
    expect(await textOf(file, 'export.xls')).toBe(`[Sheet: Data]\n${shown}`);
  });

  it('counts from 1904 where the workbook does', async () => {
    const styles = ['Short Date', '[h]:mm'].map(
      (format, id) => `<Style ss:ID="${id}"><NumberFormat ss:Format="${format}"/></Style>`,
    );
    const cells = ['2027-03-04T00:00:00', '1904-01-02T13:30:00'].map((value, id) =>
      cell(value, `ss:StyleID="${id}"`, 'DateTime'),
    );
    const file = workbook(`<ExcelWorkbook><Date1904/></ExcelWorkbook>${sheet([row(cells)])}`, styles.join(''));
    expect(await textOf(file)).toBe('[Sheet: Data]\n2027-03-04 | 37:30');
  });

  it('keeps cells in their columns, with their marks, links and comments', async () => {
    const rows = [
      row([cell('Item'), cell('Net'), cell('Tax'), cell('Sum')]),
      row([cell('Rack', 'ss:HRef="https://example.com/r"'), cell('<S>9</S> 10<Sup>6</Sup>', 'ss:Index="4"')]),
      row([cell('Kit', 'ss:MergeDown="1"'), cell(5, 'ss:MergeAcross="1"'), '<Cell ss:Formula="=RC[-2]"/>']),
      row(['<Cell ss:Index="2"><Comment><Data><B>Ask</B></Data></Comment></Cell>']),
    ];
    const footer = '<WorksheetOptions><PageSetup><Footer x:Data="&amp;LNet"/></PageSetup></WorksheetOptions>';
    expect((await textOf(workbook(sheet(rows, footer)))).split('\n')).toEqual([
      '[Sheet: Data]',
      'Item | Net | Tax | Sum',
      'Rack (https://example.com/r) |  |  | ~~9~~ 10^6',
      'Kit | 5 | [merged ←] | =RC[-2]',
      '[merged ↑] | [Comment: Ask]',
      '[Footer] Net',
    ]);
  });

  it('leaves out what is hidden', async () => {
    const styles = [
      '<Style ss:ID="white"><Font ss:Color="#FFFFFF"/></Style>',
      '<Style ss:ID="head" ss:Parent="white"><Interior ss:Color="#000080" ss:Pattern="Solid"/></Style>',
      '<Style ss:ID="tiny"><Font ss:Size="1"/></Style>',
      '<Style ss:ID="blank"><NumberFormat ss:Format=";;;"/></Style>',
    ];
    const rows = [
      '<Column ss:Index="2" ss:Span="1" ss:Hidden="1"/>',
      row([cell('Total', 'ss:StyleID="head"'), cell('CANARY'), cell('CANARY'), cell(40)]),
      ...['ss:Hidden="1"', 'ss:Height="0"'].map((attributes) => row([cell('CANARY')], attributes)),
      ...['white', 'tiny', 'blank'].map((style) => row([cell('CANARY', `ss:StyleID="${style}"`)])),
      row([cell('Paid<Font html:Color="#FFFFFF">CANARY</Font>')]),
    ];
    const hidden = sheet(
      [row([cell('CANARY')])],
      '<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions>',
    );
    expect(await read(workbook(hidden + sheet(rows), styles.join('')))).toMatchObject({
      text: '[Sheet: Data]\nTotal | 40\nPaid',
      hiddenRemoved: true,
    });
  });

  it.each(['utf-16', 'windows-1257'])('is read in %s', async (encoding) => {
    const file = workbook(sheet([row([cell('Jānis')])])).replace('?>', ` encoding="${encoding}"?>`);
    expect(await textOf(iconv.encode(file, encoding))).toBe('[Sheet: Data]\nJānis');
  });

  it('is refused when it ends early', async () => {
    expect(await textOf(workbook(sheet([row([cell(1)])])).slice(0, -30))).toBe(REASONS.broken);
  });
});

const listed = (text) => paragraph(run(text), '<w:listPr><w:ilvl w:val="0"/><w:ilfo w:val="1"/></w:listPr>');
const annotation = (type, content) =>
  `<aml:annotation w:type="Word.${type}"><aml:content>${content}</aml:content></aml:annotation>`;
const WORD_2003 = `<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">
  <w:lists><w:listDef w:listDefId="0"><w:lvl w:ilvl="0"><w:nfc w:val="4"/><w:lvlText w:val="(%1)"/></w:lvl></w:listDef>
  <w:list w:ilfo="1"><w:ilst w:val="0"/></w:list></w:lists><w:body><wx:sect>${listed('Scope')}${listed('Price')}
  ${paragraph(annotation('Deletion', run('30')) + annotation('Insertion', run('60')) + run('CANARY', '<w:vanish/>'))}
  ${paragraph(`<w:hlink w:dest="https://example.com/t">${run('Terms')}</w:hlink><w:r><w:footnote>${paragraph(run('Net'))}</w:footnote></w:r>`)}
  <w:sectPr><w:hdr w:type="odd">${paragraph(run('Acme'))}</w:hdr><w:hdr w:type="first">${paragraph(run('CANARY'))}</w:hdr></w:sectPr>
  </wx:sect></w:body></w:wordDocument>`;

it('reads Word 2003 XML', async () => {
  expect((await textOf(WORD_2003, 'letter.doc')).split('\n')).toEqual([
    '(a) Scope',
    '(b) Price',
    '[deleted: 30][inserted: 60]',
    'Terms (https://example.com/t)[Footnote 1]',
    '[Footnote 1] Net',
    '[Header] Acme',
  ]);
});

const xmlOf = (bytes) => strFromU8(bytes).replace(/^<\?xml[^>]*>/, '');

it.each(['quote.docx', 'plan.pptx'])('reads %s the same when it is one XML file', async (name) => {
  const parts = Object.entries(unzipSync(sample(name)))
    .filter(([part]) => /\.(?:xml|rels)$/.test(part))
    .map(([part, bytes]) => `<pkg:part pkg:name="/${part}"><pkg:xmlData>${xmlOf(bytes)}</pkg:xmlData></pkg:part>`);
  const flat = `<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">${parts.join('')}</pkg:package>`;
  expect(await read(flat)).toEqual(await read(sample(name)));
});

it('reads an OpenDocument text that is one XML file', async () => {
  const flat = `<office:document office:version="1.3"><office:styles><number:date-style><number:text>-</number:text></number:date-style>
    <style:style style:name="H"><style:text-properties text:display="none"/></style:style></office:styles>
    <office:body><office:text><text:p>Total 40<text:span text:style-name="H">CANARY</text:span></text:p></office:text></office:body></office:document>`;
  expect(await read(flat)).toMatchObject({ text: 'Total 40', hiddenRemoved: true });
});

it('gives text or a reason for any damage', async () => {
  const files = fc.constantFrom(WORD_2003, workbook(sheet([row([cell(1, 'ss:Index="2" ss:MergeDown="1"')])])));
  await fc.assert(
    fc.asyncProperty(files, fc.nat(), fc.string(), async (file, place, junk) => {
      const at = place % file.length;
      expect(await textOf(file.slice(0, at) + junk + file.slice(at + 1))).toMatch(/\S/);
    }),
    fuzz,
  );
});

describe('an MHT file', () => {
  const archive = (...parts) =>
    `MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n${parts.map(([type, text]) => `--b\r\nContent-Type: ${type}\r\n\r\n${text}\r\n`).join('')}--b--`;

  it('gives its page without its resources', async () => {
    const file = archive(['text/html', '<p>Total 40'], ['text/xml', '<a>CANARY</a>'], ['text/css', 'CANARY{}']);
    expect(await read(file)).toMatchObject({ text: 'Total 40', omissions: [] });
  });

  it('keeps the named attachments of a draft', async () => {
    const file = archive(['text/html', '<p>See the list'], ['text/csv; name="a.csv"', 'a,1']);
    expect(await textOf(file)).toBe('See the list\n\n[Attachment: a.csv]\na,1');
  });

  it('gives a page that has parts of its own', async () => {
    const forms = '--b2\r\nContent-Type: text/html\r\n\r\n<p>Total 40\r\n--b2--';
    expect(await textOf(archive(['multipart/alternative; boundary=b2', forms]))).toBe('Total 40');
  });

  it('says that it has other pages', async () => {
    expect(await read(archive(['text/html', '<p>Total 40'], ['text/html', 'CANARY']))).toMatchObject({
      text: 'Total 40',
      omissions: [expect.stringContaining('other than its main one')],
    });
  });

  it('gives the sheets that a workbook shows, under their names', async () => {
    const hidden = '<x:WorksheetOptions><x:Visible>SheetHidden</x:Visible></x:WorksheetOptions>';
    const sheet = (name, link, options = '') =>
      `<x:ExcelWorksheet><x:Name>${name}</x:Name><x:WorksheetSource HRef="${link}"/>${options}</x:ExcelWorksheet>`;
    const list =
      sheet('R&amp;D', 'a%20b/1.htm') + sheet('B', 'a%20b/2.htm', hidden) + sheet('C', '3.htm') + sheet('D', 'cid:d');
    const page = (name, html) => [`text/html\r\nContent-Location: file:///C:/a b/${name}`, html];
    const file = archive(
      page('main.htm', `<!--[if gte mso 9]><x:ExcelWorksheets>${list}</x:ExcelWorksheets><![endif]--><frameset>`),
      page('tabstrip.htm', 'CANARY'),
      ['text/html\r\nContent-ID: <d>', 'last'],
      page('1.htm', '<table><tr><td>a<td>1</table>'),
      page('2.htm', 'CANARY'),
      page('3.htm', `<!--[if gte mso 9]>${hidden}<![endif]-->CANARY`),
    );
    expect(await read(file)).toMatchObject({
      text: '[Sheet: R&D]\na | 1\n[Sheet: D]\nlast',
      hiddenRemoved: true,
      notes: [],
    });
  });

  it('keeps a hidden sheet hidden when the page of another is missing', async () => {
    const sheet = (link, options = '') =>
      `<x:ExcelWorksheet><x:Name>A</x:Name><x:WorksheetSource HRef="cid:${link}"/>${options}</x:ExcelWorksheet>`;
    const list =
      sheet('a') +
      sheet('gone') +
      sheet('b', '<x:WorksheetOptions><x:Visible>SheetHidden</x:Visible></x:WorksheetOptions>');
    const file = archive(
      ['text/html', `<!--<x:ExcelWorksheets>${list}</x:ExcelWorksheets>--><frameset>`],
      ['text/html\r\nContent-ID: <a>', 'first'],
      ['text/html\r\nContent-ID: <b>', 'CANARY'],
    );
    expect(await read(file)).toMatchObject({
      text: '[Sheet: A]\nfirst',
      omissions: [expect.stringContaining('not found')],
    });
  });

  it('gives all the pages of other frames, and says that they may be hidden', async () => {
    const frames = '<html><frameset><frame src="a.htm"><noframes>Old browser</noframes></frameset></html>';
    expect(await read(archive(['text/html', frames], ['text/html', '<table><tr><td>a<td>1</table>']))).toMatchObject({
      text: 'a | 1',
      notes: [expect.stringContaining('hidden sheets')],
    });
  });
});

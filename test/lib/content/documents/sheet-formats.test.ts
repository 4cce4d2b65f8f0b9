import { CFB, utils, write } from '@e965/xlsx';
import { unzipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { pptx, relationships, xlsx, zip } from '../files.ts';
import { compound, openDocument, shorts, xls, xlsOfRecords, xlsRecord } from './builders.ts';
import { read, textOf } from './support.ts';

const lastLine = async (file: Buffer): Promise<string> => (await textOf(file)).split('\n').at(-1);
const openSheet = (cell: string): string =>
  `<table:table table:name="Data" table:style-name="Sheet"><table:table-row>${cell}</table:table-row></table:table>`;

describe.each(['xlsx', 'biff8', 'xlsb'] as const)('number formats in %s', (bookType) => {
  it.each([
    ['$#,##0.00;[Red]$#,##0.00', -50, '-$50.00'],
    ['0.0 "kg";[Red]0 "kg"', -50, '-50 kg'],
    ['+0%;0%', -0.5, '-50%'],
    ['0.00;[Red]0.00', -0.001, '0.00'],
    ['0;[Red](0)', -50, '(50)'],
    ['0 "Dr";0 "Cr"', -50, '50 Cr'],
    ['0-;0-', -50, '50-'],
    ['$0', -50, '-$50'],
    ['[$-407]d/\\ mmmm\\ yyyy', 46_085, '4. März 2026'],
    ['#,##0 [$€-407]', 1234, '1,234 €'],
    ['[$-407]0.000', 1.5, '1.500'],
    ['h:mm', -0.0625, '-1:30'],
    ['[h]:mm;@', -1.0625, '-25:30'],
    ['[h]:mm;[Red][h]:mm', -0.0625, '-1:30'],
    ['dd/mm/yyyy', 46_085, '04/03/2026'],
    ['mm\\ /\\ yyyy', 46_085, '03 / 2026'],
  ])('shows %s of %d as %s', async (z, v, expected) => {
    const book = utils.book_new(utils.aoa_to_sheet([[{ t: 'n', v, z }]]), 'Data');
    expect(await lastLine(write(book, { type: 'buffer', bookType }))).toBe(expected);
  });
});

it.each([
  ['50 kg', '-50 kg'],
  ['(50 kg)', '(50 kg)'],
  ['50 kg short', '50 kg short'],
])('reads a negative number that an .ods file shows as %s', async (shown, expected) => {
  const styles = `<number:number-style style:name="Plus"><number:number/><number:text> kg</number:text></number:number-style>
    <number:number-style style:name="N"><style:map style:condition="value()&gt;=0" style:apply-style-name="Plus"/></number:number-style>
    <style:style style:name="C" style:data-style-name="N"/>`;
  const cell = `<table:table-cell table:style-name="C" office:value="-50"><text:p>${shown}</text:p></table:table-cell>`;
  expect(await lastLine(openDocument('spreadsheet', openSheet(cell), styles))).toBe(expected);
});

describe('the values of a chart', () => {
  const format = (code: string): string => `<c:numFmt formatCode="${code}" sourceLinked="0"/>`;
  const labels = (shown: string): string => `<c:dLbls>${format('0%')}<c:${shown} val="1"/></c:dLbls>`;

  it.each([
    ['labels of the series', labels('showVal'), '', '', '25%'],
    ['labels of the plot', '', labels('showVal'), '', '25%'],
    ['labels that show shares', labels('showPercent'), '', '', '0.253'],
    ['scaled labels', labels('showVal'), '', '<c:dispUnits/>', '0.253'],
    ['an axis of percentages', '', '', format('0%'), '25.3%'],
    ['an axis of shares', '', '<c:grouping val="percentStacked"/>', format('0%'), '0.253'],
  ])('follow %s', async (_kind, series, plot, axis, expected) => {
    const values = '<c:val><c:numCache><c:pt idx="0"><c:v>0.253</c:v></c:pt></c:numCache></c:val>';
    const bars = `<c:barChart><c:ser>${series}${values}</c:ser>${plot}<c:axId val="1"/><c:axId val="2"/></c:barChart>`;
    const file = zip({
      ...unzipSync(pptx('<p:graphicFrame><c:chart r:id="chart"/></p:graphicFrame>')),
      'ppt/_rels/slide0.xml.rels': relationships(['chart', 'chart', 'chart.xml']),
      'ppt/chart.xml': `<c:chartSpace><c:chart><c:plotArea>${bars}<c:valAx><c:axId val="2"/>${axis}</c:valAx></c:plotArea></c:chart></c:chartSpace>`,
    });
    expect(await lastLine(file)).toBe(`Series | ${expected}`);
  });
});

describe('the headers and footers of a sheet', () => {
  function withMargins(margins: Record<string, string>, switches = ''): Buffer {
    const parts = Object.entries(margins).map(
      ([name, codes]) => `<${name}>${codes.replaceAll('&', '&amp;')}</${name}>`,
    );
    return xlsx(`<headerFooter ${switches}>${parts.join('')}</headerFooter>`);
  }

  it.each([
    ['&LPrices exclude VAT&RPage &P of &N', '[Footer] Prices exclude VAT'],
    ['&R&"Arial,Bold"&12R&&D &P&L&KFF0000Draft', '[Footer] Draft | R&D'],
    ['&L&A&C- &P -&R&D', '[Sheet: Data]'],
    ['&S100&S 80', '[Footer] ~~100~~ 80'],
  ])('reads %s', async (oddFooter, expected) => {
    expect(await lastLine(withMargins({ oddFooter }))).toBe(expected);
  });

  it('withholds white and tiny text', async () => {
    const file = withMargins({ oddHeader: '&L&KFFFFFFCANARY&C&1CANARY&R&K00+000CANARY' });
    expect(await read(file)).toMatchObject({ text: '[Sheet: Data]', hiddenRemoved: true });
  });

  it('gives each once, and none that is switched off', async () => {
    const file = withMargins(
      { oddHeader: 'Quote', evenHeader: 'Quote', firstHeader: 'CANARY' },
      'differentOddEven="1"',
    );
    expect(await textOf(file)).toBe('[Sheet: Data]\n[Header] Quote');
  });

  it.each([
    [3, 0, '\n[Header] Even\n[Footer] Net €'],
    [2, 0, '\n[Footer] Net €'],
    [3, 1, ''],
  ])(
    'reads those of even and first pages in an .xls file, with switches %i in view %i',
    async (switches, view, expected) => {
      const head = Buffer.alloc(38);
      head.set([view], 12);
      head.set([switches, 0, 4, 0, 0, 0, 0, 0, 5], 28);
      const strings = [Buffer.of(4, 0, 0), Buffer.from('Even'), Buffer.of(5, 0, 1), Buffer.from('Net €', 'utf16le')];
      const data = Buffer.concat([head, ...strings]);
      const stream = Buffer.from(CFB.find(CFB.read(xls([['a']]), { type: 'buffer' }), 'Workbook').content);
      const record = Buffer.concat([Buffer.of(0x9c, 8, data.length, 0), data]);
      const Workbook = Buffer.concat([stream.subarray(0, -4), record, stream.subarray(-4)]);
      expect(await textOf(compound({ Workbook }))).toBe(`[Sheet: Data]\na${expected}`);
    },
  );

  it('reads them in an .xlsb file', async () => {
    const string = (text: string): Buffer =>
      Buffer.concat([Buffer.of(text.length, 0, 0, 0), Buffer.from(text, 'utf16le')]);
    const data = Buffer.concat([Buffer.alloc(2), Buffer.alloc(4, 255), string('&LNet&R&P'), string('CANARY')]);
    const parts = unzipSync(xls([['a']], 'xlsb'));
    const name = 'xl/worksheets/sheet1.bin';
    const file = zip({ ...parts, [name]: Buffer.concat([parts[name], Buffer.of(0xdf, 3, data.length), data]) });
    expect(await textOf(file)).toBe('[Sheet: Data]\na\n[Footer] Net');
  });

  it('reads them in an .ods file', async () => {
    const style = '<style:style style:name="Sheet" style:master-page-name="M"/>';
    const margins = `<style:header style:display="false"><text:p>CANARY</text:p></style:header>
      <style:footer><style:region-left><text:p>Net</text:p></style:region-left>
      <style:region-right><text:p><text:sheet-name>???</text:sheet-name> Page <text:page-number>1</text:page-number></text:p></style:region-right></style:footer>`;
    const file = zip({
      ...unzipSync(openDocument('spreadsheet', openSheet(''), style)),
      'styles.xml': `<office:document-styles><office:master-styles><style:master-page style:name="M">${margins}</style:master-page></office:master-styles></office:document-styles>`,
    });
    expect(await textOf(file)).toBe('[Sheet: Data]\n[Footer] Net');
  });
});

it('keeps the sign of a negative time where dates count from 1904', async () => {
  const styles = '<cellXfs><xf numFmtId="20"/></cellXfs>';
  const file = xlsx('<row><c><v>-0.0625</v></c></row>', { styles, settings: '<workbookPr date1904="1"/>' });
  expect(await lastLine(file)).toBe('-1:30');
});

describe('the number format of an .xls cell', () => {
  const fileWith = (version: number, format: number, value: number, code = ''): Buffer => {
    const number = Buffer.alloc(14);
    number.writeDoubleLE(value, 6);
    const bytes = iconv.encode(code, 'cp932');
    const formats = code ? [xlsRecord(0x41e, shorts(format), Buffer.of(bytes.length), bytes)] : [];
    const styles = [xlsRecord(0x42, shorts(932)), ...formats, xlsRecord(0xe0, shorts(0, format), Buffer.alloc(16))];
    return xlsOfRecords(version, styles, [xlsRecord(0x203, number)]);
  };

  it.each([
    [31, 46_085, '2026-03-04'],
    [57, 46_085, '2026-03-04'],
    [56, 46_085, '2026-03-04'],
    [56, 0.5, '12:00:00'],
    [32, 0.5, '12:00:00'],
    [71, 46_085, '2026-03-04'],
    [67, 0.19, '19%'],
  ])('may be the Asian format %d, which shows %d as %s', async (format, value, expected) => {
    expect(await lastLine(fileWith(0x600, format, value))).toBe(expected);
  });

  it('is in the code page of an Excel 95 file', async () => {
    expect(await lastLine(fileWith(0x500, 164, 1200, '#,##0"円"'))).toBe('1,200円');
  });
});

it.each([
  ['office:value-type="float" office:value="-12.5"', '', '-12.5'],
  ['office:value-type="percentage" office:value="0.07"', '', '7%'],
  ['office:value-type="currency" office:currency="EUR" office:value="40"', '', '40 EUR'],
  ['office:value-type="date" office:date-value="2027-03-04"', '', '2027-03-04'],
  ['office:value-type="string" office:string-value="Net"', '', 'Net'],
  ['table:formula="of:=[.A2]*2"', '', '=[.A2]*2'],
  ['office:value-type="float" office:value="666"', '<text:p/>', '[Sheet: Data]'],
])('reads an .ods cell with %s and the text "%s"', async (attributes, text, expected) => {
  const cell = `<table:table-cell ${attributes}>${text}</table:table-cell>`;
  expect(await lastLine(openDocument('spreadsheet', openSheet(cell)))).toBe(expected);
});

it('takes no words from the attributes that hold the numbers of an .ods file', async () => {
  const cells = [
    'office:value-type="currency" office:value="12" office:currency="CANARY"',
    'office:value-type="float" office:value="CANARY"',
    'office:value-type="date" office:date-value="CANARY"',
    'office:value="99"',
  ].map((attributes) => `<table:table-cell ${attributes}/>`);
  const table = `<table:table table:name="Data"><table:table-row>${cells.join('')}</table:table-row></table:table>`;
  expect(await read(openDocument('spreadsheet', table))).toMatchObject({
    text: '[Sheet: Data]\n12',
    hiddenRemoved: true,
  });
});

import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { REASONS } from '../../../../shared/lib/content/documents/document.ts';
import { DRAWINGS_NOT_READ } from '../../../../shared/lib/content/documents/legacy/binary-workbook.ts';
import { LISTS_NOT_READ } from '../../../../shared/lib/content/documents/office/sheet-drawings.ts';
import { relationships, xlsx, zip } from '../files.ts';
import { shorts, xls, xlsOfRecords, xlsRecord } from './builders.ts';
import { read } from './support.ts';

describe.each([
  ['xlsx', 'sheet1.xml'],
  ['xlsb', 'sheet1.bin'],
])('above a sheet of an .%s file', (type, sheet) => {
  const withPart = (kind, content) =>
    read(
      zip({
        ...unzipSync(xls([['Order']], type)),
        [`xl/worksheets/_rels/${sheet}.rels`]: relationships(['part', kind, '../part.xml']),
        'xl/part.xml': `<xml>${content}</xml>`,
      }),
    );
  const control = (kind, data) =>
    `<v:shape><v:textbox><div>Paid</div></v:textbox><x:ClientData ObjectType="${kind}">${data}</x:ClientData></v:shape>`;

  it('a text box is read', async () => {
    const box = '<xdr:sp><xdr:txBody><a:p><a:r><a:t>Plus VAT</a:t></a:r></a:p></xdr:txBody></xdr:sp>';
    expect(await withPart('drawing', box)).toMatchObject({ text: '[Sheet: Data]\nOrder\nPlus VAT', omissions: [] });
  });

  it('a tick box of Excel 2007 is read', async () => {
    const box = control('Checkbox', '<x:Anchor>0, 0, 2, 0</x:Anchor><x:Checked>1</x:Checked>');
    expect((await withPart('vmlDrawing', box)).text).toContain('[Tick box in row 3] ☒ Paid');
  });

  it('a drop-down box gets a note, but the button of a filter does not', async () => {
    expect((await withPart('vmlDrawing', control('Drop', ''))).omissions).toEqual([LISTS_NOT_READ]);
    expect((await withPart('vmlDrawing', control('Drop', '<x:UIObj/>'))).omissions).toEqual([]);
  });

  it.each(['control', 'oleObject'])('an embedded %s gets a note', async (kind) => {
    expect((await withPart(kind, '')).omissions).toEqual([REASONS.embedded]);
  });
});

it.each([
  ['a chart', 5, 0, [DRAWINGS_NOT_READ]],
  ['a text box', 6, 0, [DRAWINGS_NOT_READ]],
  ['a tick box', 0x0b, 0, [DRAWINGS_NOT_READ]],
  ['a drop-down box', 0x14, 0, [DRAWINGS_NOT_READ]],
  ['the button of a filter', 0x14, 0x100, []],
])('says what it leaves out of an .xls file with %s', async (_name, kind, flags, omissions) => {
  const object = xlsRecord(0x5d, shorts(0x15, 0x12, kind, 1, flags), Buffer.alloc(16));
  expect((await read(xlsOfRecords(0x600, [], [object]))).omissions).toEqual(omissions);
});

it('does not take a picture in a cell for an error', async () => {
  const file = xlsx('<row><c t="e" vm="1"><v>#VALUE!</v></c><c t="e"><v>#VALUE!</v></c></row>');
  expect(await read(file)).toMatchObject({
    text: '[Sheet: Data]\n[embedded object] | #VALUE!',
    omissions: [REASONS.embedded],
  });
});

import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { BACKGROUND_NOT_CHECKED } from '../../../../shared/lib/content/documents/contrast.ts';
import { CONDITIONS_NOT_APPLIED } from '../../../../shared/lib/content/documents/office/sheet-backdrops.ts';
import { docx, paragraph, pptx, relationships, run, xlsx, zip } from '../files.ts';
import { openDocument } from './builders.ts';
import { read } from './support.ts';

const fill = (color) => `<a:solidFill><a:srgbClr val="${color}"/></a:solidFill>`;

describe('white text in a text box', () => {
  const box = (boxFill) =>
    docx(
      paragraph(
        `${run('Seen')}<w:r><wps:wsp><wps:spPr>${boxFill}</wps:spPr><wps:txbx><w:txbxContent>${paragraph(run('White', '<w:color w:val="FFFFFF"/>'))}</w:txbxContent></wps:txbx></wps:wsp></w:r>`,
      ),
    );

  it.each([fill('FFFFFF'), '<a:solidFill><a:schemeClr val="lt1"/></a:solidFill>'])(
    'is removed on %s',
    async (white) => {
      expect(await read(box(white))).toMatchObject({ text: 'Seen', hiddenRemoved: true, notes: [] });
    },
  );

  it('is kept on a dark fill', async () => {
    expect(await read(box(fill('002040')))).toMatchObject({ text: 'Seen\nWhite', notes: [] });
  });

  it.each([
    ['DOCX', box('<a:noFill/>')],
    [
      'ODT',
      openDocument(
        'text',
        '<draw:frame><draw:text-box><text:p text:style-name="W">White</text:p></draw:text-box></draw:frame>',
        '<style:style style:name="W"><style:text-properties fo:color="#ffffff"/></style:style>',
      ),
    ],
    ['RTF', String.raw`{\rtf1{\colortbl;\red255\green255\blue255;}{\*\background}\cf1 White}`],
  ])('is kept with a note where the background is unknown, in %s', async (_format, file) => {
    expect(await read(file)).toMatchObject({ text: expect.stringContaining('White'), notes: [BACKGROUND_NOT_CHECKED] });
  });
});

describe('white text on a slide', () => {
  const place = (x) => `<p:spPr><a:xfrm><a:off x="${x}" y="0"/><a:ext cx="100" cy="100"/></a:xfrm></p:spPr>`;
  const white = `<a:p><a:r><a:rPr>${fill('FFFFFF')}</a:rPr><a:t>White</a:t></a:r></a:p>`;
  const besideLogo = (x) =>
    read(pptx(`<p:pic>${place(0)}</p:pic><p:sp>${place(x)}<p:txBody>${white}</p:txBody></p:sp>`));

  it('is removed beside a picture, and kept with a note on it', async () => {
    expect(await besideLogo(200)).toMatchObject({ text: '[Slide 1]\n[image]', hiddenRemoved: true });
    expect(await besideLogo(50)).toMatchObject({ text: '[Slide 1]\n[image]\nWhite', notes: [BACKGROUND_NOT_CHECKED] });
  });

  it('is removed in a white cell of a table', async () => {
    const cell = (color) => `<a:tc><a:txBody>${white}</a:txBody><a:tcPr>${fill(color)}</a:tcPr></a:tc>`;
    const file = pptx(`<p:graphicFrame><a:tr>${cell('002040')}${cell('FFFFFF')}</a:tr></p:graphicFrame>`);
    expect(await read(file)).toMatchObject({ text: '[Slide 1]\nWhite', hiddenRemoved: true });
  });
});

describe('white text in a sheet', () => {
  const whiteFont = '<font><color rgb="FFFFFFFF"/></font>';
  const styles = `<fonts><font/>${whiteFont}</fonts><cellXfs><xf/><xf fontId="1"/></cellXfs><dxfs><dxf><fill><patternFill><bgColor rgb="FF002040"/></patternFill></fill></dxf><dxf>${whiteFont}</dxf></dxfs>`;
  const cells = '<row><c r="A1" s="1"><v>1</v></c><c r="B1"><v>2</v></c><c r="C1" s="1"><v>666</v></c></row>';
  const rule = (id) => `<conditionalFormatting sqref="A1:B9 F4"><cfRule dxfId="${id}"/></conditionalFormatting>`;
  const keptWithNote = { text: '[Sheet: Data]\n1 | 2', hiddenRemoved: true, notes: [BACKGROUND_NOT_CHECKED] };

  it('is kept with a note under a conditional format, and removed outside its range', async () => {
    expect(await read(xlsx(cells + rule(0), { styles }))).toMatchObject(keptWithNote);
  });

  it('is kept with a note in a table, and removed outside it', async () => {
    const file = zip({
      ...unzipSync(xlsx(cells, { styles })),
      'xl/_rels/worksheet.xml.rels': relationships(['t', 'table', 'table.xml']),
      'xl/table.xml': '<table ref="A1:B9"/>',
    });
    expect(await read(file)).toMatchObject(keptWithNote);
  });

  it('gets a note when a conditional format makes it', async () => {
    expect((await read(xlsx(`<row><c><v>2</v></c></row>${rule(1)}`, { styles }))).notes).toEqual([
      CONDITIONS_NOT_APPLIED,
    ]);
  });
});

it('keeps white cells inside overlapping conditional ranges, and removes those beside and below them', async () => {
  const styles = `<fonts><font><color rgb="FFFFFFFF"/></font></fonts><cellXfs><xf/></cellXfs>
    <dxfs><dxf><fill><patternFill><bgColor rgb="FF000000"/></patternFill></fill></dxf></dxfs>`;
  const rows = [1, 2, 3, 4].map((row) => `<row><c><v>${row}</v></c><c><v>${row}0</v></c></row>`).join('');
  const rules = '<conditionalFormatting sqref="A2:B2 A1:A3"><cfRule dxfId="0"/></conditionalFormatting>';
  expect((await read(xlsx(rows + rules, { styles }))).text).toBe('[Sheet: Data]\n1\n2 | 20\n3');
});

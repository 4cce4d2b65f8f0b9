import { describe, expect, it } from 'vitest';
import { ARROWS_NOT_READ } from '../../../../shared/lib/content/documents/arrows.ts';
import { docx, paragraph, pptx, run } from '../files.ts';
import { openDocument } from './builders.ts';
import { read, textOf } from './support.ts';

const typed = (text, properties = '') => `<a:r><a:rPr ${properties}/><a:t>${text}</a:t></a:r>`;

describe('SmartArt', () => {
  const item = (id, runs) => `<dgm:pt modelId="${id}"><dgm:t><a:p>${runs}</a:p></dgm:t></dgm:pt>`;
  const link = (from, to, place, more = '') => `<dgm:cxn srcId="${from}" destId="${to}" srcOrd="${place}" ${more}/>`;
  const diagram = (items, links = '') =>
    textOf(
      docx(paragraph('<dgm:relIds r:dm="diagramData"/>'), {
        diagramData: `<dgm:dataModel><dgm:ptLst><dgm:pt modelId="0" type="doc"/>${items}</dgm:ptLst><dgm:cxnLst>${links}</dgm:cxnLst></dgm:dataModel>`,
      }),
    );
  const named = (...names) => names.map((name) => item(name, typed(name))).join('');

  it('keeps the order of its items, and who stands under whom', async () => {
    const links =
      link('Ann', 'Cy', 1) +
      link('Ann', 'Bo', 0, 'sibTransId="Sales"') +
      link('Bo', 'Di', 0) +
      link(0, 'Ann', 0) +
      link('Ann', 'Di', -1, 'type="presOf"');
    expect(await diagram(named('Ann', 'Cy', 'Di', 'Sales', 'Bo'), links)).toBe(
      '[Diagram]\nAnn\n  Bo / Sales\n    Di\n  Cy',
    );
  });

  it('gives each item once, even in a loop or without a connection', async () => {
    const links = link(0, 'a', 0) + link('a', 'b', 0) + link('b', 'a', 0);
    expect(await diagram(named('c', 'a', 'b'), links)).toBe('[Diagram]\na\n  b\nc');
  });

  it('gives an item that has an older form too once', async () => {
    const forms = `<mc:AlternateContent><mc:Choice>${named('a')}</mc:Choice><mc:Fallback>${named('b')}</mc:Fallback></mc:AlternateContent>`;
    expect(await diagram(forms)).toBe('[Diagram]\na');
  });

  it('keeps breaks and powers, and leaves out tiny text', async () => {
    const runs = `${typed('Room 4')}<a:br/>${typed('10')}${typed('6', 'baseline="30000"')}${typed('CANARY', 'sz="100"')}`;
    expect(await diagram(item('a', runs))).toBe('[Diagram]\nRoom 4 10^6');
  });
});

it('gives the title that a chart takes from a cell', async () => {
  const title = '<c:title><c:tx><c:strRef><c:f>A1</c:f><c:v>Costs in thousands</c:v></c:strRef></c:tx></c:title>';
  const file = docx(paragraph('<c:chart r:id="chart"/>'), {
    chart: `<c:chartSpace><c:chart>${title}</c:chart></c:chartSpace>`,
  });
  expect(await textOf(file)).toBe('[Chart] Costs in thousands');
});

describe('a drawing beside text', () => {
  const inWord = (drawing) => docx(paragraph(run('Approve') + drawing));
  const onSlide = (drawing) => pptx(`<p:sp><a:p>${typed('Approve')}</a:p></p:sp>${drawing}`);

  it.each([
    ['an arrow in Word', inWord('<wps:wsp><wps:spPr><a:ln><a:tailEnd type="triangle"/></a:ln></wps:spPr></wps:wsp>')],
    ['an arrow of Word 2007', inWord('<v:line><v:stroke endarrow="block"/></v:line>')],
    ['a connector on a slide', onSlide('<p:cxnSp><a:stCxn id="2"/></p:cxnSp>')],
    ['a block arrow', onSlide('<p:sp><p:spPr><a:prstGeom prst="downArrow"/></p:spPr></p:sp>')],
    ['a connector in OpenDocument', openDocument('text', '<text:p>Approve<draw:connector/></text:p>')],
  ])('gets a note when it is %s', async (_what, file) => {
    expect(await read(file)).toMatchObject({ text: expect.stringContaining('Approve'), omissions: [ARROWS_NOT_READ] });
  });

  it('gets no note when it is a plain line', async () => {
    expect((await read(onSlide('<p:cxnSp><a:ln><a:tailEnd type="none"/></a:ln></p:cxnSp>'))).omissions).toEqual([]);
  });
});

import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { BACKGROUND_NOT_CHECKED } from '../../../../shared/lib/content/documents/contrast.ts';
import { zip } from '../files.ts';
import { openDocument } from './builders.ts';
import { read } from './support.ts';

const style = (name, group, properties, parent = '') =>
  `<style:style style:name="${name}" style:parent-style-name="${parent}"><style:${group}-properties ${properties}/></style:style>`;
const solid = (color) => `draw:fill="solid" draw:fill-color="${color}"`;
const STYLES = [
  style('white', 'text', 'fo:color="#ffffff"'),
  style('navy', 'text', 'fo:color="#000080"', 'automatic'),
  style('clear', 'text', 'fo:color="#000000" loext:opacity="0%"'),
  style('automatic', 'text', 'style:use-window-font-color="true" loext:opacity="0%"'),
  style('navyBox', 'graphic', solid('#000080')),
  style('navyPage', 'drawing-page', solid('#000080')),
  style('picturePage', 'drawing-page', 'draw:fill="bitmap"'),
  style('withFooter', 'drawing-page', 'presentation:display-footer="true"'),
].join('');

const frame = (x, content, attributes = '') =>
  `<draw:frame svg:x="${x}cm" svg:y="1cm" svg:width="4cm" svg:height="2cm" ${attributes}>${content}</draw:frame>`;
const box = (x, font, attributes = '', text = 'Text') =>
  frame(x, `<draw:text-box><text:p text:style-name="${font}">${text}</text:p></draw:text-box>`, attributes);

function deck(shapes, { page = '', master = '', masterShapes = '' } = {}) {
  const slide = `<draw:page draw:style-name="${page}" draw:master-page-name="M" presentation:use-footer-name="F">${shapes}</draw:page>`;
  const footer = '<presentation:footer-decl presentation:name="F">Plus VAT</presentation:footer-decl>';
  const layout =
    '<style:page-layout style:name="L"><style:page-layout-properties fo:page-width="28cm" fo:page-height="16cm"/></style:page-layout>';
  const masters = `<draw:layer-set><draw:layer draw:name="off" draw:display="none"/></draw:layer-set>
    <style:master-page style:name="M" style:page-layout-name="L" draw:style-name="${master}">${masterShapes}</style:master-page>`;
  return read(
    zip({
      ...unzipSync(openDocument('presentation', footer + slide, STYLES)),
      'styles.xml': `<office:document-styles><office:automatic-styles>${layout}${STYLES}</office:automatic-styles><office:master-styles>${masters}</office:master-styles></office:document-styles>`,
    }),
  );
}

describe('text on an .odp slide', () => {
  const fontwork = `<draw:custom-shape svg:width="4cm" draw:style-name="navyBox"><text:p text:style-name="navy">Text</text:p><draw:enhanced-geometry draw:text-path="true"/></draw:custom-shape>`;
  const picture = (x) => frame(x, '<draw:image/>');

  it.each([
    ['white on white', box(1, 'white'), {}],
    ['white beside a picture', box(1, 'white'), { masterShapes: `<loext:theme/>${picture(20)}` }],
    ['in the color of the slide', box(1, 'navy'), { page: 'navyPage' }],
    ['in the color of the master', box(1, 'navy'), { master: 'navyPage' }],
    ['in the color of its shape', box(1, 'navy', 'draw:style-name="navyBox"'), {}],
    ['transparent', box(1, 'clear'), {}],
    ['beside the slide', box(29, 'navy'), {}],
    ['on a hidden layer', box(1, 'navy', 'draw:layer="off"'), {}],
  ])('is removed when it is %s', async (_case, shapes, options) => {
    expect(await deck(shapes, options)).toMatchObject({ text: '[Slide 1]', hiddenRemoved: true, notes: [] });
  });

  it.each([
    ['in the automatic color', box(1, 'automatic'), {}, []],
    ['Fontwork', fontwork, {}, []],
    ['dark on white', box(1, 'navy'), {}, []],
    ['white on a dark master', box(1, 'white'), { master: 'navyPage' }, []],
    ['white in a dark shape', box(1, 'white', 'draw:style-name="navyBox"'), {}, []],
    ['white on a picture', box(1, 'white'), { masterShapes: picture(2) }, [BACKGROUND_NOT_CHECKED]],
    ['white on a patterned slide', box(1, 'white'), { page: 'picturePage' }, [BACKGROUND_NOT_CHECKED]],
  ])('is kept when it is %s', async (_case, shapes, options, notes) => {
    expect(await deck(shapes, options)).toMatchObject({ text: '[Slide 1]\nText', hiddenRemoved: false, notes });
  });
});

it('reads the footer of an .odp slide where it is switched on', async () => {
  const masterShapes = box(1, '', 'presentation:class="footer"', '<presentation:footer/>');
  expect((await deck('', { masterShapes, page: 'withFooter' })).text).toBe(
    '[Slide 1]\n[From the slide master] Plus VAT',
  );
  expect((await deck('', { masterShapes })).text).toBe('[Slide 1]');
});

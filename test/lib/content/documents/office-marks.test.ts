import { describe, expect, it } from 'vitest';
import { docx, paragraph, run } from '../files.ts';
import { openDocument } from './builders.ts';
import { read, textOf } from './support.ts';

const textStyle = (name: string, properties: string): string =>
  `<style:style style:name="${name}"><style:text-properties ${properties}/></style:style>`;

describe('a digit that is shifted by a distance', () => {
  it.each([
    ['4', 12, '25^1'],
    ['2pt', 12, '25^1'],
    ['-4', 12, '25_1'],
    ['2', 20, '251'],
    ['0', 12, '251'],
  ])('reads position %s at size %i in a .docx file as %s', async (position, size, expected) => {
    const digit = run('1', `<w:position w:val="${position}"/><w:sz w:val="${size}"/>`);
    expect(await textOf(docx(paragraph(run('25') + digit)))).toBe(expected);
  });

  it.each([
    [String.raw`25{\up4\fs12 1}{\up4\fs12 2}`, '25^12'],
    [String.raw`25{\up 1}`, '25^1'],
    [String.raw`CO{\dn4\fs12 2}`, 'CO_2'],
    [String.raw`\up4 25{\fs12 00}`, '2500'],
    [String.raw`25\par{\up4\fs12 1}`, '25\n1'],
  ])('reads the RTF %s', async (body, expected) => {
    expect(await textOf(`{\\rtf1 ${body}}`)).toBe(expected);
  });
});

it('keeps a raised digit apart from a figure that follows it', async () => {
  const mark = run('1', '<w:vertAlign w:val="superscript"/>');
  expect(await textOf(docx(paragraph(mark + run('500 units') + mark)))).toBe('^(1)500 units^1');
});

describe('tracked changes', () => {
  const info = '<office:change-info><dc:creator>Ann</dc:creator><text:p>Why</text:p></office:change-info>';
  const region = (id: string, kind: string, content = ''): string =>
    `<text:changed-region text:id="${id}"><text:${kind}>${info}${content}</text:${kind}></text:changed-region>`;
  const point = (id: string): string => `<text:change text:change-id="${id}"/>`;
  const range = (id: string, content: string): string =>
    `<text:change-start text:change-id="${id}"/>${content}<text:change-end text:change-id="${id}"/>`;
  const odt = (regions: string, body: string): Buffer =>
    openDocument(
      'text',
      `<text:tracked-changes>${regions}</text:tracked-changes>${body}`,
      textStyle('White', 'fo:color="#ffffff"'),
    );

  it('marks them in an .odt file, but not a change of format', async () => {
    const regions =
      region('a', 'deletion', '<text:p>30</text:p>') + region('b', 'insertion') + region('c', 'format-change');
    const body = `<text:p>Term ${point('a')}${range('b', '60')} ${range('c', 'days')}</text:p>`;
    expect(await textOf(odt(regions, body))).toBe('Term [deleted: 30][inserted: 60] days');
  });

  it('follows an insertion over paragraphs', async () => {
    const body = `${range('a', '<text:p>One</text:p><text:p>Two</text:p>')}<text:p>Three</text:p>`;
    expect(await textOf(odt(region('a', 'insertion'), body))).toBe('[inserted: One]\n[inserted: Two]\nThree');
  });

  it('withholds hidden text in a deletion, and reads one that refers to itself once', async () => {
    const deleted = `<text:p>30${point('a')}<text:span text:style-name="White">CANARY</text:span></text:p>`;
    const file = odt(region('a', 'deletion', deleted), `<text:p>${point('a')}</text:p>`);
    expect(await read(file)).toMatchObject({ text: '[deleted: 30]', hiddenRemoved: true });
  });

  it('marks them in an RTF file', async () => {
    const file = String.raw`{\rtf1 Term {\deleted 30}{\revised 60} days}`;
    expect(await textOf(file)).toBe('Term [deleted: 30][inserted: 60] days');
  });
});

it.each([
  ['style:text-line-through-type="single"', '~~100~~ 80'],
  ['style:text-line-through-type="none"', '100 80'],
  ['style:text-line-through-type="single" style:text-line-through-style="none"', '100 80'],
])('reads an OpenDocument span with %s', async (properties, expected) => {
  const body = '<text:p><text:span text:style-name="T">100</text:span> 80</text:p>';
  expect(await textOf(openDocument('text', body, textStyle('T', properties)))).toBe(expected);
});

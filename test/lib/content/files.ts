/** Builders of small documents. The files in `samples` were written by LibreOffice. */
import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';

export const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));

export const PNG = Buffer.from('89504e470d0a1a0a0000000d4948445200000001000000010806000000', 'hex');

export const compoundFile = (streamName) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(504), Buffer.from(streamName, 'utf16le')]);

export function zip(parts) {
  const entries = Object.entries(parts).map(([name, part]) => [name, typeof part === 'string' ? strToU8(part) : part]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1, mtime: '2020-06-01' }));
}

/** Each is `[id, type, target]`. */
export function relationships(...list) {
  const mode = (target) => (target.startsWith('http') ? ' TargetMode="External"' : '');
  const tags = list.map(
    ([id, type, target]) => `<Relationship Id="${id}" Type="urn:rel/${type}" Target="${target}"${mode(target)}/>`,
  );
  return `<Relationships>${tags.join('')}</Relationships>`;
}

function office(main, content, related, more = {}) {
  const [folder, name] = main.split('/');
  const parts = Object.entries(related);
  return zip({
    '_rels/.rels': relationships(['r1', 'officeDocument', main]),
    [main]: content,
    [`${folder}/_rels/${name}.rels`]: relationships(
      ['link', 'hyperlink', 'https://example.com/terms'],
      ...parts.map(([id]) => [id, id.replace(/\d+$/, ''), `${id}.xml`]),
    ),
    ...Object.fromEntries(parts.map(([id, part]) => [`${folder}/${id}.xml`, part])),
    ...more,
  });
}

export const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
export const paragraph = (runs, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
export const docx = (body, related = {}) =>
  office('word/document.xml', `<w:document><w:body>${body}</w:body></w:document>`, related);

export function xlsx(rows, { styles = '', settings = '', ...related } = {}) {
  const workbook = `<workbook>${settings}<sheets><sheet name="Data" r:id="worksheet"/></sheets></workbook>`;
  const worksheet = `<worksheet><sheetData>${rows}</sheetData></worksheet>`;
  return office('xl/workbook.xml', workbook, { worksheet, styles: `<styleSheet>${styles}</styleSheet>`, ...related });
}

export function pptx(...slides) {
  const list = slides.map((_, index) => `<p:sldId r:id="slide${index}" id="${256 + index}"/>`).join('');
  const parts = slides.map((slide, index) => [`slide${index}`, `<p:sld><p:cSld>${slide}</p:cSld></p:sld>`]);
  return office(
    'ppt/presentation.xml',
    `<p:presentation><p:sldIdLst>${list}</p:sldIdLst></p:presentation>`,
    Object.fromEntries(parts),
  );
}

/** A zip whose main part is `megabytes` of spaces. With `claimed`, its directory lies about that. */
export function zipBomb(megabytes, claimed?) {
  const bytes = office('word/document.xml', Buffer.alloc(megabytes * 2 ** 20, ' '), {});
  if (claimed) bytes.writeUInt32LE(claimed, bytes.lastIndexOf('word/document.xml') - 22);
  return bytes;
}

export const stream = (data, entries = '') =>
  `<<${entries}/Length ${data.length}>>\nstream\n${data.toString('latin1')}\nendstream`;
export const shown = (text, x = 72, y = 700, size = 12) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;
export const PICTURE = 'q 600 0 0 800 0 0 cm /I Do Q\n';

/** One page for each content stream. `objects` are numbered from 3, for the other options to refer to. */
export function pdf(
  contents,
  {
    objects = [],
    catalog = '',
    page = '',
    resources = '',
    trailer = '',
    filter = '',
    font = '/Subtype/Type1/BaseFont/Helvetica',
  } = {},
) {
  const picture = objects.length + 3;
  const pageAt = (index) => picture + 1 + 2 * index;
  const shared = `/Resources<</Font<</F<</Type/Font${font}>>>>/XObject<</I ${picture} 0 R>>${resources}>>`;
  const all = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${contents.length}/Kids[${contents.map((_, index) => `${pageAt(index)} 0 R`).join(' ')}]>>`,
    ...objects,
    stream('AAAA', '/Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8'),
    ...contents.flatMap((content, index) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]${shared}/Contents ${pageAt(index) + 1} 0 R${page}>>`,
      stream(content, filter),
    ]),
  ];
  let file = '%PDF-1.7\n';
  let table = `xref\n0 ${all.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of all.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer\n<</Size ${all.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF`,
    'latin1',
  );
}

export function lockedPdf() {
  const key = `<${'ab'.repeat(32)}>`;
  return pdf([shown('secret')], { trailer: `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>` });
}

/** A few hundred bytes that unpack twice, to `megabytes`. */
export const pdfBomb = (megabytes) =>
  pdf([deflateSync(deflateSync(Buffer.alloc(megabytes * 2 ** 20, ' '), { level: 1 }))], {
    filter: '/Filter[/FlateDecode/FlateDecode]',
  });

/** On each of 2,000 pages, forms draw the next ten times, five deep. That takes minutes, but little memory. */
export function endlessPdf() {
  const form = (content, next) =>
    stream(content, `/Subtype/Form/BBox[0 0 612 792]/Resources<</XObject<</X ${next} 0 R>>>>`);
  const objects = Array.from({ length: 5 }, (_, depth) =>
    form(depth < 4 ? '/X Do\n'.repeat(10) : shown('x'), depth + 4),
  );
  return pdf(new Array(2000).fill('/X Do'), { objects, resources: '/XObject<</X 3 0 R>>' });
}

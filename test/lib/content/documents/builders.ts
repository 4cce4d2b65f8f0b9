/** Builders of small files in the formats that are no Office Open XML or PDF. */
import { CFB, utils, write } from '@e965/xlsx';
import * as asn1 from 'asn1js';
import { encode as encodeBmp } from 'bmp-ts';
import { unzipSync } from 'fflate';
import iconv from 'iconv-lite';
import UTIF from 'utif2';
import { zip } from '../files.ts';

export const numbers = (...values) => Buffer.from(Uint32Array.from(values).buffer);
export const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);

export function compound(streams) {
  const container = CFB.utils.cfb_new();
  for (const [name, content] of Object.entries(streams)) CFB.utils.cfb_add(container, `/${name}`, Buffer.from(content));
  return Buffer.from(CFB.write(container, { type: 'buffer' }));
}

/** A Word 97 file whose text is one piece. */
export function doc(text, flags = 0) {
  const header = Buffer.alloc(1024);
  header.writeUInt16LE(0xa5ec, 0);
  header.writeUInt16LE(flags, 10);
  header.writeUInt32LE(text.length, 0x4c);
  const pieces = Buffer.concat([
    Buffer.of(2),
    numbers(16, 0, text.length),
    Buffer.alloc(2),
    numbers(1024),
    Buffer.alloc(2),
  ]);
  return compound({ WordDocument: Buffer.concat([header, Buffer.from(text, 'utf16le')]), '0Table': pieces });
}

export function xls(rows, bookType = 'biff8') {
  return write(utils.book_new(utils.aoa_to_sheet(rows), 'Data'), { type: 'buffer', bookType, bookSST: true });
}

export function xlsRecord(type, ...parts) {
  const data = Buffer.concat(parts);
  return Buffer.concat([shorts(type, data.length), data]);
}

/** An .xls file with one sheet. `version` is 0x600 for Excel 97, and 0x500 for Excel 95. */
export function xlsOfRecords(version, head, cells) {
  const part = (kind, records) =>
    Buffer.concat([xlsRecord(0x809, shorts(version, kind), Buffer.alloc(12)), ...records, xlsRecord(0x0a)]);
  const name = Buffer.from(version === 0x600 ? '\x04\0Data' : '\x04Data');
  const headWith = (start) => part(5, [...head, xlsRecord(0x85, numbers(start), shorts(0), name)]);
  const sheet = part(0x10, [xlsRecord(0x200, Buffer.alloc(version === 0x600 ? 14 : 10)), ...cells]);
  return compound({ Workbook: Buffer.concat([headWith(headWith(0).length), sheet]) });
}

/** An .xlsb file with one row: a struck 100, a 10 with a raised 6, and a white 666. */
export function markedXlsb() {
  const record = (type, ...parts) => {
    const data = Buffer.concat(parts);
    return Buffer.concat([Buffer.from(type < 128 ? [type] : [type | 128, type >> 7]), Buffer.of(data.length), data]);
  };
  const string = (text) => Buffer.concat([numbers(text.length), Buffer.from(text, 'utf16le')]);
  const font = (flags, script, gray) =>
    record(43, shorts(220, flags, 400, script, 0, 0), Buffer.of(5, 0, 0, 0, gray, gray, gray, 255, 0), string('Arial'));
  const fonts = [font(0, 0, 0), font(8, 0, 0), font(0, 1, 0), font(0, 0, 255)];
  const styles = fonts.map((_, index) => record(47, shorts(0, 0, index, 0, 0, 0, 0, 0)));
  const integer = (column, style, value) => record(2, numbers(column, style, (value << 2) | 2));
  const cells = [integer(0, 1, 100), record(7, numbers(1, 0, 0)), integer(2, 3, 666)];
  return zip({
    ...unzipSync(xls([['a']], 'xlsb')),
    'xl/styles.bin': Buffer.concat([...fonts, record(45, Buffer.alloc(68)), record(617, numbers(4)), ...styles]),
    'xl/sharedStrings.bin': record(19, Buffer.of(1), string('106'), numbers(1), shorts(2, 2)),
    'xl/worksheets/sheet1.bin': Buffer.concat([
      record(148, numbers(0, 0, 0, 2)),
      record(0, Buffer.alloc(17)),
      ...cells,
    ]),
  });
}

export function openDocument(kind, body, styles = '') {
  const content = `<office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body>`;
  return zip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    'content.xml': `<office:document-content>${content}</office:document-content>`,
  });
}

export const HTML_IN_RTF = String.raw`{\rtf1\ansi\fromhtml1{\*\htmltag <p>}\htmlrtf CANARY\htmlrtf0 Gr\'fc\'dfe{\*\htmltag </p><p hidden>}CANARY{\*\htmltag </p>}}`;

const storedRtf = (rtf) =>
  Buffer.concat([numbers(rtf.length + 12, rtf.length), Buffer.from('MELA'), numbers(0), Buffer.from(rtf)]);

export function msg({ subject, text, rtf = '', attachments = {}, codePage = 0 }) {
  const string = (id, value) => ({
    [`${id}${codePage ? '001E' : '001F'}`]: iconv.encode(value, codePage ? `cp${codePage}` : 'utf-16le'),
  });
  const inFolder = (folder, properties) =>
    Object.entries(properties).map(([tag, value]) => [`${folder}__substg1.0_${tag}`, value]);
  const files = Object.entries(attachments).flatMap(([name, content], index) =>
    inFolder(`__attach_version1.0_#0000000${index}/`, { ...string('3707', name), 37010102: content }),
  );
  return compound(
    Object.fromEntries([
      ['__properties_version1.0', Buffer.concat([Buffer.alloc(32), numbers(0x3ffd0003, 0, codePage, 0)])],
      ...inFolder('', {
        ...string('0037', subject),
        ...string('1000', text),
        ...(rtf && { 10090102: storedRtf(rtf) }),
      }),
      ...files,
    ]),
  );
}

export function tnef({ subject, text, rtf = '', attachments = {} }) {
  const attribute = (level, id, value) =>
    Buffer.concat([Buffer.of(level), numbers(id, value.length), value, Buffer.alloc(2)]);
  const property = (tag, value) =>
    Buffer.concat([numbers(tag, 1, value.length), value, Buffer.alloc(-value.length & 3)]);
  const properties = [
    property(0x1000001f, Buffer.from(`${text}\0`, 'utf16le')),
    ...(rtf ? [property(0x10090102, storedRtf(rtf))] : []),
  ];
  return Buffer.concat([
    Buffer.from('789f3e220100', 'hex'),
    attribute(1, 0x69007, numbers(1252, 0)),
    attribute(1, 0x18004, Buffer.from(`${subject}\0`, 'latin1')),
    attribute(1, 0x69003, Buffer.concat([numbers(properties.length), ...properties])),
    ...Object.entries(attachments).flatMap(([name, content]) => [
      attribute(2, 0x69002, Buffer.alloc(14)),
      attribute(2, 0x18010, Buffer.from(`${name}\0`)),
      attribute(2, 0x6800f, Buffer.from(content)),
    ]),
  ]);
}

export const SIGNED_MIME = [
  'Content-Type: multipart/signed; protocol="application/pkcs7-signature";\r\n\tboundary="outer"\r\n',
  '--outer\r\nContent-Type: multipart/mixed; boundary="inner"\r\n',
  '--inner\r\nContent-Type: text/html\r\n\r\n<p>The totals are attached.</p><p style="display:none">CANARY</p>',
  '--inner\r\nContent-Type: text/csv; name="totals.csv"\r\nContent-Disposition: attachment\r\nContent-Transfer-Encoding: base64\r\n',
  btoa('Total;7310.40'),
  '--inner--\r\n--outer\r\nContent-Type: application/pkcs7-signature; name="smime.p7s"\r\n\r\nAAAA\r\n--outer--\r\n',
].join('\r\n');

/** A CMS envelope around `content`, with no signer. Type 2 is signed and type 3 encrypted. */
export function cmsEnvelope(type, content) {
  const sequence = (...value) => new asn1.Sequence({ value });
  const explicit = (inner) => new asn1.Constructed({ idBlock: { tagClass: 3, tagNumber: 0 }, value: [inner] });
  const typeOf = (number) => new asn1.ObjectIdentifier({ value: `1.2.840.113549.1.7.${number}` });
  const inner = sequence(typeOf(1), explicit(new asn1.OctetString({ valueHex: Buffer.from(content) })));
  return Buffer.from(
    sequence(typeOf(type), explicit(sequence(new asn1.Integer({ value: 1 }), new asn1.Set(), inner))).toBER(),
  );
}

/** These two are red all over. */
export const tiff = (width, height) =>
  Buffer.from(UTIF.encodeImage(new Uint8Array(Buffer.alloc(width * height * 4, 'ff0000ff', 'hex')), width, height));
export const bmp = (width, height) =>
  encodeBmp({ width, height, bitPP: 24, data: Buffer.alloc(width * height * 4, 'ff0000ff', 'hex') }).data;

/** A TIFF with one gray page, 8 pixels wide, for each height. */
export function pagedTiff(heights) {
  const page = (height) => ({
    t256: [8],
    t257: [height],
    t258: [8],
    t259: [1],
    t262: [1],
    t273: [4000],
    t277: [1],
    t278: [height],
    t279: [8 * height],
  });
  const file = Buffer.alloc(4000 + 8 * Math.max(...heights), 128);
  file.set(new Uint8Array(UTIF.encode(heights.map(page))));
  return file;
}

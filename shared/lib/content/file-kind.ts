import { asBuffer } from './bytes.ts';

export interface File {
  bytes: Uint8Array;
  name: string;
  contentType: string | null;
}

/** `compound` is the container of old Office files, of Outlook's .msg, and of locked new Office files. */
type KindBySignature =
  'pdf' | 'zip' | 'compound' | 'image' | 'tiff' | 'bmp' | 'tnef' | 'pkcs7' | 'rpmsg' | 'rtf' | 'earlyOffice';
/** `other` is plain text, or else binary data of no kind that we read. Only decoding it tells which. */
type TextKind = 'calendar' | 'mime' | 'officeXml' | 'html' | 'other';

export interface FileKind {
  kind: KindBySignature | TextKind;
  /** Set for an image that a model can be shown as it is. */
  imageType?: string;
}

const SIGNATURES: [RegExp, KindBySignature, string?][] = [
  [/^(?:efbbbf)?(?:0[9ad]|20)*255044462d/, 'pdf'],
  [/^504b0(?:304|506|708)/, 'zip'],
  [/^d0cf11e0a1b11ae1/, 'compound'],
  // Word 2, and Excel 2 to 4.
  [/^(?:dba52d00|090[024]0[46]00)/, 'earlyOffice'],
  [/^89504e470d0a1a0a/, 'image', 'image/png'],
  [/^ffd8ff/, 'image', 'image/jpeg'],
  [/^474946383[79]61/, 'image', 'image/gif'],
  [/^52494646.{8}57454250/, 'image', 'image/webp'],
  [/^(?:49492a00|4d4d002a)/, 'tiff'],
  [/^424d.{24}(?:28|34|38|6c|7c)000000/, 'bmp'],
  [/^789f3e22/, 'tnef'],
  [/^(?:efbbbf)?(?:0[9ad]|20)*7b5c727466/, 'rtf'],
  [/^30.{2,10}06(?:092a864886f70d0107|0b2a864886f70d01091001)/, 'pkcs7'],
  [/^76e80460c411e386/, 'rpmsg'],
];

/** The roots of Excel 2003 XML, Word 2003 XML, and an Office or OpenDocument package that is written as one file. */
const OFFICE_XML =
  /^(?:<\?[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:(?:\w+:)?(?:Workbook\s[^>]*:office:spreadsheet|wordDocument\s|package\s[^>]*\/xmlPackage)|office:document\s)/s;

/** Text formats that are converted before they are read: by extension or declared type, and by how they open. */
const TEXT_FORMATS: [TextKind, named: RegExp, opening: RegExp][] = [
  ['calendar', /\.(?:ics|vcs|vcf) |text\/calendar|vcard/, /^BEGIN:V(?:CALENDAR|CARD)/i],
  [
    'mime',
    /\.(?:eml|mht|mhtml) |message\/rfc822|multipart\//,
    /^(?=[\w-]+: |From )(?:(?=(?:.+\r?\n)*?From: )(?=(?:.+\r?\n)*?(?:MIME-Version|Message-ID): )|(?:.+\r?\n)*?Content-Type:\s*multipart\/)/i,
  ],
  [
    'html',
    /\.(?:[xs]?html?|svg) |text\/html|xhtml|image\/svg/,
    /^(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|table|div)\b/i,
  ],
];
const SAMPLE_BYTES = 4096;

/** What a file is. Its bytes count for more than its name and declared type, which senders often get wrong. */
export function fileKind({ bytes, name, contentType }: File): FileKind {
  const buffer = asBuffer(bytes);
  const signature = buffer.toString('hex', 0, 64);
  const [, kind, imageType] = SIGNATURES.find(([pattern]) => pattern.test(signature)) ?? [];
  if (kind) return { kind, imageType };
  const label = `${name.trim()} ${contentType ?? ''}`.toLowerCase();
  if (/\.pdf |\/pdf/.test(label) && buffer.subarray(0, 1024).includes('%PDF-')) return { kind: 'pdf' };
  if (/\.rpmsg |rpmsg-message/.test(label)) return { kind: 'rpmsg' };
  // With zero bytes and the byte order mark removed, ASCII text reads the same in every encoding.
  const opening = buffer
    .toString('latin1', 0, SAMPLE_BYTES)
    .replaceAll('\0', '')
    .replace(/^[\s\xef\xbb\xbf\xfe\xff]+/, '');
  if (OFFICE_XML.test(opening)) return { kind: 'officeXml' };
  const format =
    TEXT_FORMATS.find(([, , start]) => start.test(opening)) ?? TEXT_FORMATS.find(([, named]) => named.test(label));
  return { kind: format?.[0] ?? 'other' };
}

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { AppProcess } from '../../sandbox/apps.ts';
import { people } from '../../sandbox/company/directory.ts';
import type { Sandbox } from '../../sandbox/start.ts';
import { bmp, cmsEnvelope, doc, msg, openDocument, tiff, tnef, xls } from '../lib/content/documents/builders.ts';
import { docx, PICTURE, paragraph, pdf, pptx, run, shown, xlsx, zip } from '../lib/content/files.ts';
import { callerFor } from './caller.ts';
import { median, peakMemory, timed } from './measure.ts';
import { type Cell, printTable } from './report.ts';

const ROUNDS = 3;
const LINES = 500;
const LINES_PER_PAGE = 50;

const times = (count: number, write: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => write(index));
const sentence = (index: number): string => `Item ${index} of the survey of the hull, with its fittings and its price`;
const each = (scale: number, write: (text: string, index: number) => string): string =>
  times(LINES * scale, (index) => write(sentence(index), index)).join('');
const pages = (scale: number, write: (text: string, line: number) => string): string[] =>
  times((LINES * scale) / LINES_PER_PAGE, (page) =>
    times(LINES_PER_PAGE, (line) => write(sentence(page * LINES_PER_PAGE + line), line)).join(''),
  );
const plain = (scale: number): string => each(scale, (text) => `${text}\r\n`);
const priced = (scale: number): unknown[][] => times(LINES * scale, sentence).map((text, index) => [text, index + 0.5]);
const side = (pixels: number, scale: number): number => Math.round(pixels * Math.sqrt(scale));

/** At scale 1, a file holds 500 lines or rows, which is ten pages. A bitmap has half a million pixels. */
const FORMATS: Record<string, (scale: number) => Uint8Array | string> = {
  pdf: (scale) =>
    pdf(
      pages(
        scale,
        (text, line) => shown(text, 60, 760 - line * 14, 10) + shown(`${line}.50`, 480, 760 - line * 14, 10),
      ),
    ),
  'scan.pdf': (scale) => pdf(times(3 * scale, () => PICTURE)),
  docx: (scale) => docx(each(scale, (text) => paragraph(run(text)))),
  xlsx: (scale) =>
    xlsx(each(scale, (text, index) => `<row><c t="str"><v>${text}</v></c><c><v>${index}.5</v></c></row>`)),
  pptx: (scale) => pptx(...pages(scale, (text) => `<p:sp><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sp>`)),
  doc: (scale) => doc(plain(scale)),
  xls: (scale) => xls(priced(scale)),
  xlsb: (scale) => xls(priced(scale), 'xlsb'),
  rtf: (scale) => `{\\rtf1 ${each(scale, (text) => `{\\fs20 ${text}}\\par `)}}`,
  odt: (scale) =>
    openDocument(
      'text',
      each(scale, (text) => `<text:p>${text}</text:p>`),
    ),
  ods: (scale) =>
    openDocument(
      'spreadsheet',
      `<table name="S">${each(scale, (text) => `<table-row><table-cell><p>${text}</p></table-cell></table-row>`)}</table>`,
    ),
  odp: (scale) =>
    openDocument(
      'presentation',
      pages(scale, (text) => `<frame><text-box><p>${text}</p></text-box></frame>`)
        .map((page) => `<page>${page}</page>`)
        .join(''),
    ),
  'excel.xml': (scale) => {
    const rows = each(scale, (text) => `<Row><Cell><Data ss:Type="String">${text}</Data></Cell></Row>`);
    return `<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>${rows}</Table></Worksheet></Workbook>`;
  },
  'word.xml': (scale) =>
    `<w:wordDocument xmlns:w="w"><w:body>${each(scale, (text) => paragraph(run(text)))}</w:body></w:wordDocument>`,
  mht: (scale) =>
    `MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n${each(scale, (text) => `<p>${text}</p>\n`)}--b--`,
  vcf: (scale) => each(scale, (text) => `BEGIN:VCARD\nFN:Ann\nNOTE:${text}\nEND:VCARD\n`),
  csv: (scale) =>
    Buffer.from(
      each(scale, (text, index) => `Müller;${text};${index}\r\n`),
      'latin1',
    ),
  html: (scale) => each(scale, (text) => `<p>${text}</p>`),
  ics: (scale) =>
    `BEGIN:VCALENDAR\n${each(scale, (text) => `BEGIN:VEVENT\nSUMMARY:${text}\nDTSTART;TZID=Europe/Berlin:20270105T090000\nEND:VEVENT\n`)}END:VCALENDAR`,
  eml: (scale) => `From: a@x.example\r\nMIME-Version: 1.0\r\n\r\n${plain(scale)}`,
  p7m: (scale) => cmsEnvelope(2, `Content-Type: text/plain\r\n\r\n${plain(scale)}`),
  msg: (scale) => msg({ subject: 'Survey', text: plain(scale) }),
  dat: (scale) => tnef({ subject: 'Survey', text: plain(scale) }),
  zip: (scale) => zip(Object.fromEntries(times(LINES * scale, sentence).map((text) => [`${text}.txt`, text]))),
  tiff: (scale) => tiff(side(600, scale), side(840, scale)),
  bmp: (scale) => bmp(side(600, scale), side(840, scale)),
};

/** Documents are read in child processes, whose memory counts too. */
function withReaders(server: AppProcess): AppProcess {
  async function usage(): ReturnType<AppProcess['usage']> {
    const own = await server.usage();
    const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'ppid=', '-o', 'rss=']);
    const children = [...stdout.matchAll(new RegExp(`^ *${server.pid} +(\\d+)`, 'gm'))];
    return { ...own, rss: children.reduce((sum, [, kibibytes]) => sum + Number(kibibytes) * 1024, own.rss) };
  }
  return { ...server, usage };
}

/** Each format has a process of its own, so that its memory is not that of the format before. */
export async function documents(sandbox: Sandbox): Promise<void> {
  const token = await sandbox.tokenFor(people.owner, '/mcp');
  const rows: Cell[][] = [];
  for (const [format, build] of Object.entries(FORMATS)) {
    const server = await sandbox.startApp();
    const caller = callerFor(`${server.url}/mcp`, token);
    const row: Cell[] = [format];
    for (const scale of [1, 10]) {
      const attachment = { name: `file.${format}`, bytes: Buffer.from(build(scale)) };
      const message = sandbox.graph
        .mailbox(people.owner)
        .addMessage({ from: people.colleague, text: '', attachments: [attachment] });
      const args = { operation: 'get_attachment', messageId: message.id, attachmentId: message.attachments[0]?.id };
      const call = async (): Promise<void> => {
        const answer = await caller.call('mail', args);
        if (!/Item 1 of|shown as an image/.test(answer)) throw new Error(`The ${format} file was not read: ${answer}`);
      };
      if (scale === 1) row.push(await timed(call));
      const durations: number[] = [];
      const rounds = async (): Promise<void> => {
        for (let round = 0; round < ROUNDS; round++) durations.push(await timed(call));
      };
      const peak = await peakMemory(withReaders(server), rounds());
      row.push(median(durations), peak);
    }
    await server.stop();
    rows.push(row);
  }
  printTable(
    'Reading an attachment: time in ms, and the peak resident size of the server and its reader in MiB',
    ['Format', 'First call', 'Usual file', 'Memory', 'Ten times the size', 'Memory'],
    rows,
  );
}

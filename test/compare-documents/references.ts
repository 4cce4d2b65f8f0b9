import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** LibreOffice is slow, so its conversions are kept here, named by the hash of the file and the options. */
const CACHE = join(tmpdir(), 'm365-connectors-references');
const BATCH = 25;
const PAGED = /\.(?:docx?|pptx|rtf|od[tp])$/i;
const SHEETS = /\.(?:xls[xmb]?|ods)$/i;
// The options ask for tabs, UTF-8, values as they are shown, and one file for each sheet.
const ALL_SHEETS = 'csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1';

const keyOf = (file: string): string =>
  createHash('sha256')
    .update(SHEETS.test(file) ? ALL_SHEETS : '')
    .update(readFileSync(file))
    .digest('hex')
    .slice(0, 24);
const convertedFrom = (key: string): string[] =>
  readdirSync(CACHE).flatMap((name) => (name.startsWith(key) && /\.(?:pdf|csv)$/.test(name) ? join(CACHE, name) : []));

function convert(files: string[], format: string): void {
  const waiting = files.filter((file) => convertedFrom(keyOf(file)).length === 0);
  for (let start = 0; start < waiting.length; start += BATCH) {
    const copies = waiting.slice(start, start + BATCH).map((file) => {
      const copy = join(CACHE, keyOf(file) + extname(file));
      if (!existsSync(copy)) copyFileSync(file, copy);
      return copy;
    });
    const profile = `-env:UserInstallation=${pathToFileURL(join(CACHE, 'profile'))}`;
    execFileSync('soffice', [profile, '--headless', '--convert-to', format, '--outdir', CACHE, ...copies], {
      stdio: 'ignore',
    });
  }
}

export function prepareReferences(files: string[]): void {
  mkdirSync(CACHE, { recursive: true });
  convert(
    files.filter((file) => PAGED.test(file)),
    'pdf',
  );
  convert(
    files.filter((file) => SHEETS.test(file)),
    ALL_SHEETS,
  );
}

function pdfText(file: string): string {
  const { stdout, error } = spawnSync('pdftotext', ['-layout', file, '-'], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (error) throw error;
  return stdout;
}

/** The text that poppler or LibreOffice finds in a file. It is empty where neither reads the format. */
export function referenceText(file: string): string {
  if (/\.pdf$/i.test(file)) return pdfText(file);
  if (!PAGED.test(file) && !SHEETS.test(file)) return '';
  return convertedFrom(keyOf(file))
    .map((converted) => (converted.endsWith('.pdf') ? pdfText(converted) : readFileSync(converted, 'utf8')))
    .join('\n');
}

import { describe, expect, it } from 'vitest';
import { REASONS } from '../../../../shared/lib/content/documents/document.ts';
import { compoundFile, docx, lockedPdf, paragraph, pdf, sample, zipBomb } from '../files.ts';
import { compound, doc } from './builders.ts';
import { read } from './support.ts';

describe('files without text', () => {
  it.each([
    ['locked', lockedPdf],
    ['locked', () => compoundFile('EncryptedPackage')],
    ['otherFormat', () => compound({ 'PowerPoint Document': 'slides' })],
    ['otherFormat', () => Buffer.from('0904060000001000', 'hex')],
    ['otherFormat', () => Buffer.from('dba52d0031400904', 'hex')],
    ['locked', () => doc('secret', 0x100)],
    ['broken', () => sample('quote.docx').subarray(0, 3000)],
    ['broken', () => sample('quote.xls').subarray(0, 6000)],
    ['broken', () => '%PDF-1.7\nnothing'],
    ['broken', () => docx('<w:p>'.repeat(100_000))],
    ['broken', () => zipBomb(5, 1000)],
    ['unpacksTooLarge', () => zipBomb(1, 101 * 2 ** 20)],
    ['tooMuchMemory', () => zipBomb(33)],
    [
      'tooMuchMemory',
      () =>
        docx(paragraph('<c:chart r:id="chart"/>'.repeat(500)), {
          chart: `<c><chart><title><p><r><t>${'x'.repeat(1e6)}</t></r></p></title></chart></c>`,
        }),
    ],
    ['tooManyPages', () => pdf(new Array(2001).fill(''))],
    ['binary', () => Buffer.from([0, 0, 1, 2, 0, 0, 3, 4])],
    ['empty', () => ''],
  ])('%s', async (reason, build) => {
    expect(await read(build())).toEqual({ kind: 'unreadable', reason: REASONS[reason] });
  });
});

import { describe, expect, it } from 'vitest';
import { htmlText } from '../../../shared/lib/content/html/html-text.ts';

const at = (top, content, more = '') => `<div style="position:absolute;top:${top}px;${more}">${content}</div>`;
const steps = (step, write) => Array.from({ length: 40 }, (_, index) => write(index * step, index)).join('');

describe('a long positioned report stays whole', () => {
  const lines = steps(1, (_, index) => `Line ${index}\n`).trim();

  it.each([
    ['line by line', steps(400, (top, index) => at(top, `Line ${index}`))],
    ['page by page', steps(1200, (top, index) => at(top, at(80, `Line ${index}`)))],
  ])('%s', (_how, html) => {
    expect(htmlText(html)).toEqual({ text: lines, hiddenRemoved: false });
  });
});

describe('pages without words lead on to the next text', () => {
  const PAPER = 'width:794px;height:1123px';
  const scan = '<img src="page.png" width="794" height="1123">';

  it.each([
    ['blank pages', steps(1200, (top) => at(top, '', PAPER)) + at(48_000, 'Total 500', PAPER)],
    ['positioned pictures', steps(1200, (top) => at(top, scan)) + at(48_000, 'Total 500')],
    ['pictures in the flow', scan.repeat(40) + at(44_000, 'Total 500')],
    ['tall pages', steps(3508, (top) => at(top, '', 'width:2480px;height:3508px')) + at(140_400, 'Total 500')],
  ])('%s', (_what, html) => {
    expect(htmlText(html)).toEqual({ text: expect.stringContaining('Total 500'), hiddenRemoved: false });
  });
});

describe('text far below the end is hidden', () => {
  it.each([
    ['in a short mail', at(5000, 'CANARY')],
    ['after a long mail', '<p>A line of text.</p>'.repeat(100) + at(9000, 'CANARY')],
    ['after a report', steps(400, (top) => at(top, 'Line')) + at(20_000, 'CANARY')],
    ['after empty boxes', steps(400, (top) => at(top, '&nbsp;.')) + at(15_000, 'CANARY')],
    ['after hidden text', steps(400, (top) => at(top, 'Line', 'color:white')) + at(15_000, 'CANARY')],
    [
      'after hidden pages',
      steps(400, (top) => at(top, '', 'width:600px;height:400px;opacity:0')) + at(15_000, 'CANARY'),
    ],
    [
      'after boxes that take no room',
      '<span style="width:600px;height:5000px"></span>'.repeat(3) + at(15_000, 'CANARY'),
    ],
    ['after one tall box', at(0, '', 'width:600px;height:9000px') + at(9000, 'CANARY')],
    [
      'on a page of its own',
      at(0, 'Line', 'width:600px;height:800px') + at(9999, 'CANARY', 'width:600px;height:800px'),
    ],
    ['in steps that add up', at(4000, at(4000, 'CANARY'))],
    ['in a box that does not scroll', steps(400, (top) => at(top, 'Line')) + at(6000, 'CANARY', 'position:fixed')],
  ])('%s', (_where, html) => {
    const { text, hiddenRemoved } = htmlText(`<p>Hello</p>${html}`);
    expect(text).not.toContain('CANARY');
    expect(hiddenRemoved).toBe(true);
  });
});

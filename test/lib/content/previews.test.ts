import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HIDDEN_TEXT_NOTE } from '../../../shared/mcp/kit/answers.ts';
import { newPartOf, plainPreviewOf, previewOf, readBody } from '../../../shared/mcp/kit/bodies.ts';
import { fuzz } from '../../support/fuzz.ts';

const quiet = { note() {} };
const html = (content) => ({ contentType: 'html', content });
const text = (content) => ({ contentType: 'text', content });
const HEADER = 'From: Ann <ann@a.example>\nSent: Monday, 4 May 2026 09:00\nTo: Bo\nSubject: Refit';
const FILLER = '<p>The yard has more news about the refit.</p>'.repeat(2000);

describe('a preview', () => {
  it.each([
    ['Hi Bo,\n\nThe crane is booked.\n\nKind regards,\nAnn\nChief engineer', 'The crane is booked.'],
    ['Hi Bo, can you sign today?\nThanks\nAnn', 'can you sign today?'],
    ['Hi, Friday works.', 'Friday works.'],
    ['Dear Mr. Berg,\nI hope you are well. Our offer stands.', 'Our offer stands.'],
    ['Bo,\nIt is late.\nAnn', 'It is late.'],
    ['Sehr geehrte Frau Berg,\nder Kran kommt.\nMit freundlichen Grüßen\nAnn', 'der Kran kommt.'],
    ['CAUTION: This email originated from outside the organization.\n[cid:logo.png]\nHello all\nWe sail.', 'We sail.'],
    ['It is paid.\nAnn Lee\nBuyer\n+45 12 34 56 78', 'It is paid.'],
    [`Approved.\n\n________________\n${HEADER}\n\nCan you approve?`, 'Approved.'],
    ['On 4 May 2026 at 09:00, Ann wrote:\n> Which berth?\n\nBerth 4.', 'Berth 4.'],
    [`Sent from my iPhone\n\n${HEADER}\n\nHi Bo,\nThe quote is 500.`, 'The quote is 500.'],
    ['Harbour Supplies\nHi bo,\nYour order has shipped.', 'Your order has shipped.'],
    ['Agenda: the crane.\n________\nMicrosoft Teams Need help?\nJoin the meeting now', 'Agenda: the crane.'],
    ['Thanks!\nAnn', 'Thanks!'],
    ['We sail at six\n-- \nwww.yard.example', 'We sail at six'],
    ['This should go in the log\n\nAnn Lee\nBuyer\nPhone: +45 12 34 56 78', 'This should go in the log'],
    ['For the keys you can call\nAnn Lee\n+45 12 34 56 78', 'For the keys you can call Ann Lee +45 12 34 56 78'],
    ['It is approved.\nThank you for your patience,', 'It is approved.'],
    ['Dears：\n房间已订。', '房间已订。'],
    ['Hello', 'Hello'],
    ['Morning shift is cancelled, sorry.', 'Morning shift is cancelled, sorry.'],
    ['No,\nnot on Friday.', 'No, not on Friday.'],
    ['Got it.\nThanks.\nCan you also send the plan?', 'Got it. Thanks. Can you also send the plan?'],
    ['Done.\nBest,\nAnn\nPS: bring the keys.', 'Done. PS: bring the keys.'],
    ['Who is coming?\nAnn\nBo\nCy', 'Who is coming? Ann Bo Cy'],
  ])('of %j starts with the point', async (content, point) => {
    expect(await previewOf(quiet, text(content))).toBe(point);
    const markup = content.replaceAll('<', '&lt;').replaceAll('\n', '<br>');
    expect(await previewOf(quiet, html(`<img alt="Logo" src="cid:1"><div>${markup}</div>`))).toBe(point);
  });

  it('ends in an ellipsis within its length, and has no link targets', async () => {
    const body = html(`<h1><a href="https://a.example/long">News</a></h1>${FILLER}`);
    expect(await previewOf(quiet, body, 20)).toBe('News The yard has m…');
  });

  it.each([
    ['<p><a href="https://yard.example/">The Yard</a><h1>Your trial has ended</h1>', 'Your trial has ended'],
    ['<p><a href="https://yard.example/">The Yard</a> has moved.<p>Note it.', 'The Yard has moved. Note it.'],
    ['<p><a href="https://yard.example/plan">The plan</a><p>Read it.', 'The plan Read it.'],
    ['<p><a href="https://yard.example/">yard.example</a><p>Try them.', 'yard.example Try them.'],
    ['<p><a href="https://yard.example/">The Yard</a><p>Regards', 'The Yard Regards'],
  ])("leaves out only a firm's name above the mail: %s", async (content, point) => {
    expect(await previewOf(quiet, html(content))).toBe(point);
  });

  it('finds the point below a long quote', async () => {
    expect(await previewOf(quiet, html(`<blockquote>${FILLER.slice(0, 9200)}</blockquote>Yes.`))).toBe('Yes.');
  });

  it.each([
    ['a late sheet', '<style>.h{display:none}</style>'],
    [
      'a late sheet that a comment pretends to undo',
      '<style>.h{opacity:0}</style><!-- <style>.h{opacity:1}</style> -->',
    ],
    ['a selector that looks at what follows', '<i></i><style>.h:has(~ i){display:none}</style>'],
    ['a late body tag', '<style>.on .h{display:none}</style><p>x</p><body class=on>'],
  ])('leaves out text that is hidden by %s, and notes it', async (_, ending) => {
    const body = html(`<p class=h>CANARY</p>${FILLER}${ending}`);
    for (const read of [previewOf, plainPreviewOf, newPartOf]) {
      const notes = new Set();
      expect(await read({ note: (note) => notes.add(note) }, body)).toMatch(/^The yard/);
      expect([...notes]).toEqual([HIDDEN_TEXT_NOTE]);
    }
  });

  it('leaves out text that a late end tag moves out of its color', async () => {
    const body = html(`<b style="color:#fff"><span style="color:#000"><div>CANARY${FILLER}</b>Seen`);
    expect(await previewOf(quiet, body)).toBe('Seen');
  });

  it('sees a late sheet wherever the pieces of the parser end', async () => {
    for (let padding = 2010; padding < 2060; padding++) {
      const body = html(`<b>CANARY</b>${'x'.repeat(padding)}<style media="all">b{display:none}</style>`);
      expect(await plainPreviewOf(quiet, body)).toBe('x'.repeat(255));
    }
  });

  it('finds the same late sheets by skimming as by parsing', async () => {
    const piece = fc.constantFrom(
      ...['<style>b{opacity:0}</style>', '<STYLE media=all>b{opacity:1}</style>', '<style>', '</style>', '<style/>'],
      ...['<!--', '-->', '<!-->', '--!>', '<!', '<?', '<title>', '</title>', '<template>', '<textarea>', '<svg>'],
      ...['<p a="', "<p a='", '<p a=', '<p ', '</p ', '"', "'", '>', '<', '<p>', '<table>', '<![endif]', ' '],
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece), async (pieces) => {
        const start = (opening) =>
          plainPreviewOf(quiet, html(`${opening}<b>bold</b>${'x'.repeat(3000)}${pieces.join('')}`));
        // Skimming gives up at a script.
        expect(await start('')).toBe(await start('<script></script>'));
      }),
      { ...fuzz, numRuns: fuzz.numRuns * 5 },
    );
  });

  it('stops converting once it is known', async () => {
    const notes = [];
    await previewOf({ note: (note) => notes.push(note) }, html(`${FILLER}<p hidden>never reached</p>`));
    expect(notes).toEqual([]);
  });
});

describe('a plain preview', () => {
  it('keeps the greeting and the line breaks, as Graph does', async () => {
    expect(await plainPreviewOf(quiet, html('<p>Hi Bo,</p><p>Yes.</p>'))).toBe('Hi Bo,\r\nYes.');
    expect(await plainPreviewOf(quiet, null)).toBe('');
  });

  it('is the start of the whole text', async () => {
    const piece = fc.constantFrom('<p>', '</p>', '<b hidden>', '</b>', 'some words ', ' '.repeat(900), '&amp;', '<br>');
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { size: 'large' }), async (pieces) => {
        const body = html(pieces.join(''));
        const whole = (await readBody(quiet, body)).text.trim().replaceAll('\n', '\r\n');
        expect(await plainPreviewOf(quiet, body)).toBe(whole.slice(0, 255).trimEnd());
      }),
      fuzz,
    );
  });
});

describe('the new part', () => {
  it('reaches a request far below the preview', async () => {
    const body = html(
      `<p>Hi Bo,</p>${FILLER.slice(0, 2300)}<p>Can you sign?</p><p>Regards</p><p>Please print less.</p>`,
    );
    expect(await newPartOf(quiet, body)).toMatch(/^The yard[\s\S]{1900,}Can you sign\?$/);
  });

  it('keeps answers between quotes, and nothing of a bare forward', async () => {
    expect(await newPartOf(quiet, text('> Friday?\nYes\n> Crane?\nNo'))).toBe('Yes\nNo');
    expect(await newPartOf(quiet, text(`${HEADER}\n\nCan you sign?`))).toBe('');
  });

  it.each([
    'Lähettäjä: Ann\nPäivämäärä: torstai\nKopio: Cy\nAihe: Refit',
    'Feladó: Ann\nDátum: csütörtök\nMásolatot kap: Cy\nTárgy: Refit',
    'От: Ann\nДата: четверг\nКопия: Cy\nТема: Refit',
    'Od: Ann\nDátum: štvrtok\nKomu: Bo\nPredmet: Refit',
    'Kimden: Ann\nTarih: Perşembe\nKime: Bo\nKonu: Refit',
    '\ufeffOn 04/05/2026 09:00, "Ann" <ann@a.example> wrote:',
    'Op 04/05/2026 09:00 heeft Ann <ann@a.example> geschreven:',
    '"Ann" <ann@a.example>, 04/05/2026 09:00 tarihinde şunu yazdı:',
  ])('ends at %j', async (header) => {
    expect(await newPartOf(quiet, text(`Yes.\n\n${header}\n\n    Can you sign?`))).toBe('Yes.');
  });
});

describe('a whole body', () => {
  it('lets a short one finish while it is converted', async () => {
    const finished = [];
    await Promise.all([
      readBody(quiet, html(FILLER.repeat(20))).then(() => finished.push('long')),
      readBody(quiet, html('<p>Hi')).then(() => finished.push('short')),
    ]);
    expect(finished).toEqual(['short', 'long']);
  });

  it('keeps the columns of a long table in line', async () => {
    const rows = `${'<tr><td>a<td><td>c'.repeat(1500)}<tr><td>a<td>b<td>c`;
    const lines = (await readBody(quiet, html(`<table>${rows}</table>`))).text.split('\n');
    expect([lines.length, ...new Set(lines)]).toEqual([1501, 'a |  | c', 'a | b | c']);
  });

  it('says when it stopped early', async () => {
    expect(await readBody(quiet, html(FILLER), { maxLength: 100 })).toMatchObject({ hasMore: true });
    expect(await readBody(quiet, text('a b'), { maxLength: 100 })).toMatchObject({ text: 'a b', hasMore: false });
  });
});

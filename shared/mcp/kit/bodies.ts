/**
 * Graph's bodies as the text that a person would see. These functions convert no more than their result needs, let
 * other calls run while they work, and note when hidden text was left out.
 */
import { type Body, cleanText, isHtml, type Readable, type TextStart } from '../../lib/content/plain-text.ts';
import type { TextStartReader } from '../../lib/content/previews.ts';
import { runInTurns, type Steps } from '../../lib/content/steps.ts';
import { once } from '../../lib/once.ts';
import { HIDDEN_TEXT_NOTE } from './answers.ts';
import type { BaseContext } from './operation.ts';

type Noter = Pick<BaseContext, 'note'>;
type AnyBody = Body | null | undefined;

// The HTML and CSS parsers are slow to load, and plain text needs neither.
const loadHtml = once(() => import('../../lib/content/html/html-text.ts'));
const loadPreviews = once(() => import('../../lib/content/previews.ts'));

/** Converts the bodies in one run of steps, because a promise for each would cost more than a short body does. */
async function convert<Result extends Readable>(
  context: Noter,
  bodies: AnyBody[],
  wordsOnly: boolean,
  take: (read: TextStartReader) => Steps<Result>,
): Promise<Result[]> {
  const html = bodies.some(isHtml) ? await loadHtml() : undefined;
  function readerOf(body: AnyBody): TextStartReader {
    const content = body?.content ?? '';
    if (!html || !isHtml(body)) return (minLength) => cleanText(content, minLength);
    const read = html.htmlReader(content);
    return (minLength) => read({ minLength, wordsOnly });
  }
  function* inOrder(): Steps<Result[]> {
    const results: Result[] = [];
    for (const body of bodies) {
      results.push(yield* take(readerOf(body)));
      yield;
    }
    return results;
  }
  const results = await runInTurns(inOrder());
  if (results.some(({ hiddenRemoved }) => hiddenRemoved)) context.note(HIDDEN_TEXT_NOTE);
  return results;
}

/** The whole text. With `maxLength`, the conversion stops soon after that length, and `hasMore` says if it did. */
export async function readBody(
  context: Noter,
  body: AnyBody,
  { maxLength = Number.POSITIVE_INFINITY, wordsOnly = false }: { maxLength?: number; wordsOnly?: boolean } = {},
): Promise<TextStart> {
  return (await convert(context, [body], wordsOnly, (read) => read(maxLength)))[0] as TextStart;
}

/** For each body, one line that starts with the sender's point, without greeting, logo, signature or quote. */
export async function previewsOf(context: Noter, bodies: AnyBody[], maxLength = 255): Promise<string[]> {
  const { preview } = await loadPreviews();
  return (await convert(context, bodies, true, (read) => preview(read, maxLength))).map(({ text }) => text);
}

export async function previewOf(context: Noter, body: AnyBody, maxLength?: number): Promise<string> {
  return (await previewsOf(context, [body], maxLength))[0] ?? '';
}

/** Each body's first 255 visible characters, in place of Graph's `bodyPreview`, which keeps hidden text. */
export async function plainPreviewsOf(context: Noter, bodies: AnyBody[]): Promise<string[]> {
  const { plainPreview } = await loadPreviews();
  return (await convert(context, bodies, true, plainPreview)).map(({ text }) => text);
}

export async function plainPreviewOf(context: Noter, body: AnyBody): Promise<string> {
  return (await plainPreviewsOf(context, [body]))[0] ?? '';
}

/** What the sender added to the thread: the lines without greeting, signature or quote. */
export async function newPartOf(context: Noter, body: AnyBody, maxLength = 4000): Promise<string> {
  const { newPart } = await loadPreviews();
  return (await convert(context, [body], true, (read) => newPart(read, maxLength)))[0]?.text ?? '';
}

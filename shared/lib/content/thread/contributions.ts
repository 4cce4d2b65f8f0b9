import { attributionLength, FORWARD, headerLength, isWrittenByProgram } from './headers.ts';

/** The lines of a body that one message contributed: the body's own, or one that it quotes or forwards. */
export interface Contribution {
  /** Indexes of the lines that introduce it, such as From and Sent. */
  header: number[];
  lines: number[];
  isForward: boolean;
}

/** Sorts a body's lines by the message that they come from. The first contribution is the body's own. */
export function contributionsOf(lines: string[]): Contribution[] {
  const texts = lines.map((line) => (line.includes('>') ? line.replace(/^[>\s]+/, '') : line).trim());
  const depthAt = (index: number): number => {
    const line = lines[index] ?? '';
    return line.includes('>') ? (/^[>\s]*/.exec(line)?.[0] ?? '').split('>').length - 1 : 0;
  };
  const contributions: Contribution[] = [];
  const byDepth = new Map<number, Contribution>();
  const start = (depth: number, header: number[]): Contribution => {
    const contribution = { header, lines: [], isForward: header.some((index) => FORWARD.test(texts[index] ?? '')) };
    contributions.push(contribution);
    byDepth.set(depth, contribution);
    return contribution;
  };
  start(0, []);
  for (let index = 0; index < lines.length; index++) {
    if (!texts[index]) continue;
    const depth = depthAt(index);
    const block = headerLength(texts, index);
    const length = block || attributionLength(texts, index);
    if (length === 0) {
      (byDepth.get(depth) ?? start(depth, [])).lines.push(index);
      continue;
    }
    const header = Array.from({ length }, (_, offset) => index + offset);
    let following = index + length;
    while (texts[following] === '') following++;
    const quotedDepth = Math.max(depth, depthAt(following));
    // Outlook for Mac marks its quote only by an indent, so there the attribution must tell.
    const startsQuote = block > 0 || quotedDepth > 0 || isWrittenByProgram(header.map((at) => texts[at]).join(' '));
    if (!startsQuote) byDepth.get(0)?.lines.push(...header);
    else start(quotedDepth, header);
    index += length - 1;
  }
  return contributions;
}

/** The records of an .xls file go by their names in Microsoft's specification, [MS-XLS]. */
import type { CellFont } from '../office/cell-style.ts';
import { type FontRun, runsIn } from './cell-looks.ts';

export const [BOF, IS_WIDE] = [0x809, 1];
const [EOF, CONTINUE, SST] = [0x0a, 0x3c, 0xfc];
const [HAS_PHONETICS, HAS_RUNS] = [4, 8];

export interface XlsRecord {
  type: number;
  data: Buffer;
}

/** The records of the workbook's head or of one sheet, without those of the charts that lie on it. */
export function* recordsFrom(stream: Buffer, start: number): Generator<XlsRecord> {
  let depth = 0;
  for (let at = start; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const type = stream.readUInt16LE(at);
    if (type === BOF) depth++;
    if (depth === 1) yield { type, data: stream.subarray(at + 4, at + 4 + stream.readUInt16LE(at + 2)) };
    if (type === EOF && --depth <= 0) return;
  }
}

/** The runs of each shared string. The table goes on in further records, and may break in the middle of a string. */
export function sharedRuns(head: XlsRecord[], fonts: (CellFont | undefined)[]): (FontRun[] | undefined)[] {
  const first = head.findIndex(({ type }) => type === SST);
  const parts = first < 0 ? [] : [head[first] as XlsRecord];
  while (first >= 0 && head[first + parts.length]?.type === CONTINUE)
    parts.push(head[first + parts.length] as XlsRecord);
  const table = Buffer.concat(parts.map(({ data }) => data));
  const runs: (FontRun[] | undefined)[] = [];
  let [at, part, partEnd] = [8, 0, parts[0]?.data.length ?? 0];
  const number = (bytes: number): number => {
    at += bytes;
    return at > table.length ? 0 : table.readUIntLE(at - bytes, bytes);
  };
  while (at + 3 <= table.length) {
    let [left, flags] = [number(2), number(1)];
    const [runCount, phoneticBytes] = [flags & HAS_RUNS ? number(2) : 0, flags & HAS_PHONETICS ? number(4) : 0];
    while (left > 0 && at < table.length) {
      while (partEnd < at) partEnd += parts[++part]?.data.length ?? table.length;
      // Characters that go on in the next record state their width again.
      if (at === partEnd) flags = number(1);
      else {
        const width = flags & IS_WIDE ? 2 : 1;
        const taken = Math.min(left, Math.ceil((partEnd - at) / width));
        [left, at] = [left - taken, at + taken * width];
      }
    }
    runs.push(runCount > 0 ? runsIn(table.subarray(at, at + runCount * 4), fonts) : undefined);
    at += runCount * 4 + phoneticBytes;
  }
  return runs;
}

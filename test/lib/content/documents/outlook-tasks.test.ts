import { expect, it } from 'vitest';
import { compound, numbers } from './builders.ts';
import { textOf } from './support.ts';

const [STATUS, START, DUE] = [0x8101, 0x8104, 0x8105];
const fileTime = (day) =>
  Buffer.from(BigInt64Array.of((BigInt(Date.parse(day)) + 11_644_473_600_000n) * 10_000n).buffer);

/** A task, from the values of its named properties by their ids. A value is a day or a whole number. */
function task(values) {
  const entries = Object.entries(values);
  const properties = entries.map(([, value], index) => {
    const [type, bytes] = typeof value === 'string' ? [0x40, fileTime(value)] : [3, numbers(value, 0)];
    return Buffer.concat([numbers((0x8000 + index) * 0x10000 + type, 0), bytes]);
  });
  return compound({
    '__properties_version1.0': Buffer.concat([Buffer.alloc(32), ...properties]),
    '__substg1.0_0037001F': Buffer.from('Pay', 'utf16le'),
    '__nameid_version1.0/__substg1.0_00020102': Buffer.from('0320060000000000c000000000000046', 'hex'),
    '__nameid_version1.0/__substg1.0_00030102': numbers(...entries.flatMap(([id], index) => [+id, (index << 16) | 6])),
    '__nameid_version1.0/__substg1.0_00040102': numbers(0),
  });
}

it('gives the days of a task, which are the same in every time zone', async () => {
  const file = task({ [START]: '2027-02-19', [DUE]: '2027-03-10', [STATUS]: 1 });
  expect(await textOf(file, 'a.msg', null, { timeZone: 'America/Denver' })).toBe(
    'Subject: Pay\nTask start: 2027-02-19\nTask due: 2027-03-10\nTask status: in progress',
  );
});

it('leaves out the date that stands for none', async () => {
  expect(await textOf(task({ [DUE]: '4501-01-01', [STATUS]: 0 }))).toBe('Subject: Pay');
});

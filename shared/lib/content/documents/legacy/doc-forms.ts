const [TICK_BOX, DROP_DOWN] = [1, 2];
const USES_DEFAULT = 25;
/** A format, two help texts and the names of two macros stand between a field's default and its choices. */
const STRINGS_BEFORE_CHOICES = 5;

/** The state of a form's tick box or drop-down list. `stored` is the data stream from the field's own data on. */
export function formFieldText(stored: Buffer): string {
  const field = stored.subarray(stored.readUInt16LE(4));
  const [type, chosen] = [field.readUInt8(4) & 3, (field.readUInt8(4) >> 2) & 31];
  let at = 10;
  function nextString(terminatorBytes: number): string {
    const [start, end] = [at + 2, at + 2 + field.readUInt16LE(at) * 2];
    at = end + terminatorBytes;
    return field.toString('utf16le', start, end);
  }
  nextString(2);
  const value = chosen === USES_DEFAULT ? field.readUInt16LE(at) : chosen;
  if (type === TICK_BOX) return value ? '☒' : '☐';
  if (type !== DROP_DOWN) return '';
  at += 2;
  for (let skipped = 0; skipped < STRINGS_BEFORE_CHOICES; skipped++) nextString(2);
  const length = field.readUInt16LE(at + 2);
  at += 6;
  return Array.from({ length }, () => nextString(0))[value] ?? '';
}

/** What floats above the cells of a sheet. An .xlsb file stores these parts as XML too. */
import { REASONS } from '../document.ts';
import type { DocumentWriter } from '../output.ts';
import { child, childrenNamed, type Xml } from '../xml.ts';
import { type Archive, type Relationship, targetsOf } from './archive.ts';
import { drawingText } from './shapes.ts';

export const LISTS_NOT_READ = 'The choices made in the list boxes and drop-down boxes above a sheet are not read.';
const EMBEDDED_TYPES = ['oleObject', 'package', 'control'];

const textIn = (element: Xml): string => element.text + element.children.map(textIn).join('');

/** Form controls are shapes in a drawing of the older kind. */
async function addControls(archive: Archive, part: string, output: DocumentWriter): Promise<void> {
  for await (const shape of archive.stream(part, ['shape'])) {
    const control = child(shape, 'ClientData');
    const kind = control?.attributes.ObjectType;
    if (/visibility:\s*hidden/.test(shape.attributes.style ?? '')) continue;
    if ((kind === 'Drop' || kind === 'List') && !child(control, 'UIObj')) output.omissions.add(LISTS_NOT_READ);
    if (kind !== 'Checkbox' && kind !== 'Radio') continue;
    const row = Number(child(control, 'Anchor')?.text.split(',')[2]) + 1;
    const label = childrenNamed(shape, 'textbox').map(textIn).join('').replace(/\s+/g, ' ').trim();
    const box = child(control, 'Checked')?.text.trim() === '1' ? '☒' : '☐';
    output.add(`[Tick box in row ${row}] ${box} ${label}`.trim());
  }
}

/** Writes the tick boxes, text boxes and charts among a sheet's related parts. */
export async function addDrawings(
  archive: Archive,
  related: Map<string, Relationship>,
  output: DocumentWriter,
): Promise<void> {
  if (EMBEDDED_TYPES.some((type) => targetsOf(related, type).length > 0)) output.omissions.add(REASONS.embedded);
  for (const part of targetsOf(related, 'vmlDrawing')) await addControls(archive, part, output);
  for (const part of targetsOf(related, 'drawing')) output.add(await drawingText(archive, part, output));
}

/** In a flowchart or an organization chart, the lines carry as much meaning as the text. */
import type { DocumentWriter } from './output.ts';
import type { Xml } from './xml.ts';

export const ARROWS_NOT_READ =
  'Drawn arrows and connecting lines are not read. The order of the text around them does not show what leads to what.';

function isArrow({ name, attributes }: Xml): boolean {
  if (name === 'headEnd' || name === 'tailEnd') return (attributes.type ?? 'none') !== 'none';
  if (name === 'stroke') return [attributes.startarrow, attributes.endarrow].some((end = 'none') => end !== 'none');
  if (name === 'prstGeom' || name === 'enhanced-geometry')
    return /arrow$/i.test(attributes.prst ?? attributes.type ?? '');
  return name === 'stCxn' || name === 'connector';
}

const hasArrow = (element: Xml): boolean => isArrow(element) || element.children.some(hasArrow);

/** Adds a note if there is an arrow or a connector in the element, in DrawingML, VML or OpenDocument. */
export function noteArrows(element: Xml | undefined, output: DocumentWriter): void {
  if (element && hasArrow(element)) output.omissions.add(ARROWS_NOT_READ);
}

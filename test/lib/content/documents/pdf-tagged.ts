/** Pages with the tags that Word and browsers write for screen readers. */
import { pdf } from '../files.ts';
import { font } from './pdf-pages.ts';

export const tag = (type, children, attributes = '') => ({ type, children, attributes });

/** Each further argument is a paragraph, as one or more pieces of a content stream. */
export const spanning = ({ rows = 1, columns = 1 }, ...paragraphs) =>
  tag(
    'TD',
    paragraphs.map((paragraph) => tag('P', [paragraph].flat(9))),
    `/A<</O/Table/RowSpan ${rows}/ColSpan ${columns}>>`,
  );

export const cell = (...paragraphs) => spanning({}, ...paragraphs);

/** A piece of a content stream in a row stands for a cell that holds it. */
export const table = (...rows) =>
  tag(
    'Table',
    rows.map((cells) =>
      tag(
        'TR',
        cells.map((each) => (typeof each === 'string' ? cell(each) : each)),
      ),
    ),
  );

/** A page of tags and of pieces of a content stream, drawn in their order. */
export function taggedPage(...parts) {
  const objects = ['the root'];
  const parents = [];
  let content = '';
  function written(part, parent) {
    if (typeof part === 'string') {
      content += `/Span<</MCID ${parents.length}>>BDC ${part} EMC\n`;
      return parents.push(`${parent} 0 R`) - 1;
    }
    const index = objects.push('') - 1;
    const children = part.children.map((child) => written(child, index + 3)).join(' ');
    objects[index] = `<</Type/StructElem/S/${part.type}/P ${parent} 0 R/Pg PAGE 0 R/K[${children}]${part.attributes}>>`;
    return `${index + 3} 0 R`;
  }
  const document = written(tag('Document', parts.flat(9)), 3);
  objects[0] = `<</Type/StructTreeRoot/K ${document}/ParentTree<</Nums[0[${parents.join(' ')}]]>>>>`;
  return pdf([content], {
    font,
    objects: objects.map((object) => object.replace('PAGE', String(objects.length + 4))),
    page: '/StructParents 0',
    catalog: '/MarkInfo<</Marked true>>/StructTreeRoot 3 0 R',
  });
}

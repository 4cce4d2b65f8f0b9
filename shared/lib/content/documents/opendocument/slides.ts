import { type Color, WHITE } from '../../colors.ts';
import { noteArrows } from '../arrows.ts';
import type { Archive } from '../office/archive.ts';
import { HIDDEN_SLIDES } from '../office/slides.ts';
import { inReadingOrder } from '../reading-order/reading-order.ts';
import { child, childrenNamed, descendants, isFalse, isTrue, type Xml } from '../xml.ts';
import { masterPages, masterStyles } from './margins.ts';
import { backdropsIn, type Canvas, fillColor, points, shapesOf } from './shapes.ts';
import type { Properties, Styles } from './styles.ts';
import { blocks, type TextContext, tidy } from './text.ts';

const pageProperties = (page: Xml | undefined, styles: Styles): Properties =>
  styles.properties(page?.attributes['style-name'], 'drawing-page-properties');

const shapesOn = (page: Xml | undefined): Xml[] => page?.children.filter(({ name }) => name !== 'notes') ?? [];

/** A slide without a fill of its own shows that of its master. */
function backgroundOf(...layers: Properties[]): Color | undefined {
  const filled = layers.find(({ fill = 'none' }) => fill !== 'none');
  return filled ? fillColor(filled) : WHITE;
}

/** `sheet` is the root of the part that holds the masters. */
export async function readSlides(archive: Archive, sheet: Xml | undefined, scope: TextContext): Promise<void> {
  const { output, styles } = scope;
  const ofMasters = masterStyles(sheet);
  const byName = (elements: Xml[]): Map<string | undefined, Xml> =>
    new Map(elements.map((element) => [element.attributes.name, element]));
  const masters = byName(masterPages(sheet));
  const layouts = byName(childrenNamed(child(sheet, 'automatic-styles'), 'page-layout'));
  const layers = descendants(child(sheet, 'master-styles'), 'layer');
  const hiddenLayers = new Set(byName(layers.filter(({ attributes }) => attributes.display === 'none')).keys());
  const footers = new Map<string | undefined, string>();
  const shownMasters = new Set<string>();

  function canvasOf(page: Xml, master: Xml | undefined): Canvas {
    const layout = child(layouts.get(master?.attributes['page-layout-name']), 'page-layout-properties');
    return {
      width: points(layout?.attributes['page-width']),
      height: points(layout?.attributes['page-height']),
      background: backgroundOf(pageProperties(page, styles), pageProperties(master, ofMasters)),
      backdrops: [...backdropsIn(shapesOn(page), styles), ...backdropsIn(shapesOn(master), ofMasters)],
      hiddenLayers,
    };
  }

  /** Text on a master shows on every slide that uses it, and is given with the first of them. */
  function addMasterText(page: Xml, master: Xml | undefined, canvas: Canvas): void {
    const { 'display-footer': hasFooter, 'background-objects-visible': hasMaster } = pageProperties(page, styles);
    const footer = isTrue(hasFooter) ? (footers.get(page.attributes['use-footer-name']) ?? '') : undefined;
    const key = JSON.stringify([master?.attributes.name, footer]);
    if (isFalse(hasMaster) || shownMasters.has(key)) return;
    shownMasters.add(key);
    // Any other shape with a class holds only a prompt such as "Click to add text".
    const own = shapesOn(master).filter(
      ({ attributes }) => !attributes.class || (attributes.class === 'footer' && footer !== undefined),
    );
    const shapes = shapesOf(own, canvas, { ...scope, styles: ofMasters, footer });
    const text = inReadingOrder(
      shapes.map((shape) => ({ ...shape, text: tidy(shape.text.replaceAll('[image]', '')) })),
    );
    if (text) output.add(`[From the slide master] ${text}`);
  }

  let number = 0;
  for await (const page of archive.stream('content.xml', ['page', 'footer-decl'])) {
    if (page.name === 'footer-decl') {
      footers.set(page.attributes.name, page.text);
      continue;
    }
    number++;
    if (pageProperties(page, styles).visibility === 'hidden') {
      output.hiddenRemoved = true;
      output.omissions.add(HIDDEN_SLIDES);
      continue;
    }
    const master = masters.get(page.attributes['master-page-name']);
    const canvas = canvasOf(page, master);
    output.add(`[Slide ${number}]`);
    output.add(inReadingOrder(shapesOf(shapesOn(page), canvas, scope)));
    noteArrows(page, output);
    addMasterText(page, master, canvas);
    const notes = tidy(blocks(child(page, 'notes'), { ...scope, boxFill: WHITE }));
    if (notes) output.add(`[Speaker notes] ${notes}`);
  }
}

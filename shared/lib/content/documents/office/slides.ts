import { WHITE } from '../../colors.ts';
import type { DocumentWriter } from '../output.ts';
import { mayLieOn } from '../reading-order/boxes.ts';
import { child, childrenNamed, descendants, isFalse, type Xml } from '../xml.ts';
import { type Archive, targetsOf } from './archive.ts';
import { frameOf } from './shape-places.ts';
import { type Canvas, fillColor } from './shape-text.ts';
import { drawingText, edgesOf, isOpaque, SHAPES } from './shapes.ts';

interface Part {
  name: string;
  root: Xml | undefined;
}

export const HIDDEN_SLIDES = 'Hidden slides are left out.';
const BASES = ['slideLayout', 'slideMaster', 'theme'];

const roleOf = ({ attributes: { type = 'body' } }: Xml): string =>
  type === 'obj' || type === 'subTitle' ? 'body' : type;

/** `layers` are the slide, its layout, its master and its theme. */
function colorsOf(layers: (Xml | undefined)[]): Canvas {
  const [, , master, theme] = layers;
  const scheme = child(theme, 'themeElements', 'clrScheme');
  const mapping =
    layers.map((layer) => child(layer, 'clrMapOvr', 'overrideClrMapping')).find(Boolean) ?? child(master, 'clrMap');
  const canvas: Canvas = { themeColor: (name) => fillColor(child(scheme, mapping?.attributes[name] ?? name), {}) };
  const opaque = layers
    .flatMap((layer) => descendants(layer, ...SHAPES))
    .filter(isOpaque)
    .map(edgesOf);
  canvas.hasBackdrop = (shape) => mayLieOn(edgesOf(shape), opaque);
  const backdrop = layers.map((layer) => child(layer, 'cSld', 'bg')).find(Boolean);
  const plain =
    child(backdrop, 'bgRef')?.attributes.idx === '1001'
      ? child(backdrop, 'bgRef')
      : child(backdrop, 'bgPr', 'solidFill');
  return { ...canvas, background: backdrop ? fillColor(plain, canvas) : WHITE };
}

/** The placeholders of a layout or a master, by their number and by their role. */
function placeholdersOf(base: Xml | undefined): Map<string | undefined, Xml> {
  const shapes = descendants(base, 'sp').toReversed();
  const keysOf = (placeholder: Xml): string[] =>
    [placeholder.attributes.idx ?? '', roleOf(placeholder)].filter(Boolean);
  return new Map(
    shapes.flatMap((shape) =>
      descendants(shape, 'ph')
        .flatMap(keysOf)
        .map((key) => [key, shape]),
    ),
  );
}

/** A placeholder takes its list style and its place from its twin on the layout, and then from the master. */
function inheritanceOf([, layout, master]: (Xml | undefined)[]): Canvas {
  const [onLayout, onMaster] = [placeholdersOf(layout), placeholdersOf(master)];
  return {
    listStyles: ({ attributes: { idx, type = 'body' } }) => [
      child(onLayout.get(idx), 'txBody', 'lstStyle'),
      type === 'body' ? child(master, 'txStyles', 'bodyStyle') : undefined,
    ],
    inheritedFrame(placeholder) {
      const role = roleOf(placeholder);
      return frameOf(onLayout.get(placeholder.attributes.idx) ?? onLayout.get(role)) ?? frameOf(onMaster.get(role));
    },
  };
}

export async function readSlides(archive: Archive, main: string, output: DocumentWriter): Promise<void> {
  const presentation = await archive.read(main);
  const relationships = await archive.relationships(main);
  const { cx, cy } = child(presentation, 'sldSz')?.attributes ?? {};
  const size = { width: Number(cx), height: Number(cy) };
  const knownBases = new Map<string, Part[]>();
  const shownBases = new Set<string>();

  async function basesOf(part: string, depth = 0): Promise<Part[]> {
    const [name] = targetsOf(await archive.relationships(part), BASES[depth] ?? '');
    if (!name || depth >= BASES.length) return [];
    const bases = knownBases.get(name) ?? [
      { name, root: await archive.read(name) },
      ...(await basesOf(name, depth + 1)),
    ];
    knownBases.set(name, bases);
    return bases;
  }

  /** Text on a layout or a master shows on every slide that uses it, and is given with the first of them. */
  async function addMasterText(slide: Xml | undefined, bases: Part[], canvas: Canvas): Promise<void> {
    let above = slide;
    for (const { name, root } of bases.slice(0, 2)) {
      if (isFalse(above?.attributes.showMasterSp)) return;
      above = root;
      if (shownBases.has(name)) continue;
      shownBases.add(name);
      const text = await drawingText(archive, name, output, { ...canvas, isMaster: true }, root);
      if (text) output.add(`[From the slide master] ${text}`);
    }
  }

  for (const [index, { attributes }] of childrenNamed(child(presentation, 'sldIdLst'), 'sldId').entries()) {
    const part = relationships.get(attributes.id ?? '')?.target;
    if (!part || output.isFull) continue;
    const slide = await archive.read(part);
    if (isFalse(slide?.attributes.show)) {
      output.hiddenRemoved = true;
      output.omissions.add(HIDDEN_SLIDES);
      continue;
    }
    const bases = await basesOf(part);
    const layers = [slide, ...bases.map(({ root }) => root)];
    const canvas: Canvas = {
      size,
      ...colorsOf(layers),
      ...inheritanceOf(layers),
    };
    output.add(`[Slide ${index + 1}]`);
    output.add(await drawingText(archive, part, output, canvas, slide));
    await addMasterText(slide, bases, canvas);
    const related = await archive.relationships(part);
    for (const page of targetsOf(related, 'notesSlide')) {
      const notes = await drawingText(archive, page, output, { background: WHITE });
      if (notes) output.add(`[Speaker notes] ${notes}`);
    }
    for await (const comment of archive.stream(targetsOf(related, 'comments')[0], ['cm'])) {
      const texts = descendants(comment, 'text', 't').map(({ text }) => text);
      output.add(`[Comment] ${texts.join(' ')}`);
    }
  }
}

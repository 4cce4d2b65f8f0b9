import { isDateFormat } from 'numfmt';
import { rowText } from '../../table-text.ts';
import type { DocumentWriter } from '../output.ts';
import { child, childrenNamed, descendants, isFalse, isTrue, setting, type Xml } from '../xml.ts';
import type { Archive, Relationship } from './archive.ts';
import { formatted } from './cell-formats.ts';
import { diagramText } from './diagrams.ts';
import { paragraphsText } from './shape-text.ts';

type Points = Map<number, string>;

/** A title, a label or an item on one line. It is typed in, or is the stored text of a cell. */
function captionText(element: Xml | undefined, output: DocumentWriter): string {
  const typed = element ? paragraphsText(element, { relationships: new Map(), graphic: () => '', output }) : '';
  const linked = descendants(child(element, 'tx', 'strRef'), 'v').map(({ text }) => text);
  return [...typed.split('\n'), ...linked]
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}

function pointText(value: string, pattern: string | undefined, from1904: boolean): string {
  if (pattern === undefined || !value.trim() || Number.isNaN(Number(value))) return value;
  // A chart's dates follow the reader's region, so they are given in a form that cannot be misread.
  const isDay = isDateFormat(pattern) && /d/i.test(pattern) && !/h/i.test(pattern);
  return formatted(Number(value), isDay ? 'yyyy-mm-dd' : pattern, from1904) || value;
}

interface Patterns {
  /** The format of a point's label, which goes before the point's own. */
  label?(index: string | undefined): string | undefined;
  /** The format to use for points that have none of their own. */
  axis?: string;
}

/** The values of a series, or its categories. */
function pointsOf(source: Xml | undefined, from1904: boolean, { label, axis }: Patterns = {}): Points {
  const [numbers] = descendants(source, 'numCache', 'numLit');
  const own = child(numbers, 'formatCode')?.text ?? 'General';
  const pattern = numbers && (/^general$/i.test(own) ? (axis ?? own) : own);
  const levels = descendants(source, 'lvl');
  const [inner = new Map(), ...outer] = (levels.length > 0 ? levels : [source]).map((level): Points => {
    const points = descendants(level, 'pt').map(({ attributes, children }): [number, string] => [
      Number(attributes.idx),
      pointText(children[0]?.text ?? '', label?.(attributes.idx) ?? attributes.formatCode ?? pattern, from1904),
    ]);
    return new Map(points);
  });
  // An outer category is stored once, at the first of the points that it spans.
  const current: string[] = [];
  for (const [index, label] of inner) {
    for (const [depth, level] of outer.entries()) current[depth] = level.get(index) ?? current[depth] ?? '';
    inner.set(index, [...current.toReversed(), label].filter(Boolean).join(' / '));
  }
  return inner;
}

/** The number format that labels or an axis set, in place of that of the data. */
function ownPattern(element: Xml | undefined): string | undefined {
  const { formatCode, sourceLinked } = child(element, 'numFmt')?.attributes ?? {};
  return isTrue(sourceLinked) || /^general$/i.test(formatCode ?? '') ? undefined : formatCode;
}

/** The format of a label that shows a share of the whole, as on a pie, is not one for the value. */
function labelPattern(labels: Xml | undefined): string | undefined {
  return isTrue(setting(labels, 'showVal')) && !isTrue(setting(labels, 'showPercent')) ? ownPattern(labels) : undefined;
}

function labelPatterns(labels: Xml | undefined): Patterns['label'] {
  const single = new Map(childrenNamed(labels, 'dLbl').map((label) => [setting(label, 'idx'), labelPattern(label)]));
  const common = labelPattern(labels);
  return (index) => single.get(index) ?? common;
}

/** Values are read off an axis of percentages as percentages. An axis rounds, so the rest of its format is not used. */
function percentPattern(plot: Xml, axis: Xml | undefined): string | undefined {
  return ownPattern(axis)?.endsWith('0%') && setting(plot, 'grouping') !== 'percentStacked' ? '0.0###%' : undefined;
}

/** A chart may combine several plots, such as bars and a line, each with its own series. */
function plotsIn(element: Xml | undefined): Xml[] {
  if (!element || element.name === 'Fallback') return [];
  return child(element, 'ser') ? [element] : element.children.flatMap(plotsIn);
}

function chartText(chart: Xml | undefined, output: DocumentWriter): string {
  const captions = (elements: (Xml | undefined)[]): string[] =>
    elements.map((element) => captionText(element, output)).filter(Boolean);
  const setting1904 = child(chart, 'date1904');
  const from1904 = setting1904 !== undefined && !isFalse(setting1904.attributes.val);
  const axes = descendants(chart, 'catAx', 'dateAx', 'valAx');
  const isScaled = axes.some((axis) => child(axis, 'dispUnits'));
  const axisPattern = axes.some(({ name }) => name === 'dateAx') ? 'yyyy-mm-dd' : undefined;
  const seriesText = (series: Xml, patterns: Patterns): string => {
    const labels = pointsOf(descendants(series, 'cat', 'xVal')[0], from1904, { axis: axisPattern });
    const sizes = pointsOf(child(series, 'bubbleSize'), from1904);
    const values = [...pointsOf(descendants(series, 'val', 'yVal')[0], from1904, patterns)].map(([index, value]) => {
      const size = sizes.has(index) ? ` (size ${sizes.get(index)})` : '';
      return [labels.get(index), value].filter(Boolean).join(': ') + size;
    });
    const names = descendants(childrenNamed(series, 'tx')[0], 'v').map(({ text }) => text);
    const typed = captions(childrenNamed(child(series, 'dLbls'), 'dLbl')).map((caption) => `[Label] ${caption}`);
    return rowText([names.join(' ') || 'Series', ...values, ...typed]);
  };
  const axesById = new Map(axes.map((axis) => [setting(axis, 'axId'), axis]));
  const rows = plotsIn(chart).flatMap((plot) => {
    const axis = percentPattern(plot, axesById.get(childrenNamed(plot, 'axId')[1]?.attributes.val));
    const common = labelPatterns(child(plot, 'dLbls'));
    return descendants(plot, 'ser').map((series) => {
      const label = child(series, 'dLbls') ? labelPatterns(child(series, 'dLbls')) : common;
      // Labels in thousands or millions have a format that fits only the scaled value.
      return seriesText(series, isScaled ? {} : { label, axis });
    });
  });
  const shownAxes = axes.filter((axis) => !isTrue(child(axis, 'delete')?.attributes.val));
  const axisTitles = captions(shownAxes.map((axis) => child(axis, 'title'))).map((title) => `[Axis] ${title}`);
  return [['[Chart]', ...captions([child(chart, 'chart', 'title')])].join(' '), ...axisTitles, ...rows].join('\n');
}

/** The text of a part's charts and SmartArt diagrams, which are parts of their own, by relationship id. */
export async function readGraphics(
  archive: Archive,
  relationships: Map<string, Relationship>,
  output: DocumentWriter,
): Promise<(element: Xml) => string> {
  const texts = new Map<string | undefined, string>();
  for (const [id, { type, target }] of relationships) {
    if (type === 'chart') texts.set(id, chartText(await archive.read(target), output));
    if (type === 'diagramData')
      texts.set(
        id,
        diagramText(await archive.read(target), (item) => captionText(item, output)),
      );
    if (type === 'chartEx') output.omissions.add('Waterfall, funnel, map and other newer charts are not read.');
  }
  return ({ attributes }) => texts.get(attributes.id ?? attributes.dm) ?? '';
}

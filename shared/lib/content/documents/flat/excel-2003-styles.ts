import { parseColor, WHITE } from '../../colors.ts';
import { builtIn, type CellFormat } from '../office/cell-formats.ts';
import type { CellFont } from '../office/cell-style.ts';
import { child, childrenNamed, isTrue, type Xml } from '../xml.ts';

/** "Currency" has the sign of the reader's region, which is not known. */
const NAMED_FORMATS = new Map(
  Object.entries({
    'General Number': 'General',
    'General Date': builtIn(22),
    'Long Date': 'dddd, mmmm d, yyyy',
    'Medium Date': builtIn(15),
    'Short Date': builtIn(14),
    'Long Time': builtIn(19),
    'Medium Time': builtIn(18),
    'Short Time': builtIn(20),
    Currency: builtIn(7),
    'Euro Currency': '[$€] #,##0.00;([$€] #,##0.00)',
    Fixed: builtIn(2),
    Standard: builtIn(4),
    Percent: builtIn(10),
    Scientific: builtIn(11),
    'Yes/No': '"Yes";"Yes";"No"',
    'True/False': '"True";"True";"False"',
    'On/Off': '"On";"On";"Off"',
  }),
);
const PLAIN: CellFormat = { pattern: 'General', background: WHITE };

/** Lays a `Font` element, of a style or inside a cell's text, over the font around it. */
export function withFont(font: CellFont | undefined, element: Xml | undefined): CellFont {
  const { FontName, Face, Size, Color, StrikeThrough, VerticalAlign } = element?.attributes ?? {};
  return {
    ...font,
    name: FontName ?? Face ?? font?.name,
    ...(Size && { points: Number(Size) }),
    ...(Color && { color: parseColor(Color) }),
    ...(StrikeThrough && { isStruck: isTrue(StrikeThrough) }),
    ...(VerticalAlign && { isRaised: VerticalAlign === 'Superscript', isLowered: VerticalAlign === 'Subscript' }),
  };
}

function formatOf(style: Xml, parent: CellFormat): CellFormat {
  const [number, fill] = [child(style, 'NumberFormat'), child(style, 'Interior')];
  const pattern = number ? number.attributes.Format || 'General' : parent.pattern;
  const { Pattern: shading = 'None', Color: color } = fill?.attributes ?? {};
  const own = shading === 'None' ? WHITE : shading === 'Solid' ? parseColor(color) : undefined;
  return {
    pattern: NAMED_FORMATS.get(pattern) ?? pattern,
    font: withFont(parent.font, child(style, 'Font')),
    background: fill ? own : parent.background,
  };
}

/**
 * The function that this returns gives a style's format by its id. A style stands after the one that it is based on.
 */
export function stylesIn(list: Xml | undefined): (id: string | undefined) => CellFormat {
  const formats = new Map<string | undefined, CellFormat>();
  const named = (id = 'Default'): CellFormat => formats.get(id) ?? formats.get('Default') ?? PLAIN;
  for (const style of childrenNamed(list, 'Style'))
    formats.set(style.attributes.ID, formatOf(style, named(style.attributes.Parent)));
  return named;
}

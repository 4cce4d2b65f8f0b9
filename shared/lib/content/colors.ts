import 'culori/css';
import { converter, type Rgb } from 'culori/fn';

/** Red, green and blue from 0 to 255, and opacity from 0 to 1. */
export type Color = readonly [number, number, number, number];

export const WHITE: Color = [255, 255, 255, 1];
export const BLACK: Color = [0, 0, 0, 1];

// The smallest color difference, out of 255, at which text is readable. Light grey small print on white differs about
// three times as much.
const MIN_DIFFERENCE = 20;
const MAX_LENGTH = 100;

const toRgb = converter('rgb');

function readColor(text: string): Rgb | undefined {
  try {
    return toRgb(text);
  } catch {
    // The library throws on some malformed colors, and returns nothing for others.
    return undefined;
  }
}

/** A color as CSS, an HTML attribute or Office writes it. Undefined when it is none that we can work out. */
export function parseColor(written: string | undefined): Color | undefined {
  const text = written?.trim().toLowerCase();
  if (!text) return undefined;
  // Most colors in mail have this form, which needs no library.
  if (/^#[\da-f]{6}$/.test(text)) {
    const rgb = Number.parseInt(text.slice(1), 16);
    return [rgb >> 16, (rgb >> 8) & 255, rgb & 255, 1];
  }
  const lightColor = text.startsWith('light-dark(') && /^light-dark\(([^(),]+(?:\([^()]*\))?) ?,/.exec(text)?.[1];
  if (lightColor) return parseColor(lightColor);
  if (text === 'windowtext' || text === 'canvastext') return BLACK;
  if (text === 'window' || text === 'canvas') return WHITE;
  const color = text.length <= MAX_LENGTH ? readColor(text) : undefined;
  if (!color) return undefined;
  const channel = (value = 0): number => Math.round(255 * Math.max(0, Math.min(1, value)));
  return [channel(color.r), channel(color.g), channel(color.b), color.alpha ?? 1];
}

/** The color that results from painting `top` over `bottom`. */
export function painted(top: Color, bottom: Color): Color {
  const mix = (channel: 0 | 1 | 2): number => top[channel] * top[3] + bottom[channel] * (1 - top[3]);
  return [mix(0), mix(1), mix(2), 1];
}

/** Whether text in the color cannot be made out on the background. */
export function blendsIn(color: Color, background: Color): boolean {
  const seen = painted(color, background);
  return ([0, 1, 2] as const).every((channel) => Math.abs(seen[channel] - background[channel]) < MIN_DIFFERENCE);
}

/** Small pages in a font whose letters are all half as wide as they are high. */
import { pdf, shown } from '../files.ts';
import { textOf } from './support.ts';

export const font = `/Subtype/Type1/BaseFont/Helvetica/FirstChar 32/LastChar 126/Widths[250 ${'500 '.repeat(94)}]`;
export const widthOf = (text) => [...text].reduce((sum, letter) => sum + (letter === ' ' ? 2.5 : 5), 0);
export const left = (x, y, text) => shown(text, x, y, 10);
export const right = (x, y, text) => left(x - widthOf(text), y, text);
export const centered = (x, y, text) => left(x - widthOf(text) / 2, y, text);
export const stack = (x, top, lines, pitch = 12) => lines.map((text, at) => left(x, top - at * pitch, text));
export const line = (x1, y1, x2, y2) => `${x1} ${y1} m ${x2} ${y2} l S\n`;
export const grid = (xs, ys) => [
  ys.map((y) => line(xs[0], y, xs.at(-1), y)),
  xs.map((x) => line(x, ys[0], x, ys.at(-1))),
];
export const filled = (x, y, width, height, color = '0.9 0.9 0.9') =>
  `q ${color} rg ${x} ${y} ${width} ${height} re f Q\n`;

export const page = (...parts) => pdf([parts.flat(Number.POSITIVE_INFINITY).join('')], { font });
export const linesOf = async (...parts) => (await textOf(page(parts))).split('\n').slice(1);

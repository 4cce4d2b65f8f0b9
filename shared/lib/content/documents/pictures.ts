import { encode } from 'jpeg-js';
import type { Picture } from './document.ts';

/** Four bytes for each pixel: red, green, blue and opacity. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

/** The longer side of a picture. Models scale a larger one down, and small print is still legible at this size. */
export const PICTURE_PIXELS = 1568;
const JPEG_QUALITY = 80;

export function asJpeg(pixels: Pixels): Picture {
  return { mimeType: 'image/jpeg', bytes: encode(pixels, JPEG_QUALITY).data };
}

/** The pixels between two columns and two lines, as far as the picture has them. */
export function cropped(source: Pixels, across: [number, number], down: [number, number]): Pixels {
  const within = ([from, to]: [number, number], length: number): [start: number, length: number] => {
    const start = Math.min(Math.max(Math.floor(from), 0), length - 1);
    return [start, Math.max(Math.min(Math.ceil(to), length) - start, 1)];
  };
  const [[left, width], [top, height]] = [within(across, source.width), within(down, source.height)];
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    const start = ((top + y) * source.width + left) * 4;
    data.set(source.data.subarray(start, start + width * 4), y * width * 4);
  }
  return { width, height, data };
}

/** Resamples a picture onto white. Each new pixel is the mean of those that it covers, which keeps thin strokes. */
export function resized(source: Pixels, width: number, height: number): Pixels {
  const data = new Uint8Array(width * height * 4);
  const edge = (index: number, from: number, to: number): number => Math.floor((index * from) / to);
  for (let y = 0; y < height; y++) {
    const top = edge(y, source.height, height);
    const bottom = Math.max(top + 1, edge(y + 1, source.height, height));
    for (let x = 0; x < width; x++) {
      const left = edge(x, source.width, width);
      const right = Math.max(left + 1, edge(x + 1, source.width, width));
      for (let channel = 0; channel < 3; channel++) {
        let ink = 0;
        for (let row = top; row < bottom; row++) {
          for (let at = (row * source.width + left) * 4; at < (row * source.width + right) * 4; at += 4) {
            ink += (255 - (source.data[at + channel] ?? 0)) * (source.data[at + 3] ?? 0);
          }
        }
        data[(y * width + x) * 4 + channel] = 255 - Math.round(ink / (255 * (bottom - top) * (right - left)));
      }
    }
  }
  return { width, height, data };
}

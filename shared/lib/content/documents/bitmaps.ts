import { decode as decodeBmp } from 'bmp-ts';
import UTIF from 'utif2';
import { asBuffer, ownBuffer } from '../bytes.ts';
import { MAX_PAGES, type Picture, REASONS, Unreadable } from './document.ts';
import type { DocumentWriter } from './output.ts';
import { asJpeg, PICTURE_PIXELS, type Pixels, resized } from './pictures.ts';

/** An A4 page at 600 dots per inch has 35 million. */
const MAX_PIXELS = 36_000_000;
const TAGS = { kind: 254, width: 256, height: 257, compression: 259, xResolution: 282, yResolution: 283 };
// The TIFF compressions that the library reads: none, three kinds of fax, LZW, two of JPEG, two of Deflate, and
// PackBits. It leaves the page blank for any other.
const COMPRESSIONS = [1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773];

function checkSize(width: number, height: number): void {
  if (!(width > 0 && height > 0)) throw new Unreadable(REASONS.broken);
  if (width * height > MAX_PIXELS) throw new Unreadable(REASONS.tooManyPixels);
}

/** `stretch` is the height of a pixel over its width. A fax has pixels twice as high as wide. */
function fitted(pixels: Pixels, stretch = 1): Picture {
  const [width, height] = [pixels.width, pixels.height * stretch];
  const scale = Math.min(1, PICTURE_PIXELS / Math.max(width, height));
  return asJpeg(resized(pixels, Math.ceil(width * scale), Math.ceil(height * scale)));
}

export function readTiff(bytes: Uint8Array, output: DocumentWriter): void {
  const buffer = ownBuffer(bytes);
  const tag = (page: UTIF.IFD, id: number): number => {
    const [value] = (page[`t${id}`] ?? []) as (number | [number, number])[];
    return Array.isArray(value) ? value[0] / value[1] : Number(value);
  };
  // The lowest bit of the kind marks a thumbnail.
  const pages = UTIF.decode(buffer).filter((page, index) => index === 0 || !(tag(page, TAGS.kind) & 1));
  if (pages.length > MAX_PAGES) throw new Unreadable(REASONS.tooManyPages);
  for (const [index, page] of pages.entries()) {
    checkSize(tag(page, TAGS.width), tag(page, TAGS.height));
    if (!COMPRESSIONS.includes(tag(page, TAGS.compression) || 1)) throw new Unreadable(REASONS.binary);
    output.add(`[Page ${index + 1} of ${pages.length}]`);
    output.addPicture(() => {
      // The pixels are stored on the object, so a copy lets them go with the page.
      const image = { ...page };
      UTIF.decodeImage(buffer, image);
      const stretch = tag(page, TAGS.xResolution) / tag(page, TAGS.yResolution);
      return fitted({ ...image, data: UTIF.toRGBA8(image) }, stretch > 0.2 && stretch < 5 ? stretch : 1);
    });
  }
}

export function readBmp(bytes: Uint8Array, output: DocumentWriter): void {
  const buffer = asBuffer(bytes);
  checkSize(buffer.readInt32LE(18), Math.abs(buffer.readInt32LE(22)));
  output.addPicture(() => {
    const { width, height, data } = decodeBmp(buffer);
    // The library gives alpha, blue, green, red. Most programs leave a bitmap's alpha at zero, so it is ignored.
    data.swap32();
    for (let at = 3; at < data.length; at += 4) data[at] = 255;
    return fitted({ width, height, data });
  });
}

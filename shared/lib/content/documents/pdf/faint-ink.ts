/** A model may make out ink in an image that is too faint for a person, so it is wiped where text may hide. */
import { blendsIn, type Color } from '../../colors.ts';
import { type Box, grown } from './geometry.ts';
import { groupedBy } from './grouping.ts';
import { type Rendering, somePixel } from './render.ts';

// Enough to tell the background of a word from its ink.
const SAMPLES = 50;

/** Gives the color of the background to all pixels in these places that blend in with it. */
export function withoutFaintInk(rendering: Rendering, places: Box[]): Rendering {
  const { data } = rendering;
  const colorAt = (at: number): Color => [data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0, 1];
  for (const place of places) {
    const pixels: number[] = [];
    // `somePixel` leaves out the top and the bottom of a box.
    somePixel(grown(place, (place.top - place.bottom) / 5), rendering, (at) => pixels.push(at) < 0);
    const step = Math.ceil(pixels.length / SAMPLES);
    const samples = pixels.filter((_, at) => at % step === 0).map(colorAt);
    const [background] =
      [...groupedBy(samples, String).values()].sort((one, other) => other.length - one.length)[0] ?? [];
    if (!background) continue;
    const channels = background.slice(0, 3);
    for (const at of pixels) if (blendsIn(colorAt(at), background)) data.set(channels, at);
  }
  return rendering;
}

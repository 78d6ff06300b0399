// The numbers of a frame, and the colours that show them.
import type { Colors, Pixel } from "./frames";

export interface Picture {
  width: number;
  height: number;
  channels: number;
  values: Float32Array | Int32Array | Uint32Array;
}

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const special = fraction === 0 ? Infinity : NaN;
  const size = exponent === 31 ? special : exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
}

/** From a `.npy` file as patois writes them. */
export function readPicture(file: Uint8Array): Picture {
  const start = 10 + new DataView(file.buffer, file.byteOffset).getUint16(8, true);
  const header = new TextDecoder().decode(file.subarray(10, start));
  const [height = 0, width = 0, channels = 1] = (/\((.*)\)/.exec(header)?.[1]?.match(/\d+/g) ?? []).map(Number);
  const bytes = new Uint8Array(file.subarray(start)).buffer;
  const readers: Record<string, (() => Picture["values"]) | undefined> = {
    f4: () => new Float32Array(bytes),
    f2: () => Float32Array.from(new Uint16Array(bytes), halfToFloat),
    i4: () => new Int32Array(bytes),
    u4: () => new Uint32Array(bytes),
  };
  const read = readers[/'<(\w+)'/.exec(header)?.[1] ?? ""];
  if (!read) throw new Error("The preview shows only texels of float, half, int and uint.");
  return { width, height, channels, values: read() };
}

// As a little-endian word holds red, green, blue and alpha.
const notANumber = 0xffff00ff;
const infinite = 0xffffff00;
const opaque = 0xff000000;

const level = (share: number) => (share <= 0 ? 0 : share >= 1 ? 255 : (share * 255 + 0.5) | 0);

/** The mean of a pixel's colours. */
function brightness({ values, channels }: Picture, first: number): number {
  let sum = 0;
  for (let channel = 0; channel < Math.min(channels, 3); channel++) sum += values[first + channel] ?? 0;
  return sum / Math.min(channels, 3);
}

/** The greatest finite brightness of either sign. */
function extentOf(picture: Picture): number {
  let extent = 0;
  for (let first = 0; first < picture.values.length; first += picture.channels) {
    const size = Math.abs(brightness(picture, first));
    if (size > extent && size < Infinity) extent = size;
  }
  return extent;
}

/** In a derivative, white is zero, red is more and blue is less. Alpha is shown only by a pixel's value. */
export function colorsOf(picture: Picture, isDerivative: boolean): Colors {
  const { width, height, channels, values } = picture;
  const extent = isDerivative ? extentOf(picture) : undefined;
  const words = new Uint32Array(width * height);
  const unit = values instanceof Float32Array ? 1 : 1 / 255;

  for (let pixel = 0, first = 0; pixel < words.length; pixel++, first += channels) {
    const red = values[first] ?? 0;
    const green = channels > 1 ? (values[first + 1] ?? 0) : red;
    const blue = channels > 2 ? (values[first + 2] ?? 0) : channels === 1 ? red : 0;
    const size =
      Math.abs(red) + Math.abs(green) + Math.abs(blue) + (channels > 3 ? Math.abs(values[first + 3] ?? 0) : 0);
    if (!Number.isFinite(size)) {
      words[pixel] = Number.isNaN(size) ? notANumber : infinite;
    } else if (extent === undefined) {
      words[pixel] = opaque | (level(blue * unit) << 16) | (level(green * unit) << 8) | level(red * unit);
    } else {
      const share = extent === 0 ? 0 : brightness(picture, first) / extent;
      words[pixel] = opaque | (level(1 - share) << 16) | (level(1 - Math.abs(share)) << 8) | level(1 + share);
    }
  }
  return { width, height, extent, bytes: new Uint8Array(words.buffer) };
}

/** As text, since JSON has no NaN. None outside the picture. */
export function valuesAt({ values, width, channels }: Picture, [x, y]: Pixel): string[] {
  const first = (y * width + x) * channels;
  return x < width ? Array.from(values.subarray(first, first + channels), String) : [];
}

// Moves a parameter's contents to WebGPU, in the layout of its WGSL, and back.
import { NeedsInterpreter } from "../failures";
import { countOf } from "./inputs";
import { type Contents, type Parameter, wordBytes } from "./parameters";

export interface Memory {
  resource: GPUBindingResource;
  read(): Promise<Contents>;
  destroy(): void;
}

/** In words: how far apart the rows and their elements are, and where an element has each leaf. */
interface Layout {
  rows: number;
  rowWords: number;
  columns: number;
  elementWords: number;
  places: number[];
}

/** Pairs each index of the contents' words with its index in that layout. */
function forEachWord(
  { rows, rowWords, columns, elementWords, places }: Layout,
  move: (packed: number, laid: number) => void,
): void {
  let packed = 0;
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      for (const place of places) move(packed++, row * rowWords + column * elementWords + place);
}

function laidOut(words: Uint32Array, layout: Layout): Uint32Array<ArrayBuffer> {
  const laid = new Uint32Array(layout.rows * layout.rowWords);
  forEachWord(layout, (from, to) => (laid[to] = words[from] ?? 0));
  return laid;
}

function packedFrom(laid: Uint32Array, layout: Layout): Uint32Array {
  const words = new Uint32Array(layout.rows * layout.columns * layout.places.length);
  forEachWord(layout, (to, from) => (words[to] = laid[from] ?? 0));
  return words;
}

export async function readBack(
  device: GPUDevice,
  size: number,
  copy: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
): Promise<Uint32Array> {
  const staging = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  copy(encoder, staging);
  device.queue.submit([encoder.finish()]);

  try {
    await staging.mapAsync(GPUMapMode.READ);
    return new Uint32Array(staging.getMappedRange()).slice();
  } finally {
    staging.destroy();
  }
}

function bufferFor(device: GPUDevice, { kind, leaves, stride }: Parameter, { words, shape }: Contents): Memory {
  const blockWords = 4;
  const elementWords = kind === "block" ? Math.ceil(stride / wordBytes / blockWords) * blockWords : stride / wordBytes;
  const columns = countOf(shape);
  const places = leaves.map(({ offset }) => offset / wordBytes);
  const layout = { rows: 1, rowWords: columns * elementWords, columns, elementWords, places };

  const size = layout.rowWords * wordBytes;
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
  device.queue.writeBuffer(buffer, 0, laidOut(words, layout));

  const read = async () => {
    const laid = await readBack(device, size, (encoder, staging) => {
      encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
    });
    return { shape, words: packedFrom(laid, layout) };
  };
  return {
    resource: { buffer },
    read,
    destroy: () => {
      buffer.destroy();
    },
  };
}

function textureFor(
  device: GPUDevice,
  { name, leaves, isWritable }: Parameter,
  type: string,
  { words, shape }: Contents,
): Memory {
  const widest = `rgba32${{ float: "float", int: "sint", uint: "uint", bool: "" }[leaves[0]?.scalar ?? "float"]}`;
  const format = (isWritable ? /<(\w+),/.exec(type)?.[1] : widest) ?? "";
  const channels = /^(r|rg|rgba)32/.exec(format)?.[1]?.length ?? 0;
  if (channels < leaves.length) throw new NeedsInterpreter(`this page cannot give '${name}' its format there`);

  const [height = 1, width = 1] = shape;
  const rowAlignment = 256;
  const bytesPerRow = Math.ceil((width * channels * wordBytes) / rowAlignment) * rowAlignment;
  const places = leaves.map((_, channel) => channel);
  const layout = { rows: height, rowWords: bytesPerRow / wordBytes, columns: width, elementWords: channels, places };

  const { STORAGE_BINDING, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = (isWritable ? STORAGE_BINDING : TEXTURE_BINDING) | COPY_SRC | COPY_DST;
  const texture = device.createTexture({ size: [width, height], format: format as GPUTextureFormat, usage });
  if (words.length > 0)
    device.queue.writeTexture({ texture }, laidOut(words, layout), { bytesPerRow }, [width, height]);

  const read = async () => {
    const laid = await readBack(device, height * bytesPerRow, (encoder, buffer) => {
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    });
    return { shape, words: layout.rowWords === width * places.length ? laid : packedFrom(laid, layout) };
  };
  return {
    resource: texture.createView(),
    read,
    destroy: () => {
      texture.destroy();
    },
  };
}

/** `type` is the WGSL's. A texture without words is blank. */
export function memoryFor(
  device: GPUDevice,
  parameter: Parameter,
  type: string,
  contents: Contents | undefined,
): Memory {
  if (!contents || countOf(contents.shape) === 0) throw new NeedsInterpreter(`'${parameter.name}' is empty`);
  return parameter.kind === "texture"
    ? textureFor(device, parameter, type, contents)
    : bufferFor(device, parameter, contents);
}

// What passes between the preview's script and its host, which may be VS Code or a page.

export interface Uniform {
  path: string;
  /** As Slang names it. */
  scalar: string;
  /** What the preview gives it by itself. */
  role: "" | "time" | "pointer" | "resolution";
  /** A string is an infinity or NaN. */
  value: (number | string)[];
}

/** All that a frame depends on, besides the source. */
export interface FrameInputs {
  size: [width: number, height: number];
  time: number;
  /** In pixels from the top left, and then 1 while a button is down. */
  pointer: number[];
  values: Record<string, number[]>;
  /** The path of the real by which the picture is differentiated. */
  derivative?: string;
}

export interface Frame {
  entry: string;
  uniforms: Uniform[];
  compileMs: number;
  kernelMs: number;
  log: string;
  /** The next frame may differ though its inputs do not. */
  evolves?: boolean;
}

/** The view gets a frame's colours and asks for single values, since all the numbers take long to reach a browser. */
export interface Colors {
  width: number;
  height: number;
  /** Red, green, blue and alpha. */
  bytes: Uint8Array;
  /** Of a derivative: the size that is fully red, or fully blue. */
  extent?: number;
}

export type Pixel = [x: number, y: number];

export type FromPreview = { kind: "draw"; inputs: FrameInputs } | { kind: "read"; pixel: Pixel } | { kind: "stop" };

/** Where a host differs from VS Code. */
export interface PreviewSetup {
  size?: FrameInputs["size"];
  isSizeFixed?: boolean;
  plays?: boolean;
  lacksDerivatives?: boolean;
}

export type ToPreview =
  | { kind: "frame"; frame: Frame; colors: Colors }
  | { kind: "values"; pixel: Pixel; values: string[] }
  | { kind: "failure"; message: string }
  /** Another shader is shown, so its inputs start afresh. */
  | { kind: "start"; setup?: PreviewSetup };

// Draws the frames of one fragment shader or kernel. Its writable buffers keep their contents from frame to frame.
import type { Frame, FrameInputs, Uniform } from "../../../editors/vscode/src/frames";
import { type Picture, readPicture } from "../../../editors/vscode/src/picture";
import type { RunResult } from "../../../editors/vscode/src/protocol";
import { messageOf } from "../failures";
import { photoBinding, photoName } from "../files";
import { bindWords, type Commands, fileOf } from "./commands";
import { fragmentKernel, fragmentTarget, kernelOfFragment } from "./fragments";
import { GpuKernel } from "./gpu";
import { readInputs } from "./inputs";
import { type Contents, declarationsOf, type Parameter, parametersOf } from "./parameters";
import type { Reflection } from "./reflection";
import { bindingsOf, setUniforms } from "./uniforms";

export interface Shader {
  entry: string;
  isFragment: boolean;
}

export interface Painted {
  frame: Frame;
  picture: Picture;
}

/** The source has nothing to draw. */
export class NoPicture extends Error {}

const isTarget = ({ kind, isWritable }: Parameter) => kind === "texture" && isWritable;
const isState = ({ kind, isWritable }: Parameter) => kind !== "texture" && isWritable;

/** What the two devices share. */
export abstract class Painter {
  abstract readonly isOnGpu: boolean;
  protected readonly parameters: Parameter[];
  protected readonly target: Parameter;
  /** For `patois run`. */
  protected readonly options: string[];
  protected contents = new Map<Parameter, Contents>();

  constructor(
    protected readonly commands: Commands,
    protected readonly shader: Shader,
    private readonly reflection: Reflection,
  ) {
    this.parameters = parametersOf(reflection, commands.source);
    const target = this.parameters.find((each) => (shader.isFragment ? each.name === fragmentTarget : isTarget(each)));
    if (!target) throw new NoPicture();

    this.target = target;
    const hasPhoto = this.parameters.some(
      (each) => each.name === photoName && each.kind === "texture" && !isTarget(each),
    );
    this.options = ["--fill", "1", ...bindWords(hasPhoto ? [photoBinding] : [])];
  }

  async draw(inputs: FrameInputs, signal: AbortSignal): Promise<Painted> {
    const uniforms = setUniforms(this.contents, inputs);
    const [across = 1, down = 1] = this.reflection.entryPoints[0].threadGroupSize ?? [];
    const groups = [Math.ceil(inputs.size[0] / across), Math.ceil(inputs.size[1] / down), 1];

    const { picture, ...report } = await this.launch(inputs, groups, uniforms, signal);
    signal.throwIfAborted();
    return {
      picture,
      frame: { entry: this.shader.entry, uniforms, compileMs: 0, evolves: this.parameters.some(isState), ...report },
    };
  }

  protected async read(parameters: Parameter[], signal: AbortSignal): Promise<void> {
    if (parameters.length === 0) return;
    this.contents = (
      await readInputs(this.commands, parameters, declarationsOf(this.reflection), this.options, signal)
    ).contents;
  }

  protected abstract launch(
    inputs: FrameInputs,
    groups: number[],
    uniforms: Uniform[],
    signal: AbortSignal,
  ): Promise<{ picture: Picture; kernelMs: number; log: string }>;
}

const kernelOf = ({ entry, isFragment }: Shader) => (isFragment ? fragmentKernel : entry);

class GpuPainter extends Painter {
  readonly isOnGpu = true;
  private kernel: GpuKernel | undefined;

  async load(device: GPUDevice, code: string, signal: AbortSignal): Promise<this> {
    this.kernel = await GpuKernel.load(device, code, this.parameters);
    const blocks = this.parameters.filter(({ kind }) => kind === "block");
    await this.read(
      [...new Set([...blocks, ...this.kernel.used])].filter((each) => !isTarget(each)),
      signal,
    );
    return this;
  }

  protected async launch({ size: [width, height] }: FrameInputs, groups: number[]) {
    for (const target of this.parameters.filter(isTarget))
      this.contents.set(target, { shape: [height, width], words: new Uint32Array() });
    const kernelMs = (await this.kernel?.launch(this.contents, groups)) ?? 0;

    const { leaves } = this.target;
    const written = this.contents.get(this.target)?.words;
    const words = written?.length ? written : new Uint32Array(width * height * leaves.length);
    const views = {
      float: new Float32Array(words.buffer),
      int: new Int32Array(words.buffer),
      uint: words,
      bool: words,
    };
    return {
      picture: { width, height, channels: leaves.length, values: views[leaves[0]?.scalar ?? "float"] },
      kernelMs,
      log: "",
    };
  }
}

class InterpretedPainter extends Painter {
  readonly isOnGpu = false;
  /** Binds the buffers as the last frame left them. */
  private state: string[] = [];

  async load(signal: AbortSignal): Promise<this> {
    await this.read(
      this.parameters.filter(({ kind }) => kind === "block"),
      signal,
    );
    return this;
  }

  protected async launch(inputs: FrameInputs, groups: number[], uniforms: Uniform[], signal: AbortSignal) {
    const [width, height] = inputs.size;
    const blanks = this.parameters.filter(isTarget).map(({ name }) => `${name}=zeros:${height}x${width}`);
    const bindings = bindWords([...blanks, ...this.state, ...bindingsOf(uniforms, inputs)]);
    const words = [
      ...this.options,
      ...bindings,
      "--groups",
      groups.join(),
      "--save",
      `${this.target.name}=picture.npy`,
    ];
    const outcome = await this.commands.interpret(kernelOf(this.shader), words, signal);

    const { outputs, kernelMs = 0 } = JSON.parse(outcome.stdout) as RunResult;
    const kept = this.parameters.filter((each) => isState(each) && Object.hasOwn(outputs, each.name));
    this.state = kept.map(({ name }) => `${name}=${JSON.stringify(outputs[name])}`);
    return { picture: readPicture(fileOf(outcome, "picture.npy")), kernelMs, log: printedIn(outcome.stderr) };
  }
}

/** Without the checker's warnings, which the editor shows. Those of the launch stay. */
const printedIn = (stderr: string) =>
  stderr.replace(/^\S+:\d+:\d+: (?!\w+\[E92)(?:warning|note).*\n| +\d* \| .*\n/gm, "");

/** `refused` hears why a device that was given is not used. */
export async function painterFor(
  given: Commands,
  shader: Shader,
  device: GPUDevice | undefined,
  refused: (reason: string) => void,
  signal: AbortSignal,
): Promise<Painter> {
  const fragment = shader.isFragment ? await given.compile(shader.entry, "fragment", "spirv-asm", signal) : undefined;
  const commands = fragment ? given.with(kernelOfFragment(shader.entry, fragment)) : given;

  let refusal: string | undefined;
  if (device)
    try {
      const { code, reflection } = await commands.compile(kernelOf(shader), "compute", "wgsl", signal);
      return await new GpuPainter(commands, shader, reflection).load(device, code, signal);
    } catch (failure) {
      if (failure instanceof NoPicture) throw failure;
      refusal = messageOf(failure);
    }

  // SPIR-V takes more programs than WGSL does.
  const { reflection } = await commands.compile(kernelOf(shader), "compute", "spirv-asm", signal);
  const painter = await new InterpretedPainter(commands, shader, reflection).load(signal);
  if (refusal) refused(refusal);
  return painter;
}

// One launch of a kernel on WebGPU, with the result that `patois run` would give.
import type { Numeral, RunResult } from "../../../editors/vscode/src/protocol";
import { bindWords, type Commands } from "./commands";
import { GpuKernel } from "./gpu";
import { readInputs } from "./inputs";
import { declarationsOf, numberOf, parametersOf } from "./parameters";
import type { Scalar } from "./reflection";

/** Any six digits survive in a float, and nine tell all floats apart. */
const [leastDigits, mostDigits] = [6, 9];

/** A float has the fewest digits that tell it from its neighbours. */
function numeralOf(word: number, scalar: Scalar): Numeral {
  const value = numberOf(word, scalar);
  if (!Number.isFinite(value)) return String(value);

  for (let digits = leastDigits; scalar === "float" && digits <= mostDigits; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

export interface Launch {
  entry: string;
  groups: string;
  bind: string[];
}

export async function launchOnGpu(
  device: GPUDevice,
  commands: Commands,
  { entry, groups, bind }: Launch,
  signal: AbortSignal,
): Promise<RunResult> {
  const counts = groups.split(",").map(Number);
  if (counts.length > 3 || !counts.every((count) => Number.isInteger(count) && count > 0))
    throw new Error("the groups are not X,Y,Z");

  const started = performance.now();
  const { code, reflection } = await commands.compile(entry, "compute", "wgsl", signal);
  const kernel = await GpuKernel.load(device, code, parametersOf(reflection, commands.source));
  const compileMs = performance.now() - started;

  const { contents, before } = await readInputs(
    commands,
    kernel.used,
    declarationsOf(reflection),
    bindWords(bind),
    signal,
  );
  const kernelMs = await kernel.launch(contents, counts);

  const outputs = { ...before.outputs };
  for (const [{ name, leaves, isWritable }, { words }] of contents)
    if (isWritable && Object.hasOwn(outputs, name))
      outputs[name] = Array.from(words, (word, index) =>
        numeralOf(word, leaves[index % leaves.length]?.scalar ?? "uint"),
      );
  return { device: "WebGPU", compileMs, kernelMs, outputs, types: before.types };
}

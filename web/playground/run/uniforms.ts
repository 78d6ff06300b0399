// The uniforms of a picture, and what a frame gives them. The rules are those of `patois/preview`.
import type { FrameInputs, Uniform } from "../../../editors/vscode/src/frames";
import { type Contents, numberOf, type Parameter, wordOf } from "./parameters";

const mostListed = 256;

function roleOf(path: string): Uniform["role"] {
  const name = /(?:^|\.)(?:i|[ug]_?)?(time|mouse|pointer|resolution)$/i.exec(path)?.[1]?.toLowerCase() ?? "";
  return (name === "mouse" ? "pointer" : name) as Uniform["role"];
}

function wantedFor({ path, role }: Uniform, inputs: FrameInputs): number[] | undefined {
  return { time: [inputs.time], pointer: inputs.pointer, resolution: [...inputs.size, 1], "": inputs.values[path] }[
    role
  ];
}

/** Writes the frame's values into the blocks, and gives each scalar and vector that they then hold. */
export function setUniforms(contents: Map<Parameter, Contents>, inputs: FrameInputs): Uniform[] {
  const uniforms = new Map<string, Uniform>();
  for (const [{ kind, leaves }, { words }] of contents)
    for (const [index, { owner: path, scalar }] of kind === "block" ? leaves.entries() : []) {
      if (path === undefined) continue;
      const uniform = uniforms.get(path) ?? { path, scalar, role: roleOf(path), value: [] };
      uniforms.set(path, uniform);

      const wanted = wantedFor(uniform, inputs);
      if (wanted) words[index] = wordOf(wanted[uniform.value.length] ?? 0, scalar);
      uniform.value.push(numberOf(words[index] ?? 0, scalar));
    }
  return [...uniforms.values()].slice(0, mostListed);
}

/** For `--bind`: those that the frame has given a value. */
export function bindingsOf(uniforms: Uniform[], inputs: FrameInputs): string[] {
  return uniforms
    .filter((uniform) => wantedFor(uniform, inputs))
    .map(({ path, value }) => `${path}=${JSON.stringify(value.length === 1 ? value[0] : value)}`);
}

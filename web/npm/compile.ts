// Compiles Slang through the command line, on files in memory.
import type { Patois } from "../host/patois";
import type { Compiled, CompileOptions, Reflection, Target } from "./api";

export class CompileError extends Error {
  override readonly name = "CompileError";
}

const folder = "/project";
const codePath = `${folder}/.code`;
const reflectionPath = `${folder}/.reflection`;

export async function compileWith<Chosen extends Target>(
  patois: Patois,
  source: string,
  {
    target,
    path = "shader.slang",
    files,
    entryPoints = [],
    defines = {},
    options = [],
    signal,
  }: CompileOptions<Chosen>,
): Promise<Compiled<Chosen>> {
  if (!["wgsl", "spirv"].includes(target)) throw new TypeError("'target' is 'wgsl' or 'spirv'");

  const words = [
    ...["compile", path, "-target", target, "-o", codePath, "-reflection-json", reflectionPath],
    ...entryPoints.flatMap((name) => ["-entry", name]),
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    ...options,
  ];
  const outcome = await patois.run(words, { folder, files: { ...files, [path]: source }, signal });
  const [code, reflection] = [outcome.files.get(codePath), outcome.files.get(reflectionPath)];
  if (outcome.status !== 0 || !code || !reflection) throw new CompileError(outcome.stderr.trimEnd());

  const decoder = new TextDecoder();
  const typed = target === "wgsl" ? decoder.decode(code) : new Uint32Array(code.slice().buffer);
  return {
    code: typed as Compiled<Chosen>["code"],
    reflection: JSON.parse(decoder.decode(reflection)) as Reflection,
    warnings: outcome.stderr,
  };
}

// What a launch's parameters hold at its start. patois binds them, from `//TEST_INPUT` lines, `--bind` and `--fill`,
// and a kernel that is written here prints them. So WebGPU gets the inputs of every other device.
import type { RunResult } from "../../../editors/vscode/src/protocol";
import type { Commands } from "./commands";
import type { Contents, Leaf, Parameter } from "./parameters";

export interface Inputs {
  contents: Map<Parameter, Contents>;
  /** The outputs, as they are before the launch. */
  before: RunResult;
}

const entry = "patoisPrintInputs";

function printLeaves(leaves: Leaf[], element: string): string {
  const bitsOf = ({ path, scalar }: Leaf) => `${scalar === "bool" ? "uint" : "asuint"}(${element}${path})`;
  return leaves.map((leaf) => `patoisPrint(${bitsOf(leaf)});`).join(" ");
}

/** Its shape, and then its words. */
function printParameter({ name, kind, leaves, isWritable }: Parameter): string {
  const eachElement = (element: string) => `for (uint _i = 0; _i < _count; _i++) { ${printLeaves(leaves, element)} }`;
  switch (kind) {
    case "block":
      return printLeaves(leaves, "");
    case "buffer":
      return `${name}.GetDimensions(_count, _width); patoisPrint(_count); ${eachElement(`${name}[_i]`)}`;
    case "bytes":
      return `${name}.GetDimensions(_count); _count /= 4; patoisPrint(_count); ${eachElement(`${name}.Load(4 * _i)`)}`;
    case "texture":
      return `_levels = 1; ${name}.GetDimensions(${isWritable ? "_width, _count" : "0, _width, _count, _levels"});
        if (_levels > 1) printf("${name} has mip levels");
        patoisPrint(_count); patoisPrint(_width); _count *= _width; ${eachElement(`${name}[uint2(_i % _width, _i / _width)]`)}`;
  }
}

/** Most words are zero, so it prints only the others, each after its index. */
const printerOf = (parameters: Parameter[], declarations: string[]) => `
static uint patoisPrinted = 0;
void patoisPrint(uint word) { if (word != 0) printf("%u:%u ", patoisPrinted, word); patoisPrinted++; }
[shader("compute")] [numthreads(1, 1, 1)] void ${entry}(${declarations.join(", ")})
{
    uint _count, _width, _levels;
    printf("<inputs ");
    ${parameters.map(printParameter).join("\n")}
    printf("of %u>", patoisPrinted);
}`;

function wordsIn(log: string): Uint32Array {
  const [, pairs = "", count] = /<inputs ([\d: ]*)of (\d+)>/.exec(log) ?? [];
  if (count === undefined) throw new Error(/\w+ has mip levels/.exec(log)?.[0] ?? "its inputs are too large");

  const words = new Uint32Array(Number(count));
  for (const [, index, word] of pairs.matchAll(/(\d+):(\d+)/g)) words[Number(index)] = Number(word);
  return words;
}

export const countOf = (shape: number[]): number => shape.reduce((product, size) => product * size, 1);

/** `options` are those of `patois run`. */
export async function readInputs(
  commands: Commands,
  parameters: Parameter[],
  declarations: string[],
  options: string[],
  signal: AbortSignal,
): Promise<Inputs> {
  const { stdout, stderr } = await commands.with(printerOf(parameters, declarations)).interpret(entry, options, signal);
  const words = wordsIn(stderr);
  let taken = 0;
  const take = (count: number) => words.slice(taken, (taken += count));

  const contents = new Map<Parameter, Contents>();
  for (const parameter of parameters) {
    const shape = [...take({ block: 0, buffer: 1, bytes: 1, texture: 2 }[parameter.kind])];
    contents.set(parameter, { shape, words: take(countOf(shape) * parameter.leaves.length) });
  }
  return { contents, before: JSON.parse(stdout) as RunResult };
}

// Makes a kernel of a fragment shader, since the interpreter has no rasteriser. WebGPU runs the same one.
import type { Compiled } from "./commands";
import { declarationsOf } from "./parameters";
import { spelled, type Variable } from "./reflection";

export const fragmentKernel = "patoisPaint";
export const fragmentTarget = "patoisPicture";

const needsRasteriser = /\bOp(DPd|Fwidth|Kill|DemoteToHelper|TerminateInvocation)/;

/** As `patois draw` gives them to a fragment shader that stands alone. Any other input is zero. */
function giveInput({ type, semanticName = "" }: Variable, path: string): string[] {
  if (type.kind === "struct") return (type.fields ?? []).flatMap((field) => giveInput(field, `${path}.${field.name}`));
  if (semanticName === "SV_POSITION")
    return [`${path} = float4(_pixel + 0.5, 0, 1).${"xyzw".slice(0, type.elementCount)};`];

  const isCoordinate = spelled(type) === "float2" && ["TEXCOORD", "UV", ""].includes(semanticName);
  return isCoordinate ? [`${path} = (_pixel + 0.5) / _size;`] : [];
}

/** From the shader as `spirv-asm`. */
export function kernelOfFragment(entry: string, { code, reflection }: Compiled): string {
  if (needsRasteriser.test(code))
    throw new Error(`'${entry}' discards, or takes a derivative across fragments. The playground cannot draw that.`);

  const { parameters = [], result } = reflection.entryPoints[0];
  const member = result?.type.fields?.find(({ semanticName }) => semanticName === "SV_TARGET");
  const texel = spelled((member ?? result)?.type);
  if (!texel) throw new Error(`'${entry}' returns no SV_Target, so it has no picture.`);

  const declarations = declarationsOf(reflection);
  const varyings = parameters.filter(({ name }) => !declarations.some((each) => each.endsWith(` ${name}`)));
  const inputs = varyings.flatMap((input) => [
    `${spelled(input.type) ?? ""} ${input.name} = {};`,
    ...giveInput(input, input.name),
  ]);
  return `RWTexture2D<${texel}> ${fragmentTarget};
[shader("compute")] [numthreads(8, 8, 1)]
void ${fragmentKernel}(${["uint2 _pixel : SV_DispatchThreadID", ...declarations].join(", ")})
{
    uint2 _size;
    ${fragmentTarget}.GetDimensions(_size.x, _size.y);
    if (any(_pixel >= _size)) return;
    ${inputs.join("\n")}
    ${fragmentTarget}[_pixel] = ${entry}(${parameters.map(({ name }) => name).join(", ")})${member ? `.${member.name}` : ""};
}`;
}

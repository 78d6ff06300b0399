// A kernel on the browser's WebGPU.
import { NeedsInterpreter } from "../failures";
import { withFuel } from "./fuel";
import { type Memory, memoryFor, readBack } from "./gpu_memory";
import { countOf } from "./inputs";
import type { Contents, Parameter } from "./parameters";

const mostGroups = 1 << 22;

let opened: Promise<GPUDevice | undefined> | undefined;

async function open(): Promise<GPUDevice | undefined> {
  const adapter = await (navigator.gpu as GPU | undefined)?.requestAdapter();
  if (!adapter) return undefined;

  const wanted = [
    "maxBufferSize",
    "maxStorageBufferBindingSize",
    "maxStorageBuffersPerShaderStage",
    "maxComputeInvocationsPerWorkgroup",
    "maxComputeWorkgroupSizeX",
    "maxComputeWorkgroupSizeY",
    "maxComputeWorkgroupStorageSize",
  ] as const;
  const device = await adapter.requestDevice({
    requiredLimits: Object.fromEntries(wanted.map((limit) => [limit, adapter.limits[limit]])),
    requiredFeatures: (["shader-f16", "subgroups"] as const).filter((feature) => adapter.features.has(feature)),
  });
  void device.lost.then(() => (opened = undefined));
  return device;
}

/** None where the browser has no WebGPU. */
export const openGpu = (): Promise<GPUDevice | undefined> => (opened ??= open().catch(() => undefined));

interface Declared {
  group: number;
  binding: number;
  /** As the WGSL writes it. */
  type: string;
  parameter: Parameter;
}

/** The WGSL declares only what it uses. */
function declaredIn(code: string, parameters: Parameter[]): Declared[] {
  const declarations = code.matchAll(/^@group\((\d+)\) @binding\((\d+)\) var\S*(?: \w+>)? (\w+): (.*);$/gm);
  return Array.from(declarations, ([, group = "", binding = "", name = "", type = ""]) => {
    const own = parameters.filter(({ slot }) => slot === undefined);
    const parameter =
      parameters.find(({ slot }) => slot === `${group}.${binding}`) ??
      own.find((each) => each.name === name) ??
      own.find((each) => each.name === name.replace(/_\d+$/, ""));
    if (!parameter || parameter.isPartial) throw new NeedsInterpreter(`this page cannot bind '${name}' there`);
    return { group: Number(group), binding: Number(binding), type, parameter };
  });
}

/** Turns WebGPU's errors, which throw nothing, into one that does. */
async function checked<Result>(device: GPUDevice, work: () => Result): Promise<Result> {
  device.pushErrorScope("out-of-memory");
  device.pushErrorScope("validation");
  let errors: Promise<(GPUError | null)[]>;
  let result: Result;
  try {
    result = work();
  } finally {
    errors = Promise.all([device.popErrorScope(), device.popErrorScope()]);
  }

  const error = (await errors).find(Boolean);
  if (error) throw new NeedsInterpreter(error.message.split("\n")[0]);
  return result;
}

export class GpuKernel {
  private constructor(
    private readonly device: GPUDevice,
    private readonly pipeline: GPUComputePipeline,
    private readonly declared: Declared[],
    private readonly fuelGroup: number | undefined,
  ) {}

  static async load(device: GPUDevice, wgsl: string, parameters: Parameter[]): Promise<GpuKernel> {
    if (/^@id\(/m.test(wgsl)) throw new NeedsInterpreter("this page cannot set specialisation constants there");
    const declared = declaredIn(wgsl, parameters);
    const freeGroup = Math.max(-1, ...declared.map(({ group }) => group)) + 1;

    let refusal: unknown;
    for (const { code, group } of withFuel(wgsl, freeGroup))
      try {
        const module = await checked(device, () => device.createShaderModule({ code }));
        const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
        return new GpuKernel(device, pipeline, declared, group);
      } catch (failure) {
        refusal = failure;
      }
    throw refusal;
  }

  get used(): Parameter[] {
    return this.declared.map(({ parameter }) => parameter);
  }

  /** Replaces the contents of what it may write, and gives the milliseconds. */
  async launch(contents: Map<Parameter, Contents>, groups: number[]): Promise<number> {
    if (countOf(groups) > mostGroups) throw new NeedsInterpreter("so many groups could not be cancelled there");

    const { device } = this;
    const memories = new Map<Declared, Memory>();
    const flag = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    try {
      await checked(device, () => {
        for (const each of this.declared)
          memories.set(each, memoryFor(device, each.parameter, each.type, contents.get(each.parameter)));
      });

      const started = performance.now();
      await checked(device, () => {
        this.dispatch(memories, flag, groups);
      });
      const gaveUp = await readBack(device, flag.size, (encoder, staging) => {
        encoder.copyBufferToBuffer(flag, 0, staging, 0, flag.size);
      });
      const elapsed = performance.now() - started;
      if (gaveUp[0]) throw new NeedsInterpreter("a loop ran too long there, where it cannot be cancelled");

      for (const [{ parameter }, memory] of memories)
        if (parameter.isWritable) contents.set(parameter, await memory.read());
      return elapsed;
    } finally {
      for (const memory of [flag, ...memories.values()]) memory.destroy();
    }
  }

  private dispatch(memories: Map<Declared, Memory>, flag: GPUBuffer, [x = 1, y = 1, z = 1]: number[]): void {
    const entries = [...memories].map(([{ group, binding }, { resource }]) => ({ group, binding, resource }));
    if (this.fuelGroup !== undefined) entries.push({ group: this.fuelGroup, binding: 0, resource: { buffer: flag } });

    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.pipeline);
    for (const index of new Set(entries.map(({ group }) => group))) {
      const layout = this.pipeline.getBindGroupLayout(index);
      pass.setBindGroup(
        index,
        this.device.createBindGroup({ layout, entries: entries.filter(({ group }) => group === index) }),
      );
    }
    pass.dispatchWorkgroups(x, y, z);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }
}

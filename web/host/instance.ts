// One instance of the WebAssembly, which stands for one process. The other side is `server/system/web/host.h`.
import { FileCalls, type Process } from "./file_calls";
import { Memory, withZero } from "./memory";
import { type Ending, endingKinds, type Surroundings } from "./messages";

interface Exports {
  memory: WebAssembly.Memory;
  __wasm_call_ctors(): void;
  __main_argc_argv(count: number, words: number): number;
  malloc(size: number): number;
  free(address: number): void;
  fflush(stream: number): number;
  trap(): never;
  guarded(work: number): void;
  work: (request: number) => void;
  input(bytes: number, size: number): void;
  turn(isDue: boolean): number;
  workerOutput(worker: number, bytes: number, size: number): void;
  workerEnded(worker: number, kind: number, cause: number): void;
}

const mostMemory = 2 ** 32 - 2 ** 16;

/** JavaScript Promise Integration, with which WebAssembly can wait for a promise. */
const suspension = WebAssembly as Partial<{
  Suspending: new (work: (waits: number) => Promise<number>) => WebAssembly.ImportValue;
  promising: (work: (request: number) => void) => (request: number) => Promise<void>;
}>;

export const canSuspend = suspension.Suspending !== undefined;

/** What a command or a server asks of its host. */
export interface Workers {
  start(worker: number, request: string, seconds: number): void;
  send(worker: number, bytes: Uint8Array): void;
  end(worker: number): void;
  /** A command waits for them. */
  run(): void;
  /** A server is about to wait for events. */
  serve(): void;
}

/** A worker's input after its request. Each gives null when no line has come and it is not to wait. */
export type Lines = { next(waits: boolean): string | null } | { later(waits: boolean): Promise<string | null> };

export class Instance {
  /** Set once it has ended. */
  ending: Ending | undefined;
  private readonly exports: Exports;
  private readonly memory = new Memory(() => this.exports.memory);
  private readonly files: FileCalls;
  /** The next trap is the host's own doing. */
  private isLeaving = false;

  constructor(
    { module, environment }: Surroundings,
    process: Process,
    private readonly host: { workers?: Workers; lines?: Lines },
  ) {
    this.files = new FileCalls(this.memory, process);
    this.exports = new WebAssembly.Instance(module, {
      env: { ...this.files.linux(), ...this.runtimeCalls() },
      wasi_snapshot_preview1: { ...this.files.wasi(), ...this.processCalls(environment) },
      patois: this.ownCalls(),
    }).exports as unknown as Exports;
    this.exports.__wasm_call_ctors();
  }

  /** A server has not ended when this returns. */
  main(words: readonly string[]): void {
    this.enter(() => {
      const addresses = [...words.map((word) => this.copy(withZero(word))), 0];
      const list = this.copy(new Uint8Array(Uint32Array.from(addresses).buffer));
      const status = this.exports.__main_argc_argv(words.length, list);
      this.exports.fflush(0);
      this.exit(status);
    });
  }

  work(request: string): void {
    this.enter(() => {
      this.exports.work(this.copy(withZero(request)));
    });
  }

  /** For a worker whose lines come `later`. */
  async workSuspending(request: string): Promise<void> {
    await suspension
      .promising?.(this.exports.work)(this.copy(withZero(request)))
      .catch((error: unknown) => {
        this.left(error);
      });
  }

  input(bytes: Uint8Array | null): void {
    this.lend(bytes ?? new Uint8Array(), (address, size) => {
      this.exports.input(bytes ? address : 0, size);
    });
  }

  workerOutput(worker: number, bytes: Uint8Array): void {
    this.lend(bytes, (address, size) => {
      this.exports.workerOutput(worker, address, size);
    });
  }

  workerEnded(worker: number, { kind, cause }: Ending): void {
    this.lend(withZero(cause), (address) => {
      this.exports.workerEnded(worker, endingKinds.indexOf(kind), address);
    });
  }

  /** The milliseconds of silence after which the next is due, or -1. */
  turn(isDue: boolean): number {
    let delay = -1;
    this.enter(() => (delay = this.exports.turn(isDue)));
    return delay;
  }

  end(ending: Ending): void {
    this.ending ??= ending;
    this.files.closeAll();
  }

  private enter(work: () => void): void {
    try {
      if (!this.ending) work();
    } catch (error) {
      this.left(error);
    }
  }

  private left(error: unknown): void {
    const cause = error instanceof Error ? error.message : "an exception that nothing caught";
    if (!this.isLeaving) this.end({ kind: "crashed", status: 1, cause });
    this.isLeaving = false;
  }

  private leave(): never {
    this.isLeaving = true;
    return this.exports.trap();
  }

  private exit(status: number): never {
    this.end({ kind: "returned", status, cause: `status ${status}` });
    return this.leave();
  }

  private copy(bytes: Uint8Array): number {
    const address = this.exports.malloc(bytes.length + 1);
    if (address === 0) throw new Error("out of memory");
    this.memory.put(address, bytes);
    return address;
  }

  private lend(bytes: Uint8Array, use: (address: number, size: number) => void): void {
    this.enter(() => {
      const address = this.copy(bytes);
      use(address, bytes.length);
      this.exports.free(address);
    });
  }

  private ownCalls(): WebAssembly.ModuleImports {
    const { workers, lines } = this.host;
    const stored = (line: string | null) => (line === null ? 0 : this.copy(withZero(line)));
    const nextLine =
      lines && "later" in lines && suspension.Suspending
        ? new suspension.Suspending(async (waits) => stored(await lines.later(waits !== 0)))
        : (waits: number) => stored(lines && "next" in lines ? lines.next(waits !== 0) : null);

    return {
      nextLine,
      startWorker: (worker: number, request: number, size: number, seconds: number) =>
        workers?.start(worker, this.memory.text(request, size), seconds),
      sendToWorker: (worker: number, line: number, size: number) =>
        workers?.send(worker, this.memory.bytes(line, size).slice()),
      endWorker: (worker: number) => workers?.end(worker),
      runWorkers: () => workers?.run(),
      serve: () => {
        workers?.serve();
        this.leave();
      },
      guard: (work: number) => {
        try {
          this.exports.guarded(work);
          return true;
        } catch (error) {
          if (this.isLeaving) throw error;
          return false;
        }
      },
    };
  }

  private runtimeCalls(): WebAssembly.ModuleImports {
    const abort = () => this.exports.trap();
    return {
      exit: (status: number) => this.exit(status),
      _abort_js: abort,
      // Only a fatal signal that the program raises leads to these.
      __call_sighandler: abort,
      _emscripten_runtime_keepalive_clear: abort,
      _setitimer_js: () => 0,
      // Local time is UTC.
      _tzset_js: () => undefined,
      emscripten_get_heap_max: () => mostMemory,
      emscripten_resize_heap: (size: number) => this.memory.growTo(size),
    };
  }

  private processCalls(environment: Record<string, string>): WebAssembly.ModuleImports {
    const { memory } = this;
    const variables = Object.entries(environment).map(([name, value]) => withZero(`${name}=${value}`));
    return {
      proc_exit: (status: number) => this.exit(status),
      environ_sizes_get: (count: number, size: number) => {
        const total = variables.reduce((sum, each) => sum + each.length, 0);
        memory.setWord(count, variables.length);
        memory.setWord(size, total);
        return 0;
      },
      environ_get: (list: number, next: number) => {
        for (const [index, variable] of variables.entries()) {
          memory.setWord(list + 4 * index, next);
          memory.put(next, variable);
          next += variable.length;
        }
        return 0;
      },
      clock_time_get: (clock: number, _precision: bigint, into: number) => {
        const milliseconds = clock === 0 ? Date.now() : performance.now();
        memory.struct(into).setBigUint64(0, BigInt(Math.round(milliseconds * 1e6)), true);
        return 0;
      },
    };
  }
}

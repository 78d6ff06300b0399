// What runs in each thread: a command with its workers, a server, or one of a server's workers.
import type { Process } from "./file_calls";
import type { Files } from "./files";
import { Instance, type Workers } from "./instance";
import { cannotWait, linesFromMessages, linesFromSlot } from "./lines";
import { MemoryFiles } from "./memory_files";
import type { Ending, FromThread, Surroundings, ToThread } from "./messages";

/** What a browser and Node do differently. */
export interface Platform {
  post(message: FromThread): void;
  /** Calls back after the messages that are waiting. */
  soon(work: () => void): void;
  disk?: Files;
  /** False if the work had to be ended. Without it, a command's workers have no limit. */
  within?: (seconds: number, work: () => void) => boolean;
}

type Receiver = (message: ToThread) => void;

function filesIn({ files, folder, environment }: Surroundings, platform: Platform): Files {
  if (!files && platform.disk) return platform.disk;

  const memory = new MemoryFiles((path, bytes) => {
    platform.post({ kind: "file", path, bytes });
  });
  for (const each of [folder, environment.HOME ?? folder]) memory.ensureFolder(each);
  for (const [path, bytes] of files ?? []) memory.set(path, bytes);
  return memory;
}

/** A command waits for its workers, so they run here. A server's get threads of their own. */
class MainProgram implements Workers {
  private readonly instance: Instance;
  private readonly unstarted: { worker: number; request: string; seconds: number }[] = [];
  private isServing = false;
  private isTurnComing = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private hasEnded = false;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly process: Process,
    private readonly platform: Platform,
  ) {
    this.instance = new Instance(surroundings, process, { workers: this });
  }

  main(words: string[]): void {
    this.instance.main(words);
    this.takeTurn(false);
  }

  receive(message: ToThread): void {
    if (message.kind === "input") this.instance.input(message.bytes);
    else if (message.kind === "workerOutput") this.instance.workerOutput(message.worker, message.bytes);
    else if (message.kind === "workerEnded") this.instance.workerEnded(message.worker, message.ending);
    else return;
    this.turnSoon();
  }

  start(worker: number, request: string, seconds: number): void {
    if (this.isServing) this.platform.post({ kind: "startWorker", worker, request });
    else this.unstarted.push({ worker, request, seconds });
  }

  send(worker: number, bytes: Uint8Array): void {
    this.platform.post({ kind: "sendToWorker", worker, bytes });
  }

  end(worker: number): void {
    this.platform.post({ kind: "endWorker", worker });
  }

  serve(): void {
    this.isServing = true;
    for (const { worker, request, seconds } of this.unstarted.splice(0)) this.start(worker, request, seconds);
  }

  run(): void {
    for (let next; (next = this.unstarted.shift());) this.runHere(next.worker, next.request, next.seconds);
  }

  private runHere(worker: number, request: string, seconds: number): void {
    const within = seconds > 0 ? this.platform.within : undefined;
    // A limit must not strike while this program is reading.
    const held: Uint8Array[] = [];
    const output = (descriptor: number, bytes: Uint8Array) => {
      if (descriptor !== 1) this.process.output(descriptor, bytes);
      else if (within) held.push(bytes);
      else this.instance.workerOutput(worker, bytes);
    };
    const instance = new Instance(this.surroundings, { ...this.process, terminals: [], output }, {});
    const work = () => {
      instance.work(request);
    };

    if (!within) work();
    else if (!within(seconds, work)) instance.end({ kind: "timed out", status: 1, cause: "" });
    for (const bytes of held) this.instance.workerOutput(worker, bytes);
    if (instance.ending) this.instance.workerEnded(worker, instance.ending);
  }

  /** Not at once, so that a request's cancellation is seen before it is answered. */
  private turnSoon(): void {
    clearTimeout(this.timer);
    if (this.isTurnComing) return;

    this.isTurnComing = true;
    this.platform.soon(() => {
      this.isTurnComing = false;
      this.takeTurn(false);
    });
  }

  private takeTurn(isDue: boolean): void {
    const delay = this.instance.turn(isDue);
    const { ending } = this.instance;
    if (ending && !this.hasEnded) this.platform.post({ kind: "ended", ending });
    this.hasEnded = ending !== undefined;

    if (delay === 0) this.turnSoon();
    if (delay > 0)
      this.timer = setTimeout(() => {
        this.takeTurn(true);
      }, delay);
  }
}

function startWorker(
  request: string,
  { surroundings, slot }: ToThread & { kind: "start" },
  process: Process,
  platform: Platform,
): Receiver {
  const afterMessages = () =>
    new Promise<void>((resolve) => {
      platform.soon(resolve);
    });
  const taken = () => {
    platform.post({ kind: "taken" });
  };
  const fromMessages = linesFromMessages(afterMessages);
  const lines = slot ? linesFromSlot(slot, taken) : fromMessages;
  const instance = new Instance(surroundings, process, { lines });

  const report = () => {
    const ending: Ending = instance.ending ?? { kind: "crashed", status: 1, cause: "it returned" };
    platform.post({
      kind: "ended",
      ending: ending.cause === cannotWait ? { ...ending, kind: "never started" } : ending,
    });
  };
  if ("later" in lines) {
    void instance.workSuspending(request).then(report);
  } else {
    instance.work(request);
    report();
  }
  return (message) => {
    if (message.kind === "input" && message.bytes) fromMessages.add(message.bytes);
  };
}

function start(message: ToThread & { kind: "start" }, platform: Platform): Receiver {
  const { surroundings, task } = message;
  const files = filesIn(surroundings, platform);
  const process: Process = {
    files,
    folder: surroundings.folder,
    terminals: surroundings.terminals,
    output: (descriptor, bytes) => {
      platform.post({ kind: "output", descriptor, bytes });
    },
  };
  if ("request" in task) return startWorker(task.request, message, process, platform);

  const program = new MainProgram(surroundings, process, platform);
  program.main(task.words);
  return (next) => {
    if (next.kind === "file" && files instanceof MemoryFiles) files.set(next.path, next.bytes);
    else program.receive(next);
  };
}

/** Gives the handler of the thread's messages. */
export function runThread(platform: Platform): Receiver {
  let current: Receiver | undefined;
  return (message) => {
    if (message.kind === "start") current = start(message, platform);
    else current?.(message);
  };
}

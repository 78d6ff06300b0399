// The host's side of one running `patois`: its thread, its workers' threads, and their files.
import type { FileListener } from "./memory_files";
import type { Ending, FromThread, Surroundings, Task, Thread } from "./messages";
import { SlotWriter } from "./slot";

/** Keeps the last thread that finished, since starting one takes longer than most requests. */
export class Threads {
  private spare: Thread | undefined;
  private isDisposed = false;

  constructor(private readonly create: () => Thread) {}

  take(): Thread {
    const thread = this.spare ?? this.create();
    this.spare = undefined;
    thread.setIdle(false);
    return thread;
  }

  giveBack(thread: Thread): void {
    this.spare?.terminate();
    this.spare = thread;
    thread.setIdle(true);
    thread.listen((message) => {
      if (message.kind === "ended" && this.spare === thread) this.spare = undefined;
    });
    if (this.isDisposed) this.dispose();
  }

  dispose(): void {
    this.isDisposed = true;
    this.spare?.terminate();
    this.spare = undefined;
  }
}

export interface ProgramListener {
  /** 1 is standard output, and 2 standard error. */
  output(descriptor: number, bytes: Uint8Array): void;
  /** Only for files in memory. */
  file?: FileListener;
}

interface Running {
  thread: Thread;
  slot: SlotWriter | undefined;
}

const cancelled: Ending = { kind: "killed", status: 1, cause: "cancelled" };

export class Program {
  readonly ended: Promise<Ending>;
  private finish: (ending: Ending) => void = () => undefined;
  /** By the number that the program gave each worker. Its own is 0. */
  private readonly running = new Map<number, Running>();

  constructor(
    private readonly threads: Threads,
    words: string[],
    private readonly surroundings: Surroundings,
    private readonly listener: ProgramListener,
  ) {
    this.ended = new Promise((resolve) => (this.finish = resolve));
    this.start(0, { words });
  }

  /** Standard input, which null ends. Only `lsp` and `dap` read it. */
  write(bytes: Uint8Array | null): void {
    this.running.get(0)?.thread.post({ kind: "input", bytes });
  }

  readFile(path: string): Uint8Array | undefined {
    return this.surroundings.files?.get(path);
  }

  /** Null removes it. A worker that has started keeps what it had. */
  setFile(path: string, bytes: Uint8Array | null): void {
    this.keep(path, bytes);
    this.running.get(0)?.thread.post({ kind: "file", path, bytes });
  }

  stop(): void {
    this.end(0, cancelled);
  }

  private keep(path: string, bytes: Uint8Array | null): void {
    if (bytes) this.surroundings.files?.set(path, bytes);
    else this.surroundings.files?.delete(path);
  }

  private start(id: number, task: Task): void {
    const slot = id !== 0 && typeof SharedArrayBuffer === "function" ? new SlotWriter() : undefined;
    const running = { thread: this.threads.take(), slot };
    this.running.set(id, running);

    running.thread.listen((message) => {
      if (this.running.get(id) === running) this.receive(id, message);
    });
    running.thread.post({ kind: "start", task, surroundings: this.surroundings, slot: slot?.memory });
  }

  private receive(id: number, message: FromThread): void {
    switch (message.kind) {
      case "output":
        if (id === 0 || message.descriptor !== 1) this.listener.output(message.descriptor, message.bytes);
        else this.running.get(0)?.thread.post({ kind: "workerOutput", worker: id, bytes: message.bytes });
        break;
      case "file":
        if (id === 0) this.keep(message.path, message.bytes);
        else this.setFile(message.path, message.bytes);
        this.listener.file?.(message.path, message.bytes);
        break;
      case "ended":
        this.end(id, message.ending);
        break;
      case "startWorker":
        this.start(message.worker, { request: message.request });
        break;
      case "sendToWorker":
        this.send(message.worker, message.bytes);
        break;
      case "endWorker":
        this.end(message.worker, cancelled);
        break;
      case "taken":
        this.running.get(id)?.slot?.refill();
    }
  }

  private send(id: number, bytes: Uint8Array): void {
    const worker = this.running.get(id);
    if (worker?.slot) worker.slot.write(bytes);
    else worker?.thread.post({ kind: "input", bytes });
  }

  private end(id: number, ending: Ending): void {
    const thread = this.running.get(id)?.thread;
    if (!thread) return;

    this.running.delete(id);
    if (ending.kind === "returned") this.threads.giveBack(thread);
    else thread.terminate();

    if (id !== 0) {
      this.running.get(0)?.thread.post({ kind: "workerEnded", worker: id, ending });
      return;
    }
    for (const worker of this.running.keys()) this.end(worker, cancelled);
    this.finish(ending);
  }
}

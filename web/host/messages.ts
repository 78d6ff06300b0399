// What passes between the host and the threads that it starts. A thread runs one program at a time.

/** In the order of `system::Exit::Kind`. */
export const endingKinds = ["returned", "crashed", "killed", "timed out", "never started"] as const;

export interface Ending {
  kind: (typeof endingKinds)[number];
  status: number;
  cause: string;
}

/** What a program and its workers have in common. */
export interface Surroundings {
  module: WebAssembly.Module;
  folder: string;
  environment: Record<string, string>;
  /** The descriptors that are terminals. */
  terminals: number[];
  /** Absent where the program uses the disk. */
  files?: Map<string, Uint8Array>;
}

/** A command line with the program's name, or a worker's request. */
export type Task = { words: string[] } | { request: string };

export type ToThread =
  | { kind: "start"; task: Task; surroundings: Surroundings; slot: SharedArrayBuffer | undefined }
  /** Null at its end. */
  | { kind: "input"; bytes: Uint8Array | null }
  | { kind: "file"; path: string; bytes: Uint8Array | null }
  | { kind: "workerOutput"; worker: number; bytes: Uint8Array }
  | { kind: "workerEnded"; worker: number; ending: Ending };

export type FromThread =
  | { kind: "output"; descriptor: number; bytes: Uint8Array }
  | { kind: "ended"; ending: Ending }
  | { kind: "file"; path: string; bytes: Uint8Array | null }
  | { kind: "startWorker"; worker: number; request: string }
  | { kind: "sendToWorker"; worker: number; bytes: Uint8Array }
  | { kind: "endWorker"; worker: number }
  /** The slot has room again. */
  | { kind: "taken" };

/** A web worker, or one of Node's. */
export interface Thread {
  post(message: ToThread): void;
  /** Replaces the listener. A thread that dies gives `ended`. */
  listen(listener: (message: FromThread) => void): void;
  /** A thread that is idle does not keep Node running. */
  setIdle(isIdle: boolean): void;
  terminate(): void;
}

// patois over threads of any kind: its servers, and its commands.
import { resolve } from "./files";
import { concatenated, framed, FrameReader } from "./framing";
import type { FileListener } from "./memory_files";
import type { Ending, Surroundings, Thread } from "./messages";
import { Program, Threads } from "./program";

/** Text is stored as UTF-8. */
export type Contents = string | Uint8Array;

export interface Setting {
  /** The files in memory, by path. A relative one starts from `folder`. */
  files?: Record<string, Contents>;
  /** The current folder. Default: `/project`. */
  folder?: string;
  /** Only under Node: use the disk, and no files in memory. */
  usesDisk?: boolean;
}

export interface RunOptions extends Setting {
  /** Ends the command at once, even a kernel that never would. `run` then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Outcome {
  /** 0; 1 when the user's code or a check failed, or patois crashed; 2 for wrong usage. */
  status: number;
  stdout: string;
  stderr: string;
  /** What the command wrote, by absolute path. */
  files: Map<string, Uint8Array>;
}

export interface Subscription {
  dispose(): void;
}

/** The home folder in memory. The server copies the library's sources below it, for definitions to point into. */
export const home = "/.patois";

const bytesOf = (contents: Contents) => (typeof contents === "string" ? new TextEncoder().encode(contents) : contents);

function subscribe<Listener>(listeners: Set<Listener>, listener: Listener): Subscription {
  listeners.add(listener);
  return { dispose: () => listeners.delete(listener) };
}

export function crashReport(ending: Ending): string {
  return ending.kind === "never started"
    ? `patois cannot start: ${ending.cause}\n`
    : `patois crashed (${ending.cause}). Please report this, with the command and its input.\n`;
}

/** A running `patois lsp` or `patois dap`. The file `/project/a.slang` has the URI `file:///project/a.slang`. */
export class Server {
  /** Settles when it has ended, for whatever reason. */
  readonly ended: Promise<Ending>;
  private readonly program: Program;
  private readonly messageListeners = new Set<(message: object) => void>();
  private readonly logListeners = new Set<(text: string) => void>();
  private readonly fileListeners = new Set<FileListener>();

  constructor(
    threads: Threads,
    words: string[],
    private readonly surroundings: Surroundings,
  ) {
    const reader = new FrameReader();
    const log = new TextDecoder();
    this.program = new Program(threads, words, surroundings, {
      output: (descriptor, bytes) => {
        if (descriptor === 1) {
          for (const message of reader.read(bytes)) for (const listener of this.messageListeners) listener(message);
        } else {
          const text = log.decode(bytes, { stream: true });
          for (const listener of this.logListeners) listener(text);
        }
      },
      file: (path, bytes) => {
        for (const listener of this.fileListeners) listener(path, bytes);
      },
    });
    this.ended = this.program.ended;
  }

  /** One message of the protocol, as an object. */
  send(message: object): void {
    this.program.write(framed(message));
  }

  onMessage(listener: (message: object) => void): Subscription {
    return subscribe(this.messageListeners, listener);
  }

  /** Standard error. */
  onLog(listener: (text: string) => void): Subscription {
    return subscribe(this.logListeners, listener);
  }

  /** Each file that the server or a job writes or removes, temporary ones too. It comes before the job's reply. */
  onFile(listener: FileListener): Subscription {
    return subscribe(this.fileListeners, listener);
  }

  /** Later messages see it. As with a disk, `workspace/didChangeWatchedFiles` tells the server to look. */
  writeFile(path: string, contents: Contents): void {
    this.program.setFile(resolve(this.surroundings.folder, path), bytesOf(contents));
  }

  removeFile(path: string): void {
    this.program.setFile(resolve(this.surroundings.folder, path), null);
  }

  /** Also what the server and its jobs wrote, such as pictures and the library's sources. */
  readFile(path: string): Uint8Array | undefined {
    return this.program.readFile(resolve(this.surroundings.folder, path));
  }

  /** Ends it and its workers at once. */
  stop(): void {
    this.program.stop();
  }
}

export class Patois {
  private readonly threads: Threads;

  constructor(
    private readonly module: WebAssembly.Module,
    createThread: () => Thread,
    /** The variables for programs that use the disk. */
    private readonly environment: Record<string, string> = {},
  ) {
    this.threads = new Threads(createThread);
  }

  /** Starts the language server, or with `["dap"]` the debug adapter. Its jobs run in threads of their own. */
  startServer(setting: Setting = {}, words: readonly string[] = ["lsp"]): Server {
    return new Server(this.threads, ["patois", ...words], this.surroundingsFor(setting));
  }

  /** Runs one command line, such as `["compile", "a.slang", "-target", "wgsl"]`, in a thread of its own. */
  async run(words: readonly string[], options: RunOptions = {}): Promise<Outcome> {
    options.signal?.throwIfAborted();
    const stdout: Uint8Array[] = [];
    const stderr: Uint8Array[] = [];
    const files = new Map<string, Uint8Array>();
    const program = new Program(this.threads, ["patois", ...words], this.surroundingsFor(options), {
      output: (descriptor, bytes) => (descriptor === 1 ? stdout : stderr).push(bytes),
      file: (path, bytes) => (bytes ? files.set(path, bytes) : files.delete(path)),
    });

    const stop = () => {
      program.stop();
    };
    options.signal?.addEventListener("abort", stop);
    const ending = await program.ended;
    options.signal?.removeEventListener("abort", stop);
    options.signal?.throwIfAborted();

    if (ending.kind !== "returned") stderr.push(bytesOf(crashReport(ending)));
    const textOf = (pieces: Uint8Array[]) => new TextDecoder().decode(concatenated(pieces));
    return { status: ending.status, stdout: textOf(stdout), stderr: textOf(stderr), files };
  }

  /** Ends the thread that is kept for the next command. */
  dispose(): void {
    this.threads.dispose();
  }

  private surroundingsFor({ files = {}, folder = "/project", usesDisk = false }: Setting): Surroundings {
    const common = { module: this.module, folder, terminals: [] };
    if (usesDisk) return { ...common, environment: this.environment };

    const stored = Object.entries(files).map(([path, contents]) => [resolve(folder, path), bytesOf(contents)] as const);
    return { ...common, environment: { HOME: home, TMPDIR: home }, files: new Map(stored) };
  }
}

// patois in a browser. It needs no special headers.
//
//   const patois = await load({ script: "patois-thread.js", wasm: "patois.wasm" });
//   const { stdout } = await patois.run(["compile", "a.slang", "-target", "wgsl"], { files: { "a.slang": text } });
//
//   const server = patois.startServer({ files: { "patois.json": "{}" } });
//   server.onMessage(console.log);
//   server.send({ jsonrpc: "2.0", id: 1, method: "initialize", params: { rootUri: "file:///project", capabilities: {} } });
//
// `patois.ts` describes `Patois` and `Server`.
import type { FromThread, Thread } from "./messages";
import { Patois } from "./patois";

export type { Ending } from "./messages";
export type { Contents, Outcome, Patois, RunOptions, Server, Setting, Subscription } from "./patois";
export { home } from "./patois";

export interface Assets {
  /** The URL of `patois-thread.js`, which is `browser_thread.ts` bundled as a classic script. */
  script: string | URL;
  /** The URL of `patois.wasm`, or its bytes. */
  wasm: string | URL | BufferSource;
}

function startThread(script: string | URL): Thread {
  const worker = new Worker(script, { name: "patois" });
  return {
    post: (message) => {
      worker.postMessage(message);
    },
    listen: (listener) => {
      worker.onmessage = (event: MessageEvent<FromThread>) => {
        listener(event.data);
      };
      worker.onerror = (event: Event) => {
        const ending =
          event instanceof ErrorEvent
            ? ({ kind: "crashed", status: 1, cause: event.message } as const)
            : ({ kind: "never started", status: 2, cause: `cannot load ${String(script)}` } as const);
        listener({ kind: "ended", ending });
      };
    },
    setIdle: () => undefined,
    terminate: () => {
      worker.terminate();
    },
  };
}

async function compile(wasm: Assets["wasm"]): Promise<WebAssembly.Module> {
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return WebAssembly.compile(wasm);

  const response = await fetch(wasm);
  if (!response.ok) throw new Error(`cannot fetch ${String(wasm)}: status ${response.status}`);
  // Compiling a stream would need the server to know the file's type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Fetches and compiles the module, once for all servers and commands. */
export async function load({ script, wasm }: Assets): Promise<Patois> {
  return new Patois(await compile(wasm), () => startThread(script));
}

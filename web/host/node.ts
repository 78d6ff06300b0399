// patois under Node. `folder` holds `patois.wasm`, and `node_thread.ts` bundled as `patois-thread.cjs`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { posixPath } from "./disk_files";
import type { FromThread, Thread } from "./messages";
import { Patois } from "./patois";

/** The analysis recurses as deeply as the user's code nests. */
const usualStackMb = 256;

export function startThread(folder: string, stackSizeMb = usualStackMb): Thread {
  const options = { resourceLimits: { stackSizeMb }, execArgv: [], stdout: true, stderr: true };
  const worker = new Worker(path.join(folder, "patois-thread.cjs"), options);
  let listener: (message: FromThread) => void = () => undefined;
  worker.on("message", (message: FromThread) => {
    listener(message);
  });
  worker.on("error", (error) => {
    listener({ kind: "ended", ending: { kind: "crashed", status: 1, cause: error.message } });
  });

  return {
    post: (message) => {
      worker.postMessage(message);
    },
    listen: (given) => (listener = given),
    setIdle: (isIdle) => {
      worker[isIdle ? "unref" : "ref"]();
    },
    terminate: () => void worker.terminate(),
  };
}

export function compileModule(folder: string): WebAssembly.Module {
  return new WebAssembly.Module(fs.readFileSync(path.join(folder, "patois.wasm")));
}

/** With the folders that LLVM looks for under POSIX's names. */
export function environment(): Record<string, string> {
  const given = Object.entries(process.env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  const folders = { HOME: posixPath(os.homedir()), TMPDIR: posixPath(os.tmpdir()) };
  return { ...(Object.fromEntries(given) as Record<string, string>), ...folders };
}

export function load(folder: string, stackSizeMb?: number): Patois {
  return new Patois(compileModule(folder), () => startThread(folder, stackSizeMb), environment());
}

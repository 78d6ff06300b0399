// The script of one of Node's worker threads.
import { runInNewContext } from "node:vm";
import { parentPort } from "node:worker_threads";
import { diskFiles } from "./disk_files";
import { runThread } from "./thread";

function within(seconds: number, work: () => void): boolean {
  try {
    runInNewContext("work()", { work }, { timeout: 1000 * seconds });
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    throw error;
  }
}

parentPort?.on(
  "message",
  runThread({ post: (message) => parentPort?.postMessage(message), soon: setImmediate, disk: diskFiles, within }),
);

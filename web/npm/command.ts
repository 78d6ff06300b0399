#!/usr/bin/env node
// The command line under Node. It is installed in `bin`, beside `lib`.
import path from "node:path";
import { isatty } from "node:tty";
import { posixPath } from "../host/disk_files";
import { compileModule, environment, startThread } from "../host/node";
import { crashReport } from "../host/patois";
import { Program, Threads } from "../host/program";

const badUsage = 2;
/** With its client gone, a server does not wait for a long analysis. */
const graceMilliseconds = 10_000;

const library = path.join(__dirname, "../lib");
const words = process.argv.slice(1).map(posixPath);

// The thread starts while the module compiles.
const threads = new Threads(() => startThread(library));
threads.giveBack(threads.take());
const surroundings = {
  module: compileModule(library),
  folder: posixPath(process.cwd()),
  environment: environment(),
  terminals: [1, 2].filter(isatty),
};

const program = new Program(threads, words, surroundings, {
  output: (descriptor, bytes) => (descriptor === 1 ? process.stdout : process.stderr).write(bytes),
});

// Output that was lost is a failure, unless its reader had seen enough.
process.stderr.on("error", () => undefined);
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE" || process.exitCode === badUsage) return;
  process.stderr.write(`patois: error: cannot write the output: ${error.message}\n`);
  process.exitCode = badUsage;
});

const isServer = words[1] === "lsp" || words[1] === "dap";
if (isServer) {
  process.stdin.on("data", (bytes) => {
    program.write(new Uint8Array(bytes));
  });
  process.stdin.on("end", () => {
    program.write(null);
    setTimeout(() => process.exit(1), graceMilliseconds).unref();
  });
}

void program.ended.then((ending) => {
  if (ending.kind !== "returned") process.stderr.write(crashReport(ending));
  process.exitCode ??= ending.status;
  if (isServer) process.stdin.destroy();
});

// The npm package in a browser. It is bundled into `lib`, beside the WebAssembly, where bundlers find both by their URLs.
import { load, type Patois } from "../host/index";
import type * as api from "./api";
import { compileWith } from "./compile";

export { CompileError } from "./compile";

let patois: Patois | undefined;
let loading: Promise<Patois> | undefined;

export const compile: typeof api.compile = async (source, options) => {
  const script = new URL("./patois-thread.js", import.meta.url);
  const wasm = new URL("./patois.wasm", import.meta.url);
  // After a failure, the next call fetches again.
  patois ??= await (loading ??= load({ script, wasm }).finally(() => (loading = undefined)));
  return compileWith(patois, source, options);
};

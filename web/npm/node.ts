// The npm package under Node. It is bundled into `lib`, beside the WebAssembly.
import { load } from "../host/node";
import type { Patois } from "../host/patois";
import type * as api from "./api";
import { compileWith } from "./compile";

export { CompileError } from "./compile";

let patois: Patois | undefined;

export const compile: typeof api.compile = async (source, options) => {
  return compileWith((patois ??= load(__dirname)), source, options);
};

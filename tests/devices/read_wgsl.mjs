// Has Tint, the reader of WGSL in Chrome, read each file. It prints the errors, and fails if there are any.
import fs from "node:fs";
import { create } from "webgpu";

const gpu = create(["backend=null"]);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
let failures = 0;
for (const path of process.argv.slice(2)) {
  device.pushErrorScope("validation");
  device.createShaderModule({ code: fs.readFileSync(path, "utf8") });
  const error = await device.popErrorScope();
  if (error) console.log(`${path}: ${error.message}`);
  failures += error ? 1 : 0;
}
process.exit(failures === 0 ? 0 : 1);

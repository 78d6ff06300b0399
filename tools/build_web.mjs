// Bundles the scripts that run the WebAssembly of a build folder, into its bin and lib: build_web.mjs BUILD
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const built = path.resolve(process.argv[2]);
const absWorkingDir = fileURLToPath(new URL("../web", import.meta.url));
const bundles = {
  "bin/patois": { entryPoints: ["npm/command.ts"], platform: "node" },
  "lib/index.cjs": { entryPoints: ["npm/node.ts"], platform: "node" },
  "lib/browser.mjs": { entryPoints: ["npm/browser.ts"], format: "esm" },
  "lib/patois-thread.cjs": { entryPoints: ["host/node_thread.ts"], platform: "node" },
  "lib/patois-thread.js": { entryPoints: ["host/browser_thread.ts"] },
};

for (const [name, options] of Object.entries(bundles))
  await build({ ...options, absWorkingDir, bundle: true, target: "es2022", outfile: path.join(built, name) });
fs.chmodSync(path.join(built, "bin/patois"), 0o755);

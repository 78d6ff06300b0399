// Builds the playground into BUILD/site, with the WebAssembly in BUILD/lib: build_site.mjs BUILD
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const built = path.resolve(process.argv[2]);
const site = path.join(built, "site");
process.chdir(fileURLToPath(new URL("..", import.meta.url)));
fs.rmSync(site, { recursive: true, force: true });

const common = {
  absWorkingDir: process.cwd(),
  outdir: site,
  bundle: true,
  minify: true,
  metafile: true,
  legalComments: "none",
  logLevel: "warning",
  assetNames: "[name]",
  loader: { ".slang": "text", ".png": "binary", ".ttf": "file" },
};
const bundles = await Promise.all([
  build({ ...common, format: "esm", entryPoints: { main: "web/playground/main.ts" } }),
  build({
    ...common,
    entryPoints: {
      page: "web/playground/page.css",
      frame: "web/playground/frame.css",
      checkpoints: "editors/vscode/webview/checkpoints.ts",
      preview: "editors/vscode/webview/preview.ts",
      results: "editors/vscode/webview/results.ts",
      "editor-worker": "monaco-editor/editor/editor.worker",
    },
  }),
]);

const copied = [
  "web/playground/index.html",
  "editors/vscode/icon.png",
  `${built}/lib/patois.wasm`,
  `${built}/lib/patois-thread.js`,
];
for (const file of copied) fs.copyFileSync(file, path.join(site, path.basename(file)));

// The licences of what is in the WebAssembly, and of each package that went into a bundle.
const stage = fs.mkdtempSync(path.join(os.tmpdir(), "patois-site-"));
process.on("exit", () => fs.rmSync(stage, { recursive: true }));
execFileSync("cmake", ["--install", built, "--prefix", stage, "--component", "programs"]);
fs.cpSync(path.join(stage, "share/doc/patois/third-party"), path.join(site, "third-party"), { recursive: true });

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((input) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1] ?? []));
for (const name of packages)
  for (const file of fs
    .readdirSync(`node_modules/${name}`)
    .filter((each) => /^(licen[cs]e|thirdpartynotices)/i.test(each)))
    fs.cpSync(`node_modules/${name}/${file}`, path.join(site, "third-party", name, file));

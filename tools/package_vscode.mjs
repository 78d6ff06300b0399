// Packs the VS Code extension, with the executables or the WebAssembly of a build folder: package_vscode.mjs BUILD OUTPUT-FOLDER
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const [built, output] = process.argv.slice(2).map((given) => path.resolve(given));
process.chdir(fileURLToPath(new URL("../editors/vscode", import.meta.url)));
const stage = fs.mkdtempSync(path.join(os.tmpdir(), "patois-vsix-"));
process.on("exit", () => fs.rmSync(stage, { recursive: true }));

for (const name of ["README.md", "icon.png", "language-configuration.json", "snippets.json", "syntaxes"])
  fs.cpSync(name, path.join(stage, name), { recursive: true });
for (const name of fs.readdirSync("../../docs").filter((each) => each.endsWith(".schema.json")))
  fs.cpSync(path.join("../../docs", name), path.join(stage, "schemas", name));
execFileSync("cmake", ["--install", built, "--prefix", stage, "--component", "programs", "--strip"]);
for (const name of ["vscode-languageclient", "minimatch", "semver"]) {
  const licence = fs.readdirSync(`../../node_modules/${name}`).find((file) => /^licen[cs]e/i.test(file));
  fs.cpSync(`../../node_modules/${name}/${licence}`, path.join(stage, "share/doc/patois/third-party", name));
}

const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));
const { version, vscode: target } = JSON.parse(fs.readFileSync(path.join(built, "packages.json"), "utf8"));
const isUniversal = target === "universal";
manifest.version = version;

const common = { bundle: true, absWorkingDir: process.cwd(), outdir: path.join(stage, "out") };
const forHost = { ...common, format: "cjs", external: ["vscode"] };
await build({ ...forHost, entryPoints: { extension: "src/node.ts" }, platform: "node" });
if (isUniversal) {
  await build({ ...forHost, entryPoints: ["src/browser.ts"] });
  manifest.browser = "out/browser.js";
  manifest.capabilities.virtualWorkspaces = true;
}
await build({
  ...common,
  entryPoints: [
    "webview/checkpoints.ts",
    "webview/layout.ts",
    "webview/preview.ts",
    "webview/results.ts",
    "webview/views.css",
  ],
});

fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, files: fs.readdirSync(stage) }));
fs.mkdirSync(output, { recursive: true });
await createVSIX({
  cwd: stage,
  packagePath: path.join(output, `patois-${manifest.version}-${target}.vsix`),
  target: isUniversal ? undefined : target,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

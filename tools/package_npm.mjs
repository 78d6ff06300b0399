// Packs the npm package, from the WebAssembly build: package_npm.mjs BUILD OUTPUT-FOLDER
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const [built, output] = process.argv.slice(2).map((given) => path.resolve(given));
process.chdir(fileURLToPath(new URL("../web/npm", import.meta.url)));
const stage = fs.mkdtempSync(path.join(os.tmpdir(), "patois-npm-"));
process.on("exit", () => fs.rmSync(stage, { recursive: true }));

execFileSync("cmake", ["--install", built, "--prefix", stage]);
fs.cpSync("README.md", path.join(stage, "README.md"));
fs.cpSync("api.d.ts", path.join(stage, "lib/index.d.cts"));

const manifest = JSON.parse(fs.readFileSync("manifest.json", "utf8"));
const { version } = JSON.parse(fs.readFileSync(path.join(built, "packages.json"), "utf8"));
fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, version }, null, 2));
fs.mkdirSync(output, { recursive: true });
execFileSync("npm", ["pack", "--offline", "--loglevel=error", "--pack-destination", output], { cwd: stage });

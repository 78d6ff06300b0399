// The npm package, installed from its tarball into a new project.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { openPage } from "./browser.mjs";

const root = path.resolve("../..");
const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "patois npm é "));
process.on("exit", () => fs.rmSync(cwd, { recursive: true }));
const run = (program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8" });
const write = (name, text) => fs.writeFileSync(path.join(cwd, name), text);

run(process.execPath, `${root}/tools/package_npm.mjs`, path.resolve(process.env.PATOIS, "../.."), cwd);
const [tarball] = fs.readdirSync(cwd);
write("package.json", "{}");
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
write("api.mjs", 'export * from "patois";');
const { compile, CompileError } = await import(path.join(cwd, "api.mjs"));

const source = `import gain;
RWStructuredBuffer<float> values;
[shader("compute")] [numthreads(SIZE, 1, 1)] void scale(uint id : SV_DispatchThreadID) { values[id] *= gain(); }
`;
const given = { files: { "gain.slang": "float gain() { return 2.5; }" }, defines: { SIZE: 8 } };

test("the function gives what the command writes", async () => {
  write("shader.slang", source);
  write("gain.slang", given.files["gain.slang"]);
  for (const target of ["wgsl", "spirv"]) {
    const words = ["shader.slang", "-DSIZE=8", "-target", target, "-o", "code", "-reflection-json", "layout.json"];
    run("node_modules/.bin/patois", "compile", ...words);

    const { code, reflection, warnings } = await compile(source, { ...given, target });
    assert.deepEqual(Buffer.from(code.buffer ?? code), fs.readFileSync(`${cwd}/code`));
    assert.deepEqual(reflection, JSON.parse(fs.readFileSync(`${cwd}/layout.json`)));
    assert.deepEqual([reflection.entryPoints[0].threadGroupSize, warnings], [[8, 1, 1], ""]);
  }
});

test("a mistake is an error with its place", async () => {
  const isLocated = (error) => error instanceof CompileError && /^wrong.slang:2:9: error/.test(error.message);
  await assert.rejects(compile("\nint a = absent;", { target: "wgsl", path: "wrong.slang" }), isLocated);
  await assert.rejects(compile(source, { ...given, target: "wgsl", options: ["--absent"] }), /--absent/);
  await assert.rejects(compile(source, { target: "dxil" }), TypeError);
});

test("the manual's example runs, and its types hold", () => {
  const example = /```js\n([^]*?)```/.exec(fs.readFileSync(`${root}/docs/web.md`, "utf8"))[1];
  write("example.mjs", example);
  assert.match(run(process.execPath, "example.mjs"), /@compute[^]*values/);

  write("example.mts", `${example}\nconst words: Uint32Array = code;`);
  const words = ["--strict", "--noEmit", "--module", "node16", "--target", "es2022", "example.mts"];
  const { stdout } = spawnSync(`${root}/node_modules/.bin/tsc`, words, { cwd, encoding: "utf8" });
  assert.match(stdout, /^[^\n]*Type 'string' is not assignable to type 'Uint32Array[^\n]*\n$/);
});

test("a browser gets the same code", async (t) => {
  const { page, close } = await openPage(cwd);
  t.after(close);
  const options = { ...given, target: "wgsl" };
  const compiled = await page.evaluate(
    async (given) => (await import("/node_modules/patois/lib/browser.mjs")).compile(...given),
    [source, options],
  );
  assert.deepEqual(compiled, await compile(source, options));
});

test("the WebAssembly is at most 3 MB compressed", () => {
  assert.ok(gzipSync(fs.readFileSync(`${cwd}/node_modules/patois/lib/patois.wasm`)).length <= 3e6);
});

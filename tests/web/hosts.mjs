// The host of the WebAssembly, under Node and in a browser: files, cancellation, crashes and the debugger.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { buildSync } from "esbuild";
import { openPage } from "./browser.mjs";
import * as scenes from "./scenes.mjs";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "patois-hosts-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
fs.cpSync(path.resolve(process.env.PATOIS, "../../lib"), folder, { recursive: true });
fs.cpSync("scenes.mjs", `${folder}/scenes.mjs`);
const bundling = { bundle: true, format: "esm", outdir: folder, outExtension: { ".js": ".mjs" } };
buildSync({ ...bundling, entryPoints: ["../../web/host/index.ts"] });
buildSync({ ...bundling, entryPoints: ["../../web/host/node.ts"], platform: "node" });
const node = await import(`${folder}/node.mjs`);

function testScenes(play) {
  test("a command reads and writes files in memory", async () => {
    assert.deepEqual(await play("runAndSave"), [0, ["/project/out.npy"], [0, 1.5]]);
  });

  test("an endless kernel is cancelled, in a command and in the server", async () => {
    assert.deepEqual(await play("cancelCommand"), ["TimeoutError", 0]);
    assert.deepEqual(await play("cancelRequest"), [-32800, { result: [7, 0] }]);
  });

  test("the debugger pauses an endless kernel", async () => {
    assert.deepEqual(await play("pauseEndlessKernel"), ["pause", 4, "2", 0]);
  });
}

describe("under Node", { timeout: 120_000 }, () => {
  const patois = node.load(folder);
  testScenes((name) => scenes[name](patois));

  test("a long chain fits the stack", async () => {
    assert.deepEqual(await scenes.overflowStack(patois), [[], { result: [1901, 0] }, [], { result: [7, 0] }]);
  });

  test("a crash of the server or of a worker fails only its request", async () => {
    const [server, worker, ...later] = await scenes.overflowStack(node.load(folder, 0.4));
    assert.match(server, /an internal error \(a crash\)/);
    assert.match(worker, /the compiler crashed while .*stack/);
    assert.deepEqual(later, [[], { result: [7, 0] }]);
  });
});

describe("in a browser", { timeout: 120_000 }, () => {
  let browser;
  before(async () => (browser = await openPage(folder)));
  after(() => browser.close());

  const play = (name, script = "patois-thread.js") =>
    browser.page.evaluate(
      async ([name, script]) => {
        const { load } = await import("/index.mjs");
        const scenes = await import("/scenes.mjs");
        return scenes[name](await load({ script, wasm: "patois.wasm" }));
      },
      [name, script],
    );
  testScenes(play);

  test("the page has no shared memory", async () => {
    assert.equal(await browser.page.evaluate(() => typeof SharedArrayBuffer), "undefined");
  });

  test("without promise integration, the debugger says what it needs", async () => {
    fs.writeFileSync(`${folder}/older.js`, 'delete WebAssembly.Suspending; importScripts("patois-thread.js");');
    assert.match(await play("pauseEndlessKernel", "older.js"), /^the debugger needs a page that is cross-origin/);
  });
});

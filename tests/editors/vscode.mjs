// One session in real VS Code. Each step starts where the last one ended.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { viewSteps } from "./vscode_views.mjs";
import { eventually } from "./chromium.mjs";
import { Workbench } from "./workbench.mjs";

const code = new Workbench();
const press = (key) => code.page.keyboard.press(key);
const view = (name) => eventually(() => code.frameOf(name));
const isPicking = () => code.page.locator(".quick-input-widget").isVisible();
const lenses = async () => (await code.page.locator(".codelens-decoration a").allInnerTexts()).join("|");
const stopDebugging = async () => {
  await code.command("Debug: Stop");
  await code.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
};

const steps = {
  async "a mistake is shown as it is typed, and goes when mended"() {
    await code.open("main.slang", 13, 17);
    await code.page.locator(".squiggly-error").waitFor({ state: "attached" });
    await press("F8");
    await code.shows(".marker-widget", "cannot find 'cubed'");
    await code.photograph("diagnostic");
    await press("Escape");
    await code.open("main.slang", 13, 17);
    await press("Delete");
    await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
  },

  async "hover keeps a comment as text"() {
    await code.open("main.slang", 13, 14);
    await code.command("Show or Focus Hover");
    const hover = await code.shows(".monaco-hover", "Cubes its argument");
    assert.match(await hover.innerText(), /float cube\(float x\)[^]*not <img src="x"> or \[a link\]\(command/);
    assert.equal(await hover.locator("img, a[data-href^=command]").count(), 0);
    await code.photograph("hover");
    await press("Escape");
  },

  async "an untrusted folder gets reports, and runs nothing"() {
    await code.shows(".codelens-decoration a", "stores 8 bytes");
    assert.doesNotMatch(await lenses(), /Run|Check gradient|Debug/);
    await press("F7");
    await code.shows(".failure", "no code runs in an untrusted folder", await view("results"));
    await code.command("View: Close Editors in Other Groups");
    await code.command("Workspaces: Manage Workspace Trust");
    await code.click(".workspace-trust-editor .monaco-button", /^Trust(Ctrl|$)/);
    await code.shows(".workspace-trust-editor", "You trust this folder");
    await press("Escape");
    await code.open("main.slang");
    await code.shows(".codelens-decoration a", "Check gradient");
  },

  async "definition and rename cross files"() {
    await code.open("main.slang", 13, 14);
    await press("F12");
    await code.shows(".tab.active", "curves.slang");
    await code.shows(".statusbar-item", "Ln 3, Col 7");
    await press("F2");
    await code.page.locator(".rename-input").first().fill("third");
    await press("Enter");
    await eventually(() => fs.readFileSync(`${code.folder}/main.slang`, "utf8").includes("x = third(x);"));
  },

  async "the checkpoint view leads to the source, and marks what a change did"() {
    await code.open("main.slang", 1);
    await code.lens("stores 8 bytes", 0, () => code.frameOf("checkpoints"));
    const frame = await view("checkpoints");
    await code.shows(".source", '<img src="x"> stays text', frame);
    assert.equal(await frame.locator("img").count(), 0);
    await code.click(".box.loop", "loop at line 12", frame);
    await code.shows(".statusbar-item", "Ln 12,");

    await code.click(".statusbar-item", "patois: draft");
    await code.pick("final");
    await code.shows(".statusbar-item", "patois: final");
    await code.shows("h2 .more", "+4 B", frame);
    await code.open("main.slang", 12, 31);
    await code.page.keyboard.type(" - 1");
    await frame.locator("h2 .more").waitFor({ state: "detached" });
    await code.photograph("checkpoints");
  },

  async "slangc's figures are beside ours until the next edit"() {
    // It reports one function as slangc does, so that none need be installed.
    const report = ["E31000", "note", `${code.folder}/main.slang`, 10, 7, 10, 12];
    const line = [...report, "checkpointing context of 444 bytes associated with: 'raise'"].join("\t");
    fs.writeFileSync(`${code.folder}/slangc`, `#!/bin/sh\necho "${line}" >&2\necho code >"$5"\n`, { mode: 0o755 });
    const frame = await view("checkpoints");
    await code.click("h1", "Checkpoints of", frame);
    await code.page.getByRole("button", { name: "Compare Checkpoints with slangc" }).click();
    await code.shows("p", "slangc stores 444 B", frame);
    await code.open("main.slang", 12, 1);
    await code.page.keyboard.type(" ");
    await frame.locator(".box.other").waitFor({ state: "detached" });
  },

  async "a kernel runs from its lens, and can be cancelled"() {
    await code.lens(/Run$/, 0, () => code.frameOf("results"));
    const frame = await view("results");
    await code.shows("td", "2304", frame); // The derivative of x^9 at 2.
    await frame.locator("[name=bind]").fill("spins=true");
    await code.click("button", "Run", frame);
    await code.shows(".progress", "running", frame);
    await code.click("button", "Cancel", frame);
    await code.shows(".failure", "Cancelled", frame);

    await frame.locator("[name=bind]").fill("slope=[1, 2, 4, 8]");
    await code.click("button", "Run", frame);
    await code.click("button", "Plot", frame);
    assert.match(await frame.locator("svg path").getAttribute("d"), /^M[^L]+(L[^L]+){3}$/);
    await code.photograph("plot");
    await code.click("button", "Image", frame);
    const greys = await frame
      .locator("canvas")
      .evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 2, 2).data]);
    assert.deepEqual([greys[0], greys[4]], [255, 0]);

    await code.lens("Run on", 0, isPicking);
    await code.pick("cpu");
    await code.shows("p", "Ran on cpu", frame);
    await frame.locator("option[value=webgpu]").waitFor({ state: "attached" });
  },

  async "a function is called"() {
    await code.lens("Call", 0, isPicking);
    await code.page.locator(".quick-input-box input").fill("2");
    await press("Enter");
    await code.shows("section", /d result \/ d x.*2304/, await view("results"));
  },

  async "a gradient is debugged from its lens, with values in the source"() {
    await code.open("main.slang", 13, 1);
    await press("F9");
    await code.lens("Debug gradient", 0, isPicking);
    await code.page.locator(".quick-input-box input").fill("2");
    await press("Enter");
    await code.shows(".debug-call-stack .stack-frame", "raise");
    await code.shows(".debug-variables .monaco-list-row", /x =\s*2$/);
    await press("F5");
    await code.shows(".debug-variables .monaco-list-row", /x =\s*8$/);
    await press("F5");
    await code.shows(".debug-call-stack .stack-frame", "raise (reverse sweep)");
    await code.shows(".view-line", /x\s=\s512\s\(∇\s1\)/);
    await press("F5");
    await code.shows(".view-line", /x\s=\s8\s\(∇\s192\)/);
    await code.page.getByRole("button", { name: "Step Back" }).click();
    await code.shows(".pane-header", "Paused on step");
    await code.photograph("debugger");
    await stopDebugging();
    await code.command("Remove All Breakpoints");
  },

  async "a result leads to the thread that wrote it, and a NaN to its origin"() {
    fs.writeFileSync(
      `${code.folder}/roots.slang`,
      `//TEST_INPUT: ubuffer(count=4, stride=4):out,name=roots
      RWStructuredBuffer<float> roots;
      float root(float x) { return sqrt(x); }
      [numthreads(4, 1, 1)] void computeMain(uint id : SV_DispatchThreadID) { roots[3 - id] = root(2.0 - id); }`,
    );
    await code.open("roots.slang");
    await code.command("patois: Run Kernel or Job");
    const frame = await view("results");
    await code.click("td", "1.414", frame);
    await code.shows(".debug-variables .monaco-list-row", /id =\s*0$/);
    await stopDebugging();

    await code.click("button", "Find where the NaN", frame);
    await code.shows(".exception-widget", "sqrt(-1) gives nan, in thread (3, 0, 0)");
    await code.shows(".debug-variables .monaco-list-row", /x =\s*-1$/);
    await stopDebugging();

    await code.open("roots.slang");
    await code.lens(/^Debug$/, 0, isPicking);
    await code.page.locator(".quick-input-box input").fill("9");
    await press("Enter");
    await code.shows(".debug-variables .monaco-list-row", /x =\s*9$/);
    await stopDebugging();
    await code.command("View: Close Editor");
    fs.rmSync(`${code.folder}/roots.slang`);
    await code.command("View: Toggle Panel Visibility");
    await code.open("main.slang");
  },

  async "generated code opens beside the source"() {
    await code.lens("Code", 0, isPicking);
    await code.pick("CUDA");
    await code.shows(".tab.active", "raise.backward.cu");
    await code.shows(
      ".editor-group-container:has(.tab[aria-label^='raise.backward']) .view-line",
      /typedef|struct|#|__/,
    );
    await code.photograph("code");
  },

  async "gradient checks and test lines are in the Testing view"() {
    await code.command("File: Save All Files");
    await code.command("Testing: Focus on Test Explorer View");
    await code.shows(".test-explorer .monaco-list-row", "curves.slang");
    await code.command("Test: Run All Tests");
    await code.shows(".result-summary", "3/4");
    await code.open("curves.slang");
    await code.shows(".monaco-editor", /halveBackward\sis\swrong/);
    await code.photograph("tests");
  },

  async "a job file has diagnostics, a schema and a lens"() {
    fs.cpSync("../../examples", `${code.folder}/examples`, { recursive: true });
    await code.open("material.job.json", 10, 6);
    await code.page.keyboard.type("x");
    await code.page.locator(".squiggly-error").first().waitFor({ state: "attached" });
    await press("F8");
    await code.shows(".marker-widget", "there is no data 'errors'");
    await press("Escape");
    await code.open("material.job.json", 10, 6);
    await press("Delete");
    await code.command("patois: Run Kernel or Job");
    await code.shows("section", /found.*0\.800/, await view("results"));
    await code.open("material.job.json", 3, 4);
    await code.page.keyboard.type("x");
    await code.command("Problems: Focus on Problems View");
    await code.shows(".markers-panel .monaco-list-row", "Property xversion is not allowed");
    await code.open("material.job.json");
    await code.command("File: Revert File");
  },

  async "settings files have a schema"() {
    fs.writeFileSync(`${code.folder}/patois.json`, '{ "": 1 }');
    await code.open("patois.json", 1, 4);
    await code.command("Trigger Suggest");
    await eventually(async () => {
      await press("Control+Space");
      await code.page.locator(".suggest-widget .monaco-list-row", { hasText: "budgets" }).waitFor({ timeout: 5000 });
      return true;
    });
    await press("Escape");
    fs.writeFileSync(`${code.folder}/patois.json`, "{}");
  },

  ...viewSteps(code),

  async "a missing or crashing server says what to do"() {
    await code.open("main.slang");
    code.configure({ "patois.path": "/nowhere/patois" });
    await code.shows(".notification-list-item", "set patois.path");
    const crashing = `${code.home}/crashing`;
    fs.writeFileSync(
      crashing,
      `#!/bin/sh\n[ $1 = lsp ] && exec timeout -s KILL 3 '${process.env.PATOIS}' lsp\necho patois\n`,
      { mode: 0o755 },
    );
    code.configure({ "patois.path": crashing });
    await code.shows(".notification-list-item", /crashed 3 times|Cannot start '[^']*crashing/);
    code.configure({ "patois.path": "" });
    await code.shows(".squiggly-error", "");
  },
};

// WebAssembly starts no other program, and a web worker no executable.
if (code.wasmHost) delete steps["slangc's figures are beside ours until the next edit"];
if (code.wasmHost === "worker") delete steps["a missing or crashing server says what to do"];

try {
  // STEPS, a pattern, chooses among the steps that stand alone.
  const only = process.env.STEPS;
  await code.start("project", only ? { "security.workspace.trust.enabled": false } : {});
  for (const [name, step] of Object.entries(steps)) {
    if (only && !RegExp(only).test(name)) continue;
    console.log(name);
    await step();
  }
} catch (failure) {
  if (code.page) console.log(code.logs());
  await code.page?.screenshot({ path: path.resolve(process.env.PATOIS, "../../vscode-failure.png") });
  throw failure;
} finally {
  await code.stop();
}

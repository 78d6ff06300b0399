// Steps in which a view must agree with the text as it is. Each stands alone, in files of its own.
import assert from "node:assert/strict";
import fs from "node:fs";
import { previewSteps } from "./vscode_preview.mjs";
import { wasmSteps } from "./vscode_wasm.mjs";
import { eventually } from "./chromium.mjs";

const loop = (name, rounds) => `[Differentiable]
float ${name}(float x) { for (int i = 0; i < ${rounds}; i++) x = sin(x) * x; return x; }
`;

/** Gives each step a folder and an empty window, and removes what it wrote. */
function standingAlone(code, steps) {
  const folder = `${code.folder}/views`;
  const write = (name, text) => fs.writeFileSync(`${folder}/${name}`, text);
  const alone = (step) => async () => {
    fs.mkdirSync(folder, { recursive: true });
    write("patois.json", "{}");
    await step(write);
    await code.command("File: Save All Files");
    await code.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
    await code.command("View: Close All Editors");
    await code.command("Notifications: Clear All Notifications");
    fs.rmSync(folder, { recursive: true });
  };
  return Object.fromEntries(Object.entries(steps).map(([name, step]) => [name, alone(step)]));
}

export function viewSteps(code) {
  const press = (key) => code.page.keyboard.press(key);
  const view = (name) => eventually(() => code.frameOf(name));
  const isPicking = () => code.page.locator(".quick-input-widget").isVisible();
  const editorOf = (tab) => `.editor-group-container:has(.tab.active[aria-label^='${tab}']) .view-line`;
  const runTestsOfFile = async (summary) => {
    await code.command("Testing: Focus on Test Explorer View");
    await code.command("View: Focus First Editor Group");
    await code.command("Test: Run Tests in Current File");
    await code.shows(".result-summary", summary);
  };

  return standingAlone(code, {
    ...(code.wasmHost ? wasmSteps(code) : previewSteps(code)),
    async "view: tests run on the unsaved text, diagnostic tests and custom derivatives among them"(write) {
      write(
        "tested.slang",
        `//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
// CHECK: 42
//TEST_INPUT: ubuffer(data=[0], stride=4):out,name=answer
RWStructuredBuffer<int> answer;
[numthreads(1, 1, 1)] void computeMain() {
answer[0] = 42; }
//DIAGNOSTIC_TEST:SIMPLE(diag=WRONG):
//WRONG: E30015
[BackwardDerivative(halveBackward)] float halve(float x) { return x / 2; }
void halveBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d * 2); }
`,
      );
      await code.open("tested.slang");
      await code.shows(".codelens-decoration a", "Check gradient");
      await code.page.locator(".testing-run-glyph").nth(2).waitFor();
      await runTestsOfFile("1/3");

      await code.open("tested.slang", 6, 13);
      await press("Delete");
      await runTestsOfFile("0/3");
    },

    async "view: a profile stands beside the bytes, until an edit"(write) {
      write(
        "profiled.slang",
        `${loop("costly", 8)}//TEST_INPUT: ubuffer(data=[0.5], stride=4):out,name=slope
RWStructuredBuffer<float> slope;
[shader("compute")] [numthreads(1, 1, 1)] void main() { var x = diffPair(slope[0]); bwd_diff(costly)(x, 1); slope[0] = x.d; }
`,
      );
      await code.open("profiled.slang");
      await code.shows(".codelens-decoration a", /stores \d+ bytes/);
      await code.command("patois: Profile the Kernel");
      const work = /\d+%\sof\sthe\swork/;
      await code.shows(".view-line", /sin\(x\).*\d+%\sof\sthe\swork/);

      await code.page.keyboard.type(" ");
      await code.page.locator(".view-line").filter({ hasText: work }).first().waitFor({ state: "detached" });
    },

    async "view: a budget that is passed is a problem, and the lens keeps its bytes"(write) {
      write("patois.json", '{ "budgets": { "costly": 4 } }');
      write("costly.slang", loop("costly", 8));
      await code.open("costly.slang");
      await code.shows(".codelens-decoration a", /stores \d+ bytes/);
      await code.command("Problems: Focus on Problems View");
      await code.shows(".markers-panel .monaco-list-row", /budget is 4.*E93010/);
    },

    async "view: the checkpoint picture follows an import on disk, and keeps file names whole"(write) {
      const part = (rounds) => write("a_part_with_a_long_name.slang", loop("inner", rounds));
      part(8);
      write(
        "whole.slang",
        "import a_part_with_a_long_name;\n[Differentiable] float outer(float x) { return sin(inner(x)); }\n",
      );
      await code.open("whole.slang");
      await code.command("patois: Show Checkpoints");
      const frame = await view("checkpoints");
      const place = await code.shows("td", "a_part_with_a_long_name.slang:2", frame);
      const lineCount = await place.evaluate((cell) => {
        const range = cell.ownerDocument.createRange();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
      });
      assert.equal(lineCount, 1);

      part(16);
      await code.shows("h2 .more", /\+\d+ B/, frame);
    },

    async "view: the code of an overload is its own, and is new when its tab comes back"(write) {
      write(
        "twice.slang",
        `[Differentiable] float scale(float x) { return x * 3; }
[Differentiable] float2 scale(float2 x) { return x *
1234; }
`,
      );
      await code.open("twice.slang");
      await code.lens("Code", 1, isPicking);
      await code.pick("WGSL");
      await code.shows(editorOf("scale.backward.wgsl"), "1234");
      await code.command("View: Join All Editor Groups");
      await code.open("twice.slang", 3, 1);
      await code.page.keyboard.type("9");
      await code.page.waitForTimeout(1000);
      await code.click(".tab", "scale.backward.wgsl");
      await code.shows(editorOf("scale.backward.wgsl"), "91234");
    },

    async "view: a run keeps its device and every digit, and takes bindings as people type them"(write) {
      write(
        "wide.slang",
        `import faulty;
//TEST_INPUT: ubuffer(data=[0 0], stride=8):out,name=wide
RWStructuredBuffer<int64_t> wide;
RWStructuredBuffer<float> result;
uniform float gain;
[numthreads(1, 1, 1)] void computeMain() {
wide[0] = 1311768467294899695ll; result[1] = -1.2345e-9 * gain; if (gain > 1) overrun(result); }
`,
      );
      write("faulty.slang", "\nvoid overrun(RWStructuredBuffer<float> all) { all[999] = 1; }\n");
      await code.open("wide.slang");
      await code.lens(/Run$/, 0, () => code.frameOf("results"));
      const frame = await view("results");
      const bind = frame.locator("[name=bind]");
      await code.shows("td, .failure", /./, frame);
      await bind.fill(await bind.getAttribute("placeholder"));
      await code.click("button", "Run", frame);
      await code.shows("td", /^1311768467294899695$/, frame);
      const label = await code.shows("svg text", /^-6.17\de-10$/, frame);
      assert.ok((await label.evaluate((text) => text.getBBox().x)) >= 0);

      await bind.fill("gain = 2\nresult = zeros:64");
      await code.click("button", "Run", frame);
      await code.shows(".warning", "faulty.slang:2", frame);

      await bind.fill("gain=.5, result=zeros:2");
      const device = code.wasmHost ? "interpreter" : "vulkan";
      await frame.locator(`option[value=${device}]`).waitFor({ state: "attached" });
      await frame.locator("[name=device]").selectOption(device);
      await code.click("button", "Run", frame);
      await code.shows("p", `Ran on ${device}`, frame);
      await code.closeView("results");
      await code.lens(/Run$/, 0, () => code.frameOf("results"));
      await code.shows("p", `Ran on ${device}`, await view("results"));
    },

    async "view: a call takes numbers as Slang has them, and a gradient check can be cancelled"(write) {
      write(
        "slow.slang",
        `[Differentiable] float slow(float x) { if (x != 0.5) spin(x); return 3 * x; }
RWStructuredBuffer<float> turns;
[TreatAsDifferentiable] void spin(no_diff float x) { while (x == x) turns[0] += 1; }
[Differentiable] float triple(float x) { return 3 * x; }
`,
      );
      await code.open("slow.slang");
      await code.lens("Call", 1, isPicking);
      await code.page.locator(".quick-input-box input").fill(".5");
      await press("Enter");
      await code.shows("td", /^1.5$/, await view("results"));

      await code.lens("Check gradient", 0, () => code.page.locator(".notification-list-item").first().isVisible());
      await code.click(".notification-list-item .monaco-button", "Cancel");
      await code.shows(".notification-list-item", "Cancelled");
    },

    async "view: the check task fills the Problems view, with the editor's macros"(write) {
      // On a busy machine VS Code may lose the last file that a task reports.
      for (const name of ["Open", "Closed", "Last"])
        write(
          `needy${name}.slang`,
          `#ifdef GIVEN\nint seen = with${name};\n#else\nint seen = without${name};\n#endif\n`,
        );
      code.configure({ "slang.predefinedMacros": ["GIVEN"] });
      await code.open("needyOpen.slang");
      await code.command("Problems: Focus on Problems View");
      await code.shows(".markers-panel .monaco-list-row", "cannot find 'withOpen'");

      fs.rmSync(`${code.folder}/views/patois.json`);
      // The list closes if a view takes the focus meanwhile.
      await eventually(async () => {
        await code.command("Tasks: Run Build Task");
        await code.page
          .locator(".quick-input-list .monaco-list-row", { hasText: "patois: check" })
          .first()
          .click({ timeout: 15000 });
        return true;
      });
      await code.shows(".xterm-rows", /withClosed/);
      await code.command("Problems: Focus on Problems View");
      await code.shows(".markers-panel .monaco-list-row", "cannot find 'withClosed'");
      code.configure({});
    },

    async "view: a layout follows its struct, and is written for the host"(write) {
      write("lit.slang", "struct Light { float gain;\nfloat3 colour; }\nConstantBuffer<Light> light;\n");
      await code.open("lit.slang", 1, 9);
      await code.command("patois: Show Layout");
      const frame = await view("layout");
      await code.shows("section", /32 bytes, of which 16 are padding.*light in SPIR-V/, frame);
      await code.open("lit.slang", 2, 1);
      await code.page.keyboard.type("float range; ");
      await code.shows("section", /32 bytes, of which 12 are padding/, frame);
      await code.photograph("layout");
      await code.click("button", "Write for the host", frame);
      await code.shows(editorOf("Light.hpp"), /offsetof\(Light,\scolour\)\s==\s16/);
    },

    async "view: a refactoring asks for its name, and a header for its includer"(write) {
      write("shared.slangh", "int twice(int n) {\nreturn\nn * FACTOR\n; }\n");
      write("fine.slang", '#define FACTOR 2\n#include "shared.slangh"\n');
      write("bare.slang", '#include "shared.slangh"\n');
      await code.open("shared.slangh", 3, 1);
      await code.lens("Seen through bare.slang", 0, isPicking);
      await code.pick("fine.slang");
      await code.shows(".codelens-decoration a", "Seen through fine.slang");

      await code.open("shared.slangh", 3, 1);
      await press("Shift+End");
      await code.command("Refactor...");
      await code.shows(".action-widget .monaco-list-row", "Extract a variable");
      await press("Enter");
      await code.shows(".quick-input-title", "Name of the variable");
      await code.page.locator(".quick-input-box input").fill("doubled");
      await press("Enter");
      await code.shows(".view-line", /const\sint\sdoubled\s=\sn\s\*\sFACTOR;/);
    },

    async "view: HLSL files are served, unless that is turned off"(write) {
      write("plain.hlsl", "float4 tint = absentInHlsl;\n");
      write("unreal.usf", "float4 tint = absentInUnreal;\n");
      await code.open("plain.hlsl");
      await code.page.locator(".squiggly-error").waitFor({ state: "attached" });
      await code.open("unreal.usf");
      await code.command("Problems: Focus on Problems View");
      const row = await code.shows(".markers-panel .monaco-list-row", "cannot find 'absentInUnreal'");
      code.configure({ "patois.hlsl": "off" });
      await row.waitFor({ state: "hidden" });
      code.configure({});
    },
  });
}

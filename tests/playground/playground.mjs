// The playground, as a reader uses it. PATOIS is the web build's command, beside its site; NATIVE is the native one.
import assert from "node:assert/strict";
import path from "node:path";
import { eventually } from "../editors/chromium.mjs";
import { Browser } from "./browser.mjs";
import { editingSteps } from "./editing.mjs";
import { exampleOf, numberSteps } from "./numbers.mjs";
import { sharingSteps } from "./sharing.mjs";

const endless = (body) => `//TEST_INPUT: ubuffer(data=[0 0], stride=4):out,name=result
RWStructuredBuffer<float> result;
groupshared float kept;
[numthreads(1, 1, 1)] void spin(uint id : SV_GroupID) { float x = 1; while (id < 5) { ${body} } result[0] = x; }
`;

const viewSteps = {
  async "the gradient check names a wrong derivative, and follows its mending"(reader) {
    await reader.choose("softplus");
    await reader.shows(".gradients .failed", "The custom derivative softplusBackward is wrong.");
    await reader.photograph("gradients");
    await reader.click(".gradients .link", "Go to line");
    await reader.shows(".active-line-number", /^9$/);
    await reader.write(exampleOf("softplus").replace("exp(x.p)", "exp(-x.p)"));
    await reader.shows(".gradients", "2 of 2 pass");
    await reader.click("#reset", "Reset");
  },

  async "lenses and hints say what is stored, and the checkpoint view marks what an edit saves"(reader) {
    const view = reader.view("checkpoints");
    await reader.choose("swing");
    await reader.tab("Code");
    await reader.click(".codelens-decoration a", "stores 1600 bytes");
    await reader.shows("#editor .view-line", "stores state");
    await reader.shows(".advice", "PreferRecompute", view);
    await reader.photograph("checkpoints");
    await reader.write(exampleOf("swing").replace("\n[PreferCheckpoint]", "\n[PreferRecompute]"));
    await reader.shows(".less", "1,200 B", view);
    await reader.click("h2 .name", "finalAngle", view);
    await reader.shows(".active-line-number", /^18$/);
    await reader.click("#reset", "Reset");
  },

  async "each target's code shows"(reader) {
    const [target, subject] = [0, 1].map((index) => reader.page.locator(".code select").nth(index));
    await reader.tab("Code");
    await reader.shows(".code .view-line", "@group(0)");
    await reader.photograph("code");

    await reader.choose("own");
    await reader.tab("Code");
    const signs = {
      cuda: "CUDA|__",
      hlsl: "RWStructuredBuffer",
      glsl: "#version",
      metal: "metal_stdlib",
      "spirv-asm": "OpCapability",
      ir: "%",
      wgsl: "@compute",
    };
    assert.equal(await target.locator("option").count(), Object.keys(signs).length);
    for (const [name, sign] of Object.entries(signs)) {
      await target.selectOption(name);
      await reader.shows(".code .view-line", RegExp(sign));
    }
    await subject.selectOption("bwd_diff(f)");
    await eventually(async () => !(await reader.page.locator(".code .view-lines").textContent()).includes("slopes"));
    assert.ok(await reader.page.locator(".code .failure").isHidden());
  },

  async "a picture shows NaN, stays through an error, and refuses what needs a rasteriser"(reader) {
    const view = reader.view("preview");
    const shader = (body) =>
      `struct Input { float4 at : SV_Position; }\n[shader("fragment")] float4 paint(Input input) : SV_Target { ${body} }`;
    const isMagenta = async () => String([...(await reader.colors()).subarray(0, 4)]) === "255,0,255,255";
    await reader.choose("own");
    await reader.write(shader("return asfloat(0x7FC00000 + uint(input.at.x));"));
    await reader.tab("Picture");
    await reader.shows(".legend", "paint", view);
    assert.ok(await isMagenta());

    for (const [body, message] of [
      ["return absent;", "main.slang:2:"],
      ["return ddx(input.at);", "across fragments"],
    ]) {
      await reader.write(shader(body));
      await reader.shows(".failure", message, view);
      assert.ok(await isMagenta());
    }
  },

  async "an endless kernel leaves WebGPU, and is cancelled"(reader) {
    const view = reader.view("results");
    await reader.choose("own");
    for (const body of [
      "x = sin(x); result[1] = x;",
      "kept = x; GroupMemoryBarrierWithGroupSync(); result[1] += kept;",
    ]) {
      await reader.write(endless(body));
      await reader.shows("#fallback", "a loop ran too long");
      await reader.shows(".progress", "running on the interpreter", view);
      await reader.click("button", "Cancel", view);
      await reader.shows(".failure", "Cancelled.", view);
    }

    await reader.tab("Picture");
    await reader.write(
      `uniform float gain;\n[shader("fragment")] float4 spin(float2 uv : TEXCOORD) : SV_Target { while (gain >= 0) uv = sin(uv); return uv.x; }`,
    );
    await reader.shows("#fallback", "a loop ran too long");
    await reader.click("button", "Stop", reader.view("preview"));
    await reader.shows(".failure", "Stopped.", reader.view("preview"));

    await reader.click("#reset", "Reset");
    await reader.shows("#cover", "Nothing here draws");
    assert.equal((await reader.results()).device, "WebGPU");
  },
};

/** How much redder the hull is than the water under it, in one tile. A diagonal edge cannot tell them apart. */
const sharpnessOf = (colors) => {
  const redAt = (x, y) => colors[4 * (256 * y + x)];
  return redAt(110, 227) - redAt(98, 236);
};

const openingSteps = {
  async "it opens on a lost gradient, whose fix lets the picture fit"(_, browser) {
    const reader = await browser.visit();
    await reader.shows("#problems", "loses its derivative in 'Edge'");
    await reader.shows(".legend", "fit", reader.view("preview"));
    await eventually(async () => (await reader.colors())[4 * (256 * 215 + 100)] > 180);
    assert.ok(sharpnessOf(await reader.colors()) < 60);
    await reader.photograph("opening");

    await reader.click("#guide button", "Make 'Edge' IDifferentiable");
    await reader.shows("#guide", "The gradient flows");
    await eventually(async () => sharpnessOf(await reader.colors()) > 140);
    assert.ok(await reader.page.locator("#fallback").isHidden());
    await reader.photograph("fixed");
    await reader.page.context().close();
  },

  async "without WebGPU and without storage it still works, and says so"(_, browser) {
    const script = `delete Navigator.prototype.gpu; Storage.prototype.setItem = () => { throw new Error("full"); };`;
    const reader = await browser.visit(undefined, { script, reducedMotion: "reduce" });
    await reader.shows(".legend", "fit", reader.view("preview"));
    await reader.shows("#device", "No WebGPU here");
    await reader.shows("#notice", "does not keep your work");
    await reader.page.context().close();
  },
};

const browser = new Browser();
try {
  await browser.start();
  const reader = await browser.visit(undefined, { reducedMotion: "reduce" });
  await reader.shows("#problems", "warning");

  // STEPS, a pattern, chooses among them.
  const steps = { ...openingSteps, ...numberSteps, ...viewSteps, ...editingSteps, ...sharingSteps };
  for (const [name, step] of Object.entries(steps).filter(([name]) => RegExp(process.env.STEPS ?? "").test(name))) {
    const started = Date.now();
    await step(reader, browser);
    console.log(`${name} (${Date.now() - started} ms)`);
    assert.deepEqual(browser.faults, []);
  }
} catch (failure) {
  console.log(browser.faults.join("\n"));
  const page = browser.chromium?.contexts().at(-1)?.pages()[0];
  await page?.screenshot({ path: path.resolve(process.env.PATOIS, "../../playground-failure.png") });
  throw failure;
} finally {
  await browser.stop();
}

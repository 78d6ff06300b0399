// The page's numbers on both of its devices, held against the native build's on the CPU.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { eventually } from "../editors/chromium.mjs";

const read = (name) => fs.readFileSync(new URL(name, import.meta.url), "utf8");
export const exampleOf = (id) =>
  read(["fit", "ripples"].includes(id) ? `../../examples/${id}.slang` : `../../web/playground/examples/${id}.slang`);
const fixedTiles = exampleOf("tiles").replace("struct Edge", "$& : IDifferentiable");

function native(source, groups, bindings, ...more) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "patois-playground-"));
  try {
    fs.writeFileSync(path.join(folder, "main.slang"), source);
    fs.copyFileSync(new URL("../../examples/harbour.png", import.meta.url), path.join(folder, "harbour.png"));
    const words = [
      "run",
      "main.slang",
      "--device",
      "cpu",
      "--print",
      "json",
      "--groups",
      groups,
      ...bindings.map((each) => `--bind=${each}`),
      ...more,
    ];
    return JSON.parse(execFileSync(process.env.NATIVE, words, { cwd: folder, maxBuffer: Infinity, stdio: "pipe" }))
      .outputs;
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** WGSL lets a sine be wrong by 2^-11, and SwiftShader makes use of that. */
const tolerances = { webgpu: 2e-3, interpreter: 1e-5 };

function assertClose(found, wanted, tolerance, what) {
  assert.equal(found.length, wanted.length, what);
  assert.ok(wanted.some(Boolean), `${what} is all zeros`);
  const isClose = (value, index) =>
    found[index] === value || Math.abs(found[index] - value) <= tolerance * Math.max(1, Math.abs(value));
  const first = wanted.findIndex((value, index) => !isClose(value, index));
  assert.equal(first, -1, `${what}[${first}] is ${found[first]}, and ${wanted[first]} on the CPU`);
}

async function compareResults(reader, what, wanted) {
  for (const [device, name] of [
    ["interpreter", "the interpreter"],
    ["webgpu", "WebGPU"],
  ]) {
    await reader.tab("Results");
    await reader.device(device);
    const result = await reader.results();
    assert.equal(result.device, name, await reader.page.locator("#fallback").textContent());
    assert.deepEqual(Object.keys(result.outputs).sort(), Object.keys(wanted).sort());
    for (const output of Object.keys(wanted))
      assertClose(result.outputs[output], wanted[output], tolerances[device], `${what} on ${name}: ${output}`);
  }
}

async function comparePicture(reader, what, wanted) {
  const bytes = wanted.map((value, index) => (index % 4 === 3 ? 255 : 255 * Math.min(Math.max(value, 0), 1)));
  await eventually(async () => {
    const colors = await reader.colors();
    assert.equal(colors.length, bytes.length);
    const first = bytes.findIndex((byte, index) => Math.abs(colors[index] - byte) > 1.5);
    assert.equal(first, -1, `${what}: byte ${first} is ${colors[first]}, and ${bytes[first]} on the CPU`);
    return true;
  });
  assert.ok(await reader.page.locator("#fallback").isHidden());
}

/** For a reader who prefers reduced motion, so that no picture plays by itself. */
export const numberSteps = {
  async "each example's kernel gives the native CPU's numbers, on WebGPU and on the interpreter"(reader) {
    const listed = await reader.page
      .locator("#sheets option")
      .evaluateAll((options) => options.map(({ value }) => value));
    // The next steps have the two with a picture.
    for (const id of listed.filter((id) => !["tiles", "ripples"].includes(id))) {
      await reader.choose(id);
      await compareResults(reader, id, native(exampleOf(id), "1,1,1", []));
    }
    await reader.choose("softplus");
    await reader.results();
    await reader.photograph("results");
  },

  async "the fit takes the native CPU's steps, and keeps its tiles from frame to frame"(reader) {
    const afterSteps = (count) =>
      native(fixedTiles, "16,16,1", ["photo=harbour.png", "picture=zeros:256x256"], "--repeat", String(count));
    const [first, third] = [afterSteps(1), afterSteps(3)];
    await reader.choose("tiles");
    await reader.click("#problems .fix", "IDifferentiable");
    await reader.shows("#problems", "No problems");

    for (const device of ["interpreter", "webgpu"]) {
      await reader.tab("Picture");
      await reader.device(device);
      await comparePicture(reader, `the first frame on ${device}`, first.picture);
      // Each click asks for a frame, and the second leaves it paused.
      await (
        await reader.shows("button", "Play", reader.view("preview"))
      ).evaluate((play) => {
        play.click();
        play.click();
      });
      await comparePicture(reader, `a later frame on ${device}`, third.picture);
    }
  },

  async "the fragment shader draws the native CPU's picture, and its controls change it"(reader) {
    const kernel = `${exampleOf("ripples")}
      RWTexture2D<float4> image;
      [numthreads(8, 8, 1)] void paint(uint2 at : SV_DispatchThreadID) { image[at] = ripples((at + 0.5) / 64.0); }`;
    const { image } = native(kernel, "8,8,1", ["image=zeros:64x64", "time=0.25", "fading=1.5"], "-entry", "paint");
    const view = reader.view("preview");
    await reader.choose("ripples");
    await reader.shows(".legend", "ripples", view);
    await reader.photograph("ripples");

    for (const device of ["interpreter", "webgpu"]) {
      await reader.device(device);
      await reader.shows(".legend", "ripples", view);
      await view.locator("[aria-label=Size]").selectOption("64x64");
      await view.locator("[aria-label=Time]").fill("0.25");
      await view.locator("[type=number][aria-label=fading]").fill("1.5");
      await comparePicture(reader, `ripples on ${device}`, image);

      await view.locator("canvas").press("ArrowRight");
      const text = await (await reader.shows(".pixel", "(33, 32) = ", view)).textContent();
      const first = 4 * (32 * 64 + 33);
      assertClose(
        JSON.parse(`[${text.split("=")[1]}]`),
        image.slice(first, first + 4),
        Math.max(tolerances[device], 1e-4),
        "the pixel",
      );
    }
  },

  async "every kind of parameter has its layout on WebGPU"(reader) {
    const bindings = [
      "constants=[2, 3, 4, 5]",
      "block=[6, 7, 8, 9]",
      "points=[1, 2, 3, 4, 5, 6]",
      "parts=zeros:3",
      "raw=[1, 2]",
      "target=harbour.png",
      "marks=zeros:2x3",
      "shift=3",
      "bias=10",
      "spread=[20, 30]",
      "odd=[3, 4]",
    ];
    await reader.choose("own");
    await reader.write(read("bindings.slang"));
    const view = reader.view("results");
    await reader.shows("h1", "mix", view);
    await reader.shows(".failure", "nothing binds", view);
    await view.locator("[name=bind]").fill(bindings.join("\n"));
    await reader.click("form button", "Run", view);
    await compareResults(reader, "bindings", native(read("bindings.slang"), "1,1,1", bindings));
    await reader.click("#reset", "Reset");
  },
};

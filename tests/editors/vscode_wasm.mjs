// Steps for the universal extension, which runs patois as WebAssembly.
import fs from "node:fs";
import { eventually } from "./chromium.mjs";

const job = {
  source: "copy.slang",
  data: { picture: { type: "float4", file: "a harbour.png" }, size: { type: "float", values: [0] } },
  tasks: [
    { kernel: "measure", threads: 1, bind: { picture: "picture", size: "size" } },
    { save: "size", file: "size.npy" },
  ],
};

export const wasmSteps = (code) => ({
  async "wasm: what needs a native device says so"(write) {
    write("plain.slang", "RWStructuredBuffer<float> all;\n[numthreads(1, 1, 1)] void computeMain() { all[0] = 1; }\n");
    await code.open("plain.slang");
    await code.shows(".codelens-decoration a", "Run on");
    await code.command("patois: Preview the Picture");
    await code.shows(".notification-list-item", "needs a native build");
    await code.command("patois: Run on a Device");
    await code.pick("Vulkan needs a native build");
    await code.shows(".failure", "Vulkan needs a native build", await eventually(() => code.frameOf("results")));
  },

  async "wasm: a header and a picture are read, a job saves, and the library opens"(write) {
    write("gain.inc", "static const float gain = 2;\n");
    write(
      "copy.slang",
      `#include "gain.inc"
Texture2D<float4> picture; RWStructuredBuffer<float> size;
[shader("compute")] [numthreads(1, 1, 1)] void measure() { uint w, h; picture.GetDimensions(w, h); size[0] =
max(w, h) * gain; }
`,
    );
    fs.cpSync("../../examples/harbour.png", `${code.folder}/views/a harbour.png`);
    write("copy.job.json", JSON.stringify(job));
    await code.open("copy.job.json");
    await code.command("patois: Run Kernel or Job");
    const side = Math.max(...[16, 20].map((at) => fs.readFileSync("../../examples/harbour.png").readUInt32BE(at)));
    await eventually(() => {
      const saved = fs.readFileSync(`${code.folder}/views/size.npy`);
      return saved.readFloatLE(saved.length - 4) === 2 * side;
    });

    await code.open("copy.slang", 4, 2);
    await code.page.keyboard.press("F12");
    await code.shows(".view-line", /__intrinsic\(Max\)/);
  },
});

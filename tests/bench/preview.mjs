// Times a keystroke's way to a 512 by 512 preview in code-server, beside `patois draw` of the same shader. The two take
// turns, and no two shaders are the same, so that the driver's cache helps neither: PATOIS=EXECUTABLE node preview.mjs
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { eventually } from "../editors/chromium.mjs";
import { Workbench } from "../editors/workbench.mjs";

const rounds = 15;
const examples = fileURLToPath(new URL("../../examples", import.meta.url));
const source = fs.readFileSync(`${examples}/ripples.slang`, "utf8");
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

function drawAlone(folder, round) {
  fs.writeFileSync(`${folder}/alone.slang`, source.replace("0.7 +", `0.6${round} +`));
  const start = performance.now();
  execFileSync(process.env.PATOIS, ["draw", "alone.slang", "--size", "512x512", "-o", "alone.npy"], { cwd: folder });
  return performance.now() - start;
}

const code = new Workbench();
try {
  await code.start(examples, { "security.workspace.trust.enabled": false });
  const lines = source.split("\n");
  const line = lines.findIndex((text) => text.includes("0.7 +"));
  const column = lines[line].indexOf("0.7 +") + 4;
  await code.open("ripples.slang");
  await code.lens("Preview", 0, () => code.frameOf("preview"));
  const view = await eventually(() => code.frameOf("preview"));
  await code.shows(".legend", "ripples", view);
  await code.open("ripples.slang", line + 1, column);

  // Each script runs in the browser, whose frames share a clock.
  await code.page.evaluate("addEventListener('keydown', () => (globalThis.pressed = Date.now()), true)");
  const painted = `new Promise((resolve) => new MutationObserver(() => requestAnimationFrame(() => resolve(Date.now())))
    .observe(document.querySelector(".legend"), { childList: true }))`;
  const times = { edit: [], alone: [] };
  for (let round = 0; round < rounds; round++) {
    await view.evaluate(`void (globalThis.painted = ${painted})`);
    // A further digit, at the front, so that each number is another float.
    await code.page.keyboard.press(String(1 + (round % 9)));
    times.edit.push((await view.evaluate("painted")) - (await code.page.evaluate("pressed")));
    await code.page.keyboard.press("ArrowLeft");
    await pause(1500);
    times.alone.push(drawAlone(code.home, round));
  }

  const [edit, alone] = [median(times.edit), median(times.alone)];
  console.log(`medians: ${edit} ms from an edit, ${alone.toFixed(0)} ms alone; ${(edit / alone).toFixed(2)} times`);
} finally {
  await code.stop();
}

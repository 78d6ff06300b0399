// Takes the manual's pictures. From this folder: SCREENSHOTS=FOLDER PATOIS=EXECUTABLE node pictures.mjs
import fs from "node:fs";
import { eventually, Workbench } from "./workbench.mjs";

const code = new Workbench();
try {
  await code.start("../../examples", {
    "security.workspace.trust.enabled": false,
    "editor.inlayHints.maximumLength": 0,
    "slang.inlayHints.deducedTypes": false,
    "slang.inlayHints.parameterNames": false,
  });
  const source = /file=swing.slang\n([^`]*)/.exec(fs.readFileSync("../../docs/tutorial.md", "utf8"))[1];
  fs.writeFileSync(
    `${code.folder}/swing.slang`,
    source.replace("struct Pendulum", "struct Pendulum : IDifferentiable"),
  );
  await code.page.setViewportSize({ width: 1360, height: 680 });
  await code.command("View: Toggle Primary Side Bar Visibility");
  await code.open("swing.slang");
  await code.lens("stores", 1, () => code.frameOf("checkpoints"));
  const frame = await eventually(() => code.frameOf("checkpoints"));
  await code.shows(".advice", "PreferRecompute", frame);
  await code.photograph("advice");
  await code.open("swing.slang", 9, 8);
  await code.page.keyboard.press("Shift+End");
  await code.page.keyboard.type("Recompute]");
  await code.shows("h2 .less", "B", frame);
  await code.photograph("checkpoints");
  await frame.locator("h1").click();
  await code
    .command("patois: Compare Checkpoints with slangc")
    .then(() => code.shows("p", "slangc stores", frame))
    .then(() => code.photograph("slangc"));
  await code.open("splats.job.json");
  await code.lens(/Run$/, 0, () => code.frameOf("results"));
  const results = await eventually(() => code.frameOf("results"));
  await code.click("button", "Plot", results);
  await code.page.setViewportSize({ width: 1360, height: 900 });
  await code.photograph("results");
} finally {
  await code.stop();
}

// Takes the manual's pictures. From this folder: SCREENSHOTS=FOLDER PATOIS=EXECUTABLE node pictures.mjs
import fs from "node:fs";
import { eventually } from "./chromium.mjs";
import { Workbench } from "./workbench.mjs";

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

  await code.command("View: Close Editors in Other Groups");
  await code.open("ripples.slang");
  await code.lens("Preview", 0, () => code.frameOf("preview"));
  await code.shows(".legend", "ripples", await eventually(() => code.frameOf("preview")));
  await code.photograph("preview");

  const loss = /file=aim.slang\n([^`]*)/.exec(fs.readFileSync("../../docs/tutorial.md", "utf8"))[1];
  fs.writeFileSync(`${code.folder}/aim.slang`, loss);
  await code.page.setViewportSize({ width: 1200, height: 480 });
  await code.command("View: Close Editors in Other Groups");
  await code.open("aim.slang");
  await code.lens("Debug gradient", 1, () => code.page.locator(".quick-input-widget").isVisible());
  await code.page.locator(".quick-input-box input").fill("[0, 2]");
  await code.page.keyboard.press("Enter");
  await code.shows(".debug-call-stack .stack-frame", "miss");
  await code.page.keyboard.press("F5");
  await code.shows(".exception-widget", "on the way backwards");
  await code.page.keyboard.press("F10");
  await code.shows(".view-line", /∇\s-inf/);
  await code.command("View: Toggle Panel Visibility");
  await code.click(".pane-header", "Watch");
  await code.click(".pane-header", "Breakpoints");
  await code.click(".debug-variables .scope", "Gradients");
  await code.photograph("debugger");
} finally {
  await code.stop();
}

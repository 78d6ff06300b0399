// The live preview, held against what its canvas shows.
import assert from "node:assert/strict";
import { eventually } from "./chromium.mjs";

const shader = `uniform float gain; uniform float3 color; uniform float time; uniform float3 mouse;
[shader("fragment")] float4 paint(float2 uv : TEXCOORD) : SV_Target {
    if (uv.y > 0.75) return asfloat(0x7FC00000);
    if (uv.y > 0.5) return float4(color, 1);
    return float4(1.0 * gain * gain, time, mouse.x / 512, 1);
}
`;

export const previewSteps = (code) => ({
  async "view: the preview follows edits and inputs, and keeps its picture through an error"(write) {
    write("picture.slang", shader);
    await code.open("picture.slang");
    await code.lens("Preview", 0, () => code.frameOf("preview"));
    const view = await eventually(() => code.frameOf("preview"));
    const colorAt = (y) =>
      view.locator("canvas").evaluate((canvas, y) => [...canvas.getContext("2d").getImageData(9, y, 1, 1).data], y);
    const shows = (y, color) => eventually(async () => assert.deepEqual(await colorAt(y), [...color, 255]) ?? true);
    const field = (label) => view.locator(`input:not([type=range])[aria-label='${label}']`);

    await field("gain").fill("0.5");
    await field("Time").fill("0.2");
    await field("color").fill("#123456");
    await shows(9, [64, 51, 0]);
    await shows(300, [0x12, 0x34, 0x56]);
    await shows(500, [255, 0, 255]);

    await view.locator("[aria-label=Zoom]").selectOption("2x");
    await view.locator("canvas").click({ position: { x: 205, y: 21 } });
    await code.shows(".pixel", "(102, 10) = 0.25, 0.2, 0.2002, 1", view);

    await code.open("picture.slang", 5, 20);
    await code.page.keyboard.type("x");
    await code.shows(".failure", "picture.slang:5:", view);
    await shows(9, [64, 51, 51]);
    await code.page.keyboard.press("Backspace");
    await code.page.keyboard.press("Backspace");
    await code.page.keyboard.type("3");
    await shows(9, [191, 51, 51]);
    await view.locator(".failure").waitFor({ state: "hidden" });

    await view.locator("[aria-label=Derivative]").selectOption("gain");
    await code.shows(".pixel", "(102, 10) = 3, 0, 0, 0", view);
    await shows(9, [255, 0, 0]);

    await view.locator("[aria-label=Derivative]").selectOption("");
    await code.click("button", "Play", view);
    await shows(9, [191, 255, 51]);

    await code.closeView("preview");
  },
});

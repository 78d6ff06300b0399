// Work that is kept, and links.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

const markup = "<img src=x onerror=alert(1)>";
const shared = `// ${markup} é ∂
//TEST_INPUT: ubuffer(count=2, stride=4):out,name=sent
RWStructuredBuffer<float> sent;
/// ${markup} ![picture](x.png)
[Differentiable] float f(float x) { for (int i = 0; i < 9; i++) x = sin(x); /* ${markup} */ return x; }
#warning ${markup}
[numthreads(1, 1, 1)] void kernel() { sent[0] = 4711; printf("${markup}"); }
`;

const linkTo = (bytes) => `#v1.${gzipSync(bytes).toString("base64url")}`;

export const sharingSteps = {
  async "a link holds the code, which runs only on request, and stays text"(reader, browser) {
    const { page } = reader;
    await reader.choose("own");
    await reader.write(shared);
    await reader.click("#share", "Share");
    const link = await (await reader.shows("#link", "")).inputValue();
    await reader.photograph("share");
    await reader.press("Escape");
    await reader.write("// My own work");

    await page.goto("about:blank");
    await page.goto(link);
    await reader.shows("#editor .view-line", "é ∂");
    await reader.shows("#problems", markup);
    await reader.photograph("link");
    for (const view of ["Picture", "Gradients", "Results"]) {
      await reader.tab(view);
      await reader.shows("#cover", "has not run");
    }

    // Neither an edit nor a reload is a request.
    await reader.goTo(1);
    await page.keyboard.insertText("/* edited */ ");
    await page.reload();
    await reader.shows("#editor .view-line", "/* edited */");
    await reader.shows("#cover", "has not run");
    await reader.tab("Checkpoints");
    await reader.shows(".source", markup, reader.view("checkpoints"));
    assert.equal(await reader.heard("results", "start"), undefined);

    await reader.tab("Results");
    await reader.click("#cover button", "Run this code");
    await reader.shows("td", "4711", reader.view("results"));
    await reader.shows("pre", markup, reader.view("results"));
    await reader.shows("#fallback", "printf");

    await reader.goTo(5, 24);
    await reader.press("Control+k", "Control+i");
    await reader.shows(".monaco-hover", markup);
    for (const frame of page.frames()) assert.equal(await frame.locator("img[src^=x]").count(), 0);
    assert.equal(page.url(), browser.address);

    await reader.choose("own");
    await reader.shows("#editor .view-line", "My own work");
    await reader.shows("#sheets", "Link: img src=x");
  },

  async "a damaged link says so, and loses nothing"(reader, browser) {
    const { page } = reader;
    const whole = linkTo(JSON.stringify({ source: "// Whole", groups: "1", bind: [] }));
    const flipped = whole.slice(0, 30) + (whole[30] === "A" ? "B" : "A") + whole.slice(31);
    const huge = linkTo(JSON.stringify({ source: " ".repeat(1 << 24), groups: "1", bind: [] }));
    const stored = () => page.evaluate("({ ...localStorage })");
    const before = await stored();

    for (const fragment of [
      whole.slice(0, -6),
      flipped,
      "#v1.%%%",
      "#v2.AAAA",
      linkTo("null"),
      linkTo('{"source": 1}'),
      huge,
    ]) {
      await page.goto(browser.address + fragment);
      await reader.shows("#notice", "This link is damaged");
      await reader.click("#dismiss", "Dismiss");
    }
    assert.deepEqual(await stored(), before);
    await reader.shows("#editor .view-line", "My own work");

    await page.goto(browser.address + whole);
    await reader.shows("#editor .view-line", "// Whole");
  },
};

// The editor's features, each of which the server answers.
import assert from "node:assert/strict";
import { eventually } from "../editors/chromium.mjs";

const source = `/// Twice as much.
float twice(float amount) { return 2 * amount; }
float use(float3 given)
{
return twice(sqrt(given.x));
}
`;

export const editingSteps = {
  async "editing: diagnostics, fixes, completion, signatures, hover, definitions, rename, colours, formatting"(reader) {
    const { page } = reader;
    const line = (text) => reader.shows("#editor .view-line", text);
    await reader.choose("own");
    await reader.tab("Checkpoints");
    await reader.write(source.replace("return twice", "return twiec"));
    await reader.shows("#problems", /Line 5: error.*twiec/);
    await page.locator("#editor .squiggly-error").waitFor();

    await reader.goTo(5, 10);
    await reader.press("Control+.");
    await reader.shows(".action-widget .monaco-list-row", "twice");
    await reader.press("Enter");
    await reader.shows("#problems", "No problems");

    await reader.goTo(5, 26);
    await page.keyboard.type(" + leng");
    await reader.shows(".suggest-widget .monaco-list-row.focused", "length");
    await reader.press("Enter");
    await page.keyboard.type("(");
    await reader.shows(".parameter-hints-widget", "length");
    await page.keyboard.type("given)");
    await line("sqrt(given.x + length(given))");
    await reader.press("Escape");

    await reader.goTo(5, 10);
    await reader.press("Control+k", "Control+i");
    await reader.shows(".monaco-hover", "Twice as much.");
    await reader.photograph("hover");
    await reader.goTo(5, 10);
    await reader.press("F12");
    await reader.shows(".active-line-number", /^2$/);

    await reader.press("F2");
    await page.locator("input.rename-input").fill("doubled");
    await reader.press("Enter");
    await line("return doubled(");

    // Only the server knows that a name without a bracket after it is a function's.
    const colorOf = async (word) =>
      (await reader.shows("#editor .view-line span span", word)).evaluate((span) => span.className);
    await eventually(async () => (await colorOf(/^doubled$/)) !== (await colorOf(/amount/)));

    await reader.press("Control+Shift+i");
    await line(/^\s{4}return\sdoubled/);

    await reader.goTo(1);
    await reader.press("Control+f");
    await page.keyboard.type("sqrt");
    await reader.press("Escape", "ArrowLeft", "F12");
    await reader.shows("#library", "The standard library");
    await line("sqrt");
    await reader.click("#back", "Back");
    await line("doubled");
  },

  async "the keyboard leaves the editor, walks the tabs, and runs"(reader) {
    await reader.click("#reset", "Reset");
    await reader.goTo(1);
    await reader.press("Escape");
    await reader.shows("[role=tab]:focus", "Checkpoints");
    await reader.press("ArrowRight");
    await reader.shows("[role=tab][aria-selected=true]:focus", "Code");
    await reader.press("Control+Enter");
    await reader.shows("td", /^14$/, reader.view("results"));

    await reader.goTo(1);
    await reader.press("Control+z");
    await reader.shows("#editor .view-line", "doubled");
    await reader.shows("#cover", "There is no kernel");
    await reader.click("#reset", "Reset");
  },

  async "a narrow window needs no scrolling sideways"({ page }) {
    const wide = page.viewportSize();
    await page.setViewportSize({ width: 340, height: 700 });
    await eventually(() => page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    const [editor, panel] = await Promise.all(["#editor", "#panel"].map((id) => page.locator(id).boundingBox()));
    assert.ok(editor.width > 300 && panel.width > 300 && panel.y > editor.y + editor.height);
    await page.setViewportSize(wide);
  },
};

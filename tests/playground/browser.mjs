// The built site on a local port, below a folder as on a static host, in headless Chromium with WebGPU on SwiftShader.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { eventually, launchChromium, patience, User } from "../editors/chromium.mjs";

const site = path.resolve(process.env.PATOIS, "../../site");
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

function serve(request, response) {
  const name = request.url.replace("/patois/", "") || "index.html";
  if (!fs.readdirSync(site).includes(name)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": types[path.extname(name)] ?? "application/octet-stream" });
  fs.createReadStream(path.join(site, name)).pipe(response);
}

/** Runs in each frame before its scripts. It notes what a view is sent, and what the page's policy forbids. */
const listen = `
  addEventListener("message", ({ data }) => ((globalThis.heard ??= {})[data.kind] = data));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => reportError(new Error("forbidden: " + blockedURI)));`;

export class Browser {
  /** Errors that a page did not catch, and requests that failed or left the site. */
  faults = [];

  async start() {
    this.server = http.createServer(serve).listen(0, "127.0.0.1");
    await once(this.server, "listening");
    this.address = `http://127.0.0.1:${this.server.address().port}/patois/`;

    this.chromium = await launchChromium("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader");
  }

  async stop() {
    await this.chromium?.close();
    this.server?.close();
  }

  /** A reader with a browser profile of their own. `script` runs before the page's. */
  async visit(address = this.address, { script = "", ...options } = {}) {
    const context = await this.chromium.newContext({
      viewport: { width: 1280, height: 800 },
      locale: "en-US",
      ...options,
    });
    await context.addInitScript(`${listen}\n${script}`);
    context.on("weberror", (failure) => this.faults.push(failure.error().stack));
    context.on("request", (request) => {
      if (
        !request
          .url()
          .replace(/^blob:/, "")
          .startsWith(new URL(this.address).origin)
      )
        this.faults.push(`requested ${request.url()}`);
    });
    context.on("response", (response) => response.ok() || this.faults.push(`missing ${response.url()}`));

    const page = await context.newPage();
    page.setDefaultTimeout(patience);
    await page.goto(address);
    return new Reader(page);
  }
}

class Reader extends User {
  constructor(page) {
    super();
    this.page = page;
  }

  view(name) {
    return this.page.frameLocator(`iframe[title='The ${name} view']`);
  }

  tab(name) {
    return this.click("[role=tab]", name);
  }

  async choose(id) {
    await this.page.locator("#sheets").selectOption(id);
    await eventually(() => this.page.evaluate(`localStorage["patois.sheet"] === ${JSON.stringify(id)}`));
  }

  device(name) {
    return this.page.locator("#device").selectOption(name);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Puts the cursor in the source, counting from 1. */
  async goTo(line, column = 1) {
    await this.page.locator("#editor [role=textbox]").first().focus();
    await this.press("Control+Home", ...Array(line - 1).fill("ArrowDown"), ...Array(column - 1).fill("ArrowRight"));
  }

  /** Replaces the source, as pasting does. */
  async write(text) {
    await this.goTo(1);
    await this.press("Control+a");
    await this.page.evaluate((text) => {
      const clipboardData = new globalThis.DataTransfer();
      clipboardData.setData("text/plain", text);
      globalThis.document.activeElement.dispatchEvent(
        new globalThis.ClipboardEvent("paste", { clipboardData, bubbles: true }),
      );
    }, text);
    await this.shows("#editor .view-line", text.trim().split(/\s/).at(-1));
  }

  /** The last message of that kind that a view was sent. */
  heard(view, kind) {
    return this.view(view)
      .locator("body")
      .evaluate((_, kind) => globalThis.heard?.[kind], kind);
  }

  /** Runs the kernel, and gives the result that the view is sent. */
  async results() {
    await this.tab("Results");
    await this.view("results")
      .locator("body")
      .evaluate(() => (globalThis.heard = {}));
    await this.click("#run", "Run");
    return (await eventually(async () => (await this.heard("results", "start")) && this.heard("results", "result")))
      .result;
  }

  /** Of the picture, as bytes. */
  colors() {
    return this.view("preview")
      .locator("canvas")
      .evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
      })
      .then((digits) => Buffer.from(digits, "base64"));
  }

  /** With SCREENSHOTS set to a folder, saves the page there: light, dark and narrow. */
  async photograph(name) {
    if (!process.env.SCREENSHOTS) return;
    const wide = this.page.viewportSize();
    for (const [look, colorScheme, size] of [
      ["dark", "dark", wide],
      ["narrow", "light", { width: 390, height: 800 }],
      ["light", "light", wide],
    ]) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.setViewportSize(size);
      await this.page.waitForTimeout(500);
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}-${look}.png`), fullPage: true });
    }
  }
}

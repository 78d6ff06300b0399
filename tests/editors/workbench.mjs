// Real VS Code with the packed extension: code-server on a local port, in headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { eventually, launchChromium, patience, User } from "./chromium.mjs";

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.layoutControl.enabled": false,
  "window.commandCenter": false,
  "window.autoDetectColorScheme": true,
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.fontSize": 13,
  "terminal.integrated.gpuAcceleration": "off",
  "security.workspace.trust.startupPrompt": "never",
};

const inWebWorker = { "remote.extensionKind": { "patois.patois": ["web"] } };

export class Workbench extends User {
  home = fs.mkdtempSync(path.join(os.tmpdir(), "patois-code-"));
  folder = path.join(this.home, "shaders é");
  /** For the universal extension: `node` or `worker`, the extension host in which it runs its WebAssembly. */
  wasmHost = process.env.WASM_HOST;

  /** Opens a copy of the folder, which is not yet trusted. */
  async start(project, settings = {}) {
    fs.cpSync(project, this.folder, { recursive: true });
    const build = path.resolve(process.env.PATOIS, "../..");
    execFileSync(process.execPath, [
      new URL("../../tools/package_vscode.mjs", import.meta.url).pathname,
      build,
      this.home,
    ]);
    const vsix = fs.readdirSync(this.home).find((name) => name.endsWith(".vsix"));
    fs.mkdirSync(path.join(this.home, "data/User"), { recursive: true });
    fs.writeFileSync(
      path.join(this.home, "data/User/settings.json"),
      JSON.stringify({ ...quietSettings, ...settings, ...(this.wasmHost === "worker" ? inWebWorker : {}) }),
    );

    fs.writeFileSync(path.join(this.home, "data/User/keybindings.json"), '[{ "key": "f7", "command": "patois.run" }]');

    const places = ["--user-data-dir", `${this.home}/data`, "--extensions-dir", `${this.home}/extensions`];
    const env = {
      ...process.env,
      HOME: this.home,
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
      EXTENSIONS_GALLERY: "{}",
    };
    execFileSync("code-server", [...places, "--install-extension", path.join(this.home, vsix)], { env });
    const options = "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check".split(" ");
    this.server = spawn("code-server", [...places, ...options], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    let log = "";
    this.server.stdout.on("data", (bytes) => (log += bytes));
    const address = await eventually(() => /listening on (http:\S+)/.exec(log)?.[1]);

    this.browser = await launchChromium();
    this.page = await this.browser.newPage({ viewport: { width: 1360, height: 820 }, locale: "en-US" });
    this.page.setDefaultTimeout(patience);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  /** What the extension and its server have logged. */
  logs() {
    const folder = path.join(this.home, "data/logs");
    return fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => /patois\.log$/.test(name))
      .map((name) => fs.readFileSync(path.join(folder, name), "utf8").slice(-2500))
      .join("\n");
  }

  configure(settings) {
    fs.mkdirSync(path.join(this.folder, ".vscode"), { recursive: true });
    fs.writeFileSync(path.join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
  }

  pick(text) {
    return this.click(".quick-input-list .monaco-list-row", text);
  }

  /** Types into the palette until it offers the text. A view that takes the focus meanwhile closes the palette. */
  async choose(typed, text) {
    let tries = 0;
    await eventually(async () => {
      // A palette that stays open keeps the commands that there were when it opened.
      if (tries++ > 0) await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      // Not by keys, which would go into the source if an editor took the focus meanwhile.
      const input = this.page.locator(".quick-input-box input");
      await input.waitFor({ timeout: 5000 });
      await input.evaluate((element, value) => {
        element.value = value;
        element.dispatchEvent(new Event("input", { bubbles: true }));
      }, typed);
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click({ timeout: 5000 });
      return true;
    });
  }

  command(title) {
    return this.choose(`>${title}`, title);
  }

  async open(name, line, column = 1) {
    await this.command("View: Focus First Editor Group");
    await this.choose(line ? `${name}:${line}:${column}` : name, name);
    await this.shows(".tab.active", name);
    if (line) await this.shows(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  /** Lenses are drawn again after each change, so a click may be lost. */
  lens(title, index, hasWorked) {
    return eventually(async () => {
      await this.page.locator(".codelens-decoration a", { hasText: title }).nth(index).click({ timeout: 5000 });
      for (let tries = 0; tries < 100 && !(await hasWorked()); tries++) await pause(100);
      return hasWorked();
    });
  }

  /** The frame of one of our views, if it is open. */
  async frameOf(name) {
    for (const frame of this.page.frames())
      if (
        await frame
          .locator(`body.${name}`)
          .count()
          .catch(() => 0)
      )
        return frame;
  }

  /** From the source beside it. With the focus in the view, the command would close the source instead. */
  async closeView(name) {
    await this.click(".editor-group-container .view-line", /\S/);
    await this.command("View: Close Editors in Other Groups");
    await eventually(async () => !(await this.frameOf(name)));
  }

  /** With SCREENSHOTS set to a folder, saves the window there in a light and a dark theme. */
  async photograph(name) {
    for (const [theme, kind] of process.env.SCREENSHOTS
      ? [
          ["dark", "vs-dark"],
          ["light", "vs"],
        ]
      : []) {
      await this.page.emulateMedia({ colorScheme: theme });
      await this.page.locator(`.monaco-workbench.${kind}`).waitFor();
      await pause(1500);
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}-${theme}.png`) });
    }
  }
}

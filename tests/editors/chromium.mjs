// Headless Chromium, which can reach only this machine, and waiting for what it shows.
import { execFileSync } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "playwright-core";

export const patience = Number(process.env.PATIENCE ?? 120_000);

/** Repeats an attempt until it neither throws nor gives something false. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + patience; ; await pause(100)) {
    try {
      const result = await attempt();
      if (result) return result;
      throw new Error(`still false: ${attempt}`);
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
  }
}

export function launchChromium(...args) {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...args],
    timeout: patience,
  });
}

/** Someone who uses `this.page`. */
export class User {
  /** Waits until the text shows in an element of that selector. */
  async shows(selector, text, scope = this.page) {
    const found = scope.locator(selector, { hasText: text }).filter({ visible: true }).first();
    await found.waitFor();
    return found;
  }

  async click(selector, text, scope) {
    await (await this.shows(selector, text, scope)).click();
  }
}

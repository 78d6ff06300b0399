// One session with the built `patois dap`, through the client that VS Code's own adapters are tested with.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const patience = 120_000;

export class Session {
  client = new DebugClient(process.env.PATOIS, "dap", "patois");
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "patois dap é "));
  program = path.join(this.folder, "k.slang");
  output = "";

  /** Saves the source, and gives a session that is initialised and ends with the test. */
  static async open(test, source) {
    const session = new Session();
    const { client } = session;
    session.source = source;
    fs.writeFileSync(session.program, source);
    client.defaultTimeout = patience;
    client.on("output", ({ body }) => (session.output += body.output));
    test.after(async () => {
      await client.stop();
      fs.rmSync(session.folder, { recursive: true });
    });

    await client.start();
    const initialized = client.waitForEvent("initialized");
    session.capabilities = (await client.initializeRequest()).body;
    await initialized;
    return session;
  }

  /** The number of the only line that holds the text. */
  lineOf(text) {
    const lines = this.source.split("\n").flatMap((line, index) => (line.includes(text) ? index + 1 : []));
    assert.equal(lines.length, 1, text);
    return lines[0];
  }

  async ask(command, given = {}) {
    return (await this.client.send(command, { threadId: 1, ...given })).body;
  }

  launch(given) {
    return this.ask("launch", { program: this.program, ...given });
  }

  /** Each is the text of a line, or an object with that as `at`. */
  async breakAt(...places) {
    const breakpoints = places
      .map((each) => (typeof each === "string" ? { at: each } : each))
      .map(({ at, ...rest }) => ({ ...rest, line: this.lineOf(at) }));
    return (await this.ask("setBreakpoints", { source: { path: this.program }, breakpoints })).breakpoints;
  }

  /** Launches, sets the breakpoints and runs to the first stop. */
  async start(given, ...places) {
    await this.launch(given);
    await this.breakAt(...places);
    return this.go("configurationDone");
  }

  /** Sends the request, and gives the `stopped` or `exited` event that follows. */
  async go(command, given) {
    const next = new Promise((resolve) => {
      const done = (event) => {
        for (const name of ["stopped", "exited", "terminated"]) this.client.off(name, done);
        resolve({ reason: event.event, ...event.body });
      };
      for (const name of ["stopped", "exited", "terminated"]) this.client.on(name, done);
    });
    await this.ask(command, given);
    return next;
  }

  async frames() {
    return (await this.ask("stackTrace")).stackFrames;
  }

  /** Checks the lines of the innermost frames, by their text. */
  async isAt(...texts) {
    const lines = (await this.frames()).slice(0, texts.length).map((frame) => this.source.split("\n")[frame.line - 1]);
    assert.deepEqual(
      lines.map((line, index) => (line.includes(texts[index]) ? texts[index] : line)),
      texts,
    );
  }

  async scopes(frame = 0) {
    return (await this.ask("scopes", { frameId: (await this.frames())[frame].id })).scopes;
  }

  /** The variable that a scope's name and further names lead to. */
  async find(names, frame = 0) {
    let found = (await this.scopes(frame)).find((scope) => scope.name === names[0]);
    for (const name of names.slice(1)) found = (await this.parts(found)).find((each) => each.name === name);
    return found;
  }

  async parts({ variablesReference }, page = {}) {
    return (await this.ask("variables", { variablesReference, ...page })).variables;
  }

  async values(names, frame = 0) {
    const parts = await this.parts(await this.find([names].flat(), frame));
    return Object.fromEntries(parts.map(({ name, value }) => [name, value]));
  }

  async evaluate(expression, frame = 0) {
    return (await this.ask("evaluate", { expression, frameId: (await this.frames())[frame].id })).result;
  }

  async set(names, value) {
    const { variablesReference } = await this.find(names.slice(0, -1));
    return (await this.ask("setVariable", { variablesReference, name: names.at(-1), value })).value;
  }

  async thread() {
    return (await this.ask("threads")).threads[0].name;
  }
}

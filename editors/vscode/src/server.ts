// Finds, starts and restarts the language server, and is the one way to ask it or the command line for anything.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient";
import type { ChooseEngine, Engine } from "./engine";
import { jobFiles, Languages } from "./languages";
import { messageOf, withoutLinks } from "./messages";
import type { Requests, Subject } from "./protocol";

const crashesAllowed = 3;
const crashWindowMs = 3 * 60_000;
const runsCode = new Set([
  "patois/run",
  "patois/gradcheck",
  "patois/call",
  "patois/test",
  "patois/preview",
  "slangc",
  "dap",
]);

export type State = "starting" | "running" | "stopped";

export function requireTrust(action: string): void {
  if (runsCode.has(action) && !vscode.workspace.isTrusted)
    throw new Error("no code runs in an untrusted folder. Trust it with 'Workspaces: Manage Workspace Trust'.");
}

const ownCapabilities: lsp.StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { patois: { didChange: true, quotedIntegers: true } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

export class Server {
  readonly log = vscode.window.createOutputChannel("patois");
  state: State = "stopped";
  version = "";

  readonly languages: Languages;
  engine: Engine;

  /** Counts the times that an answer may have changed. */
  revision = 0;
  private readonly changed = new vscode.EventEmitter<void>();
  /** The one way for a view to learn that its answer may be old. */
  readonly onDidChange = this.changed.event;
  private readonly stateChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.stateChanged.event;
  private client: lsp.BaseLanguageClient | undefined;
  private started: Promise<void> = Promise.resolve();
  private crashes: number[] = [];

  constructor(
    context: vscode.ExtensionContext,
    private readonly chooseEngine: ChooseEngine,
    private readonly middleware: lsp.Middleware,
  ) {
    this.languages = new Languages(context);
    this.engine = chooseEngine(this.log);
  }

  restart(): Promise<void> {
    this.crashes = [];
    return (this.started = this.started.then(() => this.stop()).then(() => this.start()));
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning())
      await client.dispose().catch((failure: unknown) => {
        this.log.appendLine(messageOf(failure));
      });
  }

  /** Without `report`, the request shows no progress. */
  async ask<Method extends keyof Requests>(
    method: Method,
    params: Subject & Requests[Method][0],
    cancel?: vscode.CancellationToken,
    report?: (step: lsp.WorkDoneProgressReport) => void,
  ): Promise<Requests[Method][1]> {
    requireTrust("compiler" in params ? "slangc" : method);
    const client = await this.runningClient();
    const workDoneToken = crypto.randomUUID();
    const listener = client.onProgress(lsp.WorkDoneProgress.type, workDoneToken, (step) => {
      if (step.kind === "report") report?.(step);
    });
    try {
      return await client.sendRequest(method, { ...params, workDoneToken }, ...(cancel ? [cancel] : []));
    } finally {
      listener.dispose();
    }
  }

  /** What the lenses of a file offer for one of the server's commands, in source order. */
  async subjects(uri: vscode.Uri, command: string): Promise<{ line: number; subject: Subject }[]> {
    const client = await this.runningClient();
    const lenses = await client.sendRequest(lsp.CodeLensRequest.type, { textDocument: { uri: uri.toString() } });
    return (lenses ?? [])
      .filter((lens) => lens.command?.command === command)
      .map((lens) => ({ line: lens.range.start.line, subject: lens.command?.arguments?.[0] as Subject }));
  }

  /** The output of a command, whatever its exit status. Rejects when there is none. */
  async command(words: [string, ...string[]]): Promise<string> {
    const { stdout, stderr } = await this.engine.run(words);
    if (!stdout) throw new Error(stderr.replace(/^patois: error: /, "").trim());
    return stdout;
  }

  private async runningClient(): Promise<lsp.BaseLanguageClient> {
    await this.started;
    if (!this.client || this.state === "stopped")
      throw new Error("the server is not running. Use 'patois: Restart the Server'.");
    return this.client;
  }

  private async start(): Promise<void> {
    this.enter("starting");
    try {
      this.engine = this.chooseEngine(this.log);
      await this.engine.prepare();
      this.languages.update();
      this.version = (await this.command(["--version"])).trim();
      const settings = vscode.workspace.getConfiguration();
      const client = this.engine.client({
        documentSelector: [...this.languages.selector, ...jobFiles()],
        initializationOptions: { slang: settings.get("slang"), patois: settings.get("patois") },
        outputChannel: this.log,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        middleware: this.middleware,
        errorHandler: {
          error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
          closed: () => ({ action: this.afterCrash(), handled: true }),
        },
      });
      this.client = client;
      client.registerFeature(ownCapabilities);
      client.onNotification("patois/didChange", () => {
        this.noteChange();
      });
      client.onDidChangeState(({ newState }) => {
        if (client === this.client && newState === lsp.State.Running) this.enter("running");
      });
      await client.start();
    } catch (failure) {
      void this.giveUp(
        `Cannot start '${this.engine.name}' (${messageOf(failure)}). Install patois, or set patois.path to its executable.`,
        "Open Settings",
      );
    }
  }

  /** Tells the server, which then asks for the sections that it reads. */
  async settingsChanged(): Promise<void> {
    if (this.client?.isRunning())
      await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, {
        settings: { patois: vscode.workspace.getConfiguration().get("patois") },
      });
  }

  /** For files that no watcher covers, such as those outside the workspace. */
  async lookAtDisk(): Promise<void> {
    if (this.client?.isRunning())
      await this.client.sendNotification(lsp.DidChangeWatchedFilesNotification.type, { changes: [] });
  }

  /** What gives a command the editor's settings, for a file or a folder's `patois.json`. */
  async optionsFor(uri: vscode.Uri): Promise<string[]> {
    return (await this.ask("patois/project", { textDocument: { uri: uri.toString() } })).options;
  }

  private noteChange(): void {
    this.revision++;
    this.changed.fire();
  }

  private afterCrash(): lsp.CloseAction {
    this.crashes = [...this.crashes.filter((time) => Date.now() - time < crashWindowMs), Date.now()];
    if (this.crashes.length < crashesAllowed) {
      this.enter("starting");
      return lsp.CloseAction.Restart;
    }
    void this.giveUp(
      `The patois server crashed ${crashesAllowed} times. Close the file that you last changed and restart it, and please report the log.`,
      "Restart",
    );
    return lsp.CloseAction.DoNotRestart;
  }

  private async giveUp(message: string, remedy: "Open Settings" | "Restart"): Promise<void> {
    this.enter("stopped");
    this.log.appendLine(message);
    const choice = await vscode.window.showErrorMessage(withoutLinks(message), remedy, "Show Log");
    if (choice === "Show Log") this.log.show();
    else if (choice === "Restart") await this.restart();
    else if (choice) await vscode.commands.executeCommand("workbench.action.openSettings", "patois.path");
  }

  private enter(state: State): void {
    this.state = state;
    this.stateChanged.fire();
    this.noteChange();
  }
}

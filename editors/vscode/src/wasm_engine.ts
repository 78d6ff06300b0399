// patois as WebAssembly, in threads of the extension's host.
import * as vscode from "vscode";
import type { LanguageClientOptions } from "vscode-languageclient";
import type { Outcome, Patois, Setting } from "../../../web/host/patois";
import type { Engine } from "./engine";
import { pathOf, setFileAccess } from "./locations";
import { messageOf } from "./messages";
import { Mirror } from "./mirror";
import { debugMessages, languageMessages, type Translation, unchanged } from "./translation";
import { Link, WasmClient } from "./wasm_link";

/** A task's output, as a terminal shows it. */
class TaskTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private readonly closed = new vscode.EventEmitter<number>();
  readonly onDidClose = this.closed.event;
  private readonly stopper = new AbortController();

  constructor(private readonly run: (signal: AbortSignal) => Promise<Outcome>) {}

  open(): void {
    void this.run(this.stopper.signal)
      .catch((failure: unknown) => ({ status: 1, stdout: "", stderr: `${messageOf(failure)}\n` }))
      .then(({ status, stdout, stderr }) => {
        this.written.fire((stderr + stdout).replaceAll("\n", "\r\n"));
        this.closed.fire(status);
      });
  }

  handleInput(typed: string): void {
    if (typed === "\x03") this.close();
  }

  close(): void {
    this.stopper.abort(new Error("interrupted"));
  }
}

export class WasmEngine implements Engine {
  readonly name = "patois.wasm";
  readonly isNative = false;
  private loaded: Patois | undefined;
  private mirror: Mirror | undefined;

  constructor(
    private readonly load: () => Promise<Patois> | Patois,
    private readonly access: "disk" | "mirror",
    private readonly log: vscode.OutputChannel,
  ) {}

  async prepare(): Promise<void> {
    setFileAccess(this.access);
    if (this.access === "mirror") this.mirror ??= new Mirror(this.log);
    [this.loaded] = await Promise.all([this.loaded ?? this.load(), this.mirror?.fill()]);
  }

  client(options: LanguageClientOptions): WasmClient {
    return new WasmClient(() => this.link(["lsp"], this.mirror ? languageMessages : unchanged), this.mirror, options);
  }

  async run(words: string[], folder?: vscode.Uri, signal?: AbortSignal): Promise<Outcome> {
    await this.mirror?.fetchNamedIn(words);
    const outcome = await this.patois.run(words, { ...this.settingIn(folder), signal });
    for (const [path, bytes] of outcome.files) await this.mirror?.store(path, bytes);
    return outcome;
  }

  debugAdapter(words: string[], folder: vscode.Uri | undefined): vscode.DebugAdapterDescriptor {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- VS Code only calls `dispose`.
    return new vscode.DebugAdapterInlineImplementation(this.link(words, debugMessages, folder));
  }

  task(words: string[], folder: vscode.Uri | undefined): vscode.CustomExecution {
    return new vscode.CustomExecution((resolved) => {
      // The definition's arguments come last, and here its variables have their values.
      const given = (resolved.args ?? []) as string[];
      const all = [...words.slice(0, words.length - given.length), ...given];
      return Promise.resolve(new TaskTerminal((signal) => this.run(all, folder, signal)));
    });
  }

  dispose(): void {
    this.mirror?.dispose();
    this.loaded?.dispose();
  }

  private get patois(): Patois {
    if (!this.loaded) throw new Error("the server is not running. Use 'patois: Restart the Server'.");
    return this.loaded;
  }

  private link(words: string[], translation: Translation, folder?: vscode.Uri): Link {
    return new Link(this.patois.startServer(this.settingIn(folder), words), translation, this.mirror, this.log);
  }

  private settingIn(given = vscode.workspace.workspaceFolders?.[0]?.uri): Setting {
    const folder = given ? pathOf(given) : "/";
    return this.mirror ? { folder, files: Object.fromEntries(this.mirror.files) } : { folder, usesDisk: true };
  }
}

// The language server, with the one document that it has open.
import * as lsp from "vscode-languageserver-protocol/browser";
import type { Requests, Subject } from "../../editors/vscode/src/protocol";
import type { Patois, Server } from "../host";
import { filesWith, folder, sourceUri } from "./files";

export const textDocument = { uri: sourceUri };

const capabilities: lsp.ClientCapabilities = {
  textDocument: {
    publishDiagnostics: { relatedInformation: true },
    hover: { contentFormat: ["markdown"] },
    completion: { completionItemKind: { valueSet: Object.values(lsp.CompletionItemKind) } },
    signatureHelp: { signatureInformation: { parameterInformation: { labelOffsetSupport: true } } },
    rename: { prepareSupport: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, isPreferredSupport: true },
  },
  workspace: { applyEdit: true, codeLens: { refreshSupport: true }, inlayHint: { refreshSupport: true } },
  experimental: { patois: { quotedIntegers: true } },
};

/** Only the hints that say what a line stores, since the editor is narrow. */
const initializationOptions = { slang: { inlayHints: { deducedTypes: false, parameterNames: false } } };

class Reader extends lsp.AbstractMessageReader {
  constructor(private readonly server: Server) {
    super();
  }

  listen(callback: lsp.DataCallback): lsp.Disposable {
    return this.server.onMessage((message) => {
      callback(message as lsp.Message);
    });
  }
}

class Writer extends lsp.AbstractMessageWriter {
  constructor(private readonly server: Server) {
    super();
  }

  write(message: lsp.Message): Promise<void> {
    this.server.send(message);
    return Promise.resolve();
  }

  end(): void {
    this.server.stop();
  }
}

interface Running {
  server: Server;
  connection: lsp.MessageConnection;
  offered: lsp.ServerCapabilities;
}

export class Client {
  readonly diagnostics = new lsp.Emitter<lsp.Diagnostic[]>();
  /** Lenses and hints have changed without an edit. */
  readonly refreshed = new lsp.Emitter<void>();
  /** For the reader. */
  readonly messages = new lsp.Emitter<string>();

  private running: Promise<Running> | undefined;
  private version = 0;

  constructor(private readonly patois: Promise<Patois>) {}

  /** Also starts the server, so one that has crashed comes back with the next edit. */
  setText(text: string): void {
    const version = ++this.version;
    if (this.running) {
      const change = { textDocument: { ...textDocument, version }, contentChanges: [{ text }] };
      const sent = this.running.then(({ connection }) => connection.sendNotification("textDocument/didChange", change));
      sent.catch(() => undefined);
    } else {
      this.running = this.start(text, version);
      this.running.catch(() => undefined);
    }
  }

  async offered(): Promise<lsp.ServerCapabilities> {
    return (await this.whenRunning()).offered;
  }

  /** One of the protocol's requests. */
  async request<Params, Result>(
    type: lsp.RequestType<Params, Result, void>,
    params: Params,
    cancel = lsp.CancellationToken.None,
  ): Promise<Result> {
    return (await this.whenRunning()).connection.sendRequest(type, params, cancel);
  }

  /** One of the server's own, about the document. */
  async ask<Method extends keyof Requests>(
    method: Method,
    params: Partial<Subject> & Requests[Method][0],
    signal: AbortSignal,
  ): Promise<Requests[Method][1]> {
    signal.throwIfAborted();
    const work = new lsp.CancellationTokenSource();
    signal.addEventListener("abort", () => {
      work.cancel();
    });

    const type = new lsp.RequestType<object, Requests[Method][1], void>(method);
    const result = await this.request(type, { ...params, textDocument }, work.token);
    signal.throwIfAborted();
    return result;
  }

  /** Of a file of the standard library that a reply has named. */
  async textOf(path: string): Promise<string> {
    return new TextDecoder().decode((await this.whenRunning()).server.readFile(path));
  }

  private whenRunning(): Promise<Running> {
    return this.running ?? Promise.reject(new Error("The language server has stopped. Your next edit starts it."));
  }

  private async start(text: string, version: number): Promise<Running> {
    const server = (await this.patois).startServer({ files: filesWith(text), folder });
    const connection = lsp.createMessageConnection(new Reader(server), new Writer(server));
    void server.ended.then(({ cause }) => {
      this.running = undefined;
      connection.dispose();
      this.messages.fire(`The language server has stopped (${cause}). Your next edit starts it again.`);
    });

    connection.onNotification(lsp.PublishDiagnosticsNotification.type, (published) => {
      if (published.uri === sourceUri && published.version === this.version)
        this.diagnostics.fire(published.diagnostics);
    });
    connection.onNotification(lsp.ShowMessageNotification.type, ({ message }) => {
      this.messages.fire(message);
    });
    for (const type of [lsp.CodeLensRefreshRequest.type, lsp.InlayHintRefreshRequest.type])
      connection.onRequest(type, () => {
        this.refreshed.fire();
      });
    connection.listen();

    const greeting = { processId: null, rootUri: `file://${folder}`, capabilities, initializationOptions };
    const { capabilities: offered } = await connection.sendRequest(lsp.InitializeRequest.type, greeting);
    await connection.sendNotification("initialized", {});
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { ...textDocument, languageId: "slang", version, text },
    });
    return { server, connection, offered };
  }
}

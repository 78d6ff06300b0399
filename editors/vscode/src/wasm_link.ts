// The editor's connection to a language server or a debug adapter that runs as WebAssembly.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient";
import type { Server } from "../../../web/host/patois";
import type { Change, Mirror } from "./mirror";
import type { Translation } from "./translation";

/** The texts that may name files which the message needs. */
function textsFor(message: object): string[] {
  const { method, command, params } = message as { method?: string; command?: string; params?: object };
  if (method === "textDocument/didChange") {
    const { uri } = (params as lsp.DidChangeTextDocumentParams).textDocument;
    return vscode.workspace.textDocuments.filter((each) => each.uri.toString() === uri).map((each) => each.getText());
  }
  const mayName = /^(launch|textDocument\/didOpen|workspace\/executeCommand|patois\/(run|call|gradcheck))$/;
  return mayName.test(method ?? command ?? "") ? [JSON.stringify(message).replaceAll("\\n", " ")] : [];
}

export class Link implements vscode.DebugAdapter {
  private readonly received = new vscode.EventEmitter<object>();
  readonly onDidSendMessage = this.received.event;
  private readonly subscription: vscode.Disposable | undefined;

  constructor(
    readonly server: Server,
    private readonly translation: Translation,
    private readonly mirror: Mirror | undefined,
    log: vscode.OutputChannel,
  ) {
    server.onMessage((message) => {
      this.received.fire(translation.toEditor(message));
    });
    server.onLog((text) => {
      log.append(text);
    });
    server.onFile((path, bytes) => void mirror?.store(path, bytes));
    this.subscription = mirror?.onDidChangeFiles((changes) => {
      for (const { path, bytes } of changes) {
        if (bytes) server.writeFile(path, bytes);
        else server.removeFile(path);
      }
    });

    void server.ended.then(({ kind, cause }) => {
      this.subscription?.dispose();
      if (kind === "crashed" || kind === "never started") log.appendLine(`patois has ended: ${cause}`);
    });
  }

  /** Messages keep their order, since the mirror does one thing at a time. */
  handleMessage(message: object): void {
    const translated = this.translation.toPatois(message);
    const send = () => {
      this.server.send(translated);
    };
    if (this.mirror) void this.mirror.fetchNamedIn(textsFor(message)).then(send);
    else send();
  }

  dispose(): void {
    this.server.stop();
  }
}

class Reader extends lsp.AbstractMessageReader implements lsp.MessageReader {
  constructor(private readonly link: Link) {
    super();
    void link.server.ended.then(() => {
      this.fireClose();
    });
  }

  listen(callback: lsp.DataCallback): lsp.Disposable {
    return this.link.onDidSendMessage((message) => {
      callback(message as lsp.Message);
    });
  }
}

class Writer extends lsp.AbstractMessageWriter implements lsp.MessageWriter {
  constructor(private readonly link: Link) {
    super();
  }

  write(message: lsp.Message): Promise<void> {
    this.link.handleMessage(message);
    return Promise.resolve();
  }

  end(): void {
    this.link.dispose();
  }
}

function notificationOf(changes: Change[]): object {
  const { Created, Changed, Deleted } = lsp.FileChangeType;
  const events = changes.map(({ path, bytes, isNew }) => ({
    uri: vscode.Uri.from({ scheme: "file", path }).toString(),
    type: !bytes ? Deleted : isNew ? Created : Changed,
  }));
  return { jsonrpc: "2.0", method: lsp.DidChangeWatchedFilesNotification.method, params: { changes: events } };
}

export class WasmClient extends lsp.BaseLanguageClient {
  constructor(
    private readonly connect: () => Link,
    private readonly mirror: Mirror | undefined,
    options: lsp.LanguageClientOptions,
  ) {
    super("patois", "patois", options);
  }

  protected createMessageTransports(): Promise<lsp.MessageTransports> {
    const link = this.connect();
    // The editor's own notice may come before the mirror has the file.
    const subscription = this.mirror?.onDidChangeFiles((changes) => {
      link.server.send(notificationOf(changes));
    });
    void link.server.ended.then(() => subscription?.dispose() as unknown);
    return Promise.resolve({ reader: new Reader(link), writer: new Writer(link) });
  }
}

// A view beside the editor, which runs one of the scripts in ../webview.
import * as vscode from "vscode";
import { isUri, uriAt } from "./locations";
import { showFailure } from "./messages";
import type { FromView } from "./protocol";

async function showSource(uri: vscode.Uri, line: number): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  const text = document.lineAt(Math.min(Math.max(line, 1), document.lineCount) - 1);
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  await vscode.window.showTextDocument(document, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    selection: text.range.with(text.range.start.translate(0, text.firstNonWhitespaceCharacterIndex)),
  });
}

/** The group right of the first, so that the views share one however often they are opened. */
export const besideColumn = (): vscode.ViewColumn =>
  vscode.window.activeTextEditor?.viewColumn === vscode.ViewColumn.Two
    ? vscode.ViewColumn.Three
    : vscode.ViewColumn.Two;

export class Panel<Message> {
  private open: { panel: vscode.WebviewPanel; ready: Promise<void> } | undefined;
  private clicked: vscode.Uri | undefined;

  /** Closing the view is heard as `cancel`. */
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly name: "checkpoints" | "layout" | "preview" | "results",
    private readonly listen: (message: FromView) => void,
  ) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  show(title: string): void {
    this.open ??= this.create();
    this.retitle(title);
    this.open.panel.reveal(undefined, true);
  }

  retitle(title: string): void {
    if (this.open) this.open.panel.title = title;
  }

  post(message: Message): void {
    const open = this.open;
    void open?.ready.then(() => open === this.open && open.panel.webview.postMessage(message));
  }

  /** Whether the last click in the view led to this file. */
  hasJustOpened(uri: vscode.Uri): boolean {
    return this.clicked?.toString() === uri.toString();
  }

  private follow(file: string, line: number): void {
    this.clicked = isUri(file) ? vscode.Uri.parse(file) : uriAt(file);
    showSource(this.clicked, line).catch(showFailure);
  }

  private create(): NonNullable<typeof this.open> {
    const folder = vscode.Uri.joinPath(this.context.extensionUri, "out");
    const panel = vscode.window.createWebviewPanel(
      `patois.${this.name}`,
      "",
      { viewColumn: besideColumn(), preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [folder] },
    );
    const ready = new Promise<void>((resolve) =>
      panel.webview.onDidReceiveMessage((message: FromView) => {
        if (message.kind === "ready") resolve();
        else if (message.kind === "open") this.follow(message.file, message.line);
        else this.listen(message);
      }),
    );
    panel.onDidDispose(() => {
      this.open = undefined;
      this.listen({ kind: "cancel" });
    });
    const nonce = crypto.randomUUID();
    const address = (file: string) => panel.webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
    const policy = `default-src 'none'; style-src ${panel.webview.cspSource} 'unsafe-inline'; script-src 'nonce-${nonce}'`;
    panel.webview.html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}"><link rel="stylesheet" href="${address("views.css")}">
      </head><body class="${this.name}"><script nonce="${nonce}" src="${address(`${this.name}.js`)}"></script></body></html>`;
    return { panel, ready };
  }
}

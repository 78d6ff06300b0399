// Generated code as read-only documents, which follow the source as it is typed.
import * as vscode from "vscode";
import { onceSettled } from "./following";
import { messageOf } from "./messages";
import { besideColumn } from "./panel";
import type { Subject } from "./protocol";
import type { Server } from "./server";
import { nameOf } from "./subjects";
import { targets } from "./targets";

const scheme = "patois-generated";

export class GeneratedCode implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  /** The server's revision that each document was made at. */
  private readonly revisions = new Map<string, number>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    // A tab in the background is brought up to date when it is shown.
    const refresh = () => {
      for (const { document } of vscode.window.visibleTextEditors)
        if (document.uri.scheme === scheme && this.revisions.get(document.uri.toString()) !== server.revision)
          this.changed.fire(document.uri);
    };
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      onceSettled(server, refresh),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
    );
  }

  async show(subject: Subject): Promise<void> {
    const what = subject.function ? `the backward derivative of ${subject.function}` : nameOf(subject);
    const choice = await vscode.window.showQuickPick(targets, { title: `Generated code for ${what}` });
    if (!choice) return;
    const uri = vscode.Uri.from({
      scheme,
      path: `/${nameOf(subject)}${subject.function ? ".backward" : ""}.${choice.extension}`,
      query: JSON.stringify({ ...subject, target: choice.target }),
    });
    this.changed.fire(uri);
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.window.showTextDocument(
      await vscode.languages.setTextDocumentLanguage(document, choice.language ?? scheme),
      { viewColumn: besideColumn(), preserveFocus: true },
    );
  }

  async provideTextDocumentContent(uri: vscode.Uri, cancel: vscode.CancellationToken): Promise<string> {
    this.revisions.set(uri.toString(), this.server.revision);
    try {
      return (await this.server.ask("patois/compile", JSON.parse(uri.query) as Subject & { target: string }, cancel))
        .code;
    } catch (failure) {
      return `No code was generated.\n${messageOf(failure)}`.replace(/^/gm, "// ");
    }
  }
}

// The layout view. The server draws it, and it follows the struct as that is edited.
import * as vscode from "vscode";
import { Latest, onceSettled } from "./following";
import { messageOf, showFailure } from "./messages";
import { Panel } from "./panel";
import type { Subject, ToPageView } from "./protocol";
import type { Server } from "./server";
import { subjectFor } from "./subjects";

export class LayoutView {
  private readonly panel: Panel<ToPageView>;
  private readonly latest = new Latest();
  private shown: (Subject & { type: string }) | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.panel = new Panel(context, "layout", (message) => {
      if (message.kind !== "writeHostHeader") this.latest.cancel();
      else
        Promise.resolve(
          vscode.commands.executeCommand("patois.writeHostHeader", { ...this.shown, rules: message.rules }),
        ).catch(showFailure);
    });
    context.subscriptions.push(onceSettled(server, () => void this.refresh()));
  }

  /** Of the struct at the cursor, or the one that the buffer or block there holds. */
  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error("open a Slang file first.");
    const subject = subjectFor(editor.document.uri);
    const { line, character } = editor.selection.active;
    const { type, html } = await this.server.ask("patois/layout", {
      ...subject,
      position: { line, character },
      format: "html",
    });

    this.latest.cancel();
    this.shown = { ...subject, type };
    this.panel.show(`Layout: ${type}`);
    this.panel.post({ html, problems: [] });
  }

  private async refresh(): Promise<void> {
    if (!this.shown || !this.panel.isOpen) return;
    const cancel = this.latest.next();
    const message = await this.server.ask("patois/layout", { ...this.shown, format: "html" }, cancel).then(
      ({ html }) => ({ html, problems: [] }),
      (failure: unknown) => ({ failure: messageOf(failure) }),
    );
    if (!cancel.isCancellationRequested) this.panel.post(message);
  }
}

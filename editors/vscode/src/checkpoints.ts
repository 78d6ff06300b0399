// The checkpoint view. The server draws it, as it does for `patois checkpoints --format html`.
import * as vscode from "vscode";
import { Latest, onceSettled } from "./following";
import { messageOf } from "./messages";
import { Panel } from "./panel";
import type { CheckpointReport, Subject, ToCheckpointView } from "./protocol";
import type { Server } from "./server";
import { fileNameOf, subjectFor, uriOf } from "./subjects";

export class CheckpointView {
  private readonly panel: Panel<ToCheckpointView>;
  private readonly latest = new Latest();
  private uri: vscode.Uri | undefined;
  /** By file, the first report since the view opened, against which changes are marked. */
  private readonly baselines = new Map<string, CheckpointReport>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.panel = new Panel(context, "checkpoints", () => {
      this.latest.cancel();
      this.baselines.clear();
    });
    context.subscriptions.push(
      onceSettled(server, () => void this.refresh()),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor?.document.languageId !== "slang" || editor.document.uri.toString() === this.uri?.toString()) return;
        // A click in the picture may lead to an imported file, and must not replace the picture.
        if (this.panel.hasJustOpened(editor.document.uri)) return;
        this.uri = editor.document.uri;
        void this.refresh();
      }),
    );
  }

  show(subject: Subject): Promise<void> {
    this.uri = uriOf(subject);
    this.panel.show("Checkpoints");
    return this.refresh(subject.function);
  }

  resetComparison(): Promise<void> {
    this.baselines.clear();
    return this.refresh();
  }

  /** The user's own compiler may be slow, so it runs only on request, and the next edit drops its figures. */
  async compareWithSlangc(): Promise<void> {
    const uri = this.uri;
    if (!uri || !this.panel.isOpen) return;
    const beside = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Asking slangc", cancellable: true },
      (_, cancel) => this.server.ask("patois/checkpoints", { ...subjectFor(uri), compiler: "slangc" }, cancel),
    );
    await this.refresh(undefined, beside);
  }

  private async refresh(reveal?: string, beside?: CheckpointReport): Promise<void> {
    const uri = this.uri;
    if (!uri || !this.panel.isOpen) return;
    const cancel = this.latest.next();
    const since = this.baselines.get(uri.toString());
    this.panel.retitle(`Checkpoints: ${fileNameOf(uri)}`);
    try {
      const { html = "", ...report } = await this.server.ask(
        "patois/checkpoints",
        { ...subjectFor(uri), format: "html", since, beside },
        cancel,
      );
      if (cancel.isCancellationRequested) return;
      if (!since) this.baselines.set(uri.toString(), report);
      this.panel.post({ html, reveal, problems: report.diagnostics?.map(({ message }) => message) ?? [] });
    } catch (failure) {
      if (!cancel.isCancellationRequested) this.panel.post({ failure: messageOf(failure) });
    }
  }
}

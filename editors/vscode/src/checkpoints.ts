// The checkpoint view. The server draws it, as it does for `patois checkpoints --format html`.
import * as vscode from "vscode";
import { Latest, onceSettled } from "./following";
import { messageOf } from "./messages";
import { Panel } from "./panel";
import type { CheckpointReport, Subject, ToPageView } from "./protocol";
import { describeProblem } from "./places";
import type { Server } from "./server";
import { fileNameOf, subjectFor, uriOf } from "./subjects";

export class CheckpointView {
  private readonly panel: Panel<ToPageView>;
  private readonly latest = new Latest();
  private readonly comparison = new Latest();
  /** What slangc reported for the text as it is now. */
  private beside: CheckpointReport | undefined;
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
      this.dropComparison();
    });
    context.subscriptions.push(
      onceSettled(
        server,
        () => void this.refresh(),
        () => {
          this.dropComparison();
        },
      ),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (
          !editor ||
          !server.languages.serves(editor.document) ||
          editor.document.uri.toString() === this.uri?.toString()
        )
          return;
        // A click in the picture may lead to an imported file, and must not replace the picture.
        if (this.panel.hasJustOpened(editor.document.uri)) return;
        this.uri = editor.document.uri;
        this.dropComparison();
        void this.refresh();
      }),
    );
  }

  show(subject: Subject): Promise<void> {
    if (uriOf(subject).toString() !== this.uri?.toString()) this.dropComparison();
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
    const cancel = this.comparison.next();
    try {
      const report = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: "Asking slangc", cancellable: true },
        (_, button) => {
          button.onCancellationRequested(() => {
            this.comparison.cancel();
          });
          return this.server.ask("patois/checkpoints", { ...subjectFor(uri), compiler: "slangc" }, cancel);
        },
      );
      if (!cancel.isCancellationRequested) this.beside = report;
    } catch (failure) {
      if (!cancel.isCancellationRequested) throw failure;
    }
    await this.refresh();
  }

  private dropComparison(): void {
    this.comparison.cancel();
    this.beside = undefined;
  }

  private async refresh(reveal?: string): Promise<void> {
    const uri = this.uri;
    if (!uri || !this.panel.isOpen) return;
    const cancel = this.latest.next();
    const since = this.baselines.get(uri.toString());
    this.panel.retitle(`Checkpoints: ${fileNameOf(uri)}`);
    try {
      const { html = "", ...report } = await this.server.ask(
        "patois/checkpoints",
        { ...subjectFor(uri), format: "html", since, beside: this.beside },
        cancel,
      );
      if (cancel.isCancellationRequested) return;
      if (!since) this.baselines.set(uri.toString(), report);
      this.panel.post({ html, reveal, problems: report.diagnostics?.map(describeProblem) ?? [] });
    } catch (failure) {
      if (!cancel.isCancellationRequested) this.panel.post({ failure: messageOf(failure) });
    }
  }
}

// Shows the work of each line of a kernel at the line's end, where the hints give the bytes that it stores.
import * as vscode from "vscode";
import { Latest } from "./following";
import { uriAt } from "./locations";
import type { LineWork, Profile, RunOptions, Subject, Work } from "./protocol";
import type { Server } from "./server";
import { nameOf } from "./subjects";

const phases = ["forward", "replayed", "backward"] as const;
const totalOf = (work: Work) => work.forward + work.replayed + work.backward;
const amount = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const share = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

function labelOf(work: LineWork, whole: Work): string {
  const parts = phases.filter((phase) => work[phase] > 0).map((phase) => `${amount.format(work[phase])} ${phase}`);
  return `${share.format(totalOf(work) / totalOf(whole))} of the work: ${parts.join(", ")}`;
}

export class ProfileHints implements vscode.InlayHintsProvider {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeInlayHints = this.changed.event;
  private readonly latest = new Latest();
  private profile: Profile | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      vscode.languages.registerInlayHintsProvider("*", this),
      // The figures are of the text that ran.
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && server.languages.serves(document)) this.clear();
      }),
    );
  }

  /** On the device, and with the inputs, of the kernel's last run. */
  async measure(subject: Subject, inputs: Partial<RunOptions>): Promise<void> {
    const cancel = this.latest.next();
    try {
      const { profile } = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: `Profiling ${nameOf(subject)}`, cancellable: true },
        (_, button) => {
          button.onCancellationRequested(() => {
            this.latest.cancel();
          });
          return this.server.ask("patois/run", { ...subject, ...inputs, profile: true }, cancel);
        },
      );
      if (!cancel.isCancellationRequested) this.show(profile);
    } catch (failure) {
      if (!cancel.isCancellationRequested) throw failure;
    }
  }

  clear(): void {
    this.latest.cancel();
    if (this.profile) this.show(undefined);
  }

  provideInlayHints(document: vscode.TextDocument): vscode.InlayHint[] {
    const profile = this.profile;
    if (!profile) return [];
    return profile.lines
      .filter(({ file, line }) => uriAt(file).toString() === document.uri.toString() && line <= document.lineCount)
      .map((work) => {
        const hint = new vscode.InlayHint(document.lineAt(work.line - 1).range.end, labelOf(work, profile));
        hint.paddingLeft = true;
        hint.tooltip = "Simple operations, such as additions, that one thread does here on average.";
        return hint;
      });
  }

  private show(profile: Profile | undefined): void {
    this.profile = profile;
    this.changed.fire();
  }
}

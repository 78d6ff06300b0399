// What each backward derivative stores, in the extension's checkpoint view.
import { describeProblem } from "../../../editors/vscode/src/places";
import type { CheckpointReport, ToPageView } from "../../../editors/vscode/src/protocol";
import { messageOf } from "../failures";
import type { Pane, Project } from "./pane";
import { ViewFrame } from "./view_frame";

export class CheckpointsPane implements Pane {
  readonly label = "Checkpoints";
  readonly runsCode = false;
  readonly element: HTMLElement;
  private readonly view: ViewFrame<ToPageView>;
  /** The first report on this program, against which changes are marked. */
  private since: CheckpointReport | undefined;

  constructor(private readonly project: Project) {
    this.view = new ViewFrame(project, "checkpoints", () => undefined);
    this.element = this.view.element;
  }

  reset(): void {
    this.since = undefined;
  }

  async refresh(signal: AbortSignal): Promise<void> {
    const { client, subject } = this.project;
    try {
      const { html = "", ...report } = await client.ask(
        "patois/checkpoints",
        { format: "html", since: this.since },
        signal,
      );
      this.since ??= report;
      this.view.post({ html, reveal: subject?.function, problems: report.diagnostics?.map(describeProblem) ?? [] });
    } catch (failure) {
      if (!signal.aborted) this.view.post({ failure: messageOf(failure) });
    }
  }
}

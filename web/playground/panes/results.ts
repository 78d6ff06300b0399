// One launch of a kernel, in the extension's results view.
import type { FromView, RunResult, ToResultView } from "../../../editors/vscode/src/protocol";
import { messageOf } from "../failures";
import { type Launch, launchOnGpu } from "../run/launch";
import { kernelAmong, type Pane, type Project } from "./pane";
import { ViewFrame } from "./view_frame";

export class ResultsPane implements Pane {
  readonly label = "Results";
  readonly runsCode = true;
  readonly element: HTMLElement;
  private readonly view: ViewFrame<ToResultView>;
  private stopper = new AbortController();
  /** The next launch is to find where a NaN starts. */
  private sanitizes = false;

  constructor(private readonly project: Project) {
    this.view = new ViewFrame(project, "results", (message) => {
      this.hear(message);
    });
    this.element = this.view.element;
  }

  async refresh(signal: AbortSignal): Promise<void> {
    const { client, subject, work } = this.project;
    const { sanitizes } = this;
    this.sanitizes = false;

    const entry = kernelAmong(await client.ask("patois/functions", {}, signal), subject);
    if (!entry) {
      this.project.showEmpty('There is no kernel to run. Mark a function with [shader("compute")] and [numthreads].');
      return;
    }

    const options = { groups: work.groups, bind: work.bind };
    const stopper = (this.stopper = new AbortController());
    this.view.post({ kind: "start", title: entry, options, lacksDebugger: true });
    try {
      const result = await this.launch({ entry, ...options }, sanitizes, AbortSignal.any([signal, stopper.signal]));
      this.view.post({ kind: "result", result });
    } catch (failure) {
      if (!signal.aborted)
        this.view.post({ kind: "failure", message: stopper.signal.aborted ? "Cancelled." : messageOf(failure) });
    }
  }

  private hear(message: FromView): void {
    if (message.kind === "cancel") {
      this.stopper.abort();
    } else if (message.kind === "run") {
      const { groups = "1,1,1", bind = [] } = message.options;
      this.project.change({ groups, bind });
    } else if (message.kind === "findNaN") {
      this.sanitizes = true;
      this.project.change({});
    }
  }

  /** Whatever fails on WebGPU goes to the interpreter, which also explains best what is wrong with a program. */
  private async launch(launch: Launch, sanitize: boolean, signal: AbortSignal): Promise<RunResult> {
    const { project } = this;
    const device = sanitize ? undefined : await project.gpu();
    if (device)
      try {
        const result = await launchOnGpu(device, await project.commands(), launch, signal);
        signal.throwIfAborted();
        return result;
      } catch (failure) {
        signal.throwIfAborted();
        project.noteInterpreted(messageOf(failure));
      }

    this.view.post({ kind: "progress", message: "running on the interpreter", percentage: 0, logged: [] });
    try {
      const result = await project.client.ask("patois/run", { ...launch, device: "interpreter", sanitize }, signal);
      return { ...result, device: "the interpreter" };
    } catch (failure) {
      if (!signal.aborted) project.noteInterpreted("");
      throw failure;
    }
  }
}

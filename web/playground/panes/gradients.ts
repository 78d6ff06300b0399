// The gradient check of each differentiable function, in the words of the extension's tests.
import type { GradientCheck } from "../../../editors/vscode/src/protocol";
import { describeGaps, describeVerdict } from "../../../editors/vscode/src/verdicts";
import { element } from "../../../editors/vscode/webview/element";
import { messageOf } from "../failures";
import { sourceName } from "../files";
import type { Pane, Project } from "./pane";

export class GradientsPane implements Pane {
  readonly label = "Gradients";
  readonly runsCode = true;
  private readonly summary = element("span", { role: "status" });
  private readonly cancel = element("button", {}, "Cancel");
  private readonly list = element("div");
  readonly element = element(
    "div",
    { className: "gradients" },
    element("p", { className: "summary" }, this.summary, this.cancel),
    this.list,
  );

  constructor(private readonly project: Project) {}

  reset(): void {
    this.list.replaceChildren();
  }

  async refresh(signal: AbortSignal): Promise<void> {
    const { client } = this.project;
    const stopper = new AbortController();
    this.cancel.onclick = () => {
      stopper.abort();
    };
    this.showBusy("Holding each derivative against finite differences…", true);

    const functions = await client.ask("patois/functions", {}, signal);
    if (!functions.some(({ forward, backward }) => forward || backward)) {
      this.project.showEmpty("There is no gradient to check. Mark a function with [Differentiable].");
      return;
    }

    try {
      const { functions: checks } = await client.ask("patois/gradcheck", {}, AbortSignal.any([signal, stopper.signal]));
      const passed = checks.filter(({ status }) => status === "passed").length;
      this.showBusy(`${passed} of ${checks.length} pass against finite differences.`, false);
      this.list.replaceChildren(...checks.map((check) => this.sectionFor(check)));
    } catch (failure) {
      if (signal.aborted) return;
      this.showBusy("", false);
      this.list.replaceChildren(
        element(
          "p",
          { className: "failure", role: "alert" },
          stopper.signal.aborted ? "Cancelled." : messageOf(failure),
        ),
      );
    }
  }

  private showBusy(text: string, isBusy: boolean): void {
    this.summary.textContent = text;
    this.cancel.hidden = !isBusy;
    this.list.classList.toggle("stale", isBusy);
  }

  private linkTo(text: string, file: string, line: number): HTMLElement {
    const onclick = () => {
      this.project.reveal(file, line);
    };
    return element("button", { className: "link", onclick }, text);
  }

  private sectionFor(check: GradientCheck): HTMLElement {
    const [verdict = "", ...details] = describeVerdict(check).split("\n");
    const badge = element("span", { className: "badge" }, check.status);
    const section = element(
      "section",
      { className: check.status },
      element("h2", {}, badge, this.linkTo(check.function, sourceName, check.line)),
      element(
        "p",
        {},
        verdict,
        " ",
        check.fault ? this.linkTo(`Go to line ${check.fault.line}`, check.fault.file, check.fault.line) : "",
      ),
    );

    if (details.length > 0) section.append(element("pre", { tabIndex: 0 }, details.join("\n")));
    section.append(...describeGaps(check).map((gap) => element("p", { className: "dim" }, gap)));
    return section;
  }
}

// The code that patois generates for an entry point, or for a function's backward derivative.
import type { SourceFunction, Subject } from "../../../editors/vscode/src/protocol";
import { targets } from "../../../editors/vscode/src/targets";
import { element } from "../../../editors/vscode/webview/element";
import { cLikeLanguage, generatedLanguage } from "../editor/colors";
import { commonOptions, leaveOnEscape, monaco } from "../editor/monaco";
import { messageOf } from "../failures";
import type { Pane, Project } from "./pane";

/** The others need NVRTC, or LLVM's code generator. */
const offered = targets.filter(({ target }) => !["ptx", "llvm"].includes(target));
const cLike = ["cuda", "hlsl", "glsl", "metal"];

/** By their labels, entry points first. */
function subjectsAmong(functions: SourceFunction[]): Map<string, Partial<Subject>> {
  const entries = functions.flatMap(({ subject, fragment }) => (fragment ? subject.function : subject.entry) ?? []);
  const derivatives = functions.filter(({ subject, backward }) => backward && subject.function);
  return new Map<string, Partial<Subject>>([
    ...entries.map((entry) => [entry, { entry }] as const),
    ...derivatives.map(
      ({ subject }) => [`bwd_diff(${subject.function ?? ""}) ${subject.overload ?? ""}`.trim(), subject] as const,
    ),
  ]);
}

export class CodePane implements Pane {
  readonly label = "Code";
  readonly runsCode = false;
  private readonly target = element("select", {}, ...offered.map(({ label, target }) => new Option(label, target)));
  private readonly subject = element("select");
  private readonly failure = element("p", { className: "failure", role: "alert", hidden: true });
  private readonly text = element("div", { className: "text" });
  readonly element = element(
    "div",
    { className: "code" },
    element(
      "p",
      { className: "summary" },
      element("label", {}, "Target ", this.target),
      element("label", {}, "Of ", this.subject),
    ),
    this.failure,
    this.text,
  );
  private editor: monaco.editor.IStandaloneCodeEditor | undefined;

  constructor(private readonly project: Project) {
    this.target.value = "wgsl";
    this.target.onchange = this.subject.onchange = () => {
      project.change({});
    };
  }

  reset(): void {
    this.subject.replaceChildren();
    this.editor?.setValue("");
  }

  async refresh(signal: AbortSignal): Promise<void> {
    const { client } = this.project;
    const subjects = subjectsAmong(await client.ask("patois/functions", {}, signal));
    const chosen = this.subject.value;
    this.subject.replaceChildren(
      ...Array.from(subjects.keys(), (label) => new Option(label, label, false, label === chosen)),
    );
    this.subject.disabled = subjects.size === 0;

    const target = this.target.value;
    try {
      // Without a subject it is the whole file, which may have other stages.
      const { code } = await client.ask("patois/compile", { ...subjects.get(this.subject.value), target }, signal);
      this.show(code, cLike.includes(target) ? cLikeLanguage : generatedLanguage);
      this.failure.hidden = true;
    } catch (failure) {
      if (signal.aborted) return;
      this.failure.textContent = messageOf(failure);
      this.failure.hidden = false;
    }
    this.text.classList.toggle("stale", !this.failure.hidden);
  }

  private show(code: string, language: string): void {
    const editor = (this.editor ??= this.createEditor());
    const model = editor.getModel();
    if (model) monaco.editor.setModelLanguage(model, language);

    const scrollTop = editor.getScrollTop();
    editor.setValue(code);
    editor.setScrollTop(scrollTop);
  }

  private createEditor(): monaco.editor.IStandaloneCodeEditor {
    const editor = monaco.editor.create(this.text, {
      ...commonOptions,
      readOnly: true,
      fontSize: 12,
      lineHeight: 18,
      ariaLabel: "Generated code",
    });
    leaveOnEscape(editor, () => {
      this.target.focus();
    });
    return editor;
  }
}

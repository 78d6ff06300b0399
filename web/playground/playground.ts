// Joins the editor, the server and the panes, around the program that is open.
import type * as lsp from "vscode-languageserver-protocol/browser";
import { baseName } from "../../editors/vscode/src/places";
import type { Subject } from "../../editors/vscode/src/protocol";
import { element } from "../../editors/vscode/webview/element";
import type { Patois } from "../host";
import { Client } from "./client";
import { provideFeatures } from "./editor/features";
import { Problems } from "./editor/problems";
import { SourceEditor } from "./editor/source";
import { messageOf } from "./failures";
import { sourceName } from "./files";
import { isLink } from "./links";
import { byId, tell } from "./page";
import { CheckpointsPane } from "./panes/checkpoints";
import { CodePane } from "./panes/code";
import { GradientsPane } from "./panes/gradients";
import type { Project } from "./panes/pane";
import { PicturePane } from "./panes/picture";
import { ResultsPane } from "./panes/results";
import { Tabs } from "./panes/tabs";
import { Commands } from "./run/commands";
import { openGpu } from "./run/gpu";
import type { Theme } from "./theme";
import type { Guide, Sheet, Store, ViewName, Work } from "./work";

const pauseMs = 300;

const viewsOfLenses: Record<string, ViewName | undefined> = {
  "patois.run": "results",
  "patois.gradcheck": "gradients",
  "patois.checkpoints": "checkpoints",
};

export class Playground implements Project {
  readonly client: Client;
  work: Work;
  subject: Subject | undefined;

  private readonly editor: SourceEditor;
  private readonly problems: Problems;
  private readonly tabs: Tabs;
  private readonly device = byId("device", HTMLSelectElement);
  /** A link's code, which the reader has not asked to run. */
  private isHeld = false;
  /** What covers the panes until patois can answer. */
  private waiting: string | undefined = "Loading the compiler…";
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly patois: Promise<Patois>,
    private readonly store: Store,
    readonly theme: Theme,
    public sheet: Sheet,
  ) {
    this.work = sheet.original;
    this.client = new Client(patois);
    this.editor = new SourceEditor(() => {
      this.tabs.focus();
    });
    this.problems = new Problems(this.client, this.editor);

    const panes = {
      picture: new PicturePane(this),
      results: new ResultsPane(this),
      gradients: new GradientsPane(this),
      checkpoints: new CheckpointsPane(this),
      code: new CodePane(this),
    };
    this.tabs = new Tabs(panes, (name) => {
      this.show(name);
    });

    this.editor.onChange(() => {
      this.noteEdit();
    });
    this.client.messages.event(tell);
    this.client.diagnostics.event((diagnostics) => void this.showDiagnostics(diagnostics));
    this.device.onchange = () => {
      this.tabs.reset();
      this.refresh();
    };
    store.onDraft((id) => {
      if (id === this.sheet.id) this.take(store.draftOf(this.sheet));
    });
  }

  get view(): ViewName {
    return this.tabs.current;
  }

  /** After the first program is open. */
  async start(): Promise<void> {
    const onLens = (command: string, subject: Subject) => {
      this.subject = subject;
      if (command !== "patois.checkpoints") this.isHeld = false;
      this.show(viewsOfLenses[command] ?? this.view);
    };

    try {
      const [gpu] = await Promise.all([openGpu(), provideFeatures(this.client, onLens)]);
      if (!gpu) Object.assign(this.device.options[0] ?? {}, { disabled: true, text: "No WebGPU here" });
      if (!gpu) this.device.value = "interpreter";
      this.waiting = undefined;
    } catch (failure) {
      this.waiting = `The compiler could not be loaded: ${messageOf(failure)}`;
    }
    this.refresh();
  }

  open(sheet: Sheet, view = sheet.view): void {
    this.sheet = sheet;
    this.work = this.store.draftOf(sheet);
    this.subject = undefined;
    this.isHeld = isLink(sheet.id);
    this.store.set("sheet", sheet.id);

    this.tabs.reset();
    this.showGuide(sheet.guide);
    this.editor.open(this.work.source);
    this.show(view);
  }

  run(): void {
    this.isHeld = false;
    this.show(this.tabs.runsCode ? this.view : this.sheet.view === "picture" ? "picture" : "results");
  }

  /** The editor can undo it. */
  take(work: Work): void {
    this.work = structuredClone(work);
    this.editor.replace(work.source);
    this.change({});
  }

  async commands(): Promise<Commands> {
    return new Commands(await this.patois, this.work.source);
  }

  gpu(): Promise<GPUDevice | undefined> {
    return this.device.value === "webgpu" ? openGpu() : Promise.resolve(undefined);
  }

  change(options: Partial<Work>): void {
    Object.assign(this.work, options);
    this.store.keep(this.sheet, this.work);
    this.refresh();
  }

  reveal(file: string, line: number): void {
    if (baseName(file) === sourceName) this.editor.reveal({ lineNumber: line, column: 1 });
  }

  noteInterpreted(reason: string): void {
    const note = byId("fallback", HTMLElement);
    note.textContent = `On the interpreter, not WebGPU: ${reason}`;
    note.hidden = reason === "";
  }

  showEmpty(hint: string): void {
    this.tabs.cover(element("p", {}, hint));
  }

  hearKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    this.run();
  }

  private show(view: ViewName): void {
    this.tabs.select(view);
    this.store.set("view", view);
    this.device.hidden = view !== "picture" && view !== "results";
    this.refresh();
  }

  private noteEdit(): void {
    const isNew = this.work.source !== this.editor.text;
    this.work.source = this.editor.text;
    if (isNew) this.store.keep(this.sheet, this.work);
    this.client.setText(this.work.source);

    this.tabs.stop();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.refresh();
    }, pauseMs);
  }

  private refresh(): void {
    clearTimeout(this.timer);
    this.tabs.stop();
    this.noteInterpreted("");

    if (this.waiting) {
      this.showEmpty(this.waiting);
    } else if (this.isHeld && this.tabs.runsCode) {
      const onclick = () => {
        this.run();
        this.tabs.focus();
      };
      this.tabs.cover(
        element("p", {}, "This code came from a link, and has not run."),
        element("button", { className: "primary", onclick }, "Run this code"),
      );
    } else {
      this.tabs.refresh();
    }
  }

  private showGuide({ heading, text }: Guide, action?: HTMLElement): void {
    byId("guide-heading", HTMLElement).textContent = heading;
    byId("guide-text", HTMLElement).textContent = text;
    byId("guide-action", HTMLElement).replaceChildren(action ?? "");
    byId("photo", HTMLElement).hidden = !this.sheet.solved;
  }

  private async showDiagnostics(diagnostics: lsp.Diagnostic[]): Promise<void> {
    this.editor.showDiagnostics(diagnostics);
    this.problems.show(diagnostics);

    const { guide, solved } = this.sheet;
    const { source } = this.work;
    const lost = diagnostics.find(({ code }) => code === "lost-gradient");
    if (!solved) return;
    if (diagnostics.length === 0) this.showGuide(solved);
    if (!lost) return;

    const fix = await this.problems.fixButton(lost);
    fix?.classList.add("primary");
    fix?.prepend("Fix it: ");
    if (source === this.work.source) this.showGuide(guide, fix);
  }
}

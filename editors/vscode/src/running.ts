// Runs kernels, jobs and single functions, and shows what comes of it in the results view.
import * as vscode from "vscode";
import { debug } from "./debugging";
import { Latest } from "./following";
import { parseArguments } from "./inputs";
import { messageOf, showFailure, withoutIcons } from "./messages";
import { Panel } from "./panel";
import type {
  CallResult,
  Device,
  Launch,
  LoggedValue,
  Numeral,
  RunOptions,
  RunResult,
  Subject,
  ToResultView,
} from "./protocol";
import type { Server } from "./server";
import { nameOf } from "./subjects";

const keyOf = (subject: Subject) => `run ${subject.textDocument.uri} ${subject.entry ?? ""}`;

/** Of lists within lists: threads, the axes of a texture, and its channels. */
const deepest = 8;

/** A `bool` is a number too. Text stays, since a view's messages are JSON. */
const numeralOf = (value: Numeral | boolean): Numeral => (typeof value === "boolean" ? Number(value) : value);

/** One output for each result and each gradient, with a row for each call. */
function asOutputs({ calls, log }: CallResult): RunResult {
  const rows = new Map<string, Numeral[][]>();
  const add = (name: string, value: Numeral | Numeral[]) =>
    rows.set(name, [...(rows.get(name) ?? []), [value].flat(deepest).map(numeralOf)]);
  for (const { outputs, gradients = {} } of calls) {
    for (const [name, value] of Object.entries(outputs)) add(name, value);
    for (const [output, inputs] of Object.entries(gradients))
      for (const [name, value] of Object.entries(inputs)) add(`d ${output} / d ${name}`, value);
  }
  return { outputs: Object.fromEntries(rows), log };
}

export class Runner {
  private readonly panel: Panel<ToResultView>;
  private readonly latest = new Latest();
  private subject: Subject | undefined;
  /** What debugs the kernel or the call that the view shows. A job has none. */
  private shown: { subject: Subject; launch?: Launch } | undefined;
  private current: vscode.CancellationToken | undefined;
  private devices: Promise<Device[]> | undefined;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.panel = new Panel(context, "results", (message) => {
      if (message.kind === "cancel") this.latest.cancel();
      else if (message.kind === "run" && this.subject) void this.run(this.subject, message.options);
      else if (message.kind === "findNaN") this.findNaN(message.output).catch(showFailure);
      else if (message.kind === "debugWriter") this.debugWriter(message.output, message.index).catch(showFailure);
    });
    context.subscriptions.push(server.onDidChangeState(() => (this.devices = undefined)));
  }

  /** What the user chooses is remembered for the kernel or job. The setting gives the device until then. */
  async run(subject: Subject, given: Partial<RunOptions> = {}): Promise<void> {
    const { workspaceState } = this.context;
    const isJob = subject.textDocument.uri.toLowerCase().endsWith(".json");
    const remembered = workspaceState.get<Partial<RunOptions>>(
      keyOf(subject),
      isJob ? {} : { groups: "1,1,1", bind: [] },
    );
    const chosen = { ...remembered, ...given };
    const options = { device: vscode.workspace.getConfiguration("patois").get("device", "cpu"), ...chosen };
    this.subject = subject;
    await workspaceState.update(keyOf(subject), chosen);
    this.shown = isJob ? { subject } : { subject, launch: this.kernelLaunch(subject) };
    const finished = this.show(nameOf(subject), options, (cancel) =>
      this.server.ask("patois/run", { ...subject, ...options }, cancel, (step) => {
        const { message = "", percentage = 0, logged = [] } = step as typeof step & { logged?: LoggedValue[] };
        this.panel.post({ kind: "progress", message, percentage, logged });
      }),
    );
    this.panel.post({ kind: "devices", devices: await this.listDevices().catch(() => []) });
    await finished;
  }

  async runOn(subject: Subject): Promise<void> {
    const items = this.listDevices().then((devices) =>
      devices.map(({ name, available, description }) => ({
        name,
        label: `$(${available ? "check" : "circle-slash"}) ${name}`,
        description: withoutIcons(description),
      })),
    );
    const choice = await vscode.window.showQuickPick(items, { title: `Run ${nameOf(subject)} on` });
    if (choice) await this.run(subject, { device: choice.name });
  }

  /** Asks for the function unless a lens named it. One with a backward derivative also gives its gradient. */
  async call(subject: Subject): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const word = editor?.document.getWordRangeAtPosition(editor.selection.active);
    const name =
      subject.function ??
      (await vscode.window.showInputBox({ title: "Function to call", value: word && editor?.document.getText(word) }));
    if (!name) return;
    const text = await this.askForArguments(subject, name);
    if (text === undefined) return;

    const launch = { function: name, arguments: parseArguments(text) ?? [] };
    this.shown = { subject: { ...subject, function: name }, launch };
    const overloads = (await this.server.ask("patois/functions", subject)).filter(
      ({ subject: other }) => other.function === name && (!subject.overload || other.overload === subject.overload),
    );
    const params = { ...subject, ...launch, grad: overloads.length > 0 && overloads.every(({ backward }) => backward) };
    await this.show(`${name}(${text})`, undefined, (cancel) =>
      this.server.ask("patois/call", params, cancel).then(asOutputs),
    );
  }

  /** A kernel is debugged as it last ran, and a function's arguments are asked for. None if the user cancels. */
  async launchOf(subject: Subject, grad = false): Promise<Launch | undefined> {
    if (!subject.function) return this.kernelLaunch(subject);
    const text = await this.askForArguments(subject, subject.function, "Leave this empty for random ones.");
    return text === undefined ? undefined : { function: subject.function, arguments: parseArguments(text) ?? [], grad };
  }

  /** What the user last chose for the kernel. */
  optionsOf(subject: Subject): Partial<RunOptions> {
    return this.context.workspaceState.get<Partial<RunOptions>>(keyOf(subject), {});
  }

  private kernelLaunch(subject: Subject): Launch {
    const { groups = "1", bind = [] } = this.optionsOf(subject);
    return { ...(subject.entry ? { entry: subject.entry } : {}), groups: groups.split(",").map(Number), bind };
  }

  private async askForArguments(subject: Subject, name: string, prompt = ""): Promise<string | undefined> {
    const key = `call ${subject.textDocument.uri} ${name}`;
    const text = await vscode.window.showInputBox({
      title: `Arguments of ${name}`,
      prompt,
      placeHolder: '0.5, [1, 2, 3], "weights.npy"',
      value: this.context.workspaceState.get(key),
      validateInput: (typed) =>
        parseArguments(typed) ? undefined : "Separate numbers, lists and quoted file names with commas.",
    });
    if (text !== undefined) await this.context.workspaceState.update(key, text);
    return text;
  }

  private async debugWriter(output: string, index: number): Promise<void> {
    if (this.shown?.launch) await debug(this.shown.subject, { ...this.shown.launch, writerOf: { output, index } });
  }

  /** The debugger takes one launch, so a job is run again under the sanitizer, whose finding the view then shows. */
  private async findNaN(output: string): Promise<void> {
    if (!this.shown) return;
    const { subject, launch } = this.shown;
    if (launch) await debug(subject, { ...launch, grad: output.startsWith("d "), findNaN: true });
    else
      await this.show(nameOf(subject), this.context.workspaceState.get(keyOf(subject)), (cancel) =>
        this.server.ask("patois/run", { ...subject, sanitize: true }, cancel),
      );
  }

  private listDevices(): Promise<Device[]> {
    return (this.devices ??= this.server
      .command(["devices", "--format", "json"])
      .then((output) => (JSON.parse(output) as { devices: Device[] }).devices));
  }

  private async show(
    title: string,
    options: Partial<RunOptions> | undefined,
    work: (cancel: vscode.CancellationToken) => Promise<RunResult>,
  ): Promise<void> {
    const cancel = (this.current = this.latest.next());
    this.panel.show(`Results: ${title}`);
    this.panel.post({ kind: "start", title, options });
    const outcome = await work(cancel).then(
      (result): ToResultView => ({ kind: "result", result }),
      (failure: unknown): ToResultView => ({
        kind: "failure",
        message: cancel.isCancellationRequested ? "Cancelled." : messageOf(failure),
      }),
    );
    if (cancel === this.current) this.panel.post(outcome);
  }
}

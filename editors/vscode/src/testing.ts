// Gradient checks and `//TEST` lines in the Testing view.
import * as vscode from "vscode";
import { onceSettled } from "./following";
import { messageOf, withoutIcons } from "./messages";
import type { GradientCheck, Subject } from "./protocol";
import type { Server } from "./server";
import { subjectFor, uriOf } from "./subjects";

const testLine = /^\s*\/\/\s*TEST(?:\([^)]*\))?\s*:\s*COMPARE_COMPUTE\w*(?:\([^)]*\))?\s*:?(.*)/;
const differentiable = /\[\s*(Backward)?Differentiable\b/;

interface LineResult {
  line: number;
  status: "passed" | "failed" | "skipped";
  message: string;
}

function describeMismatch({ point = {}, mismatches = [], fault, reason }: GradientCheck): string {
  const number = (value: unknown) => (typeof value === "number" ? String(Number(value.toPrecision(7))) : String(value));
  return [
    fault
      ? `The custom derivative ${fault.function} is wrong.`
      : `The check fails: ${reason ?? "the derivative differs from finite differences"}.`,
    `At ${Object.entries(point)
      .map(([name, value]) => `${name} = ${number(value)}`)
      .join(", ")}:`,
    ...mismatches.map(({ output, input, differences, forward, backward }) => {
      const claims = Object.entries({ "by differences": differences, forward, backward }).flatMap(([how, value]) =>
        value === null ? [] : `${number(value)} ${how}`,
      );
      return `d ${output} / d ${input}: ${claims.join(", ")}`;
    }),
  ].join("\n");
}

/** The points that were not compared, and the code that none reached. */
function describeGaps({ findings = [], unreached = [] }: GradientCheck): string[] {
  return [
    ...findings.filter(({ fails }) => !fails).map(({ message, points }) => `At ${points} of the points, ${message}.`),
    ...unreached.map(({ message, line }) => `Line ${line}: ${message}.`),
  ];
}

/** What the server reads from the editor's settings, as options. */
function settingsAsOptions(): string[] {
  const settings = vscode.workspace.getConfiguration("slang");
  return [
    ...settings
      .get<string[]>("additionalSearchPaths", [])
      .map((path) => `-I${path.replace("${workspaceFolder}", ".")}`),
    ...settings.get<string[]>("predefinedMacros", []).map((macro) => `-D${macro}`),
  ];
}

export class Tests {
  private readonly controller = vscode.tests.createTestController("patois", "patois");
  private readonly profile: vscode.TestRunProfile;
  /** The function of each item that is a gradient check. */
  private readonly functions = new WeakMap<vscode.TestItem, string>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.discoverAll();
    this.profile = this.controller.createRunProfile(
      "Run",
      vscode.TestRunProfileKind.Run,
      (request) => this.run(request).then(() => undefined),
      true,
    );
    const watcher = vscode.workspace.createFileSystemWatcher("**/*.slang");
    const update = (uri: vscode.Uri) =>
      void this.discover(uri).catch(() => {
        this.controller.items.delete(uri.toString());
      });
    const updateVisible = () => {
      for (const { document } of vscode.window.visibleTextEditors)
        if (document.languageId === "slang" && document.uri.scheme === "file") update(document.uri);
    };
    context.subscriptions.push(
      this.controller,
      watcher,
      watcher.onDidCreate(update),
      watcher.onDidChange(update),
      watcher.onDidDelete(update),
      vscode.window.onDidChangeVisibleTextEditors(updateVisible),
      onceSettled(server, updateVisible),
    );
  }

  /** Of the function that the subject names, or else of its file. Gives a sentence on how they went. */
  async checkGradients(subject: Subject): Promise<string> {
    const items = (await this.discover(uriOf(subject))).filter(
      (item) => this.functions.has(item) && (!subject.function || this.functions.get(item) === subject.function),
    );
    if (items.length === 0) return "No function here is [Differentiable] and not generic.";
    return (await this.run(new vscode.TestRunRequest(items, undefined, this.profile))).join(" ");
  }

  private async discoverAll(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles("**/*.slang", "**/{node_modules,site-packages,.*}/**"))
      await this.discover(uri).catch((failure: unknown) => {
        this.server.log.appendLine(messageOf(failure));
      });
  }

  private async discover(uri: vscode.Uri): Promise<vscode.TestItem[]> {
    const id = uri.toString();
    const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === id);
    const text = open?.getText() ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
    const checks = differentiable.test(text) ? await this.server.subjects(uri, "patois.gradcheck") : [];
    const file =
      this.controller.items.get(id) ??
      this.controller.createTestItem(id, withoutIcons(vscode.workspace.asRelativePath(uri)), uri);
    const items: vscode.TestItem[] = [];
    const add = (label: string, description: string, line: number) => {
      // Ids leave lines out, so that results stay with their tests through an edit.
      const key = `${label} ${items.filter((other) => other.label === label).length}`;
      const item = file.children.get(key) ?? this.controller.createTestItem(key, label, uri);
      item.description = description;
      item.range = new vscode.Range(line, 0, line, 0);
      items.push(item);
      return item;
    };
    for (const [line, content] of text.split("\n").entries()) {
      const options = testLine.exec(content)?.[1];
      if (options !== undefined) add(withoutIcons(`TEST ${options.trim()}`), "", line);
    }
    for (const { line, subject } of checks)
      this.functions.set(add(subject.function ?? "", "gradient", line), subject.function ?? "");
    file.children.replace(items);
    if (items.length > 0) this.controller.items.add(file);
    else this.controller.items.delete(id);
    return items;
  }

  private async run(request: vscode.TestRunRequest): Promise<string[]> {
    const childrenOf = (items: vscode.TestItemCollection) => [...items].map(([, item]) => item);
    const isWanted = (item: vscode.TestItem) => !request.exclude?.includes(item);
    const items = (request.include ?? childrenOf(this.controller.items))
      .filter(isWanted)
      .flatMap((item) => (item.parent ? [item] : childrenOf(item.children).filter(isWanted)));
    const run = this.controller.createTestRun(request);
    const linesByFile = new Map<string, Promise<LineResult[]>>();
    const verdicts = [];
    for (const item of items) run.enqueued(item);
    for (const item of items) {
      if (!item.uri || run.token.isCancellationRequested) continue;
      run.started(item);
      try {
        const name = this.functions.get(item);
        if (name) {
          verdicts.push(await this.runGradientCheck(run, item, { ...subjectFor(item.uri), function: name }));
          continue;
        }
        const lines = linesByFile.get(item.uri.fsPath) ?? this.runLines(item.uri, run.token);
        linesByFile.set(item.uri.fsPath, lines);
        const result = (await lines).find(({ line }) => line - 1 === item.range?.start.line);
        this.record(run, item, result?.status ?? "skipped", result?.message ?? "Save the file first.");
      } catch (failure) {
        verdicts.push(messageOf(failure));
        if (!(run.token.isCancellationRequested as boolean))
          run.errored(item, new vscode.TestMessage(messageOf(failure)));
      }
    }
    run.end();
    return verdicts;
  }

  private async runLines(uri: vscode.Uri, cancel: vscode.CancellationToken): Promise<LineResult[]> {
    const { configuration } = await this.server.ask("patois/project", subjectFor(uri));
    const options = [...settingsAsOptions(), ...(configuration ? ["--config", configuration] : [])];
    const output = await this.server.command(["test", uri.fsPath, "--format", "json", ...options], cancel);
    return (JSON.parse(output) as { tests: LineResult[] }).tests;
  }

  private async runGradientCheck(run: vscode.TestRun, item: vscode.TestItem, subject: Subject): Promise<string> {
    const { functions } = await this.server.ask("patois/gradcheck", subject, run.token);
    // Overloads share a name.
    const check = functions.find(({ line }) => line - 1 === item.range?.start.line) ?? functions[0];
    if (!check) throw new Error(`${item.label} has no derivative.`);
    const message = {
      passed: `${check.compared ?? 0} derivatives agree with finite differences.`,
      skipped: `Not checked: ${check.reason ?? ""}.`,
      failed: describeMismatch(check),
    }[check.status];
    const fault =
      check.fault &&
      new vscode.Location(vscode.Uri.file(check.fault.file), new vscode.Position(check.fault.line - 1, 0));
    this.record(run, item, check.status, [message, ...describeGaps(check)].join("\n"), fault);
    return `${check.function}: ${message.split("\n")[0] ?? ""}`;
  }

  private record(
    run: vscode.TestRun,
    item: vscode.TestItem,
    status: LineResult["status"],
    text: string,
    place?: vscode.Location,
  ): void {
    run.appendOutput(`${item.label}: ${status}\n${text}`.trim().replaceAll("\n", "\r\n  ") + "\r\n", undefined, item);
    if (status === "failed") run.failed(item, Object.assign(new vscode.TestMessage(text), { location: place }));
    else run[status](item);
  }
}

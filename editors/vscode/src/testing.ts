// Gradient checks and `//TEST` lines in the Testing view.
import * as vscode from "vscode";
import { onceSettled } from "./following";
import { isStored, uriAt } from "./locations";
import { messageOf, withoutIcons } from "./messages";
import { describeProblem } from "./places";
import type { Subject, TestResult } from "./protocol";
import type { Server } from "./server";
import { subjectFor, uriOf } from "./subjects";
import { describeGaps, describeVerdict } from "./verdicts";

const testFiles = "**/*.slang";
/** A closed file without these has no test, and the server need not load it. */
const mayHaveTests = /TEST|Differentiable|Derivative|PrimalSubstitute/;

export class Tests {
  private readonly controller = vscode.tests.createTestController("patois", "patois");
  private readonly profile: vscode.TestRunProfile;
  /** The function of each item that is a gradient check. */
  private readonly functions = new WeakMap<vscode.TestItem, Subject>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.discoverAll();
    this.profile = this.controller.createRunProfile(
      "Run",
      vscode.TestRunProfileKind.Run,
      (request, cancel) => this.run(request, cancel).then(() => undefined),
      true,
    );
    const watcher = vscode.workspace.createFileSystemWatcher(testFiles);
    const update = (uri: vscode.Uri) =>
      void this.discover(uri).catch(() => {
        this.controller.items.delete(uri.toString());
      });
    const updateVisible = () => {
      for (const { document } of vscode.window.visibleTextEditors)
        if (server.languages.serves(document) && isStored(document.uri)) update(document.uri);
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
    const items = (await this.discover(uriOf(subject))).filter((item) => {
      const own = this.functions.get(item);
      return own && (!subject.function || (own.function === subject.function && own.overload === subject.overload));
    });
    if (items.length === 0) return "No function here is differentiable and not generic.";

    const verdicts = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Checking gradients", cancellable: true },
      (_, cancel) => this.run(new vscode.TestRunRequest(items, undefined, this.profile), cancel),
    );
    return verdicts.join(" ");
  }

  private async discoverAll(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles(testFiles, "**/{node_modules,site-packages,.*}/**"))
      await this.discover(uri).catch((failure: unknown) => {
        this.server.log.appendLine(messageOf(failure));
      });
  }

  private async discover(uri: vscode.Uri): Promise<vscode.TestItem[]> {
    const id = uri.toString();
    const isOpen = vscode.workspace.textDocuments.some((document) => document.uri.toString() === id);
    const isWorthAsking =
      isOpen || mayHaveTests.test(new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)));
    const lines = isWorthAsking ? await this.server.ask("patois/tests", subjectFor(uri)) : [];
    const functions = isWorthAsking ? await this.server.ask("patois/functions", subjectFor(uri)) : [];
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
    for (const { line, label } of lines) add(withoutIcons(label), "", line);
    for (const { range, subject, forward } of functions)
      if (forward && subject.function) this.functions.set(add(subject.function, "gradient", range.start.line), subject);
    file.children.replace(items);
    if (items.length > 0) this.controller.items.add(file);
    else this.controller.items.delete(id);
    return items;
  }

  /** The tests of the request, as their files have them now. */
  private async itemsOf({ include, exclude }: vscode.TestRunRequest): Promise<vscode.TestItem[]> {
    const chosen = include ?? [...this.controller.items].map(([, file]) => file);
    const items = [];
    for (const file of new Set(chosen.map((item) => item.parent ?? item))) {
      const all = file.uri ? await this.discover(file.uri).catch(() => []) : [];
      items.push(...all.filter((item) => chosen.includes(file) || chosen.includes(item)));
    }
    return items.filter((item) => !exclude?.some((other) => other === item || other === item.parent));
  }

  private async run(request: vscode.TestRunRequest, button: vscode.CancellationToken): Promise<string[]> {
    const items = await this.itemsOf(request);
    const run = this.controller.createTestRun(request);
    const work = new vscode.CancellationTokenSource();
    for (const token of [button, run.token])
      token.onCancellationRequested(() => {
        work.cancel();
      });
    const isCancelled = () => work.token.isCancellationRequested;

    const verdicts = [];
    for (const item of items) run.enqueued(item);
    for (const item of items) {
      if (isCancelled()) break;
      run.started(item);
      try {
        const subject = this.functions.get(item);
        if (subject) verdicts.push(await this.runGradientCheck(run, item, subject, work.token));
        else await this.runLine(run, item, work.token);
      } catch (failure) {
        verdicts.push(isCancelled() ? "Cancelled." : messageOf(failure));
        if (!isCancelled()) run.errored(item, new vscode.TestMessage(messageOf(failure)));
      }
    }
    run.end();
    return verdicts;
  }

  private async runLine(run: vscode.TestRun, item: vscode.TestItem, cancel: vscode.CancellationToken): Promise<void> {
    if (!item.uri || !item.range) return;
    const params = { ...subjectFor(item.uri), line: item.range.start.line };
    const { status, message, diagnostics = [] } = await this.server.ask("patois/test", params, cancel);
    this.record(run, item, status, [message, ...diagnostics.map(describeProblem)].join("\n").trim());
  }

  private async runGradientCheck(
    run: vscode.TestRun,
    item: vscode.TestItem,
    subject: Subject,
    cancel: vscode.CancellationToken,
  ): Promise<string> {
    const [check] = (await this.server.ask("patois/gradcheck", subject, cancel)).functions;
    if (!check) throw new Error(`${item.label} has no derivative.`);
    const message = describeVerdict(check);
    const fault =
      check.fault && new vscode.Location(uriAt(check.fault.file), new vscode.Position(check.fault.line - 1, 0));
    this.record(run, item, check.status, [message, ...describeGaps(check)].join("\n"), fault);
    return `${check.function}: ${message.split("\n")[0] ?? ""}`;
  }

  private record(
    run: vscode.TestRun,
    item: vscode.TestItem,
    status: TestResult["status"],
    text: string,
    place?: vscode.Location,
  ): void {
    run.appendOutput(`${item.label}: ${status}\n${text}`.trim().replaceAll("\n", "\r\n  ") + "\r\n", undefined, item);
    if (status === "failed") run.failed(item, Object.assign(new vscode.TestMessage(text), { location: place }));
    else run[status](item);
  }
}

// Connects the commands and the server's lenses to the views. `node.ts` and `browser.ts` start it.
import * as vscode from "vscode";
import { CheckpointView } from "./checkpoints";
import { debug, plainFunctionLenses, provideDebugging, selectThread } from "./debugging";
import type { ChooseEngine } from "./engine";
import { GeneratedCode } from "./generated";
import { LayoutView } from "./layout";
import { showFailure, withoutLinks } from "./messages";
import { Preview, previewLenses } from "./preview";
import { ProfileHints } from "./profile";
import type { Subject } from "./protocol";
import { completed } from "./questions";
import { Runner } from "./running";
import { Server } from "./server";
import { showStatus, switchConfiguration } from "./status";
import { atCursor, type Given, wholeFile } from "./subjects";
import { provideTasks } from "./tasks";
import { Tests } from "./testing";

/** Ours for each of the server's commands, and the lenses that only this extension can add after its own. */
const counterparts: Record<string, { command: string; extra: [title: string, command: string][] } | undefined> = {
  "patois.checkpoints": { command: "patois.showCheckpoints", extra: [] },
  "patois.gradcheck": {
    command: "patois.checkGradients",
    extra: [
      ["Call…", "patois.callFunction"],
      ["Debug", "patois.debug"],
      ["Debug gradient", "patois.debugGradient"],
      ["Code…", "patois.showGeneratedCode"],
    ],
  },
  "patois.run": {
    command: "patois.runHere",
    extra: [
      ["Run on…", "patois.runOn"],
      ["Debug", "patois.debug"],
      ["Code…", "patois.showGeneratedCode"],
    ],
  },
};

function adaptLens(lens: vscode.CodeLens, isSlang: boolean): vscode.CodeLens[] {
  const own = counterparts[lens.command?.command ?? ""];
  if (!lens.command || !own) return [lens];
  const given = lens.command.arguments as Subject[];
  const first = own.command === "patois.runHere" ? `$(play) ${lens.command.title}` : lens.command.title;
  return [[first, own.command] as const, ...own.extra]
    .filter(([, command]) =>
      command === "patois.showGeneratedCode"
        ? isSlang
        : command === "patois.showCheckpoints" || vscode.workspace.isTrusted,
    )
    .filter(([, command]) => isSlang || command !== "patois.debug")
    .map(([title, command]) => new vscode.CodeLens(lens.range, { title, command, arguments: given }));
}

let running: Server | undefined;

export async function start(context: vscode.ExtensionContext, chooseEngine: ChooseEngine): Promise<void> {
  const server: Server = (running = new Server(context, chooseEngine, {
    provideCodeLenses: async (document, cancel, next) => {
      const isSlang = server.languages.serves(document);
      const lenses = ((await next(document, cancel)) ?? []).flatMap((lens) => adaptLens(lens, isSlang));
      return isSlang && vscode.workspace.isTrusted
        ? [
            ...lenses,
            ...(await previewLenses(server, document.uri)),
            ...(await plainFunctionLenses(server, document.uri)),
          ]
        : lenses;
    },
    executeCommand: (command, given: unknown[], next): unknown => {
      const own = counterparts[command]?.command;
      if (own) return vscode.commands.executeCommand(own, ...given);
      if (command === "patois.call" && !vscode.workspace.isTrusted) return undefined;
      return completed(server, command, given[0] as Subject).then(
        (argument): unknown => argument && next(command, [argument]),
        showFailure,
      );
    },
  }));
  const checkpoints = new CheckpointView(context, server);
  const layout = new LayoutView(context, server);
  const runner = new Runner(context, server);
  const profile = new ProfileHints(context, server);
  const generated = new GeneratedCode(context, server);
  const preview = new Preview(context, server);
  const tests = new Tests(context, server);
  showStatus(context, server);

  const commands: Record<string, (given: Given) => Promise<void> | undefined> = {
    showCheckpoints: (given) => checkpoints.show(wholeFile(given)),
    showLayout: () => layout.show(),
    switchIncluder: async (given) => {
      await vscode.commands.executeCommand("patois.chooseIncluder", wholeFile(given));
    },
    resetComparison: () => checkpoints.resetComparison(),
    compareWithSlangc: () => checkpoints.compareWithSlangc(),
    runHere: async (given) => runner.run(await atCursor(server, given, "patois.run")),
    runOn: async (given) => runner.runOn(await atCursor(server, given, "patois.run")),
    profile: async (given) => {
      const subject = await atCursor(server, given, "patois.run");
      await profile.measure(subject, runner.optionsOf(subject));
    },
    hideProfile: () => {
      profile.clear();
      return undefined;
    },
    showGeneratedCode: async (given) => generated.show(await atCursor(server, given, "patois.run", "patois.gradcheck")),
    checkGradients: async (given) => {
      void vscode.window.showInformationMessage(withoutLinks(await tests.checkGradients(wholeFile(given))));
    },
    callFunction: (given) => runner.call(wholeFile(given)),
    debug: async (given) => {
      const subject = await atCursor(server, given, "patois.run", "patois.gradcheck");
      await debug(subject, await runner.launchOf(subject));
    },
    debugGradient: async (given) => {
      const subject = await atCursor(server, given, "patois.gradcheck");
      if (!subject.function) throw new Error("no function here is [Differentiable].");
      await debug(subject, await runner.launchOf(subject, true));
    },
    preview: (given) => preview.show(given),
    selectThread,
    switchConfiguration: () => switchConfiguration(server),
    restart: () => server.restart(),
    showLog: () => {
      server.log.show();
      return undefined;
    },
  };
  for (const [name, action] of Object.entries(commands))
    context.subscriptions.push(
      vscode.commands.registerCommand(`patois.${name}`, (given: Given) =>
        Promise.resolve(given).then(action).catch(showFailure),
      ),
    );

  context.subscriptions.push(
    server.log,
    provideTasks(server),
    ...provideDebugging(server, (subject) => runner.launchOf(subject)),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && server.lookAtDisk()),
    vscode.extensions.onDidChange(() => server.languages.update() && server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (server.languages.update() || change.affectsConfiguration("patois.path")) await server.restart();
      else if (change.affectsConfiguration("patois") || change.affectsConfiguration("slang"))
        await server.settingsChanged();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

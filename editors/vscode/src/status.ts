// The status item: whether the server runs, and the active configuration.
import * as vscode from "vscode";
import { onceSettled } from "./following";
import { withoutIcons } from "./messages";
import type { Server } from "./server";
import { subjectFor, wholeFile } from "./subjects";

/** The active one, if it is a source. */
function visibleSource(server: Server): vscode.TextDocument | undefined {
  return [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors]
    .map((editor) => editor?.document)
    .find((document) => server.languages.serves(document));
}

export function showStatus(context: vscode.ExtensionContext, server: Server): void {
  const item = vscode.window.createStatusBarItem("patois", vscode.StatusBarAlignment.Left);
  item.name = "patois";
  let turn = 0;
  const update = async () => {
    const own = ++turn;
    const document = vscode.window.activeTextEditor?.document;
    if (!server.languages.serves(document)) {
      if (!visibleSource(server)) item.hide();
      return;
    }
    const isStopped = server.state === "stopped";
    const project =
      server.state === "running"
        ? await server.ask("patois/project", subjectFor(document.uri)).catch(() => undefined)
        : undefined;
    if (own !== turn) return;
    const icon = { starting: "$(loading~spin) ", running: "", stopped: "$(error) " }[server.state];
    item.text = `${icon}patois${project?.configuration ? `: ${withoutIcons(project.configuration)}` : ""}`;
    item.backgroundColor = isStopped ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.command = isStopped ? "patois.restart" : "patois.switchConfiguration";
    item.tooltip = new vscode.MarkdownString()
      .appendText(isStopped ? "The server is not running." : `${server.version}. Click to switch the configuration.`)
      .appendMarkdown("\n\n[Restart](command:patois.restart) · [Show the log](command:patois.showLog)");
    item.tooltip.isTrusted = { enabledCommands: ["patois.restart", "patois.showLog"] };
    item.show();
  };
  context.subscriptions.push(
    item,
    onceSettled(server, () => void update()),
    server.onDidChangeState(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

async function openSettings(existing: string | null, source: vscode.Uri): Promise<void> {
  const folder = vscode.workspace.getWorkspaceFolder(source)?.uri ?? vscode.Uri.joinPath(source, "..");
  const uri = existing ? vscode.Uri.parse(existing) : vscode.Uri.joinPath(folder, "patois.json");
  if (!existing) {
    const edit = new vscode.WorkspaceEdit();
    const contents = new TextEncoder().encode(
      '{\n  "version": 1,\n  "configurations": { "default": { "defines": {} } }\n}\n',
    );
    edit.createFile(uri, { contents, ignoreIfExists: true });
    await vscode.workspace.applyEdit(edit);
  }
  await vscode.window.showTextDocument(uri);
}

export async function switchConfiguration(server: Server): Promise<void> {
  const subject = wholeFile(visibleSource(server)?.uri);
  const project = await server.ask("patois/project", subject);
  const choice = await vscode.window.showQuickPick(
    [
      ...project.configurations.map((name) => ({
        name,
        label: withoutIcons(name),
        description: name === project.configuration ? "active" : "",
      })),
      { name: undefined, label: project.settings ? "$(gear) Edit the configurations" : "$(add) Create patois.json" },
    ],
    { title: "Configuration" },
  );
  if (choice?.name !== undefined)
    await vscode.workspace
      .getConfiguration("patois")
      .update("configuration", choice.name, !vscode.workspace.workspaceFolders);
  else if (choice) await openSettings(project.settings, vscode.Uri.parse(subject.textDocument.uri));
}

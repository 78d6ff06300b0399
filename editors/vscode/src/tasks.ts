// Tasks of the type `patois`, with the problem matcher that reads their output.
import * as vscode from "vscode";
import type { Server } from "./server";

interface Definition extends vscode.TaskDefinition {
  command: string;
  args?: string[];
}

/** A task gets the editor's macros and search paths, so that it finds the editor's errors. */
async function taskOf(server: Server, definition: Definition, scope: vscode.Task["scope"], name: string) {
  const folder = typeof scope === "object" ? scope : vscode.workspace.workspaceFolders?.[0];
  const options = folder ? await server.optionsFor(vscode.Uri.joinPath(folder.uri, "patois.json")) : [];
  const words = [definition.command, ...options, ...(definition.args ?? [])];

  const execution = server.engine.task(words, folder?.uri);
  const task = new vscode.Task(definition, scope ?? vscode.TaskScope.Workspace, name, "patois", execution, "$patois");
  task.group = vscode.TaskGroup.Build;
  return task;
}

export function provideTasks(server: Server): vscode.Disposable {
  const check = { type: "patois", command: "check" };
  return vscode.tasks.registerTaskProvider("patois", {
    provideTasks: () =>
      Promise.all(vscode.workspace.workspaceFolders?.map((folder) => taskOf(server, check, folder, "check")) ?? []),
    resolveTask: (task) => taskOf(server, task.definition as Definition, task.scope, task.name),
  });
}

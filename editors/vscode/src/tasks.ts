// Tasks of the type `patois`, with the problem matcher that reads their output.
import * as vscode from "vscode";
import type { Server } from "./server";

interface Definition extends vscode.TaskDefinition {
  command: string;
  args?: string[];
}

export function provideTasks(server: Server): vscode.Disposable {
  const taskOf = (definition: Definition, scope: vscode.Task["scope"], name = definition.command) => {
    const execution = new vscode.ProcessExecution(server.executable, [definition.command, ...(definition.args ?? [])]);
    const task = new vscode.Task(definition, scope ?? vscode.TaskScope.Workspace, name, "patois", execution, "$patois");
    task.group = vscode.TaskGroup.Build;
    return task;
  };
  return vscode.tasks.registerTaskProvider("patois", {
    provideTasks: () =>
      vscode.workspace.workspaceFolders?.map((folder) => taskOf({ type: "patois", command: "check" }, folder)),
    resolveTask: (task) => taskOf(task.definition as Definition, task.scope, task.name),
  });
}

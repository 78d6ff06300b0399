// What the server's commands leave to a default, and this extension can ask the user for.
import * as vscode from "vscode";
import { withoutIcons } from "./messages";
import type { Subject } from "./protocol";
import type { Server } from "./server";

type Argument = Subject & { refactoring?: string; includer?: string };

const name = { key: "name", title: "Name", value: "" };
const questions: Record<string, (typeof name)[] | undefined> = {
  extractVariable: [{ ...name, title: "Name of the variable", value: "value" }],
  extractFunction: [{ ...name, title: "Name of the function", value: "extracted" }],
  addParameter: [
    { key: "declaration", title: "The new parameter", value: "float added" },
    { key: "value", title: "What every call passes", value: "0" },
  ],
};

async function withAnswers(given: Argument): Promise<Argument | undefined> {
  const answers: Record<string, string> = {};
  for (const { key, title, value } of questions[given.refactoring ?? ""] ?? []) {
    const answer = await vscode.window.showInputBox({ title, value });
    if (!answer) return undefined;
    answers[key] = answer.trim();
  }
  return { ...given, ...answers };
}

async function withIncluder(server: Server, given: Argument): Promise<Argument | undefined> {
  const { current, candidates } = await server.ask("patois/includers", given);
  if (candidates.length === 0) throw new Error("no file includes this one.");
  const items = candidates.map((includer) => ({
    includer,
    label: withoutIcons(vscode.workspace.asRelativePath(vscode.Uri.parse(includer))),
    description: includer === current ? "current" : "",
  }));
  const choice = await vscode.window.showQuickPick(items, { title: "See this file through" });
  return choice && { ...given, includer: choice.includer };
}

/** The command's argument with the user's answers; none if they cancel. */
export async function completed(server: Server, command: string, given: Argument): Promise<Argument | undefined> {
  if (command === "patois.chooseIncluder" && !given.includer) return withIncluder(server, given);
  return command === "patois.refactor" ? withAnswers(given) : given;
}

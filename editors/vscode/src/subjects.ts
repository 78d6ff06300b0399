// What a command acts on: what its lens named, or else what is at the cursor.
import * as vscode from "vscode";
import type { Subject } from "./protocol";
import type { Server } from "./server";

/** A lens passes a subject, a menu the editor's URI, and the palette nothing. */
export type Given = Subject | vscode.Uri | undefined;

export const subjectFor = (uri: vscode.Uri): Subject => ({ textDocument: { uri: uri.toString() } });
export const uriOf = (subject: Subject): vscode.Uri => vscode.Uri.parse(subject.textDocument.uri);
export const fileNameOf = (uri: vscode.Uri): string => uri.path.slice(uri.path.lastIndexOf("/") + 1);
export const nameOf = (subject: Subject): string => subject.entry ?? subject.function ?? fileNameOf(uriOf(subject));

export function wholeFile(given: Given): Subject {
  if (given && "textDocument" in given) return given;
  const uri = given ?? vscode.window.activeTextEditor?.document.uri;
  if (!uri) throw new Error("open a Slang file first.");
  return subjectFor(uri);
}

/** The last one at or above the cursor that has a lens for one of the commands, or else the first, or else the file. */
export async function atCursor(server: Server, given: Given, ...commands: string[]): Promise<Subject> {
  if (given && "textDocument" in given) return given;
  const file = wholeFile(given);
  const lists = await Promise.all(commands.map((command) => server.subjects(uriOf(file), command)));
  const found = lists.flat().sort((a, b) => a.line - b.line);
  const cursor = vscode.window.activeTextEditor?.selection.active.line ?? 0;
  return (found.findLast(({ line }) => line <= cursor) ?? found[0])?.subject ?? file;
}

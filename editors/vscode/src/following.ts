// For views that follow the source as it is typed.
import * as vscode from "vscode";
import type { Server } from "./server";

const pauseMs = 400;

/**
 * Calls back after a pause in edits to any Slang file, which may be imported, or after the server's settings change.
 * `changed` is called at once.
 */
export function onceSettled(server: Server, refresh: () => void, changed?: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const wait = () => {
    changed?.();
    clearTimeout(timer);
    timer = setTimeout(refresh, pauseMs);
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.languageId === "slang" && contentChanges.length > 0) wait();
    }),
    server.onDidChangeState(wait),
    {
      dispose: () => {
        clearTimeout(timer);
      },
    },
  );
}

/** Each new piece of work cancels the one before it. */
export class Latest {
  private source: vscode.CancellationTokenSource | undefined;

  next(): vscode.CancellationToken {
    this.cancel();
    this.source = new vscode.CancellationTokenSource();
    return this.source.token;
  }

  cancel(): void {
    this.source?.cancel();
  }
}

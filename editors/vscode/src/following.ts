// For views that follow the source. The server is their one source of truth, and it alone says when that changes.
import * as vscode from "vscode";
import type { Server } from "./server";

const pauseMs = 400;

/** Calls back after a pause in changes: edits, files on disk, settings, or a new server. `changed` is called at once. */
export function onceSettled(server: Server, refresh: () => void, changed?: () => void): vscode.Disposable {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listener = server.onDidChange(() => {
    changed?.();
    clearTimeout(timer);
    timer = setTimeout(refresh, pauseMs);
  });
  return new vscode.Disposable(() => {
    listener.dispose();
    clearTimeout(timer);
  });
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

// patois as an executable.
import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";
import type { Engine } from "./engine";
import { setFileAccess } from "./locations";

export class NativeEngine implements Engine {
  readonly isNative = true;

  constructor(readonly name: string) {}

  prepare(): Promise<void> {
    setFileAccess("native");
    return Promise.resolve();
  }

  client(options: LanguageClientOptions): LanguageClient {
    return new LanguageClient("patois", { command: this.name, args: ["lsp"] }, options);
  }

  run(words: string[]): Promise<{ stdout: string; stderr: string }> {
    const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    return new Promise((resolve) => {
      execFile(this.name, words, { cwd, maxBuffer: Infinity }, (failure, stdout, stderr) => {
        resolve({ stdout, stderr: stderr || (failure?.message ?? "") });
      });
    });
  }

  debugAdapter(words: string[], folder: vscode.Uri | undefined): vscode.DebugAdapterDescriptor {
    return new vscode.DebugAdapterExecutable(this.name, words, folder ? { cwd: folder.fsPath } : {});
  }

  task(words: string[]): vscode.ProcessExecution {
    return new vscode.ProcessExecution(this.name, words);
  }
}

// What runs patois for the extension: an executable, or the WebAssembly that the universal extension carries.
import type * as vscode from "vscode";
import type { BaseLanguageClient, LanguageClientOptions } from "vscode-languageclient";

export interface Engine {
  /** For messages. */
  readonly name: string;
  /** Only an executable can load a driver. */
  readonly isNative: boolean;
  /** Comes before each start of the server. */
  prepare(): Promise<void>;
  client(options: LanguageClientOptions): BaseLanguageClient;
  /** What a command prints, whatever its exit status. */
  run(words: string[]): Promise<{ stdout: string; stderr: string }>;
  debugAdapter(words: string[], folder: vscode.Uri | undefined): vscode.DebugAdapterDescriptor;
  task(words: string[], folder: vscode.Uri | undefined): vscode.ProcessExecution | vscode.CustomExecution;
}

/** Asked at each start of the server, since the settings may have changed. */
export type ChooseEngine = (log: vscode.OutputChannel) => Engine;

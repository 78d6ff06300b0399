// The extension where it has Node: on a desktop, or on a remote machine.
import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { load } from "../../../web/host/node";
import type { Engine } from "./engine";
import { start } from "./extension";
import { NativeEngine } from "./native_engine";
import { WasmEngine } from "./wasm_engine";

export { deactivate } from "./extension";

const executableName = process.platform === "win32" ? "patois.exe" : "patois";

/** The one that the settings name, or the extension's own, or one on PATH. */
function findExecutable(context: vscode.ExtensionContext): string | undefined {
  const chosen = vscode.workspace.getConfiguration("patois").get<string>("path");
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? ".";
  if (chosen) return chosen.replace("${workspaceFolder}", () => root);

  const folders = [context.asAbsolutePath("bin"), ...(process.env.PATH ?? "").split(path.delimiter)];
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, executableName))
    .find(existsSync);
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const library = context.asAbsolutePath("lib");
  const carriesWasm = existsSync(path.join(library, "patois.wasm"));
  const isVirtual = vscode.workspace.workspaceFolders?.some(({ uri }) => uri.scheme !== "file");
  let wasm: WasmEngine | undefined;
  context.subscriptions.push({ dispose: () => wasm?.dispose() });

  return start(context, (log): Engine => {
    const executable = findExecutable(context);
    if (!carriesWasm || (executable && !isVirtual)) return new NativeEngine(executable ?? executableName);
    return (wasm ??= new WasmEngine(() => load(library), isVirtual ? "mirror" : "disk", log));
  });
}

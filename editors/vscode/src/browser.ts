// The extension in a browser's web worker.
import * as vscode from "vscode";
import { load, type Patois } from "../../../web/host/index";
import { start } from "./extension";
import { WasmEngine } from "./wasm_engine";

export { deactivate } from "./extension";

/** Through the editor, since a worker cannot fetch from every place where an extension may be installed. */
async function loadFrom(folder: vscode.Uri): Promise<Patois> {
  const read = async (name: string) =>
    new Uint8Array(await vscode.workspace.fs.readFile(vscode.Uri.joinPath(folder, name)));
  const [script, wasm] = await Promise.all([read("patois-thread.js"), read("patois.wasm")]);
  return load({ script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })), wasm });
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  let wasm: WasmEngine | undefined;
  context.subscriptions.push({ dispose: () => wasm?.dispose() });

  const library = vscode.Uri.joinPath(context.extensionUri, "lib");
  return start(context, (log) => (wasm ??= new WasmEngine(() => loadFrom(library), "mirror", log)));
}

// Between the editor's URIs and the paths that the running patois knows.
import * as vscode from "vscode";
import { home } from "../../../web/host/patois";

/** An executable's own; WebAssembly's on the disk; or WebAssembly's on a mirror of the workspace, in memory. */
export type FileAccess = "native" | "disk" | "mirror";

/** For what the server writes into its home in memory: the library's sources, and the explanations. */
export const ownScheme = "patois-library";

/** The mirror has the first folder's file system at its root, and any other below this. */
const elsewhere = "/.elsewhere";

let access: FileAccess = "native";

export function setFileAccess(given: FileAccess): void {
  access = given;
}

const firstFolder = () => vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file("/");

/** Of the files that patois can read by their paths. */
export function storedSchemes(): string[] {
  const ofFolders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.scheme) ?? [];
  return access === "mirror" ? [...new Set(["file", ownScheme, ...ofFolders])] : ["file"];
}

export const isStored = (uri: vscode.Uri): boolean => storedSchemes().includes(uri.scheme);

export function pathOf(uri: vscode.Uri): string {
  if (access === "native") return uri.fsPath;

  const path = uri.path.replace(/^\/[A-Z]:/, (drive) => drive.toLowerCase()) || "/";
  const { scheme, authority } = firstFolder();
  const isAtRoot = uri.scheme === ownScheme || (uri.scheme === scheme && uri.authority === authority);
  return access === "disk" || isAtRoot ? path : `${elsewhere}/${uri.scheme}/@${uri.authority}${path}`;
}

export function uriAt(path: string): vscode.Uri {
  if (access !== "mirror") return vscode.Uri.file(path);
  if (path.startsWith(`${home}/`)) return vscode.Uri.from({ scheme: ownScheme, path });
  if (!path.startsWith(`${elsewhere}/`)) return firstFolder().with({ path });

  const [scheme = "", authority = "", ...rest] = path.slice(elsewhere.length + 1).split("/");
  return vscode.Uri.from({ scheme, authority: authority.slice(1), path: `/${rest.join("/")}` });
}

/** A scheme has two letters at least, and a drive has one. */
export const isUri = (text: string): boolean => /^[a-z][\w+.-]+:/i.test(text);

/** As the Debug Adapter Protocol names a source: a file on the disk by its path, and any other by its URI. */
export const sourceNameOf = (uri: vscode.Uri): string => (uri.scheme === "file" ? uri.fsPath : uri.toString());

export function sourceNamed(name: string): vscode.Uri {
  if (isUri(name)) return vscode.Uri.parse(name);
  return access === "mirror" ? uriAt(name.replaceAll("\\", "/")) : vscode.Uri.file(name);
}

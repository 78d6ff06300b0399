// Renames the files in messages between the editor and patois as WebAssembly, which knows only POSIX's paths.
import * as vscode from "vscode";
import { isStored, isUri, pathOf, sourceNamed, sourceNameOf, uriAt } from "./locations";

type Rename = (name: string) => string;

const uriKeys = new Set(["uri", "rootUri", "target", "href", "root", "settings", "includer", "current", "candidates"]);
const pathKeys = new Set(["path", "program"]);

/** Only the values of these keys are renamed, so that users' text stays as it is. */
function renamed(value: unknown, keys: Set<string>, rename: Rename, key = ""): unknown {
  if (typeof value === "string") return keys.has(key) ? rename(value) : value;
  if (Array.isArray(value)) return value.map((item) => renamed(item, keys, rename, key));
  if (typeof value !== "object" || value === null) return value;

  const members = Object.entries(value).map(([name, member]) => [
    // An edit of the workspace has a member for each file.
    key === "changes" ? rename(name) : name,
    name === "bind" ? member : renamed(member, keys, rename, name),
  ]) as [string, unknown][];
  return Object.fromEntries(members);
}

function asFileUri(text: string): string {
  const uri = isUri(text) ? vscode.Uri.parse(text) : undefined;
  return uri && isStored(uri) ? vscode.Uri.from({ scheme: "file", path: pathOf(uri) }).toString() : text;
}

const asEditorUri: Rename = (text) => (text.startsWith("file:") ? uriAt(vscode.Uri.parse(text).path).toString() : text);
const isAbsolute = (name: string) => isUri(name) || /^([a-z]:)?[\\/]/i.test(name);
const asPath: Rename = (name) => (isAbsolute(name) ? pathOf(sourceNamed(name)) : name);
const asSourceName: Rename = (path) => (path.startsWith("/") ? sourceNameOf(uriAt(path)) : path);

export interface Translation {
  toPatois(message: object): object;
  toEditor(message: object): object;
}

function translation(keys: Set<string>, toPatois: Rename, toEditor: Rename): Translation {
  return {
    toPatois: (message) => renamed(message, keys, toPatois) as object,
    toEditor: (message) => renamed(message, keys, toEditor) as object,
  };
}

export const languageMessages = translation(uriKeys, asFileUri, asEditorUri);
export const debugMessages = translation(pathKeys, asPath, asSourceName);
export const unchanged: Translation = { toPatois: (message) => message, toEditor: (message) => message };

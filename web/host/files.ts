// The files that the WebAssembly sees. Paths are absolute, with `/`. A failure is an error with a `code`, as in Node.

export interface Status {
  /** POSIX's: the kind of file, and its permissions. */
  mode: number;
  size: number;
  mtimeMs: number;
  dev: number;
  ino: number;
}

export interface OpenFile {
  /** Each gives the bytes that it moved. Without a position, it goes on where the last one ended. */
  read(into: Uint8Array, position: number | null): number;
  write(bytes: Uint8Array, position: number | null): number;
  status(): Status;
  close(): void;
}

export interface Opening {
  reads: boolean;
  writes: boolean;
  creates: boolean;
  mustBeNew: boolean;
  truncates: boolean;
  appends: boolean;
  mode: number;
}

export interface Entry {
  name: string;
  kind: "file" | "folder" | "other";
}

export interface Files {
  status(path: string, followsLinks: boolean): Status;
  /** `mode` is that of POSIX's `access`. */
  access(path: string, mode: number): void;
  open(path: string, how: Opening): OpenFile;
  list(path: string): Entry[];
  readLink(path: string): string;
  makeFolder(path: string, mode: number): void;
  remove(path: string, isFolder: boolean): void;
  rename(from: string, to: string): void;
  setMode(path: string, mode: number): void;
}

export function failure(code: string): Error {
  return Object.assign(new Error(code), { code });
}

/** Without `.`, `..` and doubled slashes. A relative path starts from the folder. */
export function resolve(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of (path.startsWith("/") ? path : `${folder}/${path}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

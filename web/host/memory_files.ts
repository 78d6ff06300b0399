// Files in memory, for a browser. Each thread has a copy, and tells the others of what it writes.
import { type Entry, failure, type Files, type OpenFile, type Opening, resolve, type Status } from "./files";

interface Node {
  id: number;
  /** Null for a folder. They are never changed in place. */
  bytes: Uint8Array | null;
  modified: number;
  children: Map<string, Node>;
}

/** The bytes are null when the file has gone. */
export type FileListener = (path: string, bytes: Uint8Array | null) => void;

const folderMode = 0o040755;
const fileMode = 0o100644;

const parentOf = (path: string) => resolve(path, "..");
const nameOf = (path: string) => resolve("/", path).split("/").pop() ?? "";

export class MemoryFiles implements Files {
  private nodes = 0;
  private clock = 0;
  private readonly root = this.newNode(null);

  /** The listener hears of what the program changes, and not of `set`. */
  constructor(private readonly changed: FileListener) {}

  /** Makes the folders above it too. */
  set(path: string, bytes: Uint8Array | null): void {
    if (bytes) this.ensureFolder(parentOf(path)).children.set(nameOf(path), this.newNode(bytes));
    else this.find(parentOf(path))?.children.delete(nameOf(path));
  }

  ensureFolder(path: string): Node {
    const found = this.find(path);
    if (found && !found.bytes) return found;

    const made = this.newNode(null);
    this.ensureFolder(parentOf(path)).children.set(nameOf(path), made);
    return made;
  }

  status(path: string): Status {
    return statusOf(this.get(path));
  }

  access(path: string): void {
    this.get(path);
  }

  open(path: string, how: Opening): OpenFile {
    if (how.mustBeNew && this.find(path)) throw failure("EEXIST");
    if (how.creates && !this.find(path)) this.add(path, this.newNode(new Uint8Array()));

    const node = this.get(path);
    if (!node.bytes) throw failure("EISDIR");
    if (how.truncates) node.bytes = new Uint8Array();

    let next = how.appends ? node.bytes.length : 0;
    return {
      read: (into, position) => {
        const start = position ?? next;
        const part = node.bytes?.subarray(start, start + into.length) ?? [];
        into.set(part);
        if (position === null) next += part.length;
        return part.length;
      },
      write: (bytes, position) => {
        node.bytes = overwritten(node.bytes ?? new Uint8Array(), position ?? next, bytes);
        node.modified = this.now();
        if (position === null) next += bytes.length;
        return bytes.length;
      },
      status: () => statusOf(node),
      close: () => {
        if (how.writes) this.changed(resolve("/", path), node.bytes);
      },
    };
  }

  list(path: string): Entry[] {
    return [...this.folder(path).children].map(([name, node]) => ({ name, kind: node.bytes ? "file" : "folder" }));
  }

  readLink(path: string): string {
    this.get(path);
    throw failure("EINVAL");
  }

  makeFolder(path: string): void {
    if (this.find(path)) throw failure("EEXIST");
    this.add(path, this.newNode(null));
  }

  remove(path: string): void {
    const node = this.get(path);
    if (node.children.size > 0) throw failure("ENOTEMPTY");

    this.set(path, null);
    if (node.bytes) this.changed(resolve("/", path), null);
  }

  rename(from: string, to: string): void {
    const node = this.get(from);
    if (!node.bytes || this.find(to)?.bytes === null) throw failure("EISDIR");

    this.add(to, node);
    this.remove(from);
    this.changed(resolve("/", to), node.bytes);
  }

  setMode(path: string): void {
    this.get(path);
  }

  /** Never the same twice, since patois reads a file again only when its time or size differs. */
  private now(): number {
    return (this.clock = Math.max(this.clock + 1, Date.now()));
  }

  private newNode(bytes: Uint8Array | null): Node {
    return { id: ++this.nodes, bytes, modified: this.now(), children: new Map() };
  }

  private find(path: string): Node | undefined {
    const names = resolve("/", path).split("/").filter(Boolean);
    return names.reduce<Node | undefined>((node, name) => node?.children.get(name), this.root);
  }

  private get(path: string): Node {
    const node = this.find(path);
    if (!node) throw failure("ENOENT");
    return node;
  }

  private folder(path: string): Node {
    const node = this.get(path);
    if (node.bytes) throw failure("ENOTDIR");
    return node;
  }

  private add(path: string, node: Node): void {
    this.folder(parentOf(path)).children.set(nameOf(path), node);
  }
}

function statusOf({ id, bytes, modified }: Node): Status {
  return { mode: bytes ? fileMode : folderMode, size: bytes?.length ?? 0, mtimeMs: modified, dev: 1, ino: id };
}

function overwritten(old: Uint8Array, position: number, bytes: Uint8Array): Uint8Array {
  const result = new Uint8Array(Math.max(old.length, position + bytes.length));
  result.set(old);
  result.set(bytes, position);
  return result;
}

// A copy of the workspace in memory, for patois as WebAssembly, which cannot wait for the editor to read a file.
// Sources and settings are fetched at once. Any other file is fetched when some text names it.
import * as vscode from "vscode";
import { home } from "../../../web/host/patois";
import { ownScheme, pathOf, uriAt } from "./locations";
import { showFailure } from "./messages";
import { baseName } from "./places";

const alwaysFetched =
  /(\.(slangh?|slang-module|hlsli?|fxh?|us[fh]|job\.json|expected\.txt|editorconfig)|[._]clang-format|\/(patois|slangdconfig)\.json)$/i;
const ignoredFolders = "**/{node_modules,.git}/**";
const isIgnored = (path: string) => /\/(node_modules|\.git)\//.test(path);
const isData = (path: string) => /\.(npy|png|hdr|obj)$/i.test(path);
const isTemporary = (path: string) => /\.[0-9a-f]+\.tmp$/.test(path);
const fetchesAtOnce = 16;

/** Stands for a file that nothing has named, so that patois knows that it exists. */
const unfetched = new TextEncoder().encode("#error patois has not fetched this file, since no source names it\n");

const wordsOf = (text: string) => text.split(/[^\p{L}\p{N}_.+-]+/u);

/** The word by which a text names the file. A header for the host is named after its struct. */
const wordFor = (path: string) => wordsOf(baseName(path).replace(/\.hpp$/, "")).pop() ?? "";

export interface Change {
  path: string;
  /** Null when it has gone. */
  bytes: Uint8Array | null;
  isNew: boolean;
}

export class Mirror implements vscode.TextDocumentContentProvider {
  readonly files = new Map<string, Uint8Array>();
  private readonly changed = new vscode.EventEmitter<Change[]>();
  readonly onDidChangeFiles = this.changed.event;

  /** The paths of the files that are not fetched, by the word that would name them. */
  private readonly waiting = new Map<string, Set<string>>();
  /** What patois wrote into its home. */
  private readonly own = new Map<string, Uint8Array>();
  private readonly named = new Set<string>();
  private readonly subscriptions: vscode.Disposable[];
  private queue = Promise.resolve();

  constructor(private readonly log: vscode.OutputChannel) {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*");
    const look = (uri: vscode.Uri) => void this.inTurn(() => this.lookAt(uri));
    this.subscriptions = [
      watcher,
      watcher.onDidCreate(look),
      watcher.onDidChange(look),
      watcher.onDidDelete(look),
      // A file system may have no watcher, or a slow one.
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        look(uri);
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(() => void this.fill()),
      vscode.workspace.registerTextDocumentContentProvider(ownScheme, this),
    ];
  }

  dispose(): void {
    for (const each of this.subscriptions) each.dispose();
  }

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    const bytes = this.own.get(uri.path);
    return bytes && new TextDecoder().decode(bytes);
  }

  fill(): Promise<void> {
    return this.inTurn(async () => {
      const found = await vscode.workspace.findFiles("**/*", ignoredFolders);
      return this.take([...new Set([...found.map(pathOf), ...this.files.keys()])]);
    });
  }

  /** Settles when what these texts name is there, and all that the editor has reported. */
  fetchNamedIn(texts: string[]): Promise<void> {
    return this.inTurn(() => this.take(texts.flatMap((text) => this.newlyNamedIn(text))));
  }

  /** Puts what patois wrote into the workspace. */
  store(path: string, bytes: Uint8Array | null): Promise<void> {
    if (!bytes || isTemporary(path)) return this.queue;
    if (path.startsWith(`${home}/`)) {
      this.own.set(path, bytes);
      return this.queue;
    }

    return this.inTurn(async () => {
      if (this.files.get(path) === unfetched) throw new Error(`${path} was not written, since it was never read.`);
      await vscode.workspace.fs.writeFile(uriAt(path), bytes);
      return [this.set(path, bytes)];
    });
  }

  /** One piece of work at a time, so that an older text never replaces a newer. */
  private inTurn(work: () => Promise<Change[]> | Change[]): Promise<void> {
    const announce = (changes: Change[]) => {
      if (changes.length > 0) this.changed.fire(changes);
    };
    return (this.queue = this.queue.then(work).then(announce).catch(showFailure));
  }

  /** The editor joins changes that come together, and reports a folder that is moved or replaced as one. */
  private async lookAt(uri: vscode.Uri): Promise<Change[]> {
    const present = new Set(await this.pathsAt(uri));
    const gone = this.knownAt(pathOf(uri)).filter((path) => !present.has(path));
    return [...gone.map((path) => this.set(path, null)), ...(await this.take([...present]))];
  }

  private async pathsAt(uri: vscode.Uri): Promise<string[]> {
    const status = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
    if (!status || isIgnored(`${uri.path}/`)) return [];
    if (status.type !== vscode.FileType.Directory) return [pathOf(uri)];

    const entries = await vscode.workspace.fs.readDirectory(uri).then(undefined, () => []);
    return (await Promise.all(entries.map(([name]) => this.pathsAt(vscode.Uri.joinPath(uri, name))))).flat();
  }

  private newlyNamedIn(text: string): string[] {
    const paths: string[] = [];
    for (const word of wordsOf(text)) {
      this.named.add(word);
      paths.push(...(this.waiting.get(word) ?? []));
      this.waiting.delete(word);
    }
    return paths;
  }

  /** Fetches those that are wanted, and then what they name. */
  private async take(paths: string[]): Promise<Change[]> {
    const changes: Change[] = [];
    const wanted: string[] = [];
    for (const path of paths) {
      const word = wordFor(path);
      if (alwaysFetched.test(path) || this.named.has(word)) {
        wanted.push(path);
      } else {
        this.waiting.set(word, (this.waiting.get(word) ?? new Set<string>()).add(path));
        if (!this.files.has(path)) changes.push(this.set(path, unfetched));
      }
    }

    while (wanted.length > 0) {
      const fetched = await Promise.all(wanted.splice(0, fetchesAtOnce).map((path) => this.fetch(path)));
      for (const change of fetched.flat()) {
        changes.push(change);
        if (change.bytes && !isData(change.path))
          wanted.push(...this.newlyNamedIn(new TextDecoder().decode(change.bytes)));
      }
    }
    return changes;
  }

  private async fetch(path: string): Promise<Change[]> {
    try {
      // A copy, since the editor's may be part of a much larger buffer.
      const bytes = new Uint8Array(await vscode.workspace.fs.readFile(uriAt(path)));
      const old = this.files.get(path);
      return old?.length === bytes.length && old.every((byte, at) => byte === bytes[at]) ? [] : [this.set(path, bytes)];
    } catch (failure) {
      this.log.appendLine(`Cannot read ${path}: ${String(failure)}`);
      return this.files.has(path) ? [this.set(path, null)] : [];
    }
  }

  private knownAt(path: string): string[] {
    return this.files.has(path) ? [path] : [...this.files.keys()].filter((each) => each.startsWith(`${path}/`));
  }

  private set(path: string, bytes: Uint8Array | null): Change {
    const isNew = !this.files.has(path);
    if (bytes) this.files.set(path, bytes);
    else this.files.delete(path);
    return { path, bytes, isNew };
  }
}

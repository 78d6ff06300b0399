// The live picture of a fragment shader, or of a kernel that writes a texture.
import * as vscode from "vscode";
import { Latest } from "./following";
import type { FrameInputs, ToPreview } from "./frames";
import { messageOf } from "./messages";
import { Panel } from "./panel";
import { colorsOf, type Picture, readPicture, valuesAt } from "./picture";
import type { FromView, Subject } from "./protocol";
import { requireTrust, type Server } from "./server";
import { type Given, nameOf, subjectFor, uriOf, wholeFile } from "./subjects";

/** The fragment shaders and the kernels of a file, in source order. */
async function picturesOf(server: Server, uri: vscode.Uri) {
  const functions = await server.ask("patois/functions", subjectFor(uri));
  return functions
    .filter(({ subject, fragment }) => fragment || subject.entry)
    .map(({ subject, fragment, range }) => ({
      line: range.start.line,
      fragment,
      subject: { ...subjectFor(uri), entry: subject.entry ?? subject.function },
    }));
}

export async function previewLenses(server: Server, uri: vscode.Uri): Promise<vscode.CodeLens[]> {
  return (await picturesOf(server, uri))
    .filter(({ fragment }) => fragment)
    .map(({ line, subject }) => {
      const command = { title: "$(eye) Preview", command: "patois.preview", arguments: [subject] };
      return new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command);
    });
}

/** What a lens named, or else the last at or above the cursor, or else the first. */
async function chosenBy(server: Server, given: Given): Promise<Subject> {
  const file = wholeFile(given);
  if (file.entry) return file;
  const found = await picturesOf(server, uriOf(file));
  const cursor = vscode.window.activeTextEditor?.selection.active.line ?? 0;
  return (found.findLast(({ line }) => line <= cursor) ?? found[0])?.subject ?? file;
}

export class Preview {
  private readonly panel: Panel<ToPreview>;
  /** The server writes each frame here, which is much quicker than sending it as JSON. */
  private readonly folder: vscode.Uri;
  private subject: Subject | undefined;
  private inputs: FrameInputs | undefined;
  private picture: Picture | undefined;
  private readonly stopper = new Latest();
  private stopped = this.stopper.next();
  private asked = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.panel = new Panel(context, "preview", (message) => {
      this.hear(message);
    });
    this.folder = vscode.Uri.joinPath(context.globalStorageUri, `preview-${crypto.randomUUID()}`);
    context.subscriptions.push(
      server.onDidChange(() => void this.draw()),
      new vscode.Disposable(() => {
        this.removeFolder();
      }),
    );
  }

  async show(given: Given): Promise<void> {
    requireTrust("patois/preview");
    if (!this.server.engine.isNative)
      throw new Error(
        "the preview draws on Vulkan, which needs a native build of patois, and this one is WebAssembly.",
      );

    const subject = await chosenBy(this.server, given);
    await vscode.workspace.fs.createDirectory(this.folder);
    this.subject = subject;
    this.inputs = undefined;
    this.panel.show(`Preview ${nameOf(subject)}`);
    this.panel.post({ kind: "start" });
  }

  private hear(message: FromView): void {
    if (message.kind === "draw") {
      this.inputs = message.inputs;
      void this.draw();
    } else if (message.kind === "read" && this.picture) {
      this.panel.post({ kind: "values", pixel: message.pixel, values: valuesAt(this.picture, message.pixel) });
    } else if (message.kind === "stop") {
      this.stopped = this.stopper.next();
    } else if (message.kind === "cancel" && this.subject) {
      const closed = this.subject;
      this.subject = this.picture = undefined;
      void this.server
        .ask("patois/endPreview", closed)
        .catch(() => undefined)
        .then(() => {
          if (!this.subject) this.removeFolder();
        });
    }
  }

  private removeFolder(): void {
    vscode.workspace.fs.delete(this.folder, { recursive: true }).then(undefined, () => undefined);
  }

  /** An edit need not wait for the frame before it: the server ends the worker that it has outdated. */
  private async draw(): Promise<void> {
    const { subject, inputs, stopped } = this;
    if (!subject || !inputs) return;

    const number = ++this.asked;
    const isDerivative = inputs.derivative !== undefined;
    const file = vscode.Uri.joinPath(this.folder, isDerivative ? "derivative.npy" : "picture.npy");
    try {
      const frame = await this.server.ask("patois/preview", { ...subject, ...inputs, output: file.fsPath }, stopped);
      const picture = readPicture(await vscode.workspace.fs.readFile(file));
      if (subject !== this.subject) return;

      this.picture = picture;
      this.panel.post({ kind: "frame", frame, colors: colorsOf(picture, isDerivative) });
    } catch (failure) {
      const message = stopped.isCancellationRequested ? "Stopped." : messageOf(failure);
      if (number === this.asked) this.panel.post({ kind: "failure", message });
    }
  }
}

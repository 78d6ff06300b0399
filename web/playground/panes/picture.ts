// The live picture, in the extension's preview.
import type { FrameInputs, ToPreview } from "../../../editors/vscode/src/frames";
import { colorsOf, type Picture, valuesAt } from "../../../editors/vscode/src/picture";
import type { FromView } from "../../../editors/vscode/src/protocol";
import { messageOf } from "../failures";
import { NoPicture, type Painted, type Painter, painterFor } from "../run/painter";
import { kernelAmong, type Pane, type Project } from "./pane";
import { ViewFrame } from "./view_frame";

/** The frames of one text of the source. */
interface Showing {
  signal: AbortSignal;
  /** Ends the frame that is being drawn. */
  stopper?: AbortController;
  painter?: Painter;
  /** WebGPU has failed it. */
  isInterpreted?: boolean;
  /** Inputs have come while a frame was being drawn. */
  isOutdated?: boolean;
}

export class PicturePane implements Pane {
  readonly label = "Picture";
  readonly runsCode = true;
  readonly element: HTMLElement;
  private readonly view: ViewFrame<ToPreview>;
  private showing: Showing | undefined;
  private inputs: FrameInputs | undefined;
  private isStarted = false;
  private picture: Picture | undefined;

  constructor(private readonly project: Project) {
    this.view = new ViewFrame(project, "preview", (message) => {
      this.hear(message);
    });
    this.element = this.view.element;
  }

  reset(): void {
    this.isStarted = false;
  }

  async refresh(signal: AbortSignal): Promise<void> {
    this.showing = { signal };
    if (this.isStarted) return this.draw();

    const { size } = this.project.work;
    const side = (await this.project.gpu()) ? 512 : 256;
    const plays = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    signal.throwIfAborted();

    this.isStarted = true;
    this.inputs = undefined;
    this.view.post({
      kind: "start",
      setup: { size: size ?? [side, side], isSizeFixed: !!size, plays, lacksDerivatives: true },
    });
  }

  private hear(message: FromView): void {
    if (message.kind === "draw" && this.isStarted) {
      this.inputs = message.inputs;
      void this.draw();
    } else if (message.kind === "read" && this.picture) {
      this.view.post({ kind: "values", pixel: message.pixel, values: valuesAt(this.picture, message.pixel) });
    } else if (message.kind === "stop") {
      this.showing?.stopper?.abort();
    }
  }

  private async draw(): Promise<void> {
    const { showing, inputs } = this;
    if (!showing || !inputs) return;
    showing.isOutdated = showing.stopper !== undefined;
    if (showing.isOutdated) return;

    const stopper = (showing.stopper = new AbortController());
    try {
      const { frame, picture } = await this.paint(showing, inputs, AbortSignal.any([showing.signal, stopper.signal]));
      this.picture = picture;
      this.view.post({ kind: "frame", frame, colors: colorsOf(picture, false) });
    } catch (failure) {
      if (showing.signal.aborted) return;
      if (failure instanceof NoPicture)
        this.project.showEmpty("Nothing here draws. Write a fragment shader, or a kernel with an RWTexture2D.");
      this.view.post({ kind: "failure", message: stopper.signal.aborted ? "Stopped." : messageOf(failure) });
    }

    showing.stopper = undefined;
    if (this.showing?.isOutdated && this.showing === showing && !stopper.signal.aborted) await this.draw();
  }

  private async paint(showing: Showing, inputs: FrameInputs, signal: AbortSignal): Promise<Painted> {
    signal.throwIfAborted();
    const painter = (showing.painter ??= await this.load(showing, signal));
    try {
      return await painter.draw(inputs, signal);
    } catch (failure) {
      if (signal.aborted || !painter.isOnGpu) throw failure;
      this.project.noteInterpreted(messageOf(failure));
      Object.assign(showing, { painter: undefined, isInterpreted: true });
      return this.paint(showing, inputs, signal);
    }
  }

  private async load({ isInterpreted }: Showing, signal: AbortSignal): Promise<Painter> {
    const { project } = this;
    const functions = await project.client.ask("patois/functions", {}, signal);
    const fragment = functions.find((each) => each.fragment)?.subject.function;
    const entry = fragment ?? kernelAmong(functions, project.subject);
    if (!entry) throw new NoPicture();

    const device = isInterpreted ? undefined : await project.gpu();
    const refused = (reason: string) => {
      project.noteInterpreted(reason);
    };
    return painterFor(await project.commands(), { entry, isFragment: fragment !== undefined }, device, refused, signal);
  }
}

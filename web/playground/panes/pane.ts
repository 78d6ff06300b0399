// What the panes beside the editor have in common.
import type { SourceFunction, Subject } from "../../../editors/vscode/src/protocol";
import type { Client } from "../client";
import type { Commands } from "../run/commands";
import type { Theme } from "../theme";
import type { Work } from "../work";

/** What a pane may use. */
export interface Project {
  readonly client: Client;
  readonly theme: Theme;
  readonly work: Work;
  /** What a lens last named. */
  readonly subject: Subject | undefined;
  commands(): Promise<Commands>;
  /** None when kernels are to run on the interpreter. */
  gpu(): Promise<GPUDevice | undefined>;
  /** Keeps the work, and starts the pane again. */
  change(options: Partial<Work>): void;
  /** A line of the source, from 1. Other files are passed over. */
  reveal(file: string, line: number): void;
  /** Says why a kernel is not on WebGPU. */
  noteInterpreted(reason: string): void;
  /** Shows a hint in place of the pane, until the next refresh. */
  showEmpty(hint: string): void;
  /** For the keys that work everywhere. */
  hearKey(event: KeyboardEvent): void;
}

export interface Pane {
  readonly label: string;
  readonly element: HTMLElement;
  /** So a link's code reaches it only when the reader asks. */
  readonly runsCode: boolean;
  /** Forgets what it knows of the program, because another is opened. */
  reset?(): void;
  /** Shows the source as it is now. The signal ends all that it starts. */
  refresh(signal: AbortSignal): Promise<void>;
}

/** The one that a lens named, or else the first. */
export function kernelAmong(functions: SourceFunction[], named: Subject | undefined): string | undefined {
  const kernels = functions.flatMap(({ subject }) => subject.entry ?? []);
  return kernels.find((entry) => entry === named?.entry) ?? kernels[0];
}

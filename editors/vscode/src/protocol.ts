// The server's own requests, and the messages that the views exchange with the extension.
import type { Frame, FrameInputs, FromPreview } from "./frames";

export interface Subject {
  textDocument: { uri: string };
  entry?: string;
  function?: string;
  /** Which of the definitions of that name, from 1. */
  overload?: number;
}

export interface SourceFunction {
  range: { start: { line: number } };
  subject: Subject;
  forward: boolean;
  backward: boolean;
  fragment: boolean;
}

export interface TestResult {
  status: "passed" | "failed" | "skipped";
  message: string;
  diagnostics?: Problem[];
}

export interface Problem {
  uri: string;
  message: string;
  range: { start: { line: number } };
}

export interface CheckpointReport {
  contexts: { function: string; line: number }[];
  html?: string;
  diagnostics?: Problem[];
}

export interface RunOptions {
  device: string;
  groups: string;
  bind: string[];
}

/** The arguments of `patois dap`'s launch, besides the file. */
export interface Launch {
  entry?: string;
  groups?: number[];
  bind?: string[];
  function?: string;
  arguments?: unknown[];
  grad?: boolean;
  writerOf?: { output: string; index: number };
  findNaN?: boolean;
}

export interface OutputType {
  element: string;
  /** The names of an element's scalars. */
  columns: string[];
  shape: number[];
}

/** What is not finite is text, and so is an integer that a double cannot hold. `Number` reads both. */
export type Numeral = number | string;

/** What a job's `log` task last saw. */
export interface LoggedValue {
  name: string;
  step: number;
  value: Numeral;
}

export interface Log {
  steps: number[];
  values: Numeral[];
}

/** In simple operations, for one thread. */
export interface Work {
  forward: number;
  replayed: number;
  backward: number;
}

export interface LineWork extends Work {
  file: string;
  /** From 1. */
  line: number;
}

export interface Profile extends Work {
  lines: LineWork[];
}

export interface RunResult {
  profile?: Profile;
  device?: string;
  compileMs?: number;
  kernelMs?: number;
  outputs: Record<string, Numeral[] | Numeral[][]>;
  logs?: Record<string, Log>;
  types?: Record<string, OutputType>;
  log?: string;
  diagnostics?: Problem[];
}

export interface GradientCheck {
  function: string;
  line: number;
  status: "passed" | "failed" | "skipped";
  reason?: string;
  compared?: number;
  point?: Record<string, Numeral>;
  mismatches?: {
    output: string;
    input: string;
    differences: number;
    forward: Numeral | null;
    backward: Numeral | null;
  }[];
  findings?: { message: string; fails: boolean; points: number; file?: string; line?: number }[];
  unreached?: { message: string; file: string; line: number }[];
  fault?: { function: string; file: string; line: number };
}

type Ports = Record<string, Numeral | Numeral[]>;

export interface CallResult {
  calls: { outputs: Ports; gradients?: Record<string, Ports> }[];
  log?: string;
}

export interface Project {
  settings: string | null;
  options: string[];
  configurations: string[];
  configuration: string | null;
}

export interface Device {
  name: string;
  available: boolean;
  description: string;
}

export interface Requests {
  "patois/checkpoints": [
    { format?: "html"; since?: CheckpointReport; beside?: CheckpointReport; compiler?: "slangc" },
    CheckpointReport,
  ];
  "patois/run": [Partial<RunOptions> & { sanitize?: boolean; profile?: boolean }, RunResult];
  "patois/gradcheck": [object, { functions: GradientCheck[] }];
  "patois/call": [{ arguments: unknown[]; grad: boolean }, CallResult];
  "patois/compile": [{ target: string }, { code: string }];
  "patois/preview": [FrameInputs & { output: string }, Frame];
  "patois/endPreview": [object, null];
  "patois/project": [object, Project];
  "patois/functions": [object, SourceFunction[]];
  "patois/includers": [object, { current: string | null; candidates: string[] }];
  "patois/layout": [
    { position?: { line: number; character: number }; type?: string; format: "html" },
    { type: string; html: string },
  ];
  "patois/tests": [object, { line: number; label: string }[]];
  "patois/test": [{ line: number }, TestResult];
}

export type ToPageView = { html: string; problems: string[]; reveal?: string } | { failure: string };

export type ToResultView =
  | { kind: "start"; title: string; options?: Partial<RunOptions>; lacksDebugger?: boolean }
  | { kind: "devices"; devices: Device[] }
  | { kind: "progress"; message: string; percentage: number; logged: LoggedValue[] }
  | { kind: "result"; result: RunResult }
  | { kind: "failure"; message: string };

export type FromView =
  | FromPreview
  | { kind: "ready" }
  | { kind: "open"; file: string; line: number }
  | { kind: "run"; options: Partial<RunOptions> }
  | { kind: "debugWriter"; output: string; index: number }
  | { kind: "findNaN"; output: string }
  | { kind: "writeHostHeader"; rules: string }
  | { kind: "cancel" };

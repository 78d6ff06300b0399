// The npm package's interface.

export type Target = "wgsl" | "spirv";

export interface CompileOptions<Chosen extends Target = Target> {
  target: Chosen;
  /** The source's name in messages, from which its imports are looked for. Default: `shader.slang`. */
  path?: string;
  /** What it imports and includes, by path. The disk is never read. */
  files?: Record<string, string | Uint8Array>;
  /** Default: all that are marked with `[shader]`. */
  entryPoints?: readonly string[];
  /** Macros. */
  defines?: Record<string, string | number>;
  /** Any other options of `patois compile`. */
  options?: readonly string[];
  signal?: AbortSignal;
}

export interface Compiled<Chosen extends Target = Target> {
  /** WGSL's text, or SPIR-V's words. */
  code: Chosen extends "wgsl" ? string : Uint32Array;
  reflection: Reflection;
  /** As the command line prints them. Empty when there are none. */
  warnings: string;
}

/** The source or the options are wrong. The message has the errors as the command line prints them. */
export declare class CompileError extends Error {}

/** Compiles Slang in a thread of its own. Rejects with a `CompileError`, or with the reason of the signal. */
export declare function compile<Chosen extends Target>(
  source: string,
  options: CompileOptions<Chosen>,
): Promise<Compiled<Chosen>>;

/** What `-reflection-json` writes. Rarer members are there too, untyped. */
export interface Reflection {
  parameters: Variable[];
  entryPoints?: EntryPoint[];
  [member: string]: unknown;
}

export interface EntryPoint {
  name: string;
  stage: string;
  parameters?: Variable[];
  result?: Variable;
  threadGroupSize?: [number, number, number];
  /** Where each global parameter is, and whether this entry point uses it. */
  bindings?: Variable[];
  [member: string]: unknown;
}

export interface Variable {
  name?: string;
  /** It has `bindings` instead when it takes several kinds of place. */
  binding?: Binding;
  bindings?: Binding[];
  type?: Type;
  semanticName?: string;
  semanticIndex?: number;
  [member: string]: unknown;
}

export interface Binding {
  /** Such as `uniform`, which has an offset and a size in bytes, or `descriptorTableSlot`, which has an index. */
  kind: string;
  offset?: number;
  size?: number;
  index?: number;
  /** The group or set, when it is not 0. */
  space?: number;
  used?: 0 | 1;
  [member: string]: unknown;
}

export interface Type {
  /** Such as `scalar`, `vector`, `matrix`, `array`, `struct`, `resource` or `constantBuffer`. */
  kind: string;
  name?: string;
  scalarType?: string;
  elementCount?: number;
  rowCount?: number;
  columnCount?: number;
  elementType?: Type;
  fields?: Variable[];
  baseShape?: string;
  access?: string;
  resultType?: Type;
  elementVarLayout?: Variable;
  [member: string]: unknown;
}

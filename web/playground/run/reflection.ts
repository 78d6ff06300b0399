// The part of `-reflection-json` that running a kernel needs.

export interface Binding {
  kind: string;
  index?: number;
  space?: number;
  offset?: number;
}

export interface Type {
  kind: string;
  name?: string;
  scalarType?: string;
  elementType?: Type;
  elementCount?: number;
  uniformStride?: number;
  rowCount?: number;
  columnCount?: number;
  fields?: Variable[];
  baseShape?: string;
  access?: string;
  array?: boolean;
  multisample?: boolean;
  resultType?: Type;
  sizes?: { kind: string; value: number; alignment?: number }[];
}

export interface Variable {
  name: string;
  type: Type;
  binding?: Binding;
  semanticName?: string;
}

export interface EntryPoint {
  parameters?: Variable[];
  result?: Omit<Variable, "name">;
  threadGroupSize?: number[];
}

export interface Reflection {
  parameters: Variable[];
  globalScope?: { binding?: Binding };
  entryPoints: [EntryPoint];
}

const scalars = { float32: "float", int32: "int", uint32: "uint", bool: "bool" } as const;
/** Each takes one word in WGSL's memory. */
export type Scalar = (typeof scalars)[keyof typeof scalars];

export const scalarOf = (type: Type | undefined): Scalar | undefined =>
  (scalars as Record<string, Scalar | undefined>)[type?.scalarType ?? ""];

/** As Slang writes it. None for a type that the reflection does not describe whole. */
export function spelled(type: Type | undefined): string | undefined {
  const inner = type && spelled(type.elementType ?? type.resultType);
  const prefix = type?.access === "readWrite" ? "RW" : "";
  switch (type?.kind === "resource" ? type.baseShape : type?.kind) {
    case "scalar":
      return scalarOf(type);
    case "struct":
      return type?.name;
    case "vector":
      return inner && `${inner}${type.elementCount ?? ""}`;
    case "matrix":
      return inner && `${inner}${type.rowCount ?? ""}x${type.columnCount ?? ""}`;
    case "array":
      return inner && `Array<${inner}, ${type.elementCount ?? ""}>`;
    case "structuredBuffer":
      return inner && `${prefix}StructuredBuffer<${inner}>`;
    case "byteAddressBuffer":
      return `${prefix}ByteAddressBuffer`;
    case "texture2D":
      return inner && `${prefix}Texture2D<${inner}>`;
    default:
      return undefined;
  }
}

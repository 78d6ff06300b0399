// A kernel's parameters, from its reflection: the scalars that each holds, and where WGSL's memory has them.
import { type Binding, type Reflection, type Scalar, scalarOf, spelled, type Type, type Variable } from "./reflection";

export const wordBytes = 4;
/** Of one element, or one block. */
const mostLeaves = 4096;

/** One scalar. */
export interface Leaf {
  /** What follows an element to reach it, or in a block the whole expression. */
  path: string;
  /** The scalar or vector that it is part of. None in a matrix. */
  owner?: string;
  scalar: Scalar;
  offset: number;
}

export interface Parameter {
  name: string;
  /** `bytes` is a byte address buffer. */
  kind: "block" | "buffer" | "bytes" | "texture";
  /** Of the block, or of one element. */
  leaves: Leaf[];
  stride: number;
  isWritable: boolean;
  /** `GROUP.BINDING`. An entry point's own have only their names in the WGSL. */
  slot?: string;
  /** Of a block: it has members that are not among its leaves. */
  isPartial?: boolean;
}

/** What a parameter holds: the bits of each element's leaves in turn. */
export interface Contents {
  words: Uint32Array;
  /** A count, or a height and a width. A block has none. */
  shape: number[];
}

const alignUp = (size: number, alignment: number) => Math.ceil(size / alignment) * alignment;

function strideOf(type: Type): number {
  const { value = 0, alignment = 1 } = type.sizes?.find(({ kind }) => kind === "uniform") ?? {};
  return alignUp(value, alignment);
}

function joined(parts: (Leaf[] | undefined)[]): Leaf[] | undefined {
  const leaves = parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  return leaves && leaves.length <= mostLeaves ? leaves : undefined;
}

const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

class Reader {
  /** The reflection does not say which matrices are stored by rows. */
  constructor(private readonly hasRowMajor: boolean) {}

  /** In the order in which `patois run` prints them. None if it has any other kind of value. */
  leavesOf(type: Type | undefined, path: string, offset: number): Leaf[] | undefined {
    const scalar = scalarOf(type?.elementType ?? type);
    const count = type?.elementCount ?? 0;
    switch (type?.kind) {
      case "scalar":
        return scalar && [{ path, owner: path, scalar, offset }];
      case "vector":
        return (
          scalar &&
          times(count, (i) => ({ path: `${path}[${i}]`, owner: path, scalar, offset: offset + i * wordBytes }))
        );
      case "matrix":
        return scalar === "float" && !this.hasRowMajor ? this.leavesOfMatrix(type, path, offset) : undefined;
      case "array":
        if (count === 0 || count > mostLeaves) return undefined;
        return joined(
          times(count, (i) => this.leavesOf(type.elementType, `${path}[${i}]`, offset + i * (type.uniformStride ?? 0))),
        );
      case "struct":
        return joined((type.fields ?? []).map((field) => this.leavesOfMember(field, `${path}.`, offset)));
      default:
        return undefined;
    }
  }

  /** The block that plain uniforms form. */
  blockOf(name: string, variables: Variable[], slot?: string): Parameter[] {
    const members = variables.filter(({ binding }) => binding?.kind === "uniform");
    const parts = members.map((member) => this.leavesOfMember(member, "", 0));
    const leaves = parts.flatMap((part) => part ?? []);
    const stride = Math.max(...members.map(({ binding, type }) => (binding?.offset ?? 0) + strideOf(type)));
    return members.length > 0
      ? [{ name, kind: "block", leaves, stride, isWritable: false, slot, isPartial: parts.includes(undefined) }]
      : [];
  }

  resourceOf({ name, type }: Variable, slot?: string): Parameter[] {
    const isWritable = type.access === "readWrite";
    const made = (kind: Parameter["kind"], leaves: Leaf[] | undefined, stride: number) =>
      leaves?.length ? [{ name, kind, leaves, stride, isWritable, slot }] : [];

    // The members of a `cbuffer`, whose struct has no name, are in scope by themselves.
    if (type.kind === "constantBuffer" && type.elementType?.fields && !type.elementType.name)
      return this.blockOf(name, type.elementType.fields, slot);
    if ((type.kind === "constantBuffer" || type.kind === "parameterBlock") && type.elementType)
      return made("block", this.leavesOf(type.elementType, name, 0), strideOf(type.elementType));
    if ((type.access && !isWritable) || type.array || type.multisample) return [];
    if (type.baseShape === "byteAddressBuffer")
      return made("bytes", [{ path: "", scalar: "uint", offset: 0 }], wordBytes);
    if (!type.resultType) return [];

    const leaves = this.leavesOf(type.resultType, "", 0);
    if (type.baseShape === "structuredBuffer") return made("buffer", leaves, strideOf(type.resultType));
    return type.baseShape === "texture2D" ? made("texture", leaves, 0) : [];
  }

  private leavesOfMember({ name, type, binding }: Variable, prefix: string, offset: number): Leaf[] | undefined {
    return binding?.kind === "uniform" ? this.leavesOf(type, prefix + name, offset + (binding.offset ?? 0)) : undefined;
  }

  private leavesOfMatrix(type: Type, path: string, offset: number): Leaf[] {
    const { rowCount = 0, columnCount = 1 } = type;
    const columnBytes = strideOf(type) / columnCount;
    const leafAt = (row: number, column: number): Leaf => ({
      path: `${path}[${row}][${column}]`,
      scalar: "float",
      offset: offset + column * columnBytes + row * wordBytes,
    });
    return times(rowCount, (row) => times(columnCount, (column) => leafAt(row, column))).flat();
  }
}

function slotOf({ kind, index = 0, space = 0 }: Binding = { kind: "" }): string {
  return { descriptorTableSlot: `${space}.${index}`, subElementRegisterSpace: `${index}.0` }[kind] ?? "";
}

const uniformsOf = ({ entryPoints }: Reflection) =>
  (entryPoints[0].parameters ?? []).filter(
    ({ semanticName, binding }) => !semanticName && binding?.kind !== "varyingInput",
  );

/** Those of any other kind are left out. */
export function parametersOf(reflection: Reflection, source: string): Parameter[] {
  const reader = new Reader(/\brow_major\b|\bpack_matrix\b/.test(source));
  const own = uniformsOf(reflection);
  return [
    ...reader.blockOf("globalParams", reflection.parameters, slotOf(reflection.globalScope?.binding)),
    ...reflection.parameters.flatMap((variable) => reader.resourceOf(variable, slotOf(variable.binding))),
    ...reader.blockOf("entryPointParams", own),
    ...own.flatMap((variable) => reader.resourceOf(variable)),
  ];
}

/** What gives another kernel the `uniform` parameters of this entry point. */
export function declarationsOf(reflection: Reflection): string[] {
  return uniformsOf(reflection).flatMap(({ name, type }) =>
    spelled(type) ? `uniform ${spelled(type) ?? ""} ${name}` : [],
  );
}

const scratch = new DataView(new ArrayBuffer(wordBytes));

export function numberOf(word: number, scalar: Scalar): number {
  scratch.setUint32(0, word);
  return scalar === "float" ? scratch.getFloat32(0) : scalar === "int" ? scratch.getInt32(0) : word;
}

export function wordOf(value: number, scalar: Scalar): number {
  if (scalar === "float") scratch.setFloat32(0, value);
  else scratch.setUint32(0, scalar === "bool" ? Number(value !== 0) : value);
  return scratch.getUint32(0);
}

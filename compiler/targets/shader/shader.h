// The legal form: concrete IR cut down to what SPIR-V, WGSL and HLSL can all say directly.
//
// Types. Scalars; vectors of 2 to 4; matrices of reals with 2 to 4 rows and columns (a value of rows); arrays and
// structs, never empty. There are no unions and no users' pointers. A resource is a texture, a sampler or one of the
// kind `Other`, and stands only in a global or an array that is one; its element is a 32- or 64-bit scalar.
//
// Memory that the host sees has types of its own, without `bool`s or matrices (they are `uint`s, and arrays of rows or
// columns): a struct whose `count` is its size and whose fields' `id`s are their offsets, ascending, or an array whose
// `flavor` is its stride. Only their scalars and vectors are loaded and stored. Each block and buffer is a struct that
// nothing else uses; a buffer's has one field, an unsized array. A byte address buffer is one of `uint`s.
//
// Pointers. One is a `Variable`, a `GlobalAddress`, a parameter or, in SPIR-V only, a `Convert` of a device address (a
// `uint2`), under any field and element addresses. It is loaded, stored, or given to an intrinsic; a call takes only a
// whole `Variable` or parameter. None is chosen at run time, and nor is a resource: each is a `Load`, or in SPIR-V a
// `Convert` of a `uint64_t`, that is used where it stands.
//
// Values. `ExtractAt` and `InsertAt` take only vectors. An elementwise intrinsic takes scalars or vectors of one shape
// (a `Select`'s condition too, though a shift's count may have another scalar type), and `bool`s only if it is `And`,
// `Or`, `Not`, `Equal`, `NotEqual`, `Select` or `Convert`. `BitCast` keeps the shape and the width. `Log10` is gone,
// and the intrinsics on bits take 32 of them. Atomics take scalars, and the wave intrinsics scalars or vectors.
// `BufferCount` takes a pointer to a buffer's struct. The constant operands of `Texture*`, `MemoryBarrier` and
// `WaveFold` (options, channel; fold, isPrefix) are `Constant`s, and texels are vectors of four. Only `Print` and
// `SpirvAsm` take strings. `Barrier`, `Fence`, `WaveBallot`, `GroupSize`, `BufferElement` and their like are gone.
//
// Control. An `Exit` leaves the `If` that it ends a block of, or the innermost `Loop`, `Switch` or `Region` around it,
// as `break` does. A `Next` goes to the innermost `Loop`. Nothing traps, and nothing recurses. An entry point takes and
// returns nothing: it reads and writes globals.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/ir/resources.h"
#include "compiler/layout/parameters.h"
#include "compiler/layout/varyings.h"

namespace patois::shader {

/// The library has the same numbers, for `StageVariable`.
enum class Storage : uint8_t {
  RayPayload,
  CallableData,
  HitAttribute,
  HitObjectAttribute,
  TaskPayload,
  IncomingRayPayload,
  IncomingCallableData,
  Private,
  GroupShared,
  Input,
  Output,
  SpecializationConstant,
  /// A texture, a sampler or the like.
  Handle,
  // These have the host's types.
  Uniform,
  Buffer,
  PushConstant,
  ShaderRecord,
};

/// What the source says about the memory of a resource.
struct Qualifiers {
  bool isCoherent = false;
  bool isVolatile = false;
  bool isReadOnly = false;
  bool isWriteOnly = false;
  bool isRestricted = false;

  void add(const ir::Attributes& attributes) {
    isCoherent |= attributes.has(Attr::Coherent);
    isVolatile |= attributes.has(Attr::Volatile);
    isReadOnly |= attributes.has(Attr::ReadOnly);
    isWriteOnly |= attributes.has(Attr::WriteOnly);
    isRestricted |= attributes.has(Attr::Restrict);
  }
};

/// What a printer must say about a global besides its name and type. With a descriptor count, that type is an array.
struct Variable {
  Storage storage = Storage::Private;

  /// Of a descriptor. A specialisation constant's id is the binding.
  layout::Slot slot;
  std::optional<uint32_t> descriptorCount;
  /// Of a descriptor, the type that the source gives it. None for a buffer's counter.
  ir::TypeId resource;
  /// Null for a bindless descriptor. In SPIR-V, several variables may be views of one parameter.
  const layout::Parameter* parameter = nullptr;
  bool isWritable = false;
  Qualifiers qualifiers;
  /// Of a texture: `unorm`, `snorm` or nothing.
  llvm::StringRef normalization;
  /// In SPIR-V only: it is a descriptor heap, and has no slot.
  bool isHeap = false;
  /// A specialisation constant's default, as an immediate of `Constant`.
  int64_t value = 0;

  /// Of an input or output that is a system value: its name as SPIR-V's `BuiltIn` has it. It has Vulkan's type.
  llvm::StringRef builtin;
  /// None for one that only the library's assembly names.
  std::optional<SystemValue> system;
  /// The semantic with its number, such as `TEXCOORD1`; empty when there is none.
  std::string semantic;
  uint32_t location = 0;
  /// 0 for a system value, and for what is no varying.
  uint32_t locationCount = 0;
  uint32_t blendIndex = 0;
  layout::Interpolation interpolation;
  bool isInvariant = false;
  bool isPerPatch = false;
  bool isPerPrimitive = false;
};

/// What an entry point's parameters and code say of it, beyond its attributes.
struct Modes {
  /// Of a geometry shader: one of `layout::inputPrimitives`, and the kind of its stream.
  Attr inputPrimitive = Attr::Unknown;
  ir::ResourceRole stream = ir::ResourceRole::Plain;
  /// Of a mesh shader.
  uint32_t vertexCount = 1;
  uint32_t primitiveCount = 1;
  /// The depth that a fragment shader writes.
  std::optional<SystemValue> depth;
  /// Used or not.
  std::vector<ir::GlobalId> inputs;
};

/// A variable of the source that a debugger may show.
struct Watched {
  Name name;
  Place place;
  /// Of a parameter, from 1.
  uint32_t position = 0;
};

struct Shader {
  /// Only the functions that the entry points reach count. No two entry points share one.
  ir::Module module;
  /// By entry point.
  std::vector<Modes> modes;
  std::vector<Watched> watched;
  /// By global.
  std::vector<Variable> variables;
  /// By entry point: the globals that it uses, ascending. A printer leaves the others out.
  std::vector<std::vector<ir::GlobalId>> used;
  /// In SPIR-V only: globals that are declared whether or not an entry point uses them.
  std::vector<ir::GlobalId> declared;
  /// In SPIR-V only, an array with a `term` has a length that specialisation decides, and its `count` means nothing.
  /// The function is a list of operations on scalar constants.
  std::map<TermId, ir::FunctionId> lengths;
  /// The index of a descriptor may differ between lanes.
  bool hasNonUniformIndices = false;

  const Variable& operator[](ir::GlobalId global) const { return variables[global.index]; }
};

/// Optimises `source`, which has come straight from `Specializer::addShader`, and rewrites it. What the target cannot
/// do is an error at its place. The result points into `parameters`.
Shader legalize(ir::Module& source, const layout::ProgramLayout& parameters, const TargetOptions& options,
                Diagnostics& diagnostics);

} // namespace patois::shader

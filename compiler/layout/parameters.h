// Where a shader's host finds each parameter: its descriptor's set and binding, or its bytes in a block. The rules are
// the reference compiler's, and depend on what is declared, never on what is used.
#pragma once

#include "analysis/base/options.h"
#include "analysis/ir/ir.h"
#include "compiler/layout/layout.h"

namespace patois::layout {

struct Slot {
  /// In HLSL, the space and the register.
  uint32_t set = 0;
  uint32_t binding = 0;
  /// `b`, `t`, `u` or `s`, as Direct3D would class it.
  char registerClass = 'b';
};

enum class Placement : uint8_t {
  /// Ordinary data, an aggregate, or a block that holds only resources.
  None,
  Descriptor,
  PushConstant,
  ShaderRecord,
  /// Its id is the slot's binding.
  SpecializationConstant,
  /// A global `in` or `out` of GLSL.
  Varying,
};

/// One parameter, or one part of one. Ordinary data lies in the nearest block around it, at the offsets that
/// `Layout(types, rowMajor, rules, Resources::Descriptors)` gives in `AddressSpace::Device`.
struct Parameter {
  Name name;
  ir::TypeId type;
  ir::Attributes attributes;
  Placement placement = Placement::None;
  Slot slot;
  /// The counter of an append or consume buffer. In WGSL and HLSL, also the sampler of a combined texture.
  std::optional<Slot> secondSlot;
  /// Under arrays, the descriptors of all their elements share the slot, in row-major order. 0 for an unsized array.
  std::optional<uint32_t> descriptorCount;
  /// Of a subpass input.
  uint32_t attachment = 0;
  /// Of a parameter block: the first of the sets that it takes.
  uint32_t ownSet = 0;
  /// For a block or buffer, those of its contents; otherwise those of the block around it.
  Rules rules = Rules::Std140;
  /// A block that is bound as a storage buffer.
  bool isStorageBlock = false;
  /// The source declares only the contents: `[vk::push_constant] Data data;`.
  bool isImplicitBlock = false;
  /// A block's contents, an array's element, or a struct's fields. None within ordinary data.
  std::vector<Parameter> parts;
};

struct ProgramLayout {
  Target target = Target::Spirv;
  bool rowMajorMatrices = false;
  /// The rules of buffers whose types name none.
  BufferLayout bufferLayout = BufferLayout::Default;
  /// Constant buffers of made-up structs, whose fields are parameters: the first has the globals, and then each entry
  /// point has one for its `uniform` parameters.
  std::vector<Parameter> scopes;
  struct Position {
    uint32_t scope = 0;
    uint32_t field = 0;
  };
  /// For each global of the kind `Parameter`.
  std::map<ir::GlobalId, Position> positions;
  /// Of the descriptors behind `DescriptorHandle`s.
  uint32_t bindlessSet = 0;

  const Parameter& operator[](ir::GlobalId global) const {
    const Position position = positions.at(global);
    return scopes[position.scope].parts[0].parts[position.field];
  }
  /// Of a buffer or block that is declared plainly.
  Rules rulesFor(const ir::Type& resource) const;
};

/// Adds the scopes' types to the module, and nothing else.
ProgramLayout layOutParameters(ir::Module& module, Target target, const LanguageOptions& options);

/// Not through a pointer.
bool holdsResource(const ir::TypeTable& types, ir::TypeId type);

} // namespace patois::layout

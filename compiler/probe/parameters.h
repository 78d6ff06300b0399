// The shader parameters that a probe adds.
#pragma once

#include "analysis/ir/builder.h"

namespace patois::probe {

inline ir::GlobalId addBufferOfDoubles(ir::Module& module, const char* name) {
  return module.globals.add({.name = name,
                             .type = module.types.intern({.kind = ir::TypeKind::Resource,
                                                          .resource = ir::ResourceKind::StructuredBuffer,
                                                          .flavor = 1,
                                                          .element = module.types.scalar(Scalar::Double),
                                                          .name = "RWStructuredBuffer<double>"})});
}

inline ir::ValueId addressOfStatic(ir::Builder& builder, const ir::Module& module, ir::GlobalId global) {
  return builder.emit(builder.types.pointer(module.globals[global].type), ir::Op::GlobalAddress, {}, {global.index});
}

inline ir::ValueId loadParameter(ir::Builder& builder, ir::Module& module, ir::GlobalId global) {
  const ir::TypeId pointer = module.types.pointer(module.globals[global].type, ir::AddressSpace::Device);
  return builder.load(builder.emit(pointer, ir::Op::GlobalAddress, {}, {global.index}));
}

/// The address of one of the doubles of such a buffer.
inline ir::ValueId cellOf(ir::Builder& builder, ir::Module& module, ir::GlobalId buffer, ir::ValueId index) {
  const ir::TypeId pointer = module.types.pointer(module.types.scalar(Scalar::Double), ir::AddressSpace::Device);
  return builder.intrinsic(pointer, ir::Intrinsic::BufferElement, {loadParameter(builder, module, buffer), index});
}

} // namespace patois::probe

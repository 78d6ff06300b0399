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

inline ir::ValueId loadParameter(ir::Builder& builder, ir::Module& module, ir::GlobalId global) {
  const ir::TypeId pointer = module.types.pointer(module.globals[global].type, ir::AddressSpace::Device);
  return builder.load(builder.emit(pointer, ir::Op::GlobalAddress, {}, {global.index}));
}

} // namespace patois::probe

// The types of derivatives, and code for their zeros and sums.
#pragma once

#include "analysis/ir/builder.h"
#include "compiler/autodiff/instances.h"

#include <llvm/ADT/DenseMap.h>

namespace patois::autodiff {

/// Every `type` here is a primal type; values are of its tangent type.
class Tangents {
public:
  Tangents(ir::TypeTable& types, Instances& instances) : types(types), instances(instances) {}

  /// None when the type is not differentiable.
  ir::TypeId typeOf(ir::TypeId type);
  /// Its tangent says where derivatives are kept, rather than what they are.
  bool isHandle(ir::TypeId type);
  ir::TypeId pairOf(ir::TypeId type) { return instances.pairOf(type); }
  /// The index in the tangent of a field, case or element; -1 when that carries no derivative.
  int64_t partOf(ir::TypeId type, int64_t index);
  /// Whether derivatives flow along the whole of a chain of addresses.
  bool reaches(const ir::Function& function, ir::ValueId pointer);
  bool isOpaque(ir::TypeId type);
  bool isOptional(ir::TypeId type);

  ir::ValueId zero(ir::Builder& builder, ir::TypeId type);
  ir::ValueId add(ir::Builder& builder, ir::TypeId type, ir::ValueId a, ir::ValueId b);
  /// Adds to what `address` holds.
  void addInto(ir::Builder& builder, ir::TypeId type, ir::ValueId address, ir::ValueId addend);

  ir::TypeTable& types;

private:
  bool hasCustomZero(ir::TypeId type);
  /// The type whose zero and sum apply to a field or case of the tangent; none for one that holds no derivative.
  ir::TypeId ownerOf(ir::TypeId type, size_t part);
  ir::ValueId addUnions(ir::Builder& builder, ir::TypeId type, ir::ValueId a, ir::ValueId b);

  Instances& instances;
  llvm::DenseMap<ir::TypeId, ir::TypeId> tangentTypes;
};

} // namespace patois::autodiff

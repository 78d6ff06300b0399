// Small pieces of code on values of the legal form's types, for the passes that write it.
#pragma once

#include "analysis/ir/builder.h"
#include "compiler/targets/shader/passes.h"

namespace patois::shader {

using ir::TypeId;
using ir::ValueId;
using Values = llvm::SmallVector<ValueId, 4>;

inline bool isShape(const ir::Type& type) {
  return type.kind == ir::TypeKind::Scalar || type.kind == ir::TypeKind::Vector;
}

/// A scalar when the count is 1, and an array when it is more than 4.
TypeId shapeWith(ir::TypeTable& types, Scalar scalar, uint32_t count);

class Emitter {
public:
  explicit Emitter(ir::Builder& out) : types(out.types), out(out) {}

  TypeId typeOf(ValueId value) const { return out.function.typeOf(value); }
  const ir::Type& shapeOf(ValueId value) const { return types[typeOf(value)]; }
  TypeId withScalar(TypeId shape, Scalar scalar);

  ValueId word(int64_t number) { return out.integer(Scalar::UInt32, number); }
  ValueId constantLike(TypeId type, double number);
  /// Of scalars or vectors.
  ValueId compute(ir::Intrinsic which, ValueId a, ValueId b);
  ValueId with(ValueId value, ir::Intrinsic which, int64_t number) {
    return compute(which, value, constantLike(typeOf(value), static_cast<double>(number)));
  }
  ValueId convert(ValueId value, Scalar to);
  ValueId reinterpret(ValueId value, TypeId to);
  /// The condition is a scalar, or has the values' shape.
  ValueId select(ValueId condition, ValueId then, ValueId otherwise);
  ValueId any(ValueId value);

  void appendScalars(ValueId value, Values& scalars);
  /// Converts the scalars, drops those left over and makes up for those missing with zeros.
  ValueId assemble(TypeId type, llvm::ArrayRef<ValueId> scalars) { return assembleFrom(type, scalars); }
  ValueId reshape(ValueId value, TypeId type);

  ir::TypeTable& types;
  ir::Builder& out;

private:
  ValueId assembleFrom(TypeId type, llvm::ArrayRef<ValueId>& scalars);
};

/// What stands for an intrinsic: nothing keeps it, and otherwise its result, or none when it has none.
using Expansion = std::optional<ValueId>;
/// Offers each intrinsic of the function to `expand`, which may write code in its place, or change it.
void expandIntrinsics(ir::TypeTable& types, ir::Function& function,
                      llvm::function_ref<Expansion(Emitter&, ir::Inst&)> expand);

} // namespace patois::shader

// Intrinsics, whose meaning depends on the shapes that their generic operands turn out to have.
#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"
#include "compiler/specialize/instantiator.h"
#include "compiler/transforms/constants.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

namespace {

constexpr Message<std::string> assertionFails{41400, "a static assertion fails: {0}"};

/// The library's `__require(condition, cause)`, which stops the launch, and its `__unavailable(what)`, which a target
/// refuses unless nothing uses its result.
ValueId limitation(ir::Builder& out, const Values& operands, TypeId result) {
  const ir::Inst* literal = ir::definedBy(out.function, operands.back(), Op::Constant);
  const Name text = literal ? literal->text : Name("this");
  if (operands.size() == 1)
    return out.emit(
        result, {.op = Op::Intrinsic, .intrinsic = Intrinsic::Unsupported, .operands = {operands[0]}, .text = text});

  const ir::BlockId outer = out.block;
  const ir::InstId check = out.control(Op::If, {operands[0]}, 2);
  out.block = out.function.insts[check].blocks[0];
  out.exit(check);
  out.block = out.function.insts[check].blocks[1];
  out.append({.op = Op::Trap, .text = text});
  out.block = outer;
  return {};
}

} // namespace

ValueId Instantiator::intrinsic(Intrinsic which, Values operands, TypeId result) {
  if (which == Intrinsic::Convert)
    return convert(operands[0], result);
  if (which == Intrinsic::Unsupported)
    return limitation(out, operands, result);
  if (which == Intrinsic::Watch) {
    if (parent.options.marks != DebugLevel::None)
      out.append(ir::instOf({.kind = ir::Mark::MissingTexel}, operands));
    return {};
  }
  if (which == Intrinsic::StaticAssert) {
    staticAssert(operands[0], operands[1]);
    return {};
  }
  const bool onPointers =
      llvm::any_of(operands, [&](ValueId operand) { return shapeOf(operand).kind == TypeKind::Pointer; });
  if (ir::infoOf(which).effect != ir::Effect::Elementwise || (onPointers && which == Intrinsic::Select))
    return out.intrinsic(result, which, operands);
  if (onPointers && types[result].kind == TypeKind::Pointer) {
    if (shapeOf(operands[0]).kind != TypeKind::Pointer)
      std::swap(operands[0], operands[1]);
    ValueId count = convertScalar(operands[1], Scalar::Int64);
    if (which == Intrinsic::Subtract)
      count = out.intrinsic(typeOf(count), Intrinsic::Negate, {count});
    return out.intrinsic(result, Intrinsic::PointerOffset, {operands[0], count});
  }
  const llvm::MutableArrayRef<ValueId> alike =
      llvm::MutableArrayRef(operands).drop_front(which == Intrinsic::Select ? 1 : 0);
  TypeId shape = typeOf(alike[0]);
  for (const ValueId operand : alike)
    if (types[shape].kind == TypeKind::Scalar && shapeOf(operand).kind != TypeKind::Scalar)
      shape = typeOf(operand);
  for (ValueId& operand : alike)
    operand = onPointers ? convertScalar(operand, Scalar::UInt64) : coerce(operand, shape);
  if (const ValueId folded = fold(which, operands, result))
    return folded;
  return out.intrinsic(result, which, operands);
}

/// Only later passes know whether this code is live, so one that may be false is left for
/// `transforms::checkAssertions`.
void Instantiator::staticAssert(ValueId condition, ValueId message) {
  const ir::Inst* literal = ir::definedBy(out.function, message, Op::Constant);
  const std::string text = fillMessage(assertionFails.format, {literal ? literal->text.str() : ""});
  const std::optional<int64_t> known = ir::constantOf(out.function, condition);
  if (known && *known != 0)
    return;
  if (known)
    parent.failedAssertions.push_back({.code = assertionFails.code, .place = parent.origin, .message = text});

  const ir::BlockId outer = out.block;
  const ir::InstId choice = out.control(Op::If, {condition}, 2);
  out.function.insts[choice].flags = ir::Static;
  // Its callers' arguments may decide it.
  out.function.forceInline = true;
  out.block = out.function.insts[choice].blocks[0];
  out.exit(choice);
  out.block = out.function.insts[choice].blocks[1];
  out.append(transforms::staticTrap(assertionFails.code, text, parent.origin));
  out.block = outer;
}

/// Enough to decide conditions on generic arguments, whose other side must not be specialised.
ValueId Instantiator::fold(Intrinsic which, const Values& operands, TypeId result) {
  using enum ir::Family;
  if (!llvm::is_contained({Arithmetic, Bitwise, Logical, Ordering, Equality}, ir::familyOf(which)))
    return {};
  llvm::SmallVector<transforms::Constant, 2> known;
  for (const ValueId operand : operands) {
    const auto value = ir::constantOf(out.function, operand);
    if (!value || isReal(shapeOf(operand).scalar) || shapeOf(operand).scalar == Scalar::UInt64)
      return {};
    known.push_back({shapeOf(operand).scalar, *value});
  }
  const auto value = transforms::evaluate(which, known, types[result].scalar);
  return value ? out.integer(types[result].scalar, *value) : ValueId();
}

} // namespace patois::specialize

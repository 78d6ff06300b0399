#include "compiler/transforms/fold.h"

#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/constants.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

#include <cmath>

namespace patois::transforms {
using namespace ir;
namespace {

/// Past this many elements, a chain of insertions is smaller than a `Construct` for each.
constexpr uint32_t smallAggregate = 16;

} // namespace

ValueId Folder::literal(TypeId type, Op op, int64_t bits) {
  // A real `Zero` stays apart from the constant 0.0: it marks an absent derivative, which a sum may drop.
  if (op == Op::Zero && types[type].kind == TypeKind::Scalar && !isReal(types[type].scalar))
    op = Op::Constant;
  ValueId& value = literalValues[{type.index, op, bits}];
  if (!value) {
    const InstId id = literalInsts.emplace_back(function.insts.add({.op = op}));
    if (op == Op::Constant)
      function.insts[id].immediates = {bits};
    value = function.insts[id].results.emplace_back(function.values.add({.type = type, .definition = id}));
  }
  return value;
}

ValueId Folder::fold(Inst& inst) {
  const TypeId type = function.typeOf(inst.results[0]);
  switch (inst.op) {
  case Op::Constant:
    if (types[type].kind != TypeKind::Scalar)
      return {};
    return literal(type, Op::Constant, normalized({types[type].scalar, inst.immediates[0]}));
  case Op::Zero:
  case Op::Undefined: return literal(type, inst.op);
  case Op::Splat: return definedBy(function, inst.operands[0], Op::Zero) ? literal(type, Op::Zero) : ValueId();
  case Op::Construct: return foldConstruct(inst, type);
  case Op::ExtractAt: return makeIndexConstant(inst) ? foldExtract(inst, type) : ValueId();
  case Op::Extract: return foldExtract(inst, type);
  case Op::InsertAt: return makeIndexConstant(inst) ? foldInsert(inst, type) : ValueId();
  case Op::Insert: return foldInsert(inst, type);
  case Op::Unwrap:
  case Op::Tag: return foldUnion(inst, type);
  case Op::Intrinsic: return foldIntrinsic(inst, type);
  default: return {};
  }
}

bool Folder::makeIndexConstant(Inst& inst) const {
  const auto index = constantOf(function, inst.operands[1]);
  if (!index || *index < 0 || *index >= types[function.typeOf(inst.operands[0])].count)
    return false;
  inst.op = inst.op == Op::ExtractAt ? Op::Extract : Op::Insert;
  inst.operands.erase(inst.operands.begin() + 1);
  inst.immediates = {*index};
  return true;
}

ValueId Folder::foldExtract(Inst& inst, TypeId type) {
  const int64_t index = inst.immediates[0];
  while (const Inst* source = definitionOf(function, inst.operands[0])) {
    switch (source->op) {
    case Op::Construct: return source->operands[index];
    case Op::Zero:
    case Op::Undefined: return literal(type, source->op);
    case Op::Splat: return types[type].kind == TypeKind::Scalar ? source->operands[0] : ValueId();
    case Op::Insert:
      if (source->immediates[0] == index)
        return source->operands[1];
      break;
    case Op::Intrinsic:
      if (source->intrinsic == Intrinsic::Detach && types[type].kind == TypeKind::Scalar && !isReal(types[type].scalar))
        break;
      return {};
    default: return {};
    }
    inst.operands[0] = source->operands[0];
  }
  return {};
}

ValueId Folder::foldInsert(Inst& inst, TypeId type) {
  const Inst* source = definitionOf(function, inst.operands[0]);
  const uint32_t count = elementCount(types[type]);
  if (!source || count > smallAggregate)
    return {};
  llvm::SmallVector<ValueId, 3> elements;
  if (source->op == Op::Construct)
    elements = source->operands;
  else if (source->op == Op::Zero || source->op == Op::Undefined)
    for (uint32_t i = 0; i < count; ++i)
      elements.push_back(literal(elementType(types[type], i), source->op));
  else
    return {};
  elements[inst.immediates[0]] = inst.operands[1];
  inst.op = Op::Construct;
  inst.operands = elements;
  inst.immediates.clear();
  return foldConstruct(inst, type);
}

ValueId Folder::foldConstruct(const Inst& inst, TypeId type) const {
  ValueId whole;
  for (const auto [index, element] : llvm::enumerate(inst.operands)) {
    const Inst* extract = definedBy(function, element, Op::Extract);
    if (!extract || extract->immediates[0] != static_cast<int64_t>(index) || (whole && extract->operands[0] != whole))
      return {};
    whole = extract->operands[0];
  }
  return whole && function.typeOf(whole) == type && !context.isOpaque(type) ? whole : ValueId();
}

ValueId Folder::foldUnion(const Inst& inst, TypeId type) {
  if (definedBy(function, inst.operands[0], Op::Zero))
    return literal(type, Op::Zero);
  const Inst* wrap = definedBy(function, inst.operands[0], Op::Wrap);
  if (!wrap)
    return {};
  if (inst.op == Op::Tag)
    return literal(type, Op::Constant, wrap->immediates[0] + 1);
  return wrap->immediates[0] == inst.immediates[0] ? wrap->operands[0] : ValueId();
}

bool Folder::isAll(ValueId value, int number) const {
  if (const Inst* splat = definedBy(function, value, Op::Splat))
    value = splat->operands[0];
  if (definedBy(function, value, Op::Zero))
    return number == 0;
  const auto bits = constantOf(function, value);
  if (!isReal(types[function.typeOf(value)].scalar))
    return bits == number;
  // Adding the real constant 0 is not the identity: it changes the sign of -0.
  return number != 0 && bits == llvm::bit_cast<int64_t>(static_cast<double>(number));
}

ValueId Folder::foldIntrinsic(Inst& inst, TypeId type) {
  if (inst.operands.empty() || isMark(inst))
    return {};
  llvm::SmallVector<Constant, 2> constants;
  for (const ValueId operand : inst.operands)
    if (const auto bits = constantOf(function, operand))
      constants.push_back({types[function.typeOf(operand)].scalar, *bits});
  if (constants.size() == inst.operands.size() && types[type].kind == TypeKind::Scalar)
    if (const auto bits = evaluate(inst.intrinsic, constants, types[type].scalar)) {
      // The sanitizer names the operation that makes an infinity or a NaN.
      const bool isFinite = !isReal(types[type].scalar) || std::isfinite(llvm::bit_cast<double>(*bits));
      return isFinite || !hasMarks(function) ? literal(type, Op::Constant, *bits) : ValueId();
    }
  const ValueId same = foldIdentity(inst, type);
  return same && function.typeOf(same) == type ? same : ValueId();
}

ValueId Folder::foldIdentity(Inst& inst, TypeId type) const {
  const ValueId a = inst.operands.front();
  const ValueId b = inst.operands.back();
  const auto without = [&](int neutral) { return isAll(b, neutral) ? a : isAll(a, neutral) ? b : ValueId(); };
  const auto decided = [&](int decisive) {
    return isAll(b, decisive) ? b : isAll(a, decisive) ? a : without(1 - decisive);
  };
  switch (inst.intrinsic) {
  case Intrinsic::Or: return types[type].scalar == Scalar::Bool ? decided(1) : ValueId();
  case Intrinsic::And: return types[type].scalar == Scalar::Bool ? decided(0) : ValueId();
  case Intrinsic::Add: return without(0);
  case Intrinsic::Multiply: return isReal(types[type].scalar) ? without(1) : decided(0);
  case Intrinsic::Subtract: return isAll(b, 0) ? a : ValueId();
  case Intrinsic::Divide: return isAll(b, 1) ? a : ValueId();
  case Intrinsic::Not:
  case Intrinsic::Negate: {
    const Inst* inner = definedBy(function, a, inst.intrinsic);
    return inner ? inner->operands[0] : ValueId();
  }
  case Intrinsic::Convert: return a;
  case Intrinsic::Select:
    if (const auto condition = constantOf(function, a))
      return inst.operands[*condition ? 1 : 2];
    return inst.operands[1] == b ? b : ValueId();
  case Intrinsic::Detach: {
    const bool isWhole = types[type].kind == TypeKind::Scalar && !isReal(types[type].scalar);
    const bool carriesNothing = isWhole || constantOf(function, a) || definedBy(function, a, Intrinsic::Detach);
    return !context.guards || carriesNothing ? a : ValueId();
  }
  default: return {};
  }
}

} // namespace patois::transforms

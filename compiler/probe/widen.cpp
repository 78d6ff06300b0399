// Finite differences are only as good as the numbers that they are taken in.
#include "analysis/ir/walk.h"
#include "compiler/probe/probe.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::probe {
using namespace ir;
namespace {

bool holdsNarrowReal(const TypeTable& types, TypeId id) {
  const Type& type = types[id];
  return type.scalar == Scalar::Float || type.scalar == Scalar::Half ||
         (type.kind == TypeKind::Array && holdsNarrowReal(types, type.element)) ||
         llvm::any_of(type.fields, [&](const Field& field) { return holdsNarrowReal(types, field.type); });
}

bool readsBits(const TypeTable& types, const Function& function, const Inst& inst) {
  if (inst.op != Op::Intrinsic || inst.results.empty() || inst.operands.empty())
    return false;
  const TypeId from = function.typeOf(inst.operands[0]);
  const TypeId to = function.typeOf(inst.results[0]);
  if (inst.intrinsic == Intrinsic::BufferElement)
    return types[from].resource == ResourceKind::ByteAddressBuffer && holdsNarrowReal(types, types[to].element);
  return inst.intrinsic == Intrinsic::BitCast && types[from].kind != TypeKind::Resource &&
         (holdsNarrowReal(types, from) || holdsNarrowReal(types, to));
}

} // namespace

Scalar narrowestReal(const Module& module) {
  Scalar narrowest = Scalar::Double;
  for (const FunctionId id : transforms::reachableFunctions(module)) {
    const Function& function = module.functions[id];
    for (uint32_t i = 0; i < function.values.size(); ++i)
      if (const Scalar scalar = module.types[function.typeOf(ValueId(i))].scalar; isReal(scalar))
        narrowest = std::min(narrowest, scalar);
  }
  return narrowest;
}

bool widenReals(Module& module) {
  bool isBound = false;
  for (const FunctionId id : transforms::reachableFunctions(module)) {
    const Function& function = module.functions[id];
    forEachInst(function, function.body,
                [&](InstId each) { isBound |= readsBits(module.types, function, function.insts[each]); });
  }
  if (isBound)
    return false;
  TypeTable wide;
  for (uint32_t i = 0; i < module.types.size(); ++i) {
    Type type = module.types[TypeId(i)];
    type.scalar = isReal(type.scalar) ? Scalar::Double : type.scalar;
    // Types that have become equal must keep their ids.
    type.term = TermId(i);
    wide.intern(type);
  }
  module.types = std::move(wide);
  return true;
}

} // namespace patois::probe

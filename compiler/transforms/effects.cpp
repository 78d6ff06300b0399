#include "compiler/transforms/effects.h"

#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;
namespace {

constexpr Access everything{.reads = true, .writes = true};

bool isOwn(const Function& function, ValueId pointer) {
  const ValueId root = rootOf(function, pointer);
  if (const Inst* inst = definitionOf(function, root))
    return inst->op == Op::Variable;
  for (const auto [value, parameter] : llvm::zip(function.blocks[function.body].parameters, function.parameters))
    if (value == root)
      return parameter.passing == Passing::Out || parameter.passing == Passing::InOut;
  return false;
}

} // namespace

bool Effects::isReadOnly(const Function& function, ValueId handle) const {
  const Type& type = module.types[function.typeOf(handle)];
  if (type.kind == TypeKind::Resource)
    return (type.flavor & 1) == 0 && type.resource != ResourceKind::Other;
  const Inst* root = definitionOf(function, rootOf(function, handle));
  if (!root)
    return false;
  if (root->op == Op::GlobalAddress)
    return module.globals[GlobalId(root->immediates[0])].kind == GlobalKind::Parameter;
  if (root->op != Op::Intrinsic)
    return false;
  return (root->intrinsic == Intrinsic::BlockContents || root->intrinsic == Intrinsic::BufferElement) &&
         isReadOnly(function, root->operands[0]);
}

Access Effects::of(FunctionId id) {
  // A function that reaches itself sees the worst.
  if (const auto [known, isNew] = summaries.try_emplace(id, everything); !isNew)
    return known->second;
  const Function& function = module.functions[id];
  if ((define && !define(id)) || !function.body)
    return summaries[id] = {.reads = true, .writes = true, .isAssumed = true};
  Access access;
  forEachInst(function, function.body, [&](InstId inst) { access.add(of(function, function.insts[inst])); });
  return summaries[id] = access;
}

Access Effects::of(const Function& function, const Inst& inst) {
  switch (inst.op) {
  case Op::Load: return {.reads = !isOwn(function, inst.operands[0]) && !isReadOnly(function, inst.operands[0])};
  case Op::Store: return {.writes = !isOwn(function, inst.operands[0])};
  case Op::Intrinsic:
    // While functions are being defined, as in differentiation, a mark must not change what is done with the code.
    if (isMark(inst) && define)
      return {};
    // The library's `__unavailable`.
    if (inst.intrinsic == Intrinsic::Unsupported && !inst.operands.empty())
      return {};
    switch (infoOf(inst.intrinsic).effect) {
    case Effect::Elementwise:
    case Effect::Pure: return {};
    case Effect::Reads: return {.reads = inst.operands.empty() || !isReadOnly(function, inst.operands[0])};
    default: return everything;
    }
  case Op::Call:
    if (!(inst.flags & ByValue))
      for (const auto [argument, parameter] : llvm::zip(inst.operands, module.functions[inst.callee].parameters))
        if ((parameter.passing == Passing::Out || parameter.passing == Passing::InOut) && !isOwn(function, argument))
          return everything;
    return of(inst.callee);
  default: return {};
  }
}

bool Effects::isPure(const Function& function, const Inst& inst) {
  using enum OpFamily;
  if (llvm::is_contained({Allocation, Write, Control, Terminator}, familyOf(inst.op)) || isMark(inst))
    return false;
  if (inst.op == Op::Load)
    return isReadOnly(function, inst.operands[0]);
  if (inst.op == Op::Call && llvm::any_of(inst.operands, [&](ValueId argument) {
        return module.types[function.typeOf(argument)].kind == TypeKind::Pointer;
      }))
    return false;
  return !of(function, inst).any();
}

} // namespace patois::transforms

#include "compiler/autodiff/costs.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/work.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace patois::autodiff {

using namespace ir;

namespace {

constexpr uint64_t unknownIterations = 8;
/// Far above any choice that the planner weighs, and far below overflow.
constexpr uint64_t mostWork = 1 << 24;

uint64_t scalarsIn(const TypeTable& types, TypeId id) {
  const Type& type = types[id];
  return type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix ? type.count * scalarsIn(types, type.element)
                                                                        : 1;
}

uint64_t workOfCall(Session& session, FunctionId id) {
  const Function& callee = session.module.functions[id];
  if (const auto [known, isNew] = session.work.try_emplace(id, 0); !isNew)
    return known->second;
  const uint64_t work =
      session.define(id) && callee.body ? workOf(session, callee, callee.blocks[callee.body].insts) : 0;
  return session.work[id] = work;
}

} // namespace

uint64_t iterationsOf(const Inst& loop) {
  const int64_t capacity = loop.immediates.size() > 1 ? loop.immediates[1] : loop.immediates[0];
  return capacity > 0 ? capacity : unknownIterations;
}

uint64_t workOf(Session& session, const Function& function, const Inst& inst) {
  const TypeTable& types = session.module.types;
  uint64_t longestBlock = 0;
  for (const BlockId block : inst.blocks)
    longestBlock = std::max(longestBlock, workOf(session, function, function.blocks[block].insts));
  switch (inst.op) {
  case Op::Loop: return std::min(iterationsOf(inst) * (longestBlock + 1), mostWork);
  case Op::If:
  case Op::Switch: return longestBlock + 1;
  case Op::Call: return workOfCall(session, inst.callee);
  case Op::ExtractAt:
  case Op::InsertAt: return 2;
  case Op::Load: return types[function.typeOf(inst.operands[0])].space == AddressSpace::Thread ? 0 : 4;
  case Op::Intrinsic:
    return transforms::workOfScalar(inst.intrinsic) *
           (inst.results.empty() ? 1 : scalarsIn(types, function.typeOf(inst.results[0])));
  default: return longestBlock;
  }
}

uint64_t workOf(Session& session, const Function& function, llvm::ArrayRef<InstId> insts) {
  uint64_t work = 0;
  for (const InstId id : insts)
    work += workOf(session, function, function.insts[id]);
  return std::min(work, mostWork);
}

uint64_t trafficOf(const CostModel& costs, uint64_t bytes, uint64_t tapeBytes) {
  return llvm::divideCeil(bytes, 4) * (tapeBytes <= costs.nearBytes ? costs.nearWord : costs.farWord);
}

LoopInputs::LoopInputs(Session& session, const Function& function, InstId loop) : function(function) {
  const BlockId body = function.insts[loop].blocks[0];
  forEachBlock(function, body, [&](BlockId block) {
    for (const ValueId parameter : function.blocks[block].parameters)
      sources[parameter] = state;
  });
  sources[function.blocks[body].parameters[0]] = counter;
  forEachInst(function, body, [&](InstId id) {
    const Inst& inst = function.insts[id];
    uint8_t found = session.effects.isPure(function, inst) ? 0 : state;
    if (inst.op == Op::GlobalAddress)
      found = outside;
    for (const ValueId operand : inst.operands)
      found |= sourcesOf(operand);
    for (const ValueId result : inst.results)
      sources[result] = found;
  });
}

uint8_t LoopInputs::sourcesOf(ValueId value) const {
  if (const auto found = sources.find(value); found != sources.end())
    return found->second;
  const Inst* definition = definitionOf(function, value);
  return definition && familyOf(definition->op) == OpFamily::Literal ? 0 : outside;
}

} // namespace patois::autodiff

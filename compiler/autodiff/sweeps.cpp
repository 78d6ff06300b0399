#include "compiler/autodiff/sweeps.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;

void Sweeps::enter(Scope scope, ValueId iteration) {
  Frame& frame = frames.emplace_back();
  frame.plan = &plan.sweeps.at(scope);
  if (scope)
    iterations[scope] = iteration;
  for (const ValueId value : frame.plan->recorded) {
    TypeId type = source.typeOf(value);
    const auto loops = dimensionsOf(nest, value, plan.tapes.lookup(value));
    for (const InstId loop : llvm::reverse(loops))
      type = builder.types.array(type, CountedLoop(source, loop).capacity);
    tapes[value] = builder.variable(type, Name("tape"));
    builder.function.insts[builder.function.values[tapes[value]].definition].flags = transforms::isTape;
  }
  const BlockId top = scope ? source.insts[scope].blocks[0] : source.body;
  for (const ValueId value : frame.plan->kept)
    if (nest.blockOf(value) != top)
      frame.slots[value] = builder.variable(source.typeOf(value));
  emitInsts(scope ? CountedLoop(source, scope).body : llvm::ArrayRef(source.blocks[top].insts).drop_back());
  frames.back().finished = true;
}

ValueId Sweeps::tapeAddress(ValueId value) {
  ValueId address = tapes.lookup(value);
  for (const InstId loop : dimensionsOf(nest, value, plan.tapes.lookup(value)))
    address = builder.elementAddress(address, iterations.lookup(loop));
  return address;
}

ValueId Sweeps::primal(ValueId value) {
  if (const ValueId argument = arguments.lookup(value))
    return argument;
  if (nest.isCounter(value))
    return iterations.lookup(nest.carrierOf(value));
  if (isRepeatedAtUse(session, source, value))
    return builder.addResult(copy(*definitionOf(source, value)), source.typeOf(value));
  if (const Frame& running = frames.back(); !running.finished && running.plan->values.contains(value))
    return running.values.lookup(value);
  if (plan.tapes.contains(value))
    return builder.load(tapeAddress(value));
  const Frame& frame = frames[nest.depthOf(nest.scopeOf(value))];
  const ValueId slot = frame.slots.lookup(value);
  return slot ? builder.load(slot) : frame.values.lookup(value);
}

void Sweeps::define(ValueId value, ValueId computed) {
  Frame& frame = frames.back();
  frame.values[value] = computed;
  builder.function.values[computed].name = source.values[value].name;
  if (const ValueId slot = frame.slots.lookup(value))
    builder.store(slot, computed);
  if (const auto* tape = plan.tapes.find(value); tape != plan.tapes.end() && tape->second.depth + 1 == frames.size())
    builder.store(tapeAddress(value), computed);
}

InstId Sweeps::copy(const Inst& inst) {
  Inst duplicate = inst;
  duplicate.results.clear();
  duplicate.flags &= ~Checkpointed;
  if (inst.op == Op::Call) {
    duplicate.operands.truncate(session.module.functions[inst.callee].parameters.size());
    if (!(inst.flags & NoDiff) && session.customOf(inst.callee, Mode::Backward))
      duplicate.callee = session.substituteOf(inst.callee);
  }
  if (inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::TangentOf)
    duplicate = {.op = Op::Zero};
  else if (inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::WithTangent)
    duplicate = {.op = Op::Intrinsic, .intrinsic = Intrinsic::Detach, .operands = {inst.operands[0]}};
  for (ValueId& operand : duplicate.operands)
    operand = primal(operand);
  return builder.append(std::move(duplicate));
}

void Sweeps::emitInsts(llvm::ArrayRef<InstId> insts) {
  for (const InstId id : insts) {
    if (!frames.back().plan->insts.contains(id))
      continue;
    const Inst& inst = source.insts[id];
    builder.place = inst.place;
    if (inst.op == Op::Loop) {
      emitLoop(id);
    } else if (isControl(inst.op)) {
      emitBranch(inst);
    } else {
      const InstId duplicate = copy(inst);
      for (const ValueId result : inst.results)
        define(result, builder.addResult(duplicate, source.typeOf(result)));
    }
  }
}

llvm::SmallVector<ValueId> Sweeps::wanted(llvm::ArrayRef<ValueId> values, llvm::ArrayRef<ValueId> receivers) {
  llvm::SmallVector<ValueId> chosen;
  for (const auto [value, receiver] : llvm::zip(values, receivers))
    if (frames.back().plan->values.contains(receiver))
      chosen.push_back(primal(value));
  return chosen;
}

void Sweeps::emitBranch(const Inst& inst) {
  const BlockId outer = builder.block;
  const InstId id = builder.control(inst.op, {primal(inst.operands[0])}, inst.blocks.size());
  Inst& branch = builder.function.insts[id];
  branch.immediates = inst.immediates;
  for (const auto [block, into] : llvm::zip(inst.blocks, branch.blocks)) {
    builder.block = into;
    emitInsts(llvm::ArrayRef(source.blocks[block].insts).drop_back());
    if (const Inst& last = source.insts[terminatorOf(source, block)]; last.op == Op::Exit)
      builder.exit(id, wanted(last.operands, inst.results));
    else
      builder.append(last);
  }
  builder.block = outer;
  for (const ValueId result : inst.results)
    if (frames.back().plan->values.contains(result))
      define(result, builder.addResult(id, source.typeOf(result)));
}

void Sweeps::emitLoop(InstId id) {
  const Inst& inst = source.insts[id];
  const CountedLoop loop(source, id);
  const auto isWanted = [&](ValueId value) { return frames.back().plan->values.contains(value); };
  const BlockId outer = builder.block;
  const TypeId counterType = builder.types.scalar(Scalar::Int32);
  auto initial = wanted(inst.operands, loop.parameters);
  initial.push_back(builder.integer(Scalar::Int32, 0));
  const InstId duplicate = builder.control(Op::Loop, initial, 1);
  builder.function.insts[duplicate].immediates = {loop.capacity};
  builder.function.insts[duplicate].flags = flagsOf(id);

  builder.block = builder.function.insts[duplicate].blocks[0];
  llvm::SmallVector<std::pair<ValueId, ValueId>> carried;
  for (const ValueId parameter : llvm::make_filter_range(loop.parameters, isWanted))
    carried.emplace_back(parameter, builder.addParameter(builder.block, source.typeOf(parameter)));
  const ValueId counter = iterations[id] = builder.addParameter(builder.block, counterType);
  if (nest.isReversed(id) && loop.capacity != 0 && loop.exactCount == 0 && loop.part != CountedLoop::Steps)
    trapUnlessBelow(builder, counter, loop.capacity, loop.bound);
  for (const auto& [parameter, value] : carried)
    define(parameter, value);
  emitInsts(loop.body);

  builder.place = inst.place;
  auto next = wanted(loop.next, loop.parameters);
  next.push_back(builder.intrinsic(counterType, Intrinsic::Add, {counter, builder.integer(Scalar::Int32, 1)}));
  const auto results = wanted(loop.next, inst.results);
  builder.repeatWhile(primal(loop.again), duplicate, next, results);
  builder.block = outer;
  for (const ValueId result : llvm::make_filter_range(inst.results, isWanted))
    define(result, builder.addResult(duplicate, source.typeOf(result)));
}

} // namespace patois::autodiff

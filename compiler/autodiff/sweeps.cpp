#include "compiler/autodiff/sweeps.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/marks.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::autodiff {
using namespace ir;
using transforms::Phase;

void Sweeps::endPhase(Phase phase) {
  for (; session.options.tellsPhases && phaseStart < builder.function.insts.size(); ++phaseStart)
    transforms::setPhase(builder.function.insts[InstId(phaseStart)], phase);
}

void Sweeps::enter(Scope scope, ValueId step, ValueId lap) {
  endPhase(scope ? Phase::Backward : Phase::Forward);
  Frame& frame = frames.emplace_back();
  frame.plan = &plan.sweeps.at(scope);
  if (scope)
    moveTo(scope, step, lap);
  for (const ValueId value : frame.plan->recorded) {
    TypeId type = source.typeOf(value);
    const auto loops = dimensionsOf(nest, value, plan.tapes.lookup(value));
    for (const InstId loop : llvm::reverse(loops))
      type = builder.types.array(type, CountedLoop(source, loop).capacity);
    tapes[value] = newTape(type);
    if (!loops.empty() && hasFirstLapApart(loops.back()))
      laterTapes[value] = newTape(type);
  }

  llvm::SetVector<ValueId> kept = frame.plan->kept;
  for (const auto& [loop, refill] : refills)
    if (refill && nest.scopeOf(loop) == scope)
      kept.set_union(refill->kept);
  const BlockId top = scope ? source.insts[scope].blocks[0] : source.body;
  for (const ValueId value : kept)
    if (nest.blockOf(value) != top)
      frame.slots[value] = builder.variable(source.typeOf(value));

  emitScope(scope);
  frames.back().finished = true;
  endPhase(scope ? Phase::Replayed : Phase::Forward);
}

void Sweeps::refill(InstId loop, ValueId end) {
  endPhase(Phase::Backward);
  refilling = Refilling{loop, end, Frame()};
  refilling->frame.plan = &*refills.at(loop);
  emitScope(nest.scopeOf(loop));
  refilling.reset();
  endPhase(Phase::Replayed);
}

void Sweeps::moveTo(InstId loop, ValueId step, ValueId lap) {
  const TypeId counterType = builder.function.typeOf(step);
  positions[loop] = {lap ? builder.intrinsic(counterType, Intrinsic::Add, {lap, step}) : step, step};
}

ValueId Sweeps::newTape(TypeId type) {
  const ValueId tape = builder.variable(type, Name("tape"));
  builder.function.insts[builder.function.values[tape].definition].flags = transforms::isTape;
  return tape;
}

ValueId Sweeps::tapeAddress(ValueId value) {
  const auto loops = dimensionsOf(nest, value, plan.tapes.lookup(value));
  ValueId address = (llvm::is_contained(loops, pastFirstLap) ? laterTapes : tapes).lookup(value);
  for (const InstId loop : loops)
    address = builder.elementAddress(address, positions.lookup(loop).step);
  return address;
}

ValueId Sweeps::primal(ValueId value) {
  if (const ValueId argument = arguments.lookup(value))
    return argument;
  if (nest.isCounter(value))
    return positions.lookup(nest.carrierOf(value)).iteration;
  if (isRepeatedAtUse(session, source, value))
    return builder.addResult(copy(*definitionOf(source, value)), source.typeOf(value));
  if (const Frame& own = running(); !own.finished && own.plan->values.contains(value))
    return own.values.lookup(value);
  if (plan.tapes.contains(value))
    return builder.load(tapeAddress(value));
  const Frame& frame = frames[nest.depthOf(nest.scopeOf(value))];
  const ValueId slot = frame.slots.lookup(value);
  return slot ? builder.load(slot) : frame.values.lookup(value);
}

void Sweeps::define(ValueId value, ValueId computed) {
  Frame& frame = running();
  frame.values[value] = computed;
  builder.function.values[computed].name = source.values[value].name;
  if (const ValueId slot = frame.slots.lookup(value))
    builder.store(slot, computed);
  if (plan.tapes.contains(value) && llvm::is_contained(frame.plan->recorded, value))
    builder.store(tapeAddress(value), computed);
}

InstId Sweeps::copy(const Inst& inst) {
  if (isPlaceMark(inst))
    return builder.append(forwardMark(inst, [&](ValueId value) { return primal(value); }));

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

void Sweeps::emitScope(Scope scope) {
  emitInsts(scope ? CountedLoop(source, scope).body : llvm::ArrayRef(source.blocks[source.body].insts).drop_back());
}

void Sweeps::emitInsts(llvm::ArrayRef<InstId> insts) {
  for (const InstId id : insts) {
    if (!running().plan->insts.contains(id))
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
    if (running().plan->values.contains(receiver))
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
    if (running().plan->values.contains(result))
      define(result, builder.addResult(id, source.typeOf(result)));
}

void Sweeps::emitLoop(InstId id) {
  const Inst& inst = source.insts[id];
  const Values initial = wanted(inst.operands, CountedLoop(source, id).parameters);
  const Values results = !runsInLaps(id)                      ? emitSteps(id, initial, {})
                         : hasFirstLapApart(id) && !refilling ? emitFirstLapApart(id, initial)
                                                              : emitLaps(id, initial, 0);

  const ValueId* next = results.begin();
  for (const ValueId result : inst.results)
    if (running().plan->values.contains(result))
      define(result, *next++);
}

Sweeps::Values Sweeps::emitSteps(InstId id, Values state, ValueId lap) {
  const Inst& inst = source.insts[id];
  const CountedLoop loop(source, id);
  const BlockId outer = builder.block;
  const TypeId counterType = builder.types.scalar(Scalar::Int32);
  const TypeId flagType = builder.types.scalar(Scalar::Bool);
  state.push_back(builder.integer(Scalar::Int32, 0));
  const InstId duplicate = builder.control(Op::Loop, state, 1);
  builder.function.insts[duplicate].immediates = {loop.capacity};
  builder.function.insts[duplicate].flags = flagsOf(id);

  builder.block = builder.function.insts[duplicate].blocks[0];
  llvm::SmallVector<std::pair<ValueId, ValueId>> carried;
  for (const ValueId parameter : loop.parameters)
    if (running().plan->values.contains(parameter))
      carried.emplace_back(parameter, builder.addParameter(builder.block, source.typeOf(parameter)));
  const ValueId step = builder.addParameter(builder.block, counterType);
  moveTo(id, step, lap);
  const bool isChecked = loop.capacity != 0 && loop.exactCount == 0 && loop.part != CountedLoop::Steps;
  if (session.options.outrun == Outrun::Stop && nest.isReversed(id) && isChecked)
    trapUnlessBelow(builder, step, loop.capacity, loop.bound);
  for (const auto& [parameter, value] : carried)
    define(parameter, value);
  emitInsts(loop.body);

  builder.place = inst.place;
  Values next = wanted(loop.next, loop.parameters);
  const ValueId nextStep = builder.intrinsic(counterType, Intrinsic::Add, {step, builder.integer(Scalar::Int32, 1)});
  Values results = wanted(loop.next, inst.results);
  ValueId again = isRefilled(id) ? builder.integer(Scalar::Bool, 1) : primal(loop.again);
  if (lap) {
    results.append(next);
    results.push_back(again);
    const ValueId capacity = builder.integer(Scalar::Int32, loop.capacity);
    const ValueId hasRoom = builder.intrinsic(flagType, Intrinsic::Less, {nextStep, capacity});
    again = builder.intrinsic(flagType, Intrinsic::And, {hasRoom, again});
  }
  next.push_back(nextStep);
  builder.repeatWhile(again, duplicate, next, results);

  builder.block = outer;
  for (ValueId& result : results)
    result = builder.addResult(duplicate, builder.function.typeOf(result));
  return results;
}

Sweeps::Values Sweeps::emitFirstLapApart(InstId id, Values state) {
  Values results = emitSteps(id, state, builder.integer(Scalar::Int32, 0));
  const ValueId again = results.pop_back_val();
  const Values next(llvm::ArrayRef(results).take_back(state.size()));
  results.pop_back_n(state.size());

  const BlockId outer = builder.block;
  const InstId choice = builder.control(Op::If, {again}, 2);
  builder.block = builder.function.insts[choice].blocks[1];
  builder.exit(choice, results);
  builder.block = builder.function.insts[choice].blocks[0];
  const llvm::SaveAndRestore later(pastFirstLap, id);
  builder.exit(choice, emitLaps(id, next, CountedLoop(source, id).capacity));

  builder.block = outer;
  for (ValueId& result : results)
    result = builder.addResult(choice, builder.function.typeOf(result));
  return results;
}

Sweeps::Values Sweeps::emitLaps(InstId id, Values state, uint32_t start) {
  const BlockId outer = builder.block;
  state.push_back(builder.integer(Scalar::Int32, start));
  const InstId laps = builder.control(Op::Loop, state, 1);
  builder.function.insts[laps].immediates = {0};
  builder.function.insts[laps].flags = TestsLast;

  builder.block = builder.function.insts[laps].blocks[0];
  for (ValueId& value : state)
    value = builder.addParameter(builder.block, builder.function.typeOf(value));
  const ValueId lap = state.pop_back_val();
  Values results = emitSteps(id, state, lap);
  ValueId again = results.pop_back_val();
  Values next(llvm::ArrayRef(results).take_back(state.size()));
  results.pop_back_n(state.size());

  const ValueId capacity = builder.integer(Scalar::Int32, CountedLoop(source, id).capacity);
  const ValueId nextLap = builder.intrinsic(builder.function.typeOf(lap), Intrinsic::Add, {lap, capacity});
  next.push_back(nextLap);
  if (isRefilled(id))
    again = builder.intrinsic(builder.function.typeOf(again), Intrinsic::Less, {nextLap, refilling->end});
  builder.repeatWhile(again, laps, next, results);

  builder.block = outer;
  for (ValueId& result : results)
    result = builder.addResult(laps, builder.function.typeOf(result));
  return results;
}

} // namespace patois::autodiff

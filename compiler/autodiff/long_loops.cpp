#include "compiler/autodiff/long_loops.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/costs.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>
#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

/// The steps from one checkpoint to the next that cost least; 1 leaves the loop whole.
uint32_t intervalOf(const CostModel& costs, uint64_t capacity, uint64_t stateBytes, uint64_t work) {
  const uint64_t whole = llvm::SaturatingMultiply(stateBytes, capacity);
  if (whole <= costs.nearBytes)
    return 1;
  uint32_t best = 1;
  // In work for each step, then in bytes.
  std::pair least(whole <= costs.mostBytes ? static_cast<double>(trafficOf(costs, stateBytes, whole)) : HUGE_VAL,
                  whole);
  for (uint64_t interval = 2; interval * interval <= 4 * capacity && 2 * interval <= capacity; interval *= 2) {
    const uint64_t rounds = stateBytes * llvm::divideCeil(capacity, interval);
    const uint64_t steps = stateBytes * interval;
    const bool isInRegisters = steps <= costs.registerBytes && work * interval <= costs.mostUnrolledWork;
    const double traffic = static_cast<double>(trafficOf(costs, stateBytes, rounds)) / static_cast<double>(interval) +
                           static_cast<double>(isInRegisters ? 0 : trafficOf(costs, stateBytes, steps));
    const std::pair cost(rounds + steps <= costs.mostBytes ? traffic + static_cast<double>(work) : HUGE_VAL,
                         rounds + steps);
    if (cost < least) {
      least = cost;
      best = interval;
    }
  }
  return best;
}

void split(TypeTable& types, Function& function, InstId id, uint32_t interval, Outrun outrun) {
  const CountedLoop whole(function, id);
  const std::vector<InstId> insts = whole.body.vec();
  const llvm::SmallVector<ValueId> parameters(whole.parameters);
  llvm::SmallVector<ValueId> next(whole.next);
  const bool dividesEvenly = whole.exactCount != 0 && whole.exactCount % interval == 0;
  const int64_t rounds = llvm::divideCeil(whole.capacity, interval);

  Inst& outer = function.insts[id];
  Builder builder(types, function, outer.blocks[0] = function.blocks.add({}));
  builder.place = outer.place;
  outer.immediates = {whole.bound, rounds, whole.exactCount != 0 ? rounds : 0, CountedLoop::Rounds,
                      whole.mayOutrun ? 1 : 0};
  const TypeId counterType = types.scalar(Scalar::Int32);
  const TypeId flagType = types.scalar(Scalar::Bool);
  const auto number = [&](int64_t value) { return builder.integer(Scalar::Int32, value); };
  llvm::SmallVector<ValueId> state;
  for (const ValueId parameter : parameters)
    state.push_back(
        function.blocks[builder.block].parameters.emplace_back(function.values.add(function.values[parameter])));
  const ValueId round = std::exchange(state[0], number(0));
  state.push_back(builder.emit(flagType, Op::Undefined));
  const ValueId done = builder.intrinsic(counterType, Intrinsic::Multiply, {round, number(interval)});

  const InstId innerId = builder.control(Op::Loop, state, 1);
  Inst& inner = function.insts[innerId];
  inner.flags = outer.flags;
  inner.immediates = {whole.bound, interval, dividesEvenly ? interval : 0, CountedLoop::Steps, 0};
  Block& body = function.blocks[builder.block = inner.blocks[0]];
  const ValueId step = builder.addParameter(builder.block, counterType);
  llvm::append_range(body.parameters, llvm::drop_begin(parameters));
  builder.addParameter(builder.block, flagType);
  function.values[parameters[0]].definition = builder.append(
      {.op = Op::Intrinsic, .intrinsic = Intrinsic::Add, .operands = {done, step}, .results = {parameters[0]}});
  // The last round has room for more steps than the bound allows.
  if (outrun == Outrun::Stop && whole.exactCount == 0 && whole.capacity % interval != 0)
    trapUnlessBelow(builder, parameters[0], whole.capacity, whole.bound);
  llvm::append_range(body.insts, insts);
  next[0] = builder.intrinsic(counterType, Intrinsic::Add, {step, number(1)});
  next.push_back(whole.again);
  const ValueId hasRoom = builder.intrinsic(flagType, Intrinsic::Less, {next[0], number(interval)});
  builder.repeatWhile(dividesEvenly ? hasRoom : builder.intrinsic(flagType, Intrinsic::And, {hasRoom, whole.again}),
                      innerId, next, next);

  builder.block = outer.blocks[0];
  for (ValueId& value : state)
    value = builder.addResult(innerId, function.typeOf(value));
  ValueId again = state.pop_back_val();
  state[0] = builder.intrinsic(counterType, Intrinsic::Add, {round, number(1)});
  if (whole.exactCount != 0)
    again = builder.intrinsic(flagType, Intrinsic::Less, {state[0], number(rounds)});
  builder.repeatWhile(again, id, state, state);
}

} // namespace

void splitLongLoops(Session& session, Function& function) {
  layout::Layout layout(session.module.types);
  std::vector<std::pair<InstId, uint32_t>> loops;
  forEachInst(function, function.body, [&](InstId id) {
    if (function.insts[id].op != Op::Loop)
      return;
    const CountedLoop loop(function, id);
    uint64_t stateBytes = 0;
    for (const ValueId parameter : loop.parameters.drop_front())
      stateBytes += layout.sizeOf(function.typeOf(parameter));
    const uint32_t interval =
        intervalOf(session.options.costs, loop.capacity, stateBytes, workOf(session, function, loop.body));
    if (interval > 1)
      loops.emplace_back(id, interval);
  });
  for (const auto& [id, interval] : loops)
    split(session.module.types, function, id, interval, session.options.outrun);
}

} // namespace patois::autodiff

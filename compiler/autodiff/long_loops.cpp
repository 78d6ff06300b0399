#include "compiler/autodiff/long_loops.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/reversible.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

/// In bytes. A shorter tape costs less than the run of the loop that splitting adds.
constexpr uint64_t shortestSplitTape = 2048;

void split(TypeTable& types, Function& function, InstId id, uint32_t interval) {
  const CountedLoop whole(function, id);
  const std::vector<InstId> insts = whole.body.vec();
  const llvm::SmallVector<ValueId> parameters(whole.parameters);
  llvm::SmallVector<ValueId> next(whole.next);
  const bool dividesEvenly = whole.exactCount != 0 && whole.exactCount % interval == 0;
  const int64_t rounds = llvm::divideCeil(whole.capacity, interval);

  Inst& outer = function.insts[id];
  Builder builder(types, function, outer.blocks[0] = function.blocks.add({}));
  builder.place = outer.place;
  outer.immediates = {whole.bound, rounds, whole.exactCount != 0 ? rounds : 0};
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
  inner.immediates = {whole.bound, interval, dividesEvenly ? interval : 0};
  Block& body = function.blocks[builder.block = inner.blocks[0]];
  const ValueId step = builder.addParameter(builder.block, counterType);
  llvm::append_range(body.parameters, llvm::drop_begin(parameters));
  builder.addParameter(builder.block, flagType);
  function.values[parameters[0]].definition = builder.append(
      {.op = Op::Intrinsic, .intrinsic = Intrinsic::Add, .operands = {done, step}, .results = {parameters[0]}});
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

void splitLongLoops(TypeTable& types, Function& function, uint32_t interval) {
  layout::Layout layout(types);
  std::vector<InstId> loops;
  forEachInst(function, function.body, [&](InstId id) {
    if (function.insts[id].op != Op::Loop)
      return;
    const CountedLoop loop(function, id);
    uint64_t stateBytes = 0;
    for (const ValueId parameter : loop.parameters.drop_front())
      stateBytes += layout.sizeOf(function.typeOf(parameter));
    if (loop.capacity >= 4 * interval && stateBytes * loop.capacity >= shortestSplitTape)
      loops.push_back(id);
  });
  for (const InstId id : loops)
    split(types, function, id, interval);
}

} // namespace patois::autodiff

#include "compiler/autodiff/reversible.h"

#include "analysis/ir/marks.h"
#include "analysis/ir/validate.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/handles.h"
#include "compiler/autodiff/long_loops.h"
#include "compiler/autodiff/prepare.h"
#include "compiler/autodiff/transpose.h"
#include "compiler/transforms/hoist_branches.h"
#include "compiler/transforms/loops.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

std::vector<InstId> loopsOf(const Function& function) {
  std::vector<InstId> loops;
  forEachInst(function, function.body, [&](InstId id) {
    if (function.insts[id].op == Op::Loop)
      loops.push_back(id);
  });
  return loops;
}

/// Leaves each loop two immediates: its bound, and whether its own test keeps it within that.
void inferBounds(const TypeTable& types, Function& function) {
  for (const InstId id : loopsOf(function)) {
    Inst& loop = function.insts[id];
    loop.immediates.resize(1);
    loop.immediates.push_back(0);
    const auto passes = transforms::passesOf(types, function, id);
    if (!passes || *passes >= INT32_MAX)
      continue;
    const auto inferred = std::max<int64_t>(static_cast<int64_t>(*passes) + ((loop.flags & TestsLast) ? 1 : 0), 1);
    loop.immediates[0] = loop.immediates[0] > 0 ? std::min(loop.immediates[0], inferred) : inferred;
    loop.immediates[1] = loop.immediates[0] == inferred ? 1 : 0;
  }
}

class LoopCounter {
public:
  LoopCounter(TypeTable& types, Function& function, InstId id)
      : types(types), function(function), id(id), loop(function.insts[id]), body(function.blocks[loop.blocks[0]]),
        builder(types, function, loop.blocks[0]) {
    builder.place = loop.place;
  }

  /// `literal` defines a value before the loop.
  void run(llvm::function_ref<ValueId(TypeId, Op)> literal) {
    const auto passes = transforms::passesOf(types, function, id);
    const auto steps = transforms::stepsOf(types, function, id);
    removeTail();
    const int64_t bound = loop.immediates[0];
    const int64_t count = passes && *passes < INT32_MAX ? static_cast<int64_t>(*passes) + 1 : 0;
    // A loop that tests first enters its body once more, to find that it is done.
    const int64_t capacity = bound == 0 ? count : bound + ((loop.flags & TestsLast) ? 0 : 1);
    const bool mayOutrun = capacity != 0 && loop.immediates[1] == 0;
    if (count != 0 && count <= capacity)
      loop.immediates = {bound, count, count, CountedLoop::Whole, 0};
    else
      loop.immediates = {bound, capacity, 0, CountedLoop::Whole, mayOutrun ? 1 : 0};

    const std::vector<InstId> insts = std::exchange(body.insts, {});
    const auto parameters = std::exchange(body.parameters, {});
    const auto initial = std::exchange(loop.operands, {});
    const auto results = std::exchange(loop.results, {});
    const TypeId counterType = types.scalar(Scalar::Int32);
    const ValueId counter = function.values.add({.type = counterType});
    carry(counter, literal(counterType, Op::Zero),
          builder.intrinsic(counterType, Intrinsic::Add, {counter, builder.integer(Scalar::Int32, 1)}));
    for (size_t i = 0; i < parameters.size(); ++i)
      if (const auto step = steps[i])
        deriveFromCounter(parameters[i], counter, initial[i], *step);
      else
        carry(parameters[i], initial[i], repeating.empty() ? parameters[i] : repeating[i]);
    llvm::append_range(body.insts, insts);

    for (size_t i = 0; i < results.size(); ++i) {
      const TypeId type = function.typeOf(results[i]);
      const ValueId last = leaving.empty() ? literal(type, Op::Undefined) : leaving[i];
      size_t slot = 1;
      while (slot < next.size() && (next[slot] != last || loop.results[slot]))
        ++slot;
      if (slot == next.size())
        carry(function.values.add({.type = type}), literal(type, Op::Undefined), last);
      loop.results[slot] = results[i];
    }
    for (auto [result, parameter] : llvm::zip(loop.results, body.parameters))
      if (!result)
        result = function.values.add({.type = function.typeOf(parameter), .definition = id});
    builder.repeatWhile(again, id, next, next);
  }

private:
  void carry(ValueId parameter, ValueId initial, ValueId following) {
    body.parameters.push_back(parameter);
    loop.operands.push_back(initial);
    loop.results.emplace_back();
    next.push_back(following);
  }

  void removeTail() {
    const Inst& last = function.insts[body.insts.back()];
    body.insts.pop_back();
    if (last.op == Op::Next) {
      // Only a trap ends such a loop.
      repeating = last.operands;
      again = builder.integer(Scalar::Bool, 1);
      return;
    }
    const Inst& tail = function.insts[body.insts.back()];
    body.insts.pop_back();
    again = tail.operands[0];
    repeating = function.insts[terminatorOf(function, tail.blocks[0])].operands;
    leaving = function.insts[terminatorOf(function, tail.blocks[1])].operands;
  }

  void deriveFromCounter(ValueId variable, ValueId counter, ValueId start, int64_t step) {
    const TypeId type = function.typeOf(variable);
    const ValueId distance = builder.intrinsic(
        type, Intrinsic::Multiply,
        {builder.intrinsic(type, Intrinsic::Convert, {counter}), builder.integer(types[type].scalar, step)});
    function.values[variable].definition = builder.append(
        {.op = Op::Intrinsic, .intrinsic = Intrinsic::Add, .operands = {start, distance}, .results = {variable}});
  }

  TypeTable& types;
  Function& function;
  InstId id;
  Inst& loop;
  Block& body;
  Builder builder;
  ValueId again;
  llvm::SmallVector<ValueId, 3> repeating;
  llvm::SmallVector<ValueId, 3> leaving;
  llvm::SmallVector<ValueId> next;
};

void countIterations(TypeTable& types, Function& function) {
  Builder literals(types, function, function.blocks.add({}));
  for (const InstId loop : loopsOf(function))
    LoopCounter(types, function, loop).run([&](TypeId type, Op op) { return literals.emit(type, op); });
  auto& insts = function.blocks[function.body].insts;
  insts.insert(insts.begin(), function.blocks[literals.block].insts.begin(),
               function.blocks[literals.block].insts.end());
}

class VariableHoister {
public:
  VariableHoister(const TypeTable& types, Function& function)
      : function(function), escaping(transforms::escapingVariables(types, function)) {}

  void hoistWithin(BlockId scope) {
    hoisted.emplace_back();
    collect(scope);
    auto& insts = function.blocks[scope].insts;
    insts.insert(insts.begin(), hoisted.back().begin(), hoisted.back().end());
    hoisted.pop_back();
  }

private:
  void collect(BlockId block) {
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      const Inst& inst = function.insts[id];
      if (inst.op == Op::Variable) {
        (escaping.contains(inst.results[0]) ? hoisted.front() : hoisted.back()).push_back(id);
        continue;
      }
      function.blocks[block].insts.push_back(id);
      for (const BlockId nested : inst.blocks)
        inst.op == Op::Loop ? hoistWithin(nested) : collect(nested);
    }
  }

  Function& function;
  llvm::DenseSet<ValueId> escaping;
  /// For the function and each enclosing loop.
  std::vector<std::vector<InstId>> hoisted;
};

} // namespace

CountedLoop::CountedLoop(const Function& function, InstId id) {
  const Inst& loop = function.insts[id];
  const Block& block = function.blocks[loop.blocks[0]];
  body = llvm::ArrayRef(block.insts).drop_back(2);
  parameters = block.parameters;
  const Inst& tail = function.insts[block.insts[body.size()]];
  again = tail.operands[0];
  next = function.insts[terminatorOf(function, tail.blocks[0])].operands;
  bound = static_cast<uint32_t>(loop.immediates[0]);
  capacity = static_cast<uint32_t>(loop.immediates[1]);
  exactCount = static_cast<uint32_t>(loop.immediates[2]);
  part = static_cast<Part>(loop.immediates[3]);
  mayOutrun = loop.immediates[4] != 0;
}

void trapUnlessBelow(Builder& builder, ValueId counter, uint32_t capacity, uint32_t bound) {
  const BlockId body = builder.block;
  const ValueId fits = builder.intrinsic(builder.types.scalar(Scalar::Bool), Intrinsic::Less,
                                         {counter, builder.integer(Scalar::Int32, capacity)});
  const InstId check = builder.control(Op::If, {fits}, 2);
  builder.block = builder.function.insts[check].blocks[0];
  builder.exit(check);
  builder.block = builder.function.insts[check].blocks[1];
  builder.append({.op = Op::Trap,
                  .text = Name("this loop ran longer than its [MaxIters(" + std::to_string(bound) +
                               ")], so its gradient cannot be computed; raise the bound")});
  builder.block = body;
}

std::optional<Reversible> makeReversible(Session& session, FunctionId primal) {
  Reversible reversible;
  Function& function = reversible.function;
  const size_t count = session.module.functions[primal].parameters.size();
  reversible.isTransposed = static_cast<bool>(session.customOf(primal, Mode::Forward));
  if (reversible.isTransposed) {
    if (!linearPartOf(session, primal, function))
      return std::nullopt;
  } else if (const Function* source = prepared(session, primal, Mode::Backward)) {
    function = *source;
    if (!inlineImpureRules(session, primal, function))
      return std::nullopt;
  } else {
    return std::nullopt;
  }
  addHandles(session, primal, function);

  const transforms::Context context = session.context(Mode::Backward);
  inferBounds(session.module.types, function);
  transforms::rotateLoops(context, function);
  transforms::cleanUp(context, function);
  transforms::makeSingleExit(context, function);
  transforms::cleanUp(context, function);
  if (!hasMarks(function)) {
    transforms::hoistFromBranches(context, function);
    transforms::hoistInvariants(context, function, transforms::Speculation::Never);
    transforms::cleanUp(context, function);
  }
  countIterations(session.module.types, function);
  if (session.options.policy == Policy::Balanced)
    splitLongLoops(session, function);
  VariableHoister(session.module.types, function).hoistWithin(function.body);
  assertValid(session.module, function, "counting iterations");

  const llvm::ArrayRef<ValueId> parameters = function.blocks[function.body].parameters;
  llvm::append_range(reversible.inputs, parameters.slice(reversible.isTransposed ? count : 0, count));
  llvm::append_range(reversible.handles, parameters.take_back(count));
  return reversible;
}

} // namespace patois::autodiff

// A jump past enclosing instructions becomes a flag, and what it skipped runs under a test of that flag.
#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/loops.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <utility>

namespace patois::transforms {
using namespace ir;
namespace {

using Values = llvm::SmallVector<ValueId, 4>;

/// The variables through which jumps reach a control instruction.
struct Target {
  Values results;
  /// None for an induction variable, which stays a parameter of the loop so that it can still be recognised.
  Values carried;
  /// A jump to it is under way; for a loop, to its end or to its next iteration.
  ValueId jumping;
  ValueId again;
};

class SingleExit {
public:
  SingleExit(TypeTable& types, Function& function) : types(types), function(function), builder(types, function) {}

  void run() {
    gatherReturns();
    forEachInst(function, function.body, [&](InstId id) {
      if (const Inst& inst = function.insts[id]; inst.op == Op::Exit)
        exits[inst.target].push_back(id);
    });
    builder.block = function.body;
    convert(std::exchange(function.blocks[function.body].insts, {}), {});
  }

private:
  /// The control instructions that a jump under way may be heading for.
  using Pending = llvm::SmallSetVector<InstId, 4>;

  void gatherReturns() {
    builder.block = function.body;
    builder.place = function.place;
    const std::vector<InstId> insts = std::exchange(function.blocks[function.body].insts, {});
    const InstId region = builder.control(Op::Region, {}, 1);
    function.blocks[function.insts[region].blocks[0]].insts = insts;
    Inst last{.op = Op::Unreachable};
    forEachInst(function, function.insts[region].blocks[0], [&](InstId id) {
      Inst& inst = function.insts[id];
      if (inst.op != Op::Return)
        return;
      if (last.op != Op::Return) {
        last = inst;
        for (ValueId& operand : last.operands)
          operand = builder.addResult(region, function.typeOf(operand));
      }
      inst.op = Op::Exit;
      inst.target = region;
    });
    builder.append(std::move(last));
  }

  ValueId variableFor(ValueId value) {
    const ValueId variable = builder.variable(function.typeOf(value), function.values[value].name);
    function.values[variable].declaration = function.values[value].declaration;
    return variable;
  }

  ValueId clearFlag() {
    const ValueId flag = builder.variable(types.scalar(Scalar::Bool));
    builder.store(flag, builder.integer(Scalar::Bool, 0));
    return flag;
  }

  /// Defines the value anew, as a load.
  void reload(ValueId value, ValueId variable) {
    function.values[value].definition = builder.append({.op = Op::Load, .operands = {variable}, .results = {value}});
  }

  void convertJump(const Inst& jump) {
    const Target& target = targets[jump.target];
    for (const auto [variable, value] : llvm::zip(jump.op == Op::Exit ? target.results : target.carried, jump.operands))
      if (variable)
        builder.store(variable, value);
    const ValueId yes = builder.integer(Scalar::Bool, 1);
    builder.store(target.jumping, yes);
    if (jump.op == Op::Next)
      builder.store(target.again, yes);
  }

  /// Appends the instructions to the builder's block, and ends it with an exit from `parent`, if there is one.
  Pending convert(llvm::ArrayRef<InstId> insts, InstId parent) {
    Pending pending;
    const BlockId block = builder.block;
    for (size_t i = 0; i < insts.size(); ++i) {
      const Inst& inst = function.insts[insts[i]];
      builder.place = inst.place;
      if (inst.target) {
        convertJump(inst);
        pending.insert(inst.target);
      } else if (!isControl(inst.op)) {
        function.blocks[block].insts.push_back(insts[i]);
      } else if (convertControl(insts[i], insts.drop_front(i + 1), pending)) {
        break;
      }
    }
    builder.block = block;
    if (parent && !builder.isTerminated())
      builder.exit(parent);
    return pending;
  }

  /// True when it has dealt with the rest of the block too.
  bool convertControl(InstId id, llvm::ArrayRef<InstId> rest, Pending& pending) {
    Inst& inst = function.insts[id];
    const BlockId block = builder.block;
    const auto leaving = exits.lookup(id);
    const bool tookRest = inst.op == Op::If && leaving.size() == 1 && sink(inst, leaving[0], rest);
    const auto results = inst.results;
    pending = inst.op == Op::Loop ? convertLoop(id) : convertBranches(id);
    pending.remove(id);
    builder.block = block;
    if (tookRest || (leaving.empty() && !pending.empty()))
      return true;

    for (const auto [result, variable] : llvm::zip(results, targets[id].results))
      reload(result, variable);
    if (pending.empty())
      return false;
    ValueId jumping;
    for (const InstId target : pending) {
      const ValueId flag = builder.load(targets[target].jumping);
      jumping = jumping ? builder.intrinsic(function.typeOf(flag), Intrinsic::Or, {jumping, flag}) : flag;
    }
    const InstId guard = builder.control(Op::If, {jumping}, 2);
    builder.block = function.insts[guard].blocks[0];
    builder.exit(guard);
    builder.block = function.insts[guard].blocks[1];
    pending.set_union(convert(rest, guard));
    return true;
  }

  /// When one branch alone reaches what follows an `If`, that needs no flag: it moves into the branch.
  bool sink(Inst& branch, InstId exit, llvm::ArrayRef<InstId> rest) {
    for (size_t side = 0; side < 2; ++side) {
      auto& insts = function.blocks[branch.blocks[side]].insts;
      if (insts.back() != exit || !function.insts[terminatorOf(function, branch.blocks[1 - side])].target)
        continue;
      if (!branch.results.empty())
        return false;
      insts.pop_back();
      llvm::append_range(insts, rest);
      return true;
    }
    return false;
  }

  Pending convertBranches(InstId id) {
    Inst& inst = function.insts[id];
    Target target{.jumping = clearFlag()};
    for (const ValueId result : std::exchange(inst.results, {}))
      target.results.push_back(variableFor(result));
    targets[id] = target;
    function.blocks[builder.block].insts.push_back(id);
    Pending pending;
    for (const BlockId block : inst.blocks) {
      builder.block = block;
      pending.set_union(convert(std::exchange(function.blocks[block].insts, {}), id));
    }
    return pending;
  }

  /// A result shares the variable of a carried value when it is that value's last state, so the loop carries it once.
  ValueId sharedVariable(InstId loop, llvm::ArrayRef<InstId> nexts, size_t index, const Target& target) {
    const Inst& inst = function.insts[loop];
    const auto& parameters = function.blocks[inst.blocks[0]].parameters;
    const Value& result = function.values[inst.results[index]];
    for (size_t i = 0; i < parameters.size(); ++i) {
      const Value& parameter = function.values[parameters[i]];
      if (!target.carried[i] || parameter.type != result.type || llvm::is_contained(target.results, target.carried[i]))
        continue;
      const bool passedOut = llvm::any_of(exits.lookup(loop), [&](InstId exit) {
        const ValueId value = function.insts[exit].operands[index];
        return value == parameters[i] || (!nexts.empty() && value == function.insts[nexts[0]].operands[i]);
      });
      if (passedOut || (result.name && result.name == parameter.name))
        return target.carried[i];
    }
    return {};
  }

  Pending convertLoop(InstId id) {
    Inst& loop = function.insts[id];
    Block& body = function.blocks[loop.blocks[0]];
    const auto steps = stepsOf(types, function, id);
    Target target;
    for (size_t i = 0; i < steps.size(); ++i) {
      target.carried.push_back(steps[i] ? ValueId() : variableFor(body.parameters[i]));
      if (!steps[i])
        builder.store(target.carried[i], loop.operands[i]);
    }
    const auto nexts = jumpsTo(function, id, Op::Next);
    for (size_t i = 0; i < loop.results.size(); ++i) {
      const ValueId shared = sharedVariable(id, nexts, i, target);
      target.results.push_back(shared ? shared : variableFor(loop.results[i]));
    }
    loop.results.clear();
    function.blocks[builder.block].insts.push_back(id);

    const std::vector<InstId> insts = std::exchange(body.insts, {});
    const auto parameters = std::exchange(body.parameters, {});
    const auto initial = std::exchange(loop.operands, {});
    builder.block = loop.blocks[0];
    Values stepped;
    for (size_t i = 0; i < steps.size(); ++i) {
      const auto step = steps[i];
      if (!step) {
        reload(parameters[i], target.carried[i]);
        continue;
      }
      body.parameters.push_back(parameters[i]);
      loop.operands.push_back(initial[i]);
      const TypeId type = function.typeOf(parameters[i]);
      stepped.push_back(
          builder.intrinsic(type, Intrinsic::Add, {parameters[i], builder.integer(types[type].scalar, *step)}));
    }
    // Each jump sets those that it needs. What the others held must not look as if it were handed on.
    for (const ValueId variable : llvm::concat<const ValueId>(target.results, target.carried))
      if (variable)
        builder.store(variable, builder.emit(types[function.typeOf(variable)].element, Op::Undefined));
    target.jumping = clearFlag();
    target.again = clearFlag();
    targets[id] = target;

    Pending pending = convert(insts, {});
    if (builder.isTerminated())
      return pending;
    builder.place = loop.place;
    builder.repeatWhile(builder.load(target.again), id, stepped, {});
    return pending;
  }

  TypeTable& types;
  Function& function;
  Builder builder;
  llvm::DenseMap<InstId, llvm::SmallVector<InstId, 2>> exits;
  llvm::DenseMap<InstId, Target> targets;
};

} // namespace

void makeSingleExit(const Context& context, Function& function) { SingleExit(context.module.types, function).run(); }

} // namespace patois::transforms

#include "compiler/probe/watch.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/signatures.h"
#include "compiler/autodiff/unchosen.h"
#include "compiler/probe/parameters.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::probe {
using namespace ir;
using autodiff::Mode;
namespace {

/// Added to a distance, so that its reciprocal is finite.
constexpr double leastDistance = 1e-300;

bool isComparison(const Inst& inst) {
  return inst.op == Op::Intrinsic &&
         llvm::is_contained({Intrinsic::Less, Intrinsic::Greater, Intrinsic::LessEqual, Intrinsic::GreaterEqual,
                             Intrinsic::Equal, Intrinsic::NotEqual},
                            inst.intrinsic);
}

/// The conditions on which loops count to their ends. They run often, and tell little.
llvm::DenseSet<ValueId> countingTestsOf(const TypeTable& types, const Function& function) {
  llvm::DenseSet<ValueId> tests;
  forEachInst(function, function.body, [&](InstId id) {
    const Inst& branch = function.insts[id];
    const Inst* test = branch.op == Op::If ? definitionOf(function, branch.operands[0]) : nullptr;
    if (!test || !isComparison(*test) || isReal(types[function.typeOf(test->operands[0])].scalar))
      return;
    const InstId left = function.insts[terminatorOf(function, branch.blocks[1])].target;
    if (left && function.insts[left].op == Op::Loop)
      tests.insert(branch.operands[0]);
  });
  return tests;
}

/// Whether a run of the custom derivative is given a tangent or a seed that is not zero. True if it takes none.
ValueId takesSeed(autodiff::Tangents& tangents, const Function& primal, Builder& rule, Mode mode) {
  const Function& function = rule.function;
  const auto& given = function.blocks[function.body].parameters;
  llvm::SmallVector<ValueId> seeds;
  if (mode == Mode::Backward && autodiff::resultCarriesDerivative(tangents, primal))
    seeds.push_back(given.back());
  for (const auto [parameter, counterpart] :
       llvm::zip(primal.parameters, autodiff::counterpartsOf(tangents, primal, function, mode))) {
    const ir::Passing unseeded = mode == Mode::Backward ? ir::Passing::In : ir::Passing::Out;
    if (!counterpart.hasDerivative || parameter.passing == unseeded)
      continue;
    ValueId value = given[counterpart.index];
    if (function.parameters[counterpart.index].passing != ir::Passing::In)
      value = rule.load(value);
    seeds.push_back(parameter.passing == ir::Passing::Out ? value : rule.extract(value, 1));
  }

  ValueId any = rule.integer(Scalar::Bool, seeds.empty() ? 1 : 0);
  for (const ValueId seed : seeds)
    any = rule.intrinsic(function.typeOf(any), Intrinsic::Or, {any, autodiff::isSeeded(rule, seed)});
  return any;
}

} // namespace

Watcher::Watcher(specialize::Specializer& specializer, FunctionId function, llvm::ArrayRef<Action> actions)
    : specializer(specializer), session(specializer.differentiator.session()), module(specializer.module),
      runsForward(llvm::is_contained(actions, Action::Forward)),
      runsBackward(llvm::is_contained(actions, Action::Backward)) {
  TypeTable& types = module.types;
  noter = module.functions.add({.name = "__note",
                                .parameters = {{.type = types.scalar(Scalar::UInt32)},
                                               {.type = types.scalar(Scalar::Bool)},
                                               {.type = types.scalar(Scalar::Double)}},
                                .result = types.voidType()});
  watch(function, true);
}

void Watcher::watch(FunctionId id, bool isReported) {
  Function& function = module.functions[id];
  if (!done.insert(id).second || !function.body)
    return;

  isReported &= !function.fromLibrary;
  const bool isGenerated = session.origins.contains(id);
  const llvm::DenseSet<ValueId> counting = countingTestsOf(module.types, function);
  std::vector<std::pair<FunctionId, bool>> callees;
  std::vector<InstId> switches;
  Builder builder(module.types, function);
  forEachBlock(function, function.body, [&](BlockId block) {
    builder.block = block;
    for (const InstId each : std::exchange(function.blocks[block].insts, {})) {
      const Inst inst = function.insts[each];
      builder.place = inst.place;
      const bool counts = (inst.op == Op::If && counting.contains(inst.operands[0])) ||
                          (!inst.results.empty() && counting.contains(inst.results[0]));
      if (!isGenerated && !counts)
        watchInst(builder, inst, isReported);
      function.blocks[block].insts.push_back(each);

      if (inst.op == Op::Switch && isReported && !isGenerated && !definedBy(function, inst.operands[0], Op::Tag))
        switches.push_back(each);
      if (inst.op == Op::Call && (inst.flags & NoDiff) == 0 &&
          (session.propagates(inst) || !module.functions[inst.callee].fromLibrary))
        callees.emplace_back(inst.callee, session.propagates(inst) || !session.wasChecked(id));
    }
  });

  for (const InstId each : switches)
    for (const BlockId block : llvm::to_vector(function.insts[each].blocks))
      // A `switch` without a `default` has an empty one.
      if (const auto& insts = function.blocks[block].insts; insts.size() > 1)
        noteAtStart(function, block, {Site::Case, function.insts[insts.front()].place, true},
                    [](Builder& start) { return start.integer(Scalar::Bool, 1); });
  for (const auto& [callee, matters] : callees)
    watch(callee, isReported && matters);
  watchRules(id);
}

void Watcher::watchRules(FunctionId id) {
  for (const Mode mode : {Mode::Forward, Mode::Backward}) {
    const FunctionId rule = session.customOf(id, mode);
    if (!rule || module.functions[rule].fromLibrary || done.contains(rule))
      continue;
    const Site site{Site::Rule, module.functions[rule].place, true, {}, specializer.termOf(rule)};
    Function& primal = module.functions[id];

    if (mode == Mode::Forward ? runsForward : runsBackward) {
      watch(rule, true);
      if (Function& function = module.functions[rule]; function.body)
        noteAtStart(function, function.body, site,
                    [&](Builder& start) { return takesSeed(session.tangents, primal, start, mode); });
    } else if (mode == Mode::Forward && !session.customOf(id, Mode::Backward)) {
      // Reverse mode has its own copy of the rule, which runs where the function does.
      noteAtStart(primal, primal.body, site, [](Builder& start) { return start.integer(Scalar::Bool, 1); });
    }
  }
}

void Watcher::watchInst(Builder& builder, const Inst& inst, bool isReported) {
  const auto is = [&](Intrinsic which) { return inst.op == Op::Intrinsic && inst.intrinsic == which; };
  if (inst.op == Op::If || is(Intrinsic::Select)) {
    watchCondition(builder, inst.operands[0], isReported);
  } else if (isComparison(inst)) {
    watchTest(builder, inst.intrinsic, inst.operands[0], inst.operands[1]);
  } else if (is(Intrinsic::Min) || is(Intrinsic::Max)) {
    watchTest(builder, Intrinsic::Less, inst.operands[0], inst.operands[1]);
  } else if (is(Intrinsic::Abs)) {
    watchTest(builder, Intrinsic::Less, inst.operands[0], builder.zero(builder.function.typeOf(inst.operands[0])));
  } else if (inst.op == Op::Switch && isReported) {
    const Scalar scalar = module.types[builder.function.typeOf(inst.operands[0])].scalar;
    for (const int64_t label : inst.immediates)
      watchTest(builder, Intrinsic::Equal, inst.operands[0], builder.integer(scalar, label));
  }
}

void Watcher::watchTest(Builder& builder, Intrinsic how, ValueId a, ValueId b) {
  const Type& type = module.types[builder.function.typeOf(a)];
  for (uint32_t i = 0; type.kind == TypeKind::Vector && i < type.count; ++i)
    watchTest(builder, how, builder.extract(a, i), builder.extract(b, i));
  // Reals are equal only at single points, where differences cannot judge a derivative.
  const bool isEquality = how == Intrinsic::Equal || how == Intrinsic::NotEqual;
  if (type.kind != TypeKind::Scalar || type.scalar == Scalar::Bool || (isEquality && isReal(type.scalar)))
    return;

  const TypeId real = module.types.scalar(Scalar::Double);
  const auto widened = [&](ValueId value) { return builder.intrinsic(real, Intrinsic::Convert, {value}); };
  const ValueId outcome = builder.intrinsic(module.types.scalar(Scalar::Bool), how, {a, b});
  note(builder, {Site::Test, builder.place}, outcome,
       builder.intrinsic(real, Intrinsic::Subtract, {widened(a), widened(b)}));
}

void Watcher::watchCondition(Builder& builder, ValueId condition, bool isReported) {
  const Type& type = module.types[builder.function.typeOf(condition)];
  for (uint32_t i = 0; type.kind == TypeKind::Vector && i < type.count; ++i)
    watchCondition(builder, builder.extract(condition, i), isReported);
  if (type.kind == TypeKind::Scalar)
    note(builder, {Site::Branch, builder.place, isReported}, condition);
}

void Watcher::noteAtStart(Function& function, BlockId block, Site site, llvm::function_ref<ValueId(Builder&)> outcome) {
  const std::vector<InstId> rest = std::exchange(function.blocks[block].insts, {});
  Builder builder(module.types, function, block);
  builder.place = site.place;
  note(builder, site, outcome(builder));
  llvm::append_range(function.blocks[block].insts, rest);
}

void Watcher::note(Builder& builder, Site site, ValueId outcome, ValueId distance) {
  const ValueId index = builder.integer(Scalar::UInt32, static_cast<int64_t>(sites.size()));
  builder.call(module.types.voidType(), noter, {index, outcome, distance ? distance : builder.real(Scalar::Double, 1)});
  sites.push_back(site);
}

std::vector<Site> Watcher::finish(const Shape& shape, GlobalId threadIndex) {
  for (const FunctionId id : transforms::reachableFunctions(module)) {
    const Function& function = module.functions[id];
    if (!function.body)
      continue;
    forEachInst(function, function.body, [&](InstId each) {
      const Inst& call = function.insts[each];
      if (call.op != Op::Call || call.callee != noter)
        return;
      Site& site = sites[constantOf(function, call.operands[0]).value_or(0)];
      const std::optional<int64_t> outcome = constantOf(function, call.operands[1]);
      site.isPossible[0] |= outcome.value_or(0) == 0 && site.kind != Site::Rule;
      site.isPossible[1] |= outcome.value_or(1) != 0;
    });
  }

  Function& function = module.functions[noter];
  Builder builder(module.types, function, function.body = function.blocks.add({}));
  llvm::SmallVector<ValueId> given;
  for (const Parameter& parameter : function.parameters)
    given.push_back(builder.addParameter(function.body, parameter.type));
  const auto apply = [&](Intrinsic which, ValueId a, ValueId b) {
    return builder.intrinsic(function.typeOf(a), which, {a, b});
  };
  const auto whole = [&](size_t number) { return builder.integer(Scalar::UInt32, static_cast<int64_t>(number)); };

  const ValueId thread = builder.load(addressOfStatic(builder, module, threadIndex));
  const ValueId call = apply(Intrinsic::Divide, thread, whole(shape.threadCount()));
  const ValueId site = apply(Intrinsic::Add, apply(Intrinsic::Multiply, call, whole(sites.size())), given[0]);
  const ValueId side = builder.intrinsic(function.typeOf(site), Intrinsic::Convert, {given[1]});
  const ValueId cell = cellOf(builder, module, addBufferOfDoubles(module, nearnessName),
                              apply(Intrinsic::Add, apply(Intrinsic::Add, site, site), side));

  const ValueId distance = builder.intrinsic(function.typeOf(given[2]), Intrinsic::Abs, {given[2]});
  const ValueId nearness = apply(Intrinsic::Divide, builder.real(Scalar::Double, 1),
                                 apply(Intrinsic::Add, distance, builder.real(Scalar::Double, leastDistance)));
  builder.store(cell, apply(Intrinsic::Max, builder.load(cell), nearness));
  builder.append({.op = Op::Return});
  return std::move(sites);
}

} // namespace patois::probe

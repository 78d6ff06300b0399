#include "compiler/autodiff/session.h"

#include "analysis/ir/validate.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/backward.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/forward.h"
#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

constexpr unsigned highestOrder = 8;
constexpr Message<std::string> orderTooHigh{
    93001, "this needs a derivative of an order above {0}; does the function ask for its own derivative?"};

} // namespace

Differentiator::Differentiator(Module& module, Instances& instances, Diagnostics& diagnostics, PlanOptions options)
    : state(std::make_unique<Session>(module, instances, diagnostics, options)) {}
Differentiator::~Differentiator() = default;

FunctionId Differentiator::forward(FunctionId function) { return state->derivativeOf(function, Mode::Forward); }
FunctionId Differentiator::backward(FunctionId function) { return state->derivativeOf(function, Mode::Backward); }
bool Differentiator::owns(FunctionId function) const { return state->origins.contains(function); }
bool Differentiator::define(FunctionId derivative) { return state->define(derivative); }

Session::Session(Module& module, Instances& instances, Diagnostics& diagnostics, PlanOptions options)
    : module(module), instances(instances), diagnostics(diagnostics), options(options),
      tangents(module.types, instances), effects(module, [this](FunctionId function) { return define(function); }) {
  for (const Mode mode : {Mode::Forward, Mode::Backward})
    tables(mode).guards = {.isOpaque = [this](TypeId type) { return tangents.isOpaque(type); },
                           .isPinned =
                               [this, mode](const Inst& call) {
                                 return propagates(call) && hiddenFlowOf(call.callee, mode) != HiddenFlow::None;
                               }};
}

void Session::report(Diagnostic diagnostic) {
  const auto isSame = [&](const Diagnostic& other) {
    return other.code == diagnostic.code && other.place == diagnostic.place;
  };
  if (llvm::none_of(diagnostics, isSame))
    diagnostics.push_back(std::move(diagnostic));
}

FunctionId Session::customOf(FunctionId function, Mode mode) {
  if (origins.contains(function))
    return {};
  return mode == Mode::Forward ? instances.customForward(function) : instances.customBackward(function);
}

FunctionId Session::substituteOf(FunctionId function) {
  const FunctionId substitute = origins.contains(function) ? FunctionId() : instances.primalSubstitute(function);
  return substitute ? substitute : function;
}

FunctionId Session::derivativeOf(FunctionId function, Mode mode) {
  if (const FunctionId known = tables(mode).derivatives.lookup(function))
    return known;
  FunctionId derivative = customOf(function, mode);
  const FunctionId primal = derivative ? function : substituteOf(function);
  if (!derivative)
    derivative = customOf(primal, mode);
  if (derivative && mode == Mode::Forward)
    customForwards.insert(derivative);
  if (!derivative) {
    derivative = module.functions.add(declareDerivative(tangents, module.functions[primal], mode));
    const unsigned order = origins.contains(primal) ? origins[primal].order + 1 : 1;
    origins[derivative] = {.primal = primal, .mode = mode, .order = order};
  }
  return tables(mode).derivatives[function] = derivative;
}

bool Session::define(FunctionId id) {
  const auto found = origins.find(id);
  if (found == origins.end())
    return instances.define(id);
  Function& derivative = module.functions[id];
  if (std::exchange(found->second.started, true))
    return static_cast<bool>(derivative.body);
  const Origin origin = found->second;
  if (origin.order > highestOrder) {
    report(derivative.place, orderTooHigh, std::to_string(highestOrder));
    return false;
  }
  // Built aside, so that what it asks for meanwhile never sees half a body.
  Function built = derivative;
  const bool succeeded = origin.mode == Mode::Forward ? buildForward(*this, origin.primal, built)
                                                      : buildBackward(*this, origin.primal, built, storage[id]);
  origins[id].finished = true;
  if (!succeeded)
    return false;
  passByPointer(module, built);
  assertValid(module, built, "differentiation");
  derivative = std::move(built);
  return true;
}

bool Session::propagates(const Inst& call) {
  if (call.flags & NoDiff)
    return false;
  const FunctionId id = substituteOf(call.callee);
  const Function& callee = module.functions[id];
  const auto hasCustom = [&](FunctionId each) {
    return customOf(each, Mode::Forward) || customOf(each, Mode::Backward);
  };
  if (hasCustom(call.callee) || hasCustom(id))
    return true;
  return !callee.derivativeIsZero &&
         (callee.forwardDifferentiable || callee.backwardDifferentiable || customForwards.contains(id));
}

bool Session::wasChecked(FunctionId id) {
  const Function& function = module.functions[id];
  return (function.forwardDifferentiable || function.backwardDifferentiable) && !customOf(id, Mode::Forward) &&
         !customOf(id, Mode::Backward);
}

HiddenFlow Session::hiddenFlowOf(FunctionId id, Mode mode) {
  if (const auto [known, isNew] = tables(mode).hiddenFlows.try_emplace(id, HiddenFlow::None); !isNew)
    return known->second;
  HiddenFlow found = HiddenFlow::None;
  const FunctionId primal = customOf(id, mode) ? id : substituteOf(id);
  const Function& function = module.functions[primal];
  if (const FunctionId custom = customOf(primal, mode)) {
    found = effects.of(custom).writes ? HiddenFlow::Sink : HiddenFlow::Source;
  } else if (define(primal)) {
    forEachInst(function, function.body, [&](InstId each) {
      if (const Inst& inst = function.insts[each]; inst.op == Op::Call && propagates(inst))
        found = std::max(found, hiddenFlowOf(inst.callee, mode));
    });
  }
  return tables(mode).hiddenFlows[id] = found;
}

transforms::Access Session::accessInReverse(FunctionId id) {
  if (const auto [known, isNew] = accesses.try_emplace(id); !isNew)
    return known->second;
  const FunctionId primal = substituteOf(id);
  const Function& function = module.functions[primal];
  transforms::Access access = effects.of(primal);
  if (customOf(primal, Mode::Backward))
    return accesses[id] = access;
  if (const FunctionId rule = customOf(primal, Mode::Forward))
    access.add(effects.of(rule));
  else if (define(primal))
    forEachInst(function, function.body, [&](InstId each) {
      if (const Inst& inst = function.insts[each]; inst.op == Op::Call && propagates(inst))
        access.add(accessInReverse(inst.callee));
    });
  return accesses[id] = access;
}

FunctionId Session::partialOf(Intrinsic intrinsic, size_t operand, TypeId type) {
  FunctionId& partial = partials[{intrinsic, operand, type}];
  if (!partial)
    partial = instances.libraryFunction("__partials." + infoOf(intrinsic).name.str() + std::to_string(operand), {type});
  return partial;
}

} // namespace patois::autodiff

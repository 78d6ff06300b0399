#include "compiler/autodiff/transpose.h"

#include "analysis/ir/clone.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/marks.h"
#include "compiler/autodiff/prepare.h"
#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

enum class Form : uint8_t {
  /// Takes values and then tangents, and gives tangents.
  Linear,
  /// Takes and gives what the function does.
  InPlace,
};

void callRule(Session& session, const Function& primal, FunctionId ruleId, Form form, Function& linear) {
  Tangents& tangents = session.tangents;
  const Function& rule = session.module.functions[ruleId];
  Builder builder(tangents.types, linear, linear.body = linear.blocks.add({}));
  builder.place = primal.place;
  llvm::SmallVector<ValueId> values;
  for (const Parameter& parameter : primal.parameters)
    values.push_back(builder.addParameter(linear.body, parameter.passing == Passing::Reference
                                                           ? tangents.types.pointer(parameter.type)
                                                           : parameter.type));

  const auto counterparts = counterpartsOf(tangents, primal, rule, Mode::Forward);
  llvm::SmallVector<ValueId> arguments(rule.parameters.size());
  for (auto [value, parameter, counterpart] : llvm::zip(values, primal.parameters, counterparts)) {
    const bool carries = carriesDerivative(tangents, parameter);
    ValueId tangent;
    if (form == Form::Linear) {
      tangent = builder.addParameter(linear.body,
                                     carries ? tangents.typeOf(parameter.type) : tangents.types.scalar(Scalar::Bool));
    } else if (tangents.typeOf(linear.typeOf(value))) {
      tangent = carries ? builder.intrinsic(tangents.typeOf(parameter.type), Intrinsic::TangentOf, {value}) : ValueId();
      value = builder.intrinsic(parameter.type, Intrinsic::Detach, {value});
    }
    if (counterpart.hasDerivative)
      arguments[counterpart.index] =
          builder.emit(rule.parameters[counterpart.index].type, Op::Construct, {value, tangent});
    else if (counterpart.index >= 0)
      arguments[counterpart.index] = value;
  }
  for (auto [argument, parameter] : llvm::zip(arguments, rule.parameters))
    if (!argument)
      argument = builder.zero(parameter.type);

  const auto results = callByValue(builder, session.module, ruleId, arguments);
  const auto given = outputsOf(tangents.types, rule);
  Inst last{.op = Op::Return, .flags = ByValue};
  for (const int output : outputsOf(tangents.types, primal)) {
    const bool isPair = output < 0 ? rule.result != primal.result : counterparts[output].hasDerivative;
    const auto* found = llvm::find(given, output < 0 ? -1 : counterparts[output].index);
    const ValueId result = found != given.end() ? results[found - given.begin()] : values[output];
    const ValueId tangent = isPair && found != given.end() ? builder.extract(result, 1) : ValueId();
    if (form == Form::Linear) {
      last.operands.push_back(tangent ? tangent : builder.integer(Scalar::Bool, 0));
      continue;
    }
    const ValueId value = tangent ? builder.extract(result, 0) : result;
    const ValueId plain = builder.intrinsic(linear.typeOf(value), Intrinsic::Detach, {value});
    last.operands.push_back(tangent ? builder.intrinsic(linear.typeOf(value), Intrinsic::WithTangent, {plain, tangent})
                                    : plain);
  }
  builder.append(std::move(last));
}

bool inlineRule(Session& session, FunctionId primal, Form form, Function& linear) {
  const FunctionId rule = session.derivativeOf(primal, Mode::Forward);
  linear = declarationOf(session.module.functions[primal]);
  linear.parameters.clear();
  callRule(session, session.module.functions[primal], rule, form, linear);

  // Only with the pairs taken apart does it show which values are tangents, so everything is inlined.
  bool failed = false;
  for (bool inlined = true; inlined && !failed;) {
    inlined = false;
    transforms::inlineCalls(linear, [&](const Inst& call) -> const Function* {
      const bool isRule = session.customForwards.contains(call.callee) && !(call.flags & NoDiff);
      if (!isRule && !canInline(session, call))
        return nullptr;
      const Function* body = prepared(session, call.callee, Mode::Backward);
      (body ? inlined : failed) = true;
      return body;
    });
  }
  if (failed)
    return false;

  // What is left of the rule is not the code that its source shows.
  removeMarks(linear);
  transforms::cleanUp(session.context(Mode::Backward), linear);
  return true;
}

} // namespace

bool linearPartOf(Session& session, FunctionId primal, Function& linear) {
  return inlineRule(session, primal, Form::Linear, linear);
}

bool inlineImpureRules(Session& session, FunctionId primal, Function& function) {
  const bool readsGoStale = memoryChanges(session, primal);
  bool failed = false;
  Function body;
  transforms::inlineCalls(function, [&](const Inst& call) -> const Function* {
    if (!session.propagates(call) || session.customOf(call.callee, Mode::Backward) ||
        !session.customOf(call.callee, Mode::Forward))
      return nullptr;
    const auto isHandle = [&](const Parameter& parameter) { return session.tangents.isHandle(parameter.type); };
    const Function& callee = session.module.functions[call.callee];
    const transforms::Access access = session.accessInReverse(call.callee);
    if (access.isAssumed || (!access.writes && !(access.reads && readsGoStale)) ||
        llvm::any_of(callee.parameters, isHandle) || session.tangents.isHandle(callee.result))
      return nullptr;
    failed |= !inlineRule(session, call.callee, Form::InPlace, body);
    return failed ? nullptr : &body;
  });
  return !failed;
}

} // namespace patois::autodiff

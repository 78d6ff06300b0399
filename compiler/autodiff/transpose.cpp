#include "compiler/autodiff/transpose.h"

#include "analysis/ir/clone.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/prepare.h"
#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

void callRule(Session& session, const Function& primal, FunctionId ruleId, Function& linear) {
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
  for (const auto [value, parameter, counterpart] : llvm::zip(values, primal.parameters, counterparts)) {
    const bool carries = carriesDerivative(tangents, parameter);
    const ValueId tangent = builder.addParameter(linear.body, carries ? tangents.typeOf(parameter.type)
                                                                      : tangents.types.scalar(Scalar::Bool));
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
    last.operands.push_back(isPair && found != given.end() ? builder.extract(results[found - given.begin()], 1)
                                                           : builder.integer(Scalar::Bool, 0));
  }
  builder.append(std::move(last));
}

} // namespace

bool linearPartOf(Session& session, FunctionId primal, Function& linear) {
  const FunctionId rule = session.derivativeOf(primal, Mode::Forward);
  linear = declarationOf(session.module.functions[primal]);
  linear.parameters.clear();
  callRule(session, session.module.functions[primal], rule, linear);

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
  if (!failed)
    transforms::cleanUp(session.context(Mode::Backward), linear);
  return !failed;
}

} // namespace patois::autodiff

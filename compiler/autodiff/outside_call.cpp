#include "compiler/autodiff/outside_call.h"

#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;

Derivatives callDerivative(Builder& builder, Session& session, const Module& module, FunctionId id, Mode mode,
                           llvm::ArrayRef<ValueId> primals, Derivatives seeds) {
  Tangents& tangents = session.tangents;
  const Function& function = module.functions[id];
  const FunctionId ruleId = session.derivativeOf(id, mode);
  const Function& rule = module.functions[ruleId];
  const auto counterparts = counterpartsOf(tangents, function, rule, mode);
  const auto seedOf = [&](int index, TypeId type) {
    return seeds[index] ? seeds[index] : tangents.zero(builder, type);
  };

  llvm::SmallVector<ValueId> arguments;
  for (const Parameter& parameter : rule.parameters)
    arguments.push_back(builder.zero(parameter.type));
  for (const auto [index, parameter, counterpart] : llvm::enumerate(function.parameters, counterparts)) {
    if (counterpart.index < 0)
      continue;
    ValueId& argument = arguments[counterpart.index];
    if (!counterpart.hasDerivative)
      argument = primals[index];
    else if (mode == Mode::Backward && parameter.passing == Passing::Out)
      argument = seedOf(static_cast<int>(index), parameter.type);
    else
      argument = builder.emit(rule.parameters[counterpart.index].type, Op::Construct,
                              {primals[index], seedOf(static_cast<int>(index), parameter.type)});
  }
  if (mode == Mode::Backward && resultCarriesDerivative(tangents, function))
    arguments.back() = seedOf(-1, function.result);

  Derivatives found;
  const auto results = callByValue(builder, module, ruleId, arguments);
  for (const auto [output, result] : llvm::zip(outputsOf(module.types, rule), results)) {
    if (output < 0 && rule.result != function.result)
      found[-1] = builder.extract(result, 1);
    for (const auto [index, counterpart] : llvm::enumerate(counterparts))
      if (output >= 0 && counterpart.index == output && counterpart.hasDerivative)
        found[static_cast<int>(index)] = builder.extract(result, 1);
  }
  return found;
}

} // namespace patois::autodiff

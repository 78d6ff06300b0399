#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;

bool carriesDerivative(Tangents& tangents, const Parameter& parameter) {
  return parameter.differentiable && parameter.passing != Passing::Reference && tangents.typeOf(parameter.type);
}

bool resultCarriesDerivative(Tangents& tangents, const Function& function) {
  return function.resultDifferentiable && tangents.typeOf(function.result);
}

Function declareDerivative(Tangents& tangents, const Function& primal, Mode mode) {
  const bool forward = mode == Mode::Forward;
  Function derivative;
  derivative.name = (forward ? "fwd_diff(" : "bwd_diff(") + primal.name + ")";
  derivative.place = primal.place;
  derivative.forceInline = primal.forceInline;
  derivative.fromLibrary = primal.fromLibrary;
  derivative.preference = primal.preference;
  derivative.forwardDifferentiable = derivative.backwardDifferentiable = forward;

  for (Parameter parameter : primal.parameters) {
    const bool carries = parameter.differentiable = carriesDerivative(tangents, parameter);
    if (forward || parameter.passing == Passing::Reference || (carries && tangents.isHandle(parameter.type))) {
      parameter.type = carries ? tangents.pairOf(parameter.type) : parameter.type;
    } else if (parameter.passing == Passing::Out) {
      if (!carries)
        continue;
      parameter.type = tangents.typeOf(parameter.type);
      parameter.passing = Passing::In;
    } else {
      parameter.type = carries ? tangents.pairOf(parameter.type) : parameter.type;
      parameter.passing = carries ? Passing::InOut : Passing::In;
    }
    derivative.parameters.push_back(parameter);
  }

  const bool resultCarries = resultCarriesDerivative(tangents, primal);
  if (forward) {
    derivative.result = resultCarries ? tangents.pairOf(primal.result) : primal.result;
    derivative.resultDifferentiable = resultCarries;
    return derivative;
  }
  derivative.result = tangents.types.voidType();
  if (resultCarries)
    derivative.parameters.push_back({.type = tangents.typeOf(primal.result), .place = primal.place});
  return derivative;
}

llvm::SmallVector<Counterpart> counterpartsOf(Tangents& tangents, const Function& primal, const Function& derivative,
                                              Mode mode) {
  const bool backward = mode == Mode::Backward;
  llvm::SmallVector<Counterpart> counterparts(primal.parameters.size());
  // Matched from the end, because only `this` can be missing.
  auto index = static_cast<int>(derivative.parameters.size());
  if (backward && resultCarriesDerivative(tangents, primal))
    --index;
  for (size_t i = counterparts.size(); i-- > 0 && index > 0;) {
    const Parameter& parameter = primal.parameters[i];
    const bool carries = carriesDerivative(tangents, parameter);
    const bool isSeed = backward && parameter.passing == Passing::Out;
    if (isSeed && !carries)
      continue;
    --index;
    counterparts[i] = {index, carries && (isSeed || derivative.parameters[index].type != parameter.type)};
  }
  return counterparts;
}

} // namespace patois::autodiff

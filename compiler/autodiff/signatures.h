// The language's rules for the signatures of derivatives.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::autodiff {

/// Whether the parameter has a derivative beside it in a derivative's signature.
bool carriesDerivative(Tangents& tangents, const ir::Parameter& parameter);
bool resultCarriesDerivative(Tangents& tangents, const ir::Function& function);
ir::Function declareDerivative(Tangents& tangents, const ir::Function& primal, Mode mode);

/// Where a parameter of a function is found in its derivative.
struct Counterpart {
  /// Among the derivative's parameters; -1 when it has none.
  int index = -1;
  /// It is a pair, or in reverse mode the derivative of an `out` parameter.
  bool hasDerivative = false;
};

/// One for each parameter of `primal`. A user's derivative of a method may leave out `this`, or its derivative.
llvm::SmallVector<Counterpart> counterpartsOf(Tangents& tangents, const ir::Function& primal,
                                              const ir::Function& derivative, Mode mode);

} // namespace patois::autodiff

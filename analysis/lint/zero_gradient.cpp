// `zero-gradient`: a differentiable parameter from which no derivative leads anywhere.
#include "analysis/lint/gradient_paths.h"

namespace patois::lint {

void zeroGradient(const Subject& subject, const Body& body) {
  const GradientPaths paths(subject.program, body);
  const uint64_t live = paths.outputs.parameters | paths.passedOn;
  for (const auto& [index, parameter] : llvm::enumerate(paths.signature.parameters))
    if (paths.applies && parameter.decl && parameter.differentiable && parameter.passing == Passing::In &&
        (live & GradientPaths::bitOf(index)) == 0)
      subject.report(subject.program[parameter.decl].place, "the gradient of '" + parameter.name.str() +
                                                                "' is always zero; mark it 'no_diff' if that is meant");
}

} // namespace patois::lint

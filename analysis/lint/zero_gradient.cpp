// `zero-gradient`: a differentiable parameter from which no derivative leads anywhere.
#include "analysis/lint/gradient_paths.h"
#include "analysis/lint/subject.h"

namespace patois::lint {

void zeroGradient(const Subject& subject, const Body& body) {
  const Summary* summary = subject.paths.lintedSummaryOf(body.decl);
  if (!summary)
    return;

  const Strands given = summary->differentiated();
  for (const auto& [index, parameter] : llvm::enumerate(summary->signature.parameters)) {
    const auto isItsDerivative = [&, source = index](const Strand& strand) {
      return strand.origin == Strand::Parameter && strand.source == source && strand.state == Strand::Kept;
    };
    if (parameter.decl && parameter.differentiable && parameter.passing == Passing::In &&
        llvm::none_of(given, isItsDerivative))
      subject.report(subject.program[parameter.decl].place, "the gradient of '" + parameter.name.str() +
                                                                "' is always zero; mark it 'no_diff' if that is meant");
  }
}

} // namespace patois::lint

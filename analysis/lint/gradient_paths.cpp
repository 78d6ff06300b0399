#include "analysis/lint/gradient_paths.h"

#include "analysis/lint/tracer.h"
#include "analysis/lower/lower.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::lint {
namespace {

/// In calls. Past it, a callee is taken for one whose body cannot be seen.
constexpr unsigned deepest = 64;

bool isDifferentiatedFromBody(sema::Program& program, DeclId function) {
  const TermId self = program.selfTerm(function);
  if (program.signatureOf(self).differentiability == Differentiability::None ||
      program.attributeOf(function, Attr::TreatAsDifferentiable))
    return false;
  const sema::CustomDerivatives custom = program.customDerivativesOf(self);
  return !custom.forward && !custom.backward && !custom.primalSubstitute;
}

} // namespace

bool Summary::isDifferentiable(size_t output) const {
  if (output + 1 == outputs.size())
    return signature.resultDifferentiable;
  return output < signature.parameters.size() && signature.parameters[output].differentiable;
}

Strands Summary::differentiated() const {
  Strands all = keptInMemory;
  for (size_t output = 0; output < outputs.size(); ++output)
    if (isDifferentiable(output))
      all.add(outputs[output].blended());
  return all;
}

const Summary* GradientPaths::summaryOf(DeclId function) {
  const sema::Body* body = depth < deepest ? program.bodyOf(function) : nullptr;
  if (!body || body->hasErrors)
    return nullptr;

  const auto [entry, isNew] = summaries.try_emplace(body->decl);
  std::optional<Summary>& summary = entry->second;
  if (isNew) {
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    const Decl& decl = program[body->decl];
    summary = Tracer(*this, body->decl, lower::lowerBody(program, *body, types)).run();
    summary->isLinted = decl.isFunction() && !decl.has(Trait::Synthesized) && !program.isInLibrary(decl.place) &&
                        isDifferentiatedFromBody(program, body->decl);
  }
  return summary ? &*summary : nullptr;
}

const Summary* GradientPaths::lintedSummaryOf(DeclId function) {
  const Summary* summary = isDifferentiatedFromBody(program, function) ? summaryOf(function) : nullptr;
  return summary && summary->isLinted ? summary : nullptr;
}

} // namespace patois::lint

// `tensor-without-gradient`: all that a differentiable function gives comes from tensors that carry no gradient.
#include "analysis/lint/tensors.h"

#include "analysis/lint/gradient_paths.h"
#include "analysis/lint/subject.h"

namespace patois::lint {

Tensor tensorAccessOf(sema::Program& program, DeclId callee, TermId holder) {
  if (!callee || !holder || program.isInLibrary(program[callee].place) ||
      program.module(program[callee].module).name != "slangpy")
    return Tensor::None;

  const TermId declared = program[holder].kind == TermKind::Opened ? program[holder].args[0] : holder;
  const DeclId type = program[declared].decl;
  const llvm::StringRef name = type ? program[type].name.text() : "";
  return !name.ends_with("Tensor")      ? Tensor::None
         : name.ends_with("DiffTensor") ? Tensor::WithGradient
                                        : Tensor::WithoutGradient;
}

void tensorWithoutGradient(const Subject& subject, const Body& body) {
  // SlangPy's own accessors are what makes a tensor one without a gradient.
  if (subject.program.module(subject.module).name == "slangpy")
    return;
  const Summary* summary = subject.paths.lintedSummaryOf(body.decl);
  const Strands given = summary ? summary->differentiated() : Strands();
  const auto* read = llvm::find_if(given, [](const Strand& each) { return each.origin == Strand::PlainTensor; });
  if (read == given.end() || given.has(Strand::Kept))
    return;

  subject.report(summary->tensorReads.at(read->source),
                 "what '" + subject.program[body.decl].name.str() +
                     "' gives depends only on tensors that carry no gradient, such as this one, so its "
                     "derivative is zero; use a 'DiffTensor', or write 'no_diff' if that is meant");
}

} // namespace patois::lint

// `tensor-without-gradient`: all that a differentiable function gives comes from tensors that carry no gradient.
#include "analysis/lint/tensors.h"

#include "analysis/lint/gradient_paths.h"

namespace patois::lint {

Tensor tensorAccessOf(sema::Program& program, const Body& body, const Expr& access) {
  const DeclId member = access.term && !access.operands.empty() ? program[access.term].decl : DeclId();
  if (!member || program.isInLibrary(program[member].place) || program.module(program[member].module).name != "slangpy")
    return Tensor::None;
  // A value of an interface is opened first.
  const Expr* holder = &body[access.operands[0]];
  while (program[holder->type].kind != TermKind::Named && !holder->operands.empty())
    holder = &body[holder->operands[0]];
  const DeclId type = program[holder->type].decl;
  const llvm::StringRef name = type ? program[type].name.text() : "";
  return !name.ends_with("Tensor")      ? Tensor::None
         : name.ends_with("DiffTensor") ? Tensor::WithGradient
                                        : Tensor::WithoutGradient;
}

void tensorWithoutGradient(const Subject& subject, const Body& body) {
  // SlangPy's own accessors are what makes a tensor one without a gradient.
  if (subject.program.module(subject.module).name == "slangpy")
    return;
  const GradientPaths paths(subject.program, body, 0);
  Dependence given = paths.outputs;
  given.merge(paths.stored);
  if (!given.plainTensor || given.parameters != 0 || given.mayBeKept)
    return;
  subject.report(body[given.plainTensor].place,
                 "what '" + subject.program[body.decl].name.str() +
                     "' gives depends only on tensors that carry no gradient, such as this one, so its "
                     "derivative is zero; use a 'DiffTensor', or write 'no_diff' if that is meant");
}

} // namespace patois::lint

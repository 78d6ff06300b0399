// `lost-gradient`: an output depends on a parameter's value along a path that silently drops its derivative.
#include "analysis/lint/gradient_paths.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::lint {
namespace {

std::string describe(sema::Program& program, const Loss& loss) {
  const std::string culprit = "'" + program.print(loss.culprit) + "'";
  switch (loss.kind) {
  case Loss::Kind::InStruct: return "this value loses its derivative in " + culprit + ", which is not IDifferentiable";
  case Loss::Kind::InInteger:
    return "this value loses its derivative as " + culprit + ", and nothing else gives the result one";
  case Loss::Kind::InParameter: break;
  }
  if (!loss.parameter)
    return "this value loses its derivative in " + culprit + ", whose interface does not inherit IDifferentiable";
  return "this value loses its derivative in " + culprit + ", because nothing says that '" +
         program.print(program.typeOf(loss.parameter)) + "' is IDifferentiable";
}

} // namespace

void lostGradient(const Subject& subject, const Body& body) {
  sema::Program& program = subject.program;
  const GradientPaths paths(program, body);
  llvm::DenseSet<std::pair<uint32_t, TermId>> reported;
  for (const uint32_t index : paths.outputs.losses) {
    const Loss& loss = paths.losses[index];
    const FileRange range = program.rangeOf(body[loss.value].place);
    // Rounding has no slope, so beside a path that has one (`x - int(x)`) it is plainly meant.
    if ((loss.kind == Loss::Kind::InInteger && paths.outputs.parameters != 0) ||
        !reported.insert({range.file->lineColumn(range.begin).line, loss.culprit}).second)
      continue;
    Diagnostic& diagnostic =
        subject.report(body[loss.value].place, describe(program, loss) + "; write 'detach' if that is meant");
    llvm::DenseSet<DeclId> seen;
    for (DeclId variable = loss.through; variable && seen.insert(variable).second;
         variable = paths.variables.lookup(variable).through) {
      const Decl& decl = program[variable];
      const char* role = decl.kind == DeclKind::Parameter ? "the derivative comes from '" : "it passes through '";
      if (!decl.has(Trait::Synthesized))
        diagnostic.notes.insert(diagnostic.notes.begin(),
                                {.place = decl.place, .message = role + decl.name.str() + "'"});
      if (decl.kind == DeclKind::Parameter)
        break;
    }
    const DeclId culprit = loss.kind == Loss::Kind::InParameter ? loss.parameter : program[loss.culprit].decl;
    if (culprit && !program.isInLibrary(program[culprit].place))
      diagnostic.notes.push_back(
          {.place = program[culprit].place, .message = "conforming to IDifferentiable here would keep it"});
  }
}

} // namespace patois::lint

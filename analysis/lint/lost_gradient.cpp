// `lost-gradient`: what a differentiable function gives depends on a value whose derivative was dropped unasked.
#include "analysis/flow/flow.h"
#include "analysis/lint/gradient_paths.h"
#include "analysis/lint/subject.h"

#include <set>

namespace patois::lint {
namespace {

using lower::Drop;

std::string quoted(sema::Program& program, TermId term) {
  const DeclId decl = program[term].decl;
  const DeclId owner = decl && program[decl].isFunction() ? program[decl].parent : decl;
  if (owner && program[owner].has(Trait::Lambda))
    return "a lambda";
  if (decl && program[decl].kind == DeclKind::Constructor)
    term = program.signatureOf(term).result;

  return "'" + program.print(term) + "'";
}

std::string whereLost(sema::Program& program, const Loss& loss) {
  if (!loss.culprit)
    return loss.reason == Drop::Memory ? "in memory, which cannot hold one" : "in code that is not differentiable";

  const std::string culprit = quoted(program, loss.culprit);
  switch (loss.reason) {
  case Drop::Rounding: return "as " + culprit + ", and nothing else gives the result one";
  case Drop::Field: return "in " + culprit + ", for which its struct's Differential has no field";
  case Drop::Callee: return "in " + culprit + ", which is not [Differentiable]";
  case Drop::Parameter:
    if (!loss.parameter)
      return "in " + culprit + ", whose interface does not inherit IDifferentiable";
    return "in " + culprit + ", because nothing says that '" + program.print(program.typeOf(loss.parameter)) +
           "' is IDifferentiable";
  default: return "in " + culprit + ", which is not IDifferentiable";
  }
}

void report(const Subject& subject, const Loss& loss) {
  sema::Program& program = subject.program;
  Diagnostic& diagnostic = subject.report(loss.place, "this value loses its derivative " + whereLost(program, loss) +
                                                          "; write 'detach' if that is meant");
  diagnostic.notes = loss.trail;

  const DeclId culprit = loss.reason == Drop::Parameter ? loss.parameter
                         : loss.culprit                 ? program[loss.culprit].decl
                                                        : DeclId();
  if (culprit && !program.isInLibrary(program[culprit].place) && !program[culprit].has(Trait::Synthesized))
    diagnostic.notes.push_back({.place = program[culprit].place,
                                .message = loss.reason == Drop::Callee ? "marking this [Differentiable] would keep it"
                                           : loss.reason == Drop::Field
                                               ? "it is declared here"
                                               : "conforming to IDifferentiable here would keep it"});
}

/// The losses that a result depends on, in the order of the code.
std::set<uint32_t> lossesThatMatter(const Summary& summary) {
  const Strands given = summary.differentiated();
  std::set<uint32_t> losses;
  // Rounding has no slope, so beside a path that has one (`x - int(x)`) it is plainly meant.
  for (const Strand& strand : given)
    if (strand.state == Strand::Lost && (!strand.isStepped || !given.has(Strand::Kept)))
      losses.insert(strand.loss);
  for (const Strand& strand : summary.stored)
    if (strand.state == Strand::Lost && !strand.isStepped)
      losses.insert(strand.loss);
  return losses;
}

void check(const Subject& subject, DeclId function) {
  sema::Program& program = subject.program;
  const Summary* summary = subject.paths.lintedSummaryOf(function);
  const std::set<uint32_t> losses = summary ? lossesThatMatter(*summary) : std::set<uint32_t>();
  if (losses.empty())
    return;

  // Some losses are errors of the language, and one message is enough.
  const Diagnostics errors = flow::checkDefinition(program, function);
  std::set<std::pair<uint32_t, TermId>> reported;
  for (const uint32_t index : losses) {
    const Loss& loss = summary->losses[index];
    const auto isSame = [&](const Diagnostic& each) {
      return each.severity == Severity::Error && each.place == loss.place;
    };
    const FileRange range = program.rangeOf(loss.place);
    const uint32_t line = range.file ? range.file->lineColumn(range.begin).line : 0;
    if (llvm::none_of(errors, isSame) && reported.insert({line, loss.culprit}).second)
      report(subject, loss);
  }
}

} // namespace

void lostGradient(const Subject& subject, const Body& body) {
  sema::Program& program = subject.program;
  check(subject, body.decl);
  for (const DeclId local : body.locals) {
    if (program[local].kind != DeclKind::Struct)
      continue;
    for (const DeclId member : llvm::to_vector(program[local].members))
      if (const Body* inner = program[member].isFunction() ? program.bodyOf(member) : nullptr)
        lostGradient(subject, *inner);
  }
}

} // namespace patois::lint

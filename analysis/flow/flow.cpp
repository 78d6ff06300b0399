#include "analysis/flow/flow.h"

#include "analysis/flow/checks.h"
#include "analysis/lower/lower.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flow {
namespace {

void checkBody(sema::Program& program, const sema::Body& body, Diagnostics& diagnostics) {
  checkInitialization(program, body, diagnostics);

  const Differentiability level = generatedDerivatives(program, body.decl);
  if (level == Differentiability::None)
    return;

  ir::TypeTable types;
  const ir::Function function = lower::lowerBody(program, body, types);
  const Subject subject{program, body, types, function};
  const Graph graph(subject, level);
  checkDerivatives(subject, graph, level, diagnostics);
  checkLoopBounds(subject, graph, diagnostics);
}

} // namespace

Differentiability generatedDerivatives(sema::Program& program, DeclId function) {
  const TermId self = program.selfTerm(function);
  const Differentiability level = program.signatureOf(self).differentiability;
  if (level == Differentiability::None || program.attributeOf(function, Attr::TreatAsDifferentiable))
    return Differentiability::None;
  const sema::CustomDerivatives custom = program.customDerivativesOf(self);
  return custom.forward || custom.backward || custom.primalSubstitute ? Differentiability::None : level;
}

Diagnostics checkDefinition(sema::Program& program, DeclId definition) {
  Diagnostics diagnostics;
  const Decl& decl = program[definition];
  const sema::Body* body = decl.isFunction() ? program.bodyOf(definition) : nullptr;
  if (!body || body->hasErrors || body->decl != definition)
    return diagnostics;
  if (!decl.has(Trait::Synthesized) || program[decl.parent].has(Trait::Lambda))
    checkBody(program, *body, diagnostics);
  for (const DeclId local : body->locals)
    if (program[local].kind == DeclKind::Struct)
      for (const DeclId member : llvm::to_vector(program[local].members))
        llvm::append_range(diagnostics, checkDefinition(program, member));
  return diagnostics;
}

Diagnostics checkModule(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled) {
  Diagnostics diagnostics = program.check(module, cancelled);
  for (const DeclId definition : program.definitionsOf(module)) {
    if (cancelled && cancelled())
      break;
    llvm::append_range(diagnostics, checkDefinition(program, definition));
  }
  return diagnostics;
}

} // namespace patois::flow

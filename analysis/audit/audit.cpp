#include "analysis/audit/audit.h"

#include "analysis/audit/nested_vectors.h"
#include "analysis/audit/subject.h"
#include "analysis/capabilities/check.h"
#include "analysis/flow/flow.h"

namespace patois::audit {
namespace {

/// Everything that the module's source declares, in bodies too.
struct Contents {
  std::vector<DeclId> declarations;
  /// Those without errors.
  std::vector<const Body*> bodies;
  bool hasBrokenBody = false;

  void add(sema::Program& program, DeclId decl) {
    const Decl& own = program[decl];
    const bool isLambda = own.has(Trait::Lambda) || (own.parent && program[own.parent].has(Trait::Lambda));
    if (!own.place || own.kind == DeclKind::Namespace || (own.has(Trait::Synthesized) && !isLambda))
      return;

    if (!isLambda)
      declarations.push_back(decl);
    llvm::SmallVector<DeclId, 8> inner(own.parameters.begin(), own.parameters.end());
    llvm::append_range(inner, own.members);

    const bool hasBody = own.has(Trait::Defined) && (own.isFunction() || own.isVariable());
    if (const Body* body = hasBody ? program.bodyOf(decl) : nullptr; body && body->decl == decl) {
      hasBrokenBody |= body->hasErrors;
      if (!body->hasErrors && body->root) {
        bodies.push_back(body);
        llvm::append_range(inner, body->locals);
      }
    }
    for (const DeclId each : inner)
      add(program, each);
  }
};

} // namespace

Diagnostics checkModule(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled) {
  Diagnostics diagnostics = flow::checkModule(program, module, cancelled);
  if (cancelled && cancelled())
    return diagnostics;

  const Subject subject{program, module, diagnostics};
  Contents contents;
  for (const DeclId decl : std::vector(program.module(module).declarations))
    contents.add(program, decl);

  for (const UnitId unit : program.module(module).units)
    checkSyntax(subject, unit, 0);
  for (const DeclId decl : contents.declarations)
    checkDeclaration(subject, decl);
  for (const Body* body : contents.bodies) {
    checkExpressions(subject, *body);
    checkArguments(subject, *body);
    checkLoops(subject, *body);
  }
  if (!contents.hasBrokenBody)
    checkUnwritten(subject, contents.declarations, contents.bodies);
  for (const sema::EntryPoint& entry : program.entryPointsOf(module))
    checkEntryPoint(subject, entry);

  capabilities::checkDeclarations(program, module, contents.declarations, diagnostics);
  return diagnostics;
}

Diagnostics checkForTarget(sema::Program& program, ModuleId module, llvm::ArrayRef<sema::EntryPoint> entries,
                           Language language, Compiler compiler) {
  Diagnostics diagnostics;
  const Subject subject{program, module, diagnostics};
  capabilities::Inference inference(
      program, {.compiled = compiler == Compiler::Patois ? std::optional(language) : std::nullopt});

  for (const sema::EntryPoint& entry : entries) {
    capabilities::checkEntryPoint(inference, entry, language, diagnostics);
    checkStage(subject, entry, language);
  }
  checkBindings(subject, language);
  if (language == Language::Spirv || language == Language::Wgsl || language == Language::Hlsl)
    checkNestedVectors(subject, entries);
  return diagnostics;
}

} // namespace patois::audit

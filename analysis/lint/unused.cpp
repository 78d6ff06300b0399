// `unused-variable`, `unused-import` and `unused-function`: declarations that nothing names.
#include "analysis/lint/subject.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::lint {
namespace {

llvm::DenseSet<DeclId> namedIn(const Subject& subject) {
  sema::Program& program = subject.program;
  llvm::DenseSet<DeclId> named;
  const auto collect = [&](const sema::Findings& findings, DeclId user) {
    for (const sema::Reference& reference : findings.references)
      if (const DeclId decl = program[reference.target].decl; decl && decl != user)
        named.insert(decl);
  };
  for (const UnitId unit : program.module(subject.module).units)
    collect(program.checkDeclarations(unit), {});
  for (const DeclId definition : program.definitionsOf(subject.module))
    if (const Body* body = program.bodyOf(definition))
      collect(body->findings, definition);
  return named;
}

/// Whether importing it can matter without any of its names being written.
bool worksUnnamed(sema::Program& program, ModuleId module) {
  return llvm::any_of(program.module(module).declarations, [&](DeclId decl) {
    return program[decl].kind == DeclKind::Extension || program[decl].has(Trait::Export) ||
           program.attributeOf(decl, Attr::Shader) || program.attributeOf(decl, Attr::ForwardDerivativeOf) ||
           program.attributeOf(decl, Attr::BackwardDerivativeOf);
  });
}

} // namespace

void unusedVariable(const Subject& subject, const Body& body) {
  llvm::DenseSet<DeclId> named;
  for (const sema::Reference& reference : body.findings.references)
    named.insert(subject.program[reference.target].decl);
  for (const DeclId local : body.locals) {
    const Decl& decl = subject.program[local];
    if (decl.kind == DeclKind::Local && !named.contains(local) && !decl.name.text().starts_with("_") &&
        !decl.has(Trait::Synthesized) && !subject.isFromMacro(decl.place))
      subject.report(decl.place, "'" + decl.name.str() + "' is never used");
  }
}

void unusedImport(const Subject& subject) {
  sema::Program& program = subject.program;
  llvm::DenseSet<ModuleId> used;
  for (const DeclId decl : namedIn(subject))
    used.insert(program[decl].module);
  for (const UnitId unit : program.module(subject.module).units) {
    for (const sema::FileLink& link : program.linksOf(unit)) {
      const syntax::Tree& tree = program.unit(unit).tree(0);
      if (!link.target || tree[link.place.node].kind != syntax::Kind::Import ||
          !tree.list(link.place.node, syntax::Modifiers).empty())
        continue;
      // What it imports in turn may be what is used.
      llvm::DenseSet<ModuleId> seen;
      bool matters = false;
      for (std::vector pending{program.moduleOf(link.target)}; !pending.empty() && !matters;) {
        const ModuleId next = pending.back();
        pending.pop_back();
        matters = used.contains(next) || worksUnnamed(program, next);
        if (seen.insert(next).second)
          llvm::append_range(pending, program.module(next).imports);
      }
      if (!matters)
        subject.report(link.place, "nothing of '" + tree[link.place.node].name.str() + "' is used");
    }
  }
}

void unusedFunction(const Subject& subject) {
  const llvm::DenseSet<DeclId> named = namedIn(subject);
  for (const DeclId definition : subject.program.definitionsOf(subject.module)) {
    const Decl& decl = subject.program[definition];
    const bool isDerivative = subject.program.attributeOf(definition, Attr::ForwardDerivativeOf) ||
                              subject.program.attributeOf(definition, Attr::BackwardDerivativeOf);
    if (decl.kind == DeclKind::Function && decl.visibility == Visibility::Private && !named.contains(definition) &&
        !isDerivative)
      subject.report(decl.place, "the private function '" + decl.name.str() + "' is never used");
  }
}

} // namespace patois::lint

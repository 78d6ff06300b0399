// What every audit is given, and the audits, a file for each kind of thing that they read.
#pragma once

#include "analysis/flow/report.h"
#include "analysis/language/capability_set.h"
#include "analysis/sema/body_walk.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::audit {

using sema::Body;
using sema::Expr;
using sema::ExprId;
using sema::ExprKind;
using sema::Stmt;
using sema::StmtId;
using sema::StmtKind;
using Text = std::string;

struct Subject {
  sema::Program& program;
  ModuleId module;
  Diagnostics& diagnostics;

  template <typename... Arguments>
  Diagnostic& report(Place place, const Message<Arguments...>& message,
                     const std::type_identity_t<Arguments>&... arguments) const {
    return flow::report(diagnostics, place, message, arguments...);
  }

  LanguageVersion version() const { return program.module(module).version; }
  Text nameOf(DeclId decl) const { return program[decl].name.str(); }
  /// Of a library type that has no fields; empty for any other.
  llvm::StringRef opaqueName(TermId type) const;
  /// Under any arrays.
  TermId elementOf(TermId type) const;
  /// Whether it is, or holds, a texture, a sampler, a buffer or a block.
  bool holdsResource(TermId type, unsigned depth = 0) const;
  /// The text of an attribute's first argument.
  llvm::StringRef wordOf(Place attribute) const;
};

void checkSyntax(const Subject& subject, UnitId unit, uint32_t tree);
void checkDeclaration(const Subject& subject, DeclId decl);
void checkExpressions(const Subject& subject, const Body& body);
void checkArguments(const Subject& subject, const Body& body);
void checkLoops(const Subject& subject, const Body& body);
/// What no body of the module gives a value.
void checkUnwritten(const Subject& subject, llvm::ArrayRef<DeclId> declarations, llvm::ArrayRef<const Body*> bodies);
void checkEntryPoint(const Subject& subject, const sema::EntryPoint& entry);

void checkStage(const Subject& subject, const sema::EntryPoint& entry, Language language);
void checkBindings(const Subject& subject, Language language);

} // namespace patois::audit

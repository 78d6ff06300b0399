// What every lint is given, and the ways through a typed body that they share.
#pragma once

#include "analysis/lint/lint.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::lint {

using sema::Body;
using sema::Expr;
using sema::ExprId;
using sema::ExprKind;
using sema::Stmt;
using sema::StmtId;
using sema::StmtKind;

class GradientPaths;

struct Subject {
  sema::Program& program;
  ModuleId module;
  const Lint& lint;
  Diagnostics& diagnostics;
  /// Shared by the lints on derivatives, so that each function is followed once.
  GradientPaths& paths;

  Diagnostic& report(Place place, std::string message) const {
    return diagnostics.emplace_back(Diagnostic{.code = lint.code,
                                               .severity = Severity::Warning,
                                               .place = place,
                                               .message = std::move(message),
                                               .lint = lint.name});
  }
  /// Whether the text comes from a macro, where one definition serves uses that differ.
  bool isFromMacro(Place place) const;
};

#define BODY_LINT(name, code, isOn, function) void function(const Subject& subject, const Body& body);
#define MODULE_LINT(name, code, isOn, function) void function(const Subject& subject);
#include "analysis/lint/lints.def"

/// Outermost first.
void forEachStmt(const Body& body, StmtId root, llvm::function_ref<void(const Stmt&)> visit);
void forEachExpr(const Body& body, ExprId root, llvm::function_ref<void(const Expr&)> visit);
void forEachExpr(const Body& body, StmtId root, llvm::function_ref<void(const Expr&)> visit);
/// The variable, `this` or other storage that a field, element or swizzle is part of.
const Expr& rootOf(const Body& body, ExprId storage);
/// The name of the library function that a Call calls, or nothing.
llvm::StringRef libraryCallee(sema::Program& program, const Expr& call);

} // namespace patois::lint

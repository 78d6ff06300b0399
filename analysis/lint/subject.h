// What every lint is given.
#pragma once

#include "analysis/lint/lint.h"
#include "analysis/sema/body_walk.h"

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

constexpr uint32_t firstOwnCode = 90000;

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
                                               .lint = lint.code >= firstOwnCode ? lint.name : ""});
  }
  /// Whether the text comes from a macro, where one definition serves uses that differ.
  bool isFromMacro(Place place) const;
};

#define BODY_LINT(name, code, isOn, function) void function(const Subject& subject, const Body& body);
#define MODULE_LINT(name, code, isOn, function) void function(const Subject& subject);
#include "analysis/lint/lints.def"

} // namespace patois::lint

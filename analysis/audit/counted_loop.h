// A `for` of the plain form: it sets one variable, compares one, and steps one by a constant.
#pragma once

#include "analysis/sema/program.h"

namespace patois::audit {

struct CountedLoop {
  const sema::Stmt* loop = nullptr;
  /// The variables that its three parts are about. `tested` is none when neither side is a variable.
  DeclId counter;
  DeclId tested;
  DeclId stepped;
  /// `<`, `<=`, `>` or `>=`, with the variable on the left.
  syntax::Operator comparison = syntax::Operator::Less;
  /// Each is nothing unless it is a constant. The stride of `--` is -1.
  std::optional<int64_t> first;
  std::optional<int64_t> limit;
  std::optional<int64_t> stride;

  bool countsUp() const { return comparison == syntax::Operator::Less || comparison == syntax::Operator::LessEqual; }
  /// As its head says. Nothing when the parts disagree, or one is not constant.
  std::optional<int64_t> iterations() const;
  bool changesCounterInBody(sema::Program& program, const sema::Body& body) const;
};

/// Of the block that holds a `for` and its first statement.
std::optional<CountedLoop> countedLoopOf(sema::Program& program, const sema::Body& body, const sema::Stmt& block);

} // namespace patois::audit

// A syntax error, placed by span, so that it moves with its tree from one version of a file to the next.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/syntax/tree.h"

namespace patois::syntax {

struct Problem {
  Span span;
  uint32_t code = 0;
  Severity severity = Severity::Error;
  std::string message;
};

using Problems = std::vector<Problem>;

/// Later layers recurse over the tree, so its depth has a limit.
constexpr unsigned mostDepth = 1000;
constexpr Message<> tooDeep{90005, "this code nests more than 1000 levels deep; split it up"};

template <typename... Arguments, typename... Given>
Problem problem(Span span, const Message<Arguments...>& message, const Given&... arguments) {
  static_assert(sizeof...(Arguments) == sizeof...(Given));
  return {span, message.code, message.severity, fillMessage(message.format, {std::string(arguments)...})};
}

} // namespace patois::syntax

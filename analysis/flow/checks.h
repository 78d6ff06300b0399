// The flow checks, one function for each file.
#pragma once

#include "analysis/flow/graph.h"

#include <type_traits>

namespace patois::flow {

void checkDerivatives(const Subject& subject, const Graph& graph, Differentiability level, Diagnostics& diagnostics);
void checkLoopBounds(const Subject& subject, const Graph& graph, Diagnostics& diagnostics);
void checkInitialization(const Subject& subject, const Graph& graph, Diagnostics& diagnostics);

template <typename... Arguments>
Diagnostic& report(Diagnostics& diagnostics, Place place, const Message<Arguments...>& message,
                   const std::type_identity_t<Arguments>&... arguments) {
  return diagnostics.emplace_back(Diagnostic{.code = message.code,
                                             .severity = message.severity,
                                             .place = place,
                                             .message = fillMessage(message.format, {arguments...})});
}

} // namespace patois::flow

// Makes a diagnostic from a message whose arguments are text, for the passes that follow the checker.
#pragma once

#include "analysis/base/diagnostic.h"

#include <type_traits>

namespace patois::flow {

template <typename... Arguments>
Diagnostic& report(Diagnostics& diagnostics, Place place, const Message<Arguments...>& message,
                   const std::type_identity_t<Arguments>&... arguments) {
  return diagnostics.emplace_back(Diagnostic{.code = message.code,
                                             .severity = message.severity,
                                             .place = place,
                                             .message = fillMessage(message.format, {arguments...})});
}

} // namespace patois::flow

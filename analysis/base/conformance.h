// What `-conformance` says.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace patois {

/// `Type:IInterface` or `Type:IInterface=ID`. The id counts among the conformances to that interface alone.
struct ConformanceRequest {
  explicit ConformanceRequest(llvm::StringRef text) {
    // A test's directive quotes it, and no shell takes those off.
    text = text.trim('"');
    // The colon that ends the type's name is not part of a `::`.
    size_t colon = text.find(':');
    while (text.substr(colon).starts_with("::"))
      colon = text.find(':', colon + 2);
    type = text.take_front(colon).trim();
    const llvm::StringRef rest = text.substr(colon).substr(1);
    interface = rest.split('=').first.trim();

    if (uint32_t number = 0; !rest.split('=').second.trim().getAsInteger(10, number))
      id = number;
    isWellFormed = !type.empty() && !interface.empty() && id.has_value() == rest.contains('=');
  }

  llvm::StringRef type;
  llvm::StringRef interface;
  std::optional<uint32_t> id;
  bool isWellFormed = false;
};

} // namespace patois

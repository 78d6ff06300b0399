// The meaning of `Intrinsic::StringHash`.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace patois::ir {

/// The hash that hosts look strings up by: each byte plus 65599 times the hash of those before.
inline uint32_t stringHash(llvm::StringRef text) {
  uint32_t hash = 0;
  for (const char byte : text)
    hash = hash * 65599 + static_cast<uint32_t>(byte);
  return hash;
}

} // namespace patois::ir

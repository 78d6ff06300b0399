// Paths as URIs.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace patois::project {

/// Letters, digits and the characters of `kept` stay.
inline std::string percentEncoded(llvm::StringRef text, llvm::StringRef kept) {
  std::string result;
  for (const char c : text)
    result += llvm::isAlnum(c) || kept.contains(c) ? std::string(1, c) : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return result;
}

inline std::string fileUri(llvm::StringRef absolutePath) {
  const std::string slashed = percentEncoded(llvm::sys::path::convert_to_slash(absolutePath), "/-_.~:+");
  return (slashed.starts_with("//") ? "file:" : slashed.starts_with('/') ? "file://" : "file:///") + slashed;
}

} // namespace patois::project

// Compiled kernels on disk. An entry appears whole or not at all, so processes can share the folder; one that is
// damaged, or that cannot be written, only means compiling again.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace patois::devices {

/// Hexadecimal, and as good as unique to those texts.
std::string digestOf(llvm::ArrayRef<llvm::StringRef> texts);

/// Keys are digests. What another build of this executable stored is never found.
std::optional<std::string> findCached(llvm::StringRef key);
void storeCached(llvm::StringRef key, llvm::StringRef contents);

} // namespace patois::devices

// The embedded standard library: its files, and an index from names to the bytes that declare them.
#pragma once

#include "analysis/syntax/unit.h"

namespace patois::stdlib {

/// Paths are `folderName/NAME.slang`.
constexpr llvm::StringLiteral folderName = "patois-library";

/// The keys of what has no name of its own. An extension's is followed by the name of the type that it extends, or
/// by nothing when it extends its own generic parameter.
constexpr llvm::StringLiteral extensionKey = "extension ";
constexpr llvm::StringLiteral attributeKey = "attribute ";

/// The parsed declarations under a key. Parsed on first use, once for the process.
std::vector<std::shared_ptr<const syntax::Unit>> find(llvm::StringRef key);

/// Every key, sorted.
std::vector<llvm::StringRef> names();

} // namespace patois::stdlib

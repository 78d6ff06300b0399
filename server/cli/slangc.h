// Under the name `slangc`, the executable takes that compiler's command line.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace patois::cli {

bool isNamedSlangc(llvm::StringRef program);

/// The words for `patois`. Nothing when they asked only for the version, which this prints.
std::optional<std::vector<std::string>> translateSlangc(const std::vector<std::string>& words);

} // namespace patois::cli

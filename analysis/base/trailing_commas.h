// JSON as people write it may end a list or an object with a comma.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace patois {

/// With a space for each such comma, so that offsets stay as they are. The text may have comments.
std::string withoutTrailingCommas(llvm::StringRef json);

} // namespace patois

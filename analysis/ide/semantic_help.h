// What hover says of the words after a declaration's colon.
#pragma once

#include "analysis/ide/view.h"

namespace patois::ide {

std::string describeSemantic(llvm::StringRef name);

} // namespace patois::ide

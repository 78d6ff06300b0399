// The quick fixes that add, remove or replace one word.
#pragma once

#include "analysis/ide/features.h"

namespace patois::ide {

/// Nothing when the diagnostic has no such fix. Its place must be in the view's file.
std::optional<Fix> mendWord(const View& view, const Diagnostic& diagnostic);

} // namespace patois::ide

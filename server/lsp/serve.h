// `patois lsp`.
#pragma once

#include "analysis/options/flags.h"

namespace patois::lsp {

/// Speaks the Language Server Protocol on standard input and output until the client leaves. Returns the exit status.
int serve(CompilerFlags flags);

} // namespace patois::lsp

// `patois lsp`.
#pragma once

#include "server/project/flags.h"

namespace patois::lsp {

/// Speaks the Language Server Protocol on standard input and output until the client leaves. Returns the exit status.
int serve(project::CompilerFlags flags);

} // namespace patois::lsp

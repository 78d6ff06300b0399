// `patois dap`: the Debug Adapter Protocol on standard input and output.
#pragma once

#include "server/cli/commands.h"

namespace patois::cli {

int serveDebugAdapter(const SourceArguments& source);

} // namespace patois::cli

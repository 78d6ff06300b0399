// What a host program would link with a file: further inputs, the values of `extern` constants, and conformances.
// The first two become text that is added to the end of a file, so no place moves.
#pragma once

#include "analysis/base/disk_files.h"
#include "compiler/pipeline/compilation.h"
#include "server/worker/protocol.h"

namespace patois::worker {

/// Makes each of the request's further sources a part of its file's module, and has that import the compiled modules.
llvm::Error joinInputs(const Request& request, DiskFiles& files);

/// A definition for each of the request's constants that the program declares `extern` and does not define.
llvm::Expected<std::string> exportsFor(const Request& request, pipeline::Compilation& compilation);

/// Of those that were given for this file.
llvm::Error checkConformances(const Request& request, pipeline::Compilation& compilation);

} // namespace patois::worker

// The functions that a request is about, and how each is to be called.
#pragma once

#include "runtime/calls/values.h"
#include "server/worker/invocation.h"

namespace patois::worker {

/// The functions of that name, or the one overload that the request chooses.
llvm::SmallVector<TermId, 1> requestedFunctions(const Request& request, pipeline::Compilation& compilation,
                                                llvm::StringRef name);

/// Those that the request names; else the file's own, and the instances that the settings add.
llvm::Expected<std::vector<TermId>> differentiableFunctions(const Request& request, pipeline::Compilation& compilation);

/// Whether a wrapper can name it: it is no accessor, constructor or operator.
bool canBeNamed(sema::Program& program, TermId function);

/// What the settings keep for the function, under what the request gives if it names the function.
calls::Setup setupFor(const Request& request, const std::string& function, bool isRequested);

} // namespace patois::worker

// The one way from a checked module to a target's code.
#pragma once

#include "compiler/driver/formats.h"

namespace patois::driver {

struct Request {
  Format format;
  autodiff::PlanOptions plan;
  bool reflects = false;
};

struct Compiled {
  std::string code;
  /// As JSON.
  std::string reflection;
  /// Of shaders.
  std::vector<EntryPointRequest> entryPoints;
};

/// Compiles the entry points that the options name. An error means that the request cannot be served. Errors in the
/// code are the compilation's diagnostics, and the result then counts for nothing.
llvm::Expected<Compiled> compile(pipeline::Compilation& compilation, const Request& request);

} // namespace patois::driver

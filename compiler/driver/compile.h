// The one way from a checked module to a target's code.
#pragma once

#include "compiler/driver/formats.h"

namespace patois::driver {

/// Shaders just before they are printed.
struct LaidOut {
  llvm::ArrayRef<pipeline::ShaderRequest> shaders;
  const ir::Module& module;
  const layout::ProgramLayout& parameters;
  const shader::Shader& legal;
};

struct Request {
  Format format;
  autodiff::PlanOptions plan;
  bool reflects = false;
  std::function<void(const LaidOut&)> inspect;
  /// Asked between the steps. Once it says so, the result is an error.
  std::function<bool()> cancelled;
};

struct Compiled {
  std::string code;
  /// As JSON.
  std::string reflection;
  /// Of shaders.
  std::vector<EntryPointRequest> entryPoints;
  /// Of every function that the code was made from.
  std::vector<Place> functions;
};

/// Compiles the entry points that the options name. An error means that the request cannot be served. Errors in the
/// code are the compilation's diagnostics, and the result then counts for nothing.
llvm::Expected<Compiled> compile(pipeline::Compilation& compilation, const Request& request);

} // namespace patois::driver

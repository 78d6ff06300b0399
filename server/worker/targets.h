// What `patois compile -target` can name: each is a target, in one form of text or bytes.
#pragma once

#include "compiler/targets/shader/shader.h"
#include "server/worker/invocation.h"

namespace patois::worker {

/// A printer adds what its target cannot do to the compilation's diagnostics, and its text then counts for nothing.
struct Format {
  /// Ours first; then the others of `slangc`, and the endings of its files.
  std::vector<llvm::StringRef> names;
  Target target = Target::Spirv;

  /// It takes either one optimised compute kernel,
  llvm::Expected<std::string> (*printKernel)(const Request&, pipeline::Compilation&, const ir::Module&) = nullptr;
  /// or shaders of any stage, in the legal form of that language.
  std::string (*printShader)(const Request&, pipeline::Compilation&, const shader::Shader&) = nullptr;
};

llvm::Expected<Format> findFormat(llvm::StringRef name);

} // namespace patois::worker

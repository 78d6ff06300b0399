// What `patois compile -target` can name: each is a target, in one form of text or bytes.
#pragma once

#include "compiler/pipeline/compilation.h"
#include "compiler/targets/cross/translate.h"
#include "compiler/targets/shader/shader.h"

namespace patois::driver {

/// A printer adds what its target cannot do to the compilation's diagnostics, and its text then counts for nothing.
struct Format {
  /// Ours first; then the others of `slangc`, and the endings of its files.
  std::vector<llvm::StringRef> names;
  Target target = Target::Spirv;

  /// It takes either one optimised compute kernel,
  llvm::Expected<std::string> (*printKernel)(pipeline::Compilation&, const ir::Module&) = nullptr;
  /// or shaders of any stage, in the legal form of that language.
  std::string (*printShader)(pipeline::Compilation&, const shader::Shader&) = nullptr;

  /// For a binary format, the one that people can read.
  llvm::StringRef asText;
  /// What it prints is CUDA, which the caller has yet to compile.
  bool needsNvrtc = false;
  /// The same for HLSL.
  bool needsDxc = false;
  /// What it prints is SPIR-V, which `compile` goes on to translate.
  std::optional<cross::Dialect> dialect;
};

llvm::Expected<Format> findFormat(llvm::StringRef name);

/// The plan of backward derivatives that suits compiled code, of whose traps nobody would hear.
autodiff::PlanOptions planFor(Target target);

} // namespace patois::driver

// From a source file to concrete IR.
#pragma once

#include "compiler/specialize/specializer.h"

#include <llvm/Support/Error.h>

namespace patois::pipeline {

struct ShaderRequest {
  TermId function;
  Stage stage = Stage::Compute;
};

class Compilation {
public:
  Compilation(syntax::UnitSource& units, LanguageOptions options) : program(units, std::move(options)) {}

  /// Loads and checks the file's module. An error only if the file cannot be read; see `hasErrors` for the rest.
  llvm::Error load(llvm::StringRef path, const std::function<bool()>& cancelled = {});

  /// The entry point that the options name, else the only compute one, else `computeMain`. A generic one is given
  /// these arguments.
  llvm::Expected<TermId> findKernel(llvm::ArrayRef<std::string> arguments = {});

  /// Calls `request` to ask for instances, more than once if it must start over, and keeps the diagnostics.
  specialize::Specializer& specialize(specialize::Options options,
                                      llvm::function_ref<void(specialize::Specializer&)> request);
  /// A module whose one entry point is the kernel, differentiated and, unless it is a shader, optimised. Null after an
  /// error.
  ir::Module* compileKernel(TermId kernel, specialize::Options options);

  /// The entry points that the options name, else all that have a stage, else `main`.
  llvm::Expected<std::vector<ShaderRequest>> findShaders();
  /// A module with those entry points, differentiated, for `layOutParameters` and `shader::legalize`. Null after an
  /// error.
  ir::Module* specializeShaders(llvm::ArrayRef<ShaderRequest> shaders, specialize::Options options);

  bool hasErrors() const { return patois::hasErrors(program.finish(diagnostics)); }

  sema::Program program;
  ModuleId module;
  /// Not yet `finish`ed.
  Diagnostics diagnostics;

private:
  std::unique_ptr<specialize::Specialization> specialization;
};

} // namespace patois::pipeline

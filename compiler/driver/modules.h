// Writes compiled modules, and checks that those which were read suit the options.
#pragma once

#include "compiler/pipeline/compilation.h"

namespace patois::driver {

/// The contents of a `.slang-module` file for the compilation's module, which has no errors.
std::string printModule(const pipeline::Compilation& compilation);

/// An error if a module was compiled with other switches of the language than the program has.
llvm::Error checkModules(const sema::Program& program);

} // namespace patois::driver

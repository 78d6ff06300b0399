// What a host program links with a file: further inputs, the values of `extern` constants, and conformances.
// The first two become text that is added to the end of a file, so no place moves.
#pragma once

#include "analysis/options/flags.h"
#include "compiler/pipeline/compilation.h"

namespace patois::driver {

struct Inputs {
  std::string file;
  /// Sources, which are part of its module, and compiled modules, which are linked with it.
  std::vector<std::string> linked;
  /// The values of `extern` constants, as expressions, by name.
  std::map<std::string, std::string> constants;
  /// The names of constants, and the conformances, that were given for this file and not for a whole project. It is an
  /// error if the program has no use for one.
  std::vector<std::string> ownConstants;
  std::vector<std::string> ownConformances;
  /// What is wanted is a compiled module, which finds its imports wherever it is used.
  bool makesModule = false;

  /// Takes the constants and conformances of flags that were given for this file.
  void addOwn(llvm::ArrayRef<CompilerFlag> flags);
};

/// From then on the file reads with that text at its end.
using Append = std::function<void(llvm::StringRef path, const std::string& text)>;

/// Makes each further source a part of the file's module, and has that import the compiled modules.
llvm::Error joinInputs(const Inputs& inputs, FileSystem& files, const Append& append);

/// A definition for each of the constants that the program declares `extern` and does not define.
llvm::Expected<std::string> exportsFor(const Inputs& inputs, pipeline::Compilation& compilation);

/// Of those that were given for this file.
llvm::Error checkConformances(const Inputs& inputs, pipeline::Compilation& compilation);

} // namespace patois::driver

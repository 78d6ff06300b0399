// Runs the `// command:` of an example through the real executables.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace patois::files {

struct Outcome {
  /// Both of its streams.
  std::string output;
  int status = 0;
};

/// In a new folder that holds the text's files.
Outcome runCommand(llvm::StringRef text, llvm::StringRef firstName);

} // namespace patois::files

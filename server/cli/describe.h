// Shell completions and the manual page, written from the command line's own declarations so that they cannot differ.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

namespace CLI {
class App;
}

namespace patois::cli {

/// For bash, zsh or fish.
void printCompletions(const CLI::App& app, llvm::StringRef shell, llvm::raw_ostream& out);
/// In roff.
void printManual(const CLI::App& app, llvm::raw_ostream& out);

} // namespace patois::cli

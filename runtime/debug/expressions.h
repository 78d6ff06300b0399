// Evaluates Slang where a thread has stopped. The expression becomes a small kernel at the end of the user's file,
// whose parameters are the variables that it names. So the checker judges it, and it may call what the file can.
#pragma once

#include "compiler/pipeline/compilation.h"
#include "runtime/debug/values.h"

#include <map>

namespace patois::debug {

class Expressions {
public:
  /// Loads the module of that file, with the text added to the file's end. The error is its first.
  using Loader = std::function<llvm::Expected<std::shared_ptr<pipeline::Compilation>>(const SourceFile& file,
                                                                                      const std::string& addition)>;

  Expressions(const PlaceResolver& places, const SourceFile& mainFile, Loader load);
  ~Expressions();

  /// It cannot change the launch's memory. With a `type`, the value is converted as in an assignment.
  llvm::Expected<Variable> evaluate(Inspector& inspector, const interpreter::Scope& scope, llvm::StringRef text,
                                    const std::string& type = "");

private:
  struct Compiled;

  llvm::Error compile(Compiled& compiled, const SourceFile& file, const std::string& source,
                      const ir::Module& debugged);

  const PlaceResolver& places;
  const SourceFile& mainFile;
  Loader load;
  /// By the file and the kernel's text.
  std::map<std::pair<const SourceFile*, std::string>, std::unique_ptr<Compiled>> cache;
};

} // namespace patois::debug

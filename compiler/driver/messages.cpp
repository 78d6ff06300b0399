#include "compiler/driver/messages.h"

#include <llvm/Support/FormatVariadic.h>

namespace patois::driver {

std::string linesOf(const sema::Program& program, const Diagnostics& diagnostics, Severity severity) {
  std::string text;
  for (const Diagnostic& found : program.finish(diagnostics)) {
    if (found.severity != severity)
      continue;
    if (const SourceFile* file = found.range.file)
      text += llvm::formatv("{0}:{1}: ", file->path(), file->lineColumn(found.range.begin).line);
    text += found.message + "\n";
  }
  return text;
}

} // namespace patois::driver

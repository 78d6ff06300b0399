#include "analysis/base/diagnostic.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois {

std::string Diagnostic::codeText() const { return lint.empty() ? llvm::formatv("E{0,0+5}", code).str() : lint.str(); }

bool hasErrors(llvm::ArrayRef<Diagnostic> diagnostics) {
  return llvm::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::Error; });
}

// Not llvm::formatv: messages about a C-like language are full of literal braces.
std::string fillMessage(llvm::StringRef format, llvm::ArrayRef<std::string> arguments) {
  std::string text;
  for (size_t i = 0; i < format.size(); ++i) {
    const bool isHole = format[i] == '{' && i + 2 < format.size() && format[i + 2] == '}' &&
                        static_cast<size_t>(format[i + 1] - '0') < arguments.size();
    if (isHole) {
      text += arguments[format[i + 1] - '0'];
      i += 2;
    } else {
      text += format[i];
    }
  }
  return text;
}

} // namespace patois

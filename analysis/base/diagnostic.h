// Diagnostics, and the typed declarations that they are made from.
#pragma once

#include "analysis/base/place.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace patois {

enum class Severity : uint8_t { Error, Warning };

struct Note {
  Place place;
  FileRange range;
  std::string message;
};

/// Layers past the syntax give `place`; `sema::Program::finish` then fills in `range`. Earlier ones give `range`.
struct Diagnostic {
  /// The reference compiler's number where it has the same diagnostic. Numbers from 90000 to 98999 are ours alone.
  uint32_t code = 0;
  Severity severity = Severity::Error;
  Place place;
  FileRange range;
  std::string message;
  std::vector<Note> notes;
  /// The name of the lint that reports it, which then stands for the code.
  llvm::StringRef lint;

  /// `E30015`, or the lint's name.
  std::string codeText() const;
};

using Diagnostics = std::vector<Diagnostic>;

bool hasErrors(llvm::ArrayRef<Diagnostic> diagnostics);

/// Replaces each `{N}` by the Nth argument.
std::string fillMessage(llvm::StringRef format, llvm::ArrayRef<std::string> arguments);

/// A diagnostic declared once, beside its use, with the types of its arguments:
///   constexpr Message<Name> undefinedName{30015, "cannot find '{0}'"};
/// Each layer has a `report` that turns its own argument types into text.
template <typename... Arguments>
struct Message {
  uint32_t code;
  const char* format;
  Severity severity = Severity::Error;
};

} // namespace patois

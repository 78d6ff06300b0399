// The refactorings. Each either refuses with a reason, or gives edits whose result has been checked.
#pragma once

#include "analysis/ide/features.h"

namespace patois::refactor {

struct Offer {
  /// What `perform` takes.
  const char* name;
  /// As the protocol has it.
  const char* kind;
  const char* title;
};

/// What the user may be asked for. Each has a default.
struct Answers {
  /// Of an extracted function or variable.
  std::string name;
  /// Of a new parameter, and what every call passes for it.
  std::string declaration;
  std::string value;
};

/// Those that are about what is selected. It is quick, and any of them may still refuse.
std::vector<Offer> offers(const ide::View& view, FileRange selection);

/// It voids every view.
llvm::Expected<ide::Change> perform(llvm::StringRef name, FileRange selection, const Answers& answers,
                                    ide::Workspace& workspace);

} // namespace patois::refactor

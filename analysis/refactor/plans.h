// What each refactoring gives `perform`, which then checks it.
#pragma once

#include "analysis/refactor/refactor.h"

#include <set>

namespace patois::refactor {

using Text = llvm::StringRef;
using ide::TextEdit;

/// Thrown by a refactoring, with its reason.
struct Refusal {
  std::string reason;
};

[[noreturn]] void refuse(const llvm::Twine& reason);
inline void require(bool holds, const llvm::Twine& otherwise) {
  if (!holds)
    refuse(otherwise);
}

struct Request {
  const ide::View& view;
  /// Without the white space at its ends.
  FileRange selection;
  const Answers& answers;
  ide::Workspace& workspace;
};

/// Each overload that is called, operator with its type, and global or field that is named.
using Operations = std::set<std::string>;

/// Of the functions that reach into these offsets of the view's file.
Operations operationsIn(const ide::View& view, uint32_t begin, uint32_t end);

struct Plan {
  std::vector<TextEdit> edits;
  /// The edits only move code within one file, so it must do nothing that it did not do before, besides these.
  std::optional<Operations> mayAlsoDo;
  /// Else only the functions that the edits touch are compared.
  bool comparesWholeFile = false;
  /// The function that the edits make, and call.
  std::string newFunction;
  /// Files that are not changed, and must still check.
  std::vector<std::string> affected;
};

// Each pair has a file: whether the selection is of the right kind, and the plan for it.

bool selectsExpression(const ide::View& view, FileRange selection);
Plan extractVariable(const Request& request);

bool selectsCode(const ide::View& view, FileRange selection);
Plan extractFunction(const Request& request);

bool isAtLocal(const ide::View& view, FileRange selection);
Plan inlineVariable(const Request& request);

bool isAtCall(const ide::View& view, FileRange selection);
Plan inlineFunction(const Request& request);

bool isAtFunction(const ide::View& view, FileRange selection);
Plan addParameter(const Request& request);
bool isAtParameter(const ide::View& view, FileRange selection);
Plan removeParameter(const Request& request);

bool hasImports(const ide::View& view, FileRange selection);
Plan organiseImports(const Request& request);

bool isAtPlainFunction(const ide::View& view, FileRange selection);
Plan makeDifferentiable(const Request& request);

} // namespace patois::refactor

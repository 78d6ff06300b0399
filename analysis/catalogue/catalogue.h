// What each diagnostic and lint means. README.md describes the pages that this is read from.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace patois::catalogue {

struct Entry {
  /// `E30015`, or a lint's name.
  llvm::StringRef code;
  llvm::StringRef title;
  /// The rule, in Markdown.
  llvm::StringRef prose;
  /// Both examples as one difference. Empty when the prose says why there is none.
  llvm::StringRef difference;

  /// False for a number that only the reference compiler gives.
  bool isReported() const { return !prose.contains("Not reported: "); }
  std::string wrong() const;
  std::string mended() const;
};

/// By number, and then the lints.
llvm::ArrayRef<Entry> entries();

/// Takes `E30015`, `e30015`, `W30081`, `30015` and `lost-gradient`. Null for a code without an entry.
const Entry* find(llvm::StringRef code);

/// The entry as a page of Markdown, which also reads well as plain text.
std::string explain(const Entry& entry);

/// The text of each page, which the build embeds.
llvm::ArrayRef<llvm::StringLiteral> pages();

} // namespace patois::catalogue

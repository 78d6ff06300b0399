// A text that holds one or more source files and their options, as README.md describes, and what the front end makes
// of it.
#pragma once

#include "analysis/base/disk_files.h"
#include "analysis/sema/program.h"
#include "analysis/syntax/unit_cache.h"

#include <optional>

namespace patois::files {

struct Part {
  std::string name;
  std::string text;
  /// How many of the whole text's lines come before its first.
  uint32_t linesBefore = 0;
};

/// Cuts the text at each `// file: NAME`. The first part gets `firstName`.
std::vector<Part> splitFiles(llvm::StringRef text, llvm::StringRef firstName);

/// The words after `// KEY:` in the text's first line that has it.
std::vector<std::string> wordsAfter(llvm::StringRef text, llvm::StringRef key);

class Example {
public:
  /// Loads the first part's module, and diagnoses it. Wrong options fail the running test.
  Example(llvm::StringRef text, llvm::StringRef firstName);

  /// The line of the whole text, from 1. Zero for a range that is in none of its parts.
  uint32_t lineOf(const FileRange& range) const;
  /// The text without the folder that the parts pretend to be in.
  static std::string withoutFolder(std::string text);

  sema::Program& program() { return *loaded; }
  ModuleId module() const { return first; }
  const Diagnostics& diagnostics() const { return found; }

private:
  std::vector<Part> parts;
  DiskFiles files;
  syntax::UnitCache units{files};
  std::optional<sema::Program> loaded;
  ModuleId first;
  Diagnostics found;
};

} // namespace patois::files

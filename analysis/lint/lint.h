// Lints: what the language allows but is probably not meant. lints.def lists them.
#pragma once

#include "analysis/sema/program.h"

namespace patois::lint {

struct Subject;

struct Lint {
  llvm::StringRef name;
  /// The number under which `LanguageOptions::warningLevels` holds its level.
  uint32_t code;
  bool isOnByDefault;
  /// One of these is set.
  void (*checkBody)(const Subject&, const sema::Body&);
  void (*checkModule)(const Subject&);
};

const Lint* findLint(llvm::StringRef name);

/// What the lints that are on find in the module. The result is not `finish`ed.
Diagnostics lintModule(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled = {});

/// Drops the finished lints that a `// patois-ignore NAME` comment on their line, or alone on the line before, names.
void dropIgnored(Diagnostics& diagnostics);

} // namespace patois::lint

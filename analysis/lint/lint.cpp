#include "analysis/lint/gradient_paths.h"
#include "analysis/lint/subject.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::lint {
namespace {

constexpr Lint lints[] = {
#define BODY_LINT(name, code, isOn, function) {name, code, isOn, function, nullptr},
#define MODULE_LINT(name, code, isOn, function) {name, code, isOn, nullptr, function},
#include "analysis/lint/lints.def"
};

bool isOn(const Lint& lint, const LanguageOptions& options) {
  const auto level = options.warningLevels.find(lint.code);
  return level == options.warningLevels.end() ? lint.isOnByDefault : level->second.has_value();
}

llvm::StringRef ignoredOn(llvm::StringRef line) { return line.split("// patois-ignore ").second.split(':').first; }

bool lists(llvm::StringRef list, llvm::StringRef name) {
  return llvm::any_of(llvm::split(list, ','), [&](llvm::StringRef item) { return item.trim() == name; });
}

} // namespace

const Lint* findLint(llvm::StringRef name) {
  const auto* found = llvm::find_if(lints, [&](const Lint& lint) { return lint.name == name; });
  return found == std::end(lints) ? nullptr : found;
}

Diagnostics lintModule(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled) {
  Diagnostics diagnostics;
  GradientPaths paths(program);
  bool hasErrors = false;
  for (const DeclId definition : program.definitionsOf(module)) {
    if (cancelled && cancelled())
      return diagnostics;
    const Body* body = program.bodyOf(definition);
    hasErrors |= body && body->hasErrors;
    for (const Lint& lint : lints)
      if (body && !body->hasErrors && program[definition].isFunction() && lint.checkBody &&
          isOn(lint, program.options()))
        lint.checkBody({program, module, lint, diagnostics, paths}, *body);
  }
  // Code that does not check may be the very use that seems to be missing.
  for (const Lint& lint : lints)
    if (!hasErrors && lint.checkModule && isOn(lint, program.options()))
      lint.checkModule({program, module, lint, diagnostics, paths});
  return diagnostics;
}

void dropIgnored(Diagnostics& diagnostics) {
  // A line is searched once, however many diagnostics it has.
  std::pair<const SourceFile*, uint32_t> searched;
  llvm::StringRef here;
  llvm::StringRef above;
  llvm::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    const SourceFile* file = diagnostic.range.file;
    const auto* lint = llvm::find_if(lints, [&](const Lint& each) { return each.code == diagnostic.code; });
    if (lint == std::end(lints) || !file)
      return false;
    const uint32_t line = file->lineColumn(diagnostic.range.begin).line;
    if (std::exchange(searched, {file, line}) != std::pair(file, line)) {
      const llvm::StringRef before = line > 1 ? file->lineText(line - 1).ltrim() : "";
      here = ignoredOn(file->lineText(line));
      above = before.starts_with("//") ? ignoredOn(before) : "";
    }
    return lists(here, lint->name) || lists(above, lint->name);
  });
}

} // namespace patois::lint

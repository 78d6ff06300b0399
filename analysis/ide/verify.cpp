#include "analysis/ide/verify.h"

#include "analysis/audit/audit.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

#include <set>

namespace patois::ide {
namespace {

/// By file and code, since edits move places and change the names in messages.
using Errors = std::map<std::pair<std::string, uint32_t>, std::vector<std::string>>;

Errors errorsOf(llvm::ArrayRef<std::string> paths, Workspace& workspace) {
  Errors errors;
  std::set<std::string> modules;
  for (const std::string& path : paths)
    workspace.visit(path, [&](const View& view) {
      sema::Program& program = view.program;
      if (!modules.insert(program.unit(program.module(view.module).units.front()).file().path()).second)
        return;
      for (const Diagnostic& found : program.finish(audit::checkModule(program, view.module, {})))
        if (found.severity == Severity::Error && found.range.file)
          errors[{found.range.file->path(), found.code}].push_back(placeOf(found.range) + ": " + found.message);
    });
  return errors;
}

} // namespace

std::string textAfter(FileRange range, llvm::ArrayRef<TextEdit> edits) {
  std::vector<TextEdit> own;
  llvm::copy_if(edits, std::back_inserter(own), [&](const TextEdit& edit) {
    return edit.range.file == range.file && range.begin <= edit.range.begin && edit.range.end <= range.end;
  });
  std::ranges::sort(own, {}, [](const TextEdit& edit) { return std::pair(edit.range.begin, edit.range.end); });

  std::string text;
  uint32_t done = range.begin;
  for (const TextEdit& edit : own) {
    text += textOf({range.file, done, edit.range.begin}).str() + edit.text;
    done = edit.range.end;
  }
  return text + textOf({range.file, done, range.end}).str();
}

std::map<std::string, std::string> textsAfter(llvm::ArrayRef<TextEdit> edits) {
  std::map<std::string, std::string> texts;
  for (const TextEdit& edit : edits)
    if (const SourceFile* file = edit.range.file; !texts.contains(file->path()))
      texts[file->path()] = textAfter({file, 0, static_cast<uint32_t>(file->text().size())}, edits);
  return texts;
}

llvm::Error checkEdits(llvm::ArrayRef<TextEdit> edits, Workspace& workspace, llvm::ArrayRef<std::string> others) {
  const std::map<std::string, std::string> texts = textsAfter(edits);
  std::vector<std::string> paths = others;
  llvm::append_range(paths, llvm::make_first_range(texts));
  Errors after;
  workspace.withTexts(texts, [&] { after = errorsOf(paths, workspace); });

  Errors before = after.empty() ? Errors() : errorsOf(paths, workspace);
  for (const auto& [kind, messages] : after)
    if (const std::vector<std::string>& known = before[kind]; messages.size() > known.size()) {
      const auto added =
          llvm::find_if(messages, [&](const std::string& each) { return !llvm::is_contained(known, each); });
      return llvm::createStringError("the result would not check: " +
                                     (added == messages.end() ? messages.front() : *added));
    }
  return llvm::Error::success();
}

void warnOfHostFiles(Change& change, Workspace& workspace) {
  llvm::SetVector<const SourceFile*> files;
  for (const TextEdit& edit : change.edits)
    files.insert(edit.range.file);
  for (const SourceFile* file : files)
    if (const std::string host = workspace.hostIncluderOf(*file); !host.empty())
      change.warnings.push_back((llvm::sys::path::filename(host) + " includes " +
                                 llvm::sys::path::filename(file->path()) + " too. Your C++ files were not changed.")
                                    .str());
}

} // namespace patois::ide

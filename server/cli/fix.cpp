// `patois check --fix`.
#include "analysis/ide/features.h"
#include "server/cli/commands.h"
#include "server/project/editor_workspace.h"

#include <set>

namespace patois::cli {

bool fixFiles(llvm::ArrayRef<std::string> paths, const SourceArguments& source) {
  std::vector<std::string> roots;
  for (const std::string& path : paths)
    if (std::string root = projectRootOf(path); !llvm::is_contained(roots, root))
      roots.push_back(std::move(root));
  project::Settings given{.flags = source.flags};
  for (CompilerFlag& flag : given.flags)
    if (flag.name == "-I")
      flag.value = normalPath(flag.value);
  project::EditorWorkspace workspace;
  workspace.configure(roots, std::move(given), source.configuration);

  bool written = true;
  for (const std::string& path : paths)
    workspace.visit(path, [&](const ide::View& view) {
      // Certain fixes only insert, and several errors may share one.
      std::set<std::pair<uint32_t, std::string>> insertions;
      for (const ide::Fix& fix :
           ide::fixes(view, {&view.file, 0, static_cast<uint32_t>(view.file.text().size())}, workspace))
        if (const ide::TextEdit& edit = fix.edits.front();
            fix.isCertain && edit.range.file == &view.file && insertions.emplace(edit.range.begin, edit.text).second)
          llvm::errs() << path << ": " << fix.title << "\n";
      std::string text = view.file.text().str();
      for (const auto& [offset, inserted] : llvm::reverse(insertions))
        text.insert(offset, inserted);
      if (llvm::Error error = insertions.empty() ? llvm::Error::success() : replaceSource(path, text))
        written = fail(llvm::toString(std::move(error))) == Success;
    });
  return written;
}

} // namespace patois::cli

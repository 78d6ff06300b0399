#include "analysis/ide/mentions.h"

#include <set>

namespace patois::ide {

std::vector<uint32_t> treesMentioning(const View& view, llvm::StringRef word) {
  std::set<uint32_t> numbers;
  for (const auto& [index, token] : llvm::enumerate(view.expanded().tokens))
    if (nameIn(token) == word)
      numbers.insert(view.parsed().treePosition(index).first);
  return {numbers.begin(), numbers.end()};
}

void visitViews(const View& view, llvm::StringRef word, Workspace* workspace, Visitor visit) {
  visit(view);
  const SourceFile& visited = view.parsed().file();
  if (!workspace)
    return;
  workspace->visitMentions(word, [&](const View& other) {
    if (&other.parsed().file() != &visited)
      visit(other);
  });
}

void visitOccurrences(const View& view, llvm::StringRef word, Workspace* workspace,
                      llvm::function_ref<void(const View&, const Occurrence&)> visit) {
  visitViews(view, word, workspace, [&](const View& each) {
    for (const uint32_t number : treesMentioning(each, word))
      for (const Occurrence& occurrence : each.occurrences(number, word))
        visit(each, occurrence);
  });
}

bool isFileLocal(const Decl& decl) {
  return decl.place.tree > 0 || decl.kind == DeclKind::Parameter || decl.kind == DeclKind::TypeParameter ||
         decl.kind == DeclKind::ValueParameter;
}

bool comesBefore(FileRange a, FileRange b) {
  return a.file == b.file ? a.begin < b.begin : std::tie(a.file->path(), a.begin) < std::tie(b.file->path(), b.begin);
}

} // namespace patois::ide

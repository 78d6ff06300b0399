#include "analysis/ide/scope.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>

namespace patois::ide {

FileRange wordAt(const SourceFile& file, uint32_t offset) {
  const llvm::StringRef text = file.text();
  FileRange word{&file, offset, offset};
  while (word.begin > 0 && isWordCharacter(text[word.begin - 1]))
    --word.begin;
  while (word.end < text.size() && isWordCharacter(text[word.end]))
    ++word.end;
  return word;
}

void visitScope(FileRange word, Workspace& workspace,
                llvm::function_ref<void(const View&, const sema::Completions&)> visit) {
  const llvm::StringRef text = word.file->text();
  const llvm::StringRef after = text.drop_front(word.end);
  const llvm::StringRef next = after.ltrim();
  // Alone, the placeholder would take the next line's first word for the name of a variable.
  const bool endsLine = after.drop_back(next.size()).contains('\n') &&
                        (next.empty() || isWordCharacter(next.front()) || next.front() == '}');
  const auto attempt = [&](llvm::StringRef ending) {
    bool found = false;
    workspace.visitEdited(*word.file,
                          (text.take_front(word.begin) + sema::completionPlaceholder + ending + after).str(),
                          [&](const View& view) {
                            const auto token = view.tokenAt(word.begin);
                            if (!token)
                              return;
                            const auto [number, position] = view.parsed().treePosition(*token);
                            view.occurrences(number, sema::completionPlaceholder);
                            // The checker's answer may be an earlier placeholder's, unless this one is in the tree as a
                            // use.
                            found = llvm::any_of(view.tree(number).nodes, [&](const syntax::Node& node) {
                              return node.name == sema::completionPlaceholder &&
                                     (node.kind == syntax::Kind::Name || node.kind == syntax::Kind::Member);
                            });
                            if (found)
                              visit(view, view.program.completions());
                          });
    return found;
  };
  // Outside a function a lone word parses only as the type of a declaration.
  if (!attempt(endsLine ? ";" : ""))
    attempt(" unnamed;");
}

} // namespace patois::ide

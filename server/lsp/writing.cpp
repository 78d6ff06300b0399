// The requests that change the text.
#include "server/lsp/session.h"

namespace patois::lsp {

json Session::completion(const Question& question) {
  const ide::CompletionList list = ide::complete(question.view, question.offset, *workspace);
  // After an index's `[`, a division or a label, nobody has asked for the thousand names in scope.
  const json& trigger = lookup(question.params, "/context/triggerCharacter");
  if (trigger.is_string() &&
      llvm::any_of(list.items, [](const ide::Completion& item) { return item.label == "struct"; }))
    return nullptr;
  // Clients replace the word at the cursor by themselves, but a path has several.
  const bool needsEdit = !llvm::all_of(ide::textOf(list.range), ide::isWordCharacter);
  const json& kinds = lookup(capabilities, "/textDocument/completion/completionItemKind/valueSet");
  json items = json::array();
  for (const ide::Completion& item : list.items) {
    json& entry = items.emplace_back(json::object());
    entry["label"] = item.label;
    entry["kind"] = kindsOf(item.category, kinds).completion;
    entry["sortText"] = static_cast<char>('a' + item.rank) + item.label;
    if (!item.detail.empty())
      entry["detail"] = item.detail;
    if (!item.documentation.empty())
      entry["documentation"] = item.documentation;
    if (needsEdit)
      entry["textEdit"] = translator.edit({list.range, item.label});
    if (item.import)
      entry["additionalTextEdits"].push_back(translator.edit(*item.import));
  }
  return {{"isIncomplete", list.isIncomplete}, {"items", std::move(items)}};
}

json Session::prepareRename(const Question& question) {
  return translator.range(orRefuse(ide::renameTarget(question.view, question.offset)));
}

json Session::rename(const Question& question) {
  const std::string name = question.params.at("newName");
  return editFor(orRefuse(ide::rename(question.view, question.offset, name, *workspace)));
}

} // namespace patois::lsp
